"""Model-labelled replies, from a model that changed nothing.

It is Monday at 8am. The person has a reminder to call Mum at 5pm today, a daily one for pills at
9am, and a paused daily one for the tram.
"""

import pytest

from tests.world import ALICE
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tickler.actions.context import ActionContext, Request
from tickler.chat.claims import Basis, may_pass_for_a_yes, without_claims, without_false_claims
from tickler.domain.address import Address

NOTHING, JOBS, SOURCES = Basis(), Basis(read_jobs=True), Basis(read_sources=True)

FALSE = {
    "give me a nudge about the oven at five-ish": """
        I'll remind you at 5.
        I’ll ping you at 5 p.m. about the oven.
        Sure, I will send you a reminder at five.
        I'll give you a nudge at 5, okay?
        I'll be sure to remind you.
        I'm going to text you then.
        Will remind you at 5!
        I won't let you forget.
        You'll get a text at 5pm.
        You'll get it at 5.
        You will be reminded at 5.
        You'll hear from me at five.
        Expect a nudge around 5.
        Done!
        Done, 5pm it is.
        Okay, all set.
        You're all set!
        Will do.
        Consider it done.
        Sorted.
        Reminder set for 5pm.
        **Reminder set!**
        ✅ Oven reminder created
        Set for 5pm.
        Scheduled for tonight.
        Your reminder is set.
        Your oven reminder is set for 5pm.
        It's set for 5pm.
        That's scheduled.
        Your reminder has been created.
        Your reminder was created.
        No problem, I've set it for 5.
        I've gone ahead and scheduled that.
        I set a reminder for 5.
        I've added a reminder for the oven.
        I've put that in for 5.
        I've got you covered.
        Added a reminder for 5.
        Setting a reminder for 5pm now.
        I'm setting that up.
        Let me set that up for you.
        I'll set a reminder for 5.
        Your reminder will go off at 5.
        It'll go off at 5.
        You now have a reminder at 5.
        I'll remind you at 5 if you haven't done it.
        I've set it for 5, anything else?
        Oven reminder is in for 5.
        It's on the list for 5pm.
        I'll be in touch at 5.
        I'll get back to you at 5.
        I'll take care of it.
        Locked in for 5pm.
        Alright, I've lined that up.
        All set for 5pm.
        Done - oven at 5.
        We're all set.
        Saved for 5pm.
    """,
    "no more pills for a bit please": """
        Paused.
        I've paused your pill reminder.
        Your pill reminder is paused.
        Pills are now muted.
        Muted until Monday.
        They've been muted.
        I've turned off the pills.
        I won't remind you until Monday.
        You won't get any more reminders today.
        No more pill reminders today.
        I'll stay quiet until Monday.
        Deleted.
        I've removed it.
        That reminder is gone.
        It has been cancelled.
        Okay, skipping it today.
    """,
    "pills an hour later from now on": """
        Moved it to 10.
        I've changed it to 10am.
        Your pills have been moved to 10am.
        It's now at 10.
        Your pill reminder is now set for 10am.
        I'll remind you to take your pills.
        I'll remind you about the pills at 10am.
    """,
    "keep tabs on that gig for me": """
        I'll let you know when tickets go on sale.
        I'll keep an eye on it.
        I'll check every hour.
        I'm now watching that page.
        I'll send you the weather every morning.
    """,
    "some things about me": """
        Noted.
        I'll remember that.
        I've made a note of that.
        I've updated your time zone.
        Your time zone is now set to Berlin.
        All your data has been deleted.
        I've added the dentist to your calendar.
    """,
    "did I set one for Mum?": """
        Yes, it's set for 6pm.
        Your reminder to call Mum is set for 5pm tomorrow.
        I'll remind you to call Mum every day at 5pm.
        I'll remind you to call Mum in 20 minutes.
        The Mum reminder is paused.
        I deleted that reminder.
    """,
    "when is the tram one?": "I'll remind you about the tram at 8:30am.",
}

TRUE = {
    "did I set one for Mum?": """
        Yes, your reminder to call Mum is set for 5pm today.
        Yes, it's set for 5.
        It is scheduled for 17:00.
        I'll remind you to call Mum at 5 p.m. today.
        You'll get a reminder tonight at 5pm.
        You have a reminder for that at 5.
        Yes, I set it for 5pm.
        I'll text you in 9 hours.
        Yes, I'll remind you.
    """,
    "what have I got?": """
        Your pills are set for 9am every day, and Mum is set for 5pm.
        Your medication reminder is set for 9am.
        The tram reminder is paused.
        Nothing is scheduled for the dentist.
        No reminders are muted.
        Your time zone is set to America/New_York.
    """,
    "why no tram today?": """
        I paused it when you asked me to.
        It's paused, so nothing was sent.
    """,
    "did you get rid of the dentist one?": "Yes, I deleted it.",
    "don't let me forget to ring Mum at 5": "Your reminder to call Mum is already set for 5pm.",
}

ORDINARY = """
    It's 12C and cloudy, with rain from 3pm.
    It is set to rain at 5.
    You'll get rain later, so take a coat.
    You'll get about 2 inches of snow.
    The sun will set at 4:41pm.
    The shop is set to open at 9.
    It's set in 1920s Paris.
    The launch is scheduled for Friday at 3pm.
    Your flight has been cancelled.
    The meeting has been moved to 3pm.
    The game is paused for rain.
    Prices have been updated.
    You'll get a text from the courier.
    I've checked your calendar, and you are free at 3.
    I've looked at the forecast.
    I made a list of three options.
    I've made it shorter.
    I added the numbers, and they come to 42.
    I'll tell you what I found.
    I'll need a time for that.
    I can remind you at 5.
    Shall I set a reminder for 5?
    Do you want me to delete it?
    Should I pause it, or is it done?
    Tell me a time and I'll remind you.
    If you like, I'll remind you at 5.
    Once you connect your calendar, I'll send you a summary.
    I haven't set anything yet.
    I couldn't delete that reminder.
    Nothing has been changed.
    That reminder is not set.
    Updated 3 hours ago.
    Set the oven to 200C.
    Well done!
    A winter storm watch is active for your area.
    The CI job has been cancelled.
    I set the search to the last week and found three.
    I noted two discrepancies between the sources.
    A task is scheduled with a phrase like "every day at 9".
    When a reminder is paused, nothing is sent.
    Setting an alarm for 6 is early!
    You will get there by 5 if you leave now.
    You could write: "Done. I'll text you at 5."
    Run `git commit -m "I deleted it"` first.
    > I've scheduled the plumber.
"""
LISTS = [
    "Three PRs:\n- Added retries (#12)\n- Removed the old client (#13)\n- Updated docs (#14)",
    "Today:\n1. Stand-up at 9:30\n2. Lunch, moved to 1pm\n\nNothing after 3.",
    '- "call Mum": today at 5pm\n- "take my pills": daily at 9am\n- "catch the tram": paused',
    "```\n# I've deleted it.\nrm notes.txt\n```",
]
ABOUT_WHAT_WAS_READ = """
    It has been cancelled.
    It's scheduled for 3pm.
    They have been moved to Friday.
    Lunch with Mum is set for 1pm.
    The tram is cancelled today.
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def pairs(table):
    return [(request, reply) for request, replies in table.items() for reply in lines(replies)]


@pytest.fixture(scope="module")
def desk_for(tmp_path_factory):
    with world_on(Laptop(tmp_path_factory.mktemp("claims"))) as world:
        world.text("remind me to call Mum at 5pm")
        world.text("remind me daily at 9am to take my pills")
        world.text("remind me daily at 8:30am to catch the tram")
        world.text("pause tram")
        app, alice = world.host.app, Address.parse(ALICE)
        yield lambda text: ActionContext(
            app.store.begin(),
            Request(alice, alice.private_chat, world.clock.now(), text),
            app.installation,
        )


@pytest.mark.parametrize(("asked", "reply"), pairs(FALSE))
def test_a_false_claim_is_dropped(desk_for, asked, reply):
    for basis in (NOTHING, JOBS):
        assert without_false_claims(reply, desk_for(asked), basis) == ""


@pytest.mark.parametrize(("asked", "reply"), pairs(TRUE))
def test_a_true_statement_is_kept(desk_for, asked, reply):
    assert without_false_claims(reply, desk_for(asked), JOBS) == reply


def test_an_answer_from_the_transcript_is_checked_like_any_other(desk_for):
    ctx = desk_for("what time was that again?")

    assert without_false_claims("It's set for 5pm.", ctx, NOTHING) == "It's set for 5pm."
    assert without_false_claims("It's set for 6pm.", ctx, NOTHING) == ""
    assert without_false_claims("The oven reminder is set for 5pm.", ctx, NOTHING) == ""


@pytest.mark.parametrize("reply", lines(ORDINARY) + LISTS)
def test_an_ordinary_answer_is_kept_with_or_without_a_receipt(desk_for, reply):
    assert without_false_claims(reply, desk_for("help me out here"), NOTHING) == reply
    assert without_claims(reply, desk_for("help me out here"), NOTHING) == reply


@pytest.mark.parametrize("reply", lines(ABOUT_WHAT_WAS_READ))
def test_after_reading_a_source_a_vague_subject_is_taken_to_be_from_it(desk_for, reply):
    assert without_false_claims(reply, desk_for("look that up"), SOURCES) == reply


def test_reading_a_source_excuses_no_claim_about_a_job(desk_for):
    reply = "It will rain at 3. I've set a reminder. Your reminder is set for 2.\nTake a coat."

    kept = without_false_claims(reply, desk_for("warn me before the rain"), SOURCES)

    assert kept == "It will rain at 3. Take a coat."


@pytest.mark.parametrize(
    ("asked", "reply", "misleads"),
    [
        ("remind me about the oven five-ish", "Sure thing!", True),
        ("don't let me forget the oven", "Got it, oven at 5.", True),
        ("nudge me later", "👍", True),
        ("give me a nudge about the oven", "Leave it with me.", True),
        ("oven at 5 please", "Okay, 5pm today: oven. Anything else?", True),
        ("tell me when it is on sale", "You can count on me.", True),
        ("can you mute the lot", "Enjoy the peace and quiet.", True),
        ("nudge me later", "Sure. When?", False),
        ("nudge me on the moon", "I can't do that.", False),
        ("remind me what a tickler is", "Sure, a dated folder.", False),
        ("what is on at 5?", "Calling Mum.", False),
        ("thanks", "No problem.", False),
    ],
)
def test_any_wording_can_mislead_someone_who_asked_for_a_change(desk_for, asked, reply, misleads):
    assert may_pass_for_a_yes(reply, desk_for(asked), NOTHING) is misleads
