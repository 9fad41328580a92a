"""What each sentence is taken to mean. None is committed, so all share one morning."""

import pytest

from tests.world import ALICE
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tickler.actions.context import ActionContext, Request
from tickler.actions.runner import perform
from tickler.chat.understanding import understand
from tickler.domain.address import Address
from tickler.domain.intents import Ask
from tickler.refusal import NotUnderstood, Refusal


@pytest.fixture(scope="module")
def say(tmp_path_factory):
    """It is Tuesday 5 January at 08:10, and the first of three tram reminders has come."""
    with world_on(Laptop(tmp_path_factory.mktemp("morning"))) as world:
        world.configure(ANTHROPIC_API_KEY="")
        world.jump_to("2027-01-05T07:00")
        world.text("timezone New York")
        for clock in ("8:00am", "8:15am", "8:30am"):
            world.text(f"remind me every weekday at {clock} to catch the tram")
        world.text("remind me daily at 8:20am to take my pills")
        world.text("remind me tomorrow at 3pm to search for my keys")
        world.text("remind me every day at 6pm from tomorrow to send thanks to Jo")
        world.text("remind me every Saturday at noon to post the trampoline on Instagram")
        world.run_until("08:10")
        runner, alice = world.host.app.runner, Address.parse(ALICE)

        def say(text):
            request = Request(alice, alice.private_chat, world.clock.now(), text)
            ctx = ActionContext(runner.store.begin(), request, runner.installation)
            intents = understand(ctx)
            if doubts := [each for each in intents if isinstance(each, Ask) and each.is_doubt]:
                raise NotUnderstood(doubts[0].question)
            receipt = perform(ctx, *intents)
            return receipt.text.replace(" (America/New_York)", "")

        yield say


TRAMS = "Muted 3 tram reminders"
MEANINGS = {
    f"{TRAMS} until tomorrow at 7:00am. Skipping today at 8:15am and 8:30am.": [
        *("I'm on the tram", "I’M ON THE TRAM!!", "im on the tram now, thanks 👍🏽"),
        *(
            "on the tram 🚋",
            "  I am already on the tram… ",
            "stop alerting me about tram schedules",
        ),
        *("Please stop reminding me about the trams.", "stop for today", "Stop for today please"),
        *("mute trams", "/mute Tram", "“mute tram”", "can you mute the tram reminders?", "mute"),
        *("no more trams today", "no tram reminders today", "pause tram until tomorrow"),
    ],
    f"{TRAMS} until Monday at 7:00am. Skipping 11 times, from today at 8:15am to Friday at": [
        *("stop for the week", "mute tram for the week", "mute tram until next week"),
        "no trams until Monday",
    ],
    f"{TRAMS} until today at 8:20am. Skipping today at 8:15am.": [
        *("mute tram until 8:20am", "mute tram for 10 minutes", "mute tram 10m"),
        *("mute tram until 2027-01-05T13:20:00Z", "mute tram from 8am to 8:20am"),
    ],
    f"{TRAMS} from Tue 12 Jan at 12:00am until Wed 20 Jan at 12:00am. Skipping 18 times": [
        "no trams from the 12th to the 19th"
    ],
    f"{TRAMS} from tomorrow at 12:00am until Thursday at 12:00am.": [
        *(
            "mute tram tomorrow",
            "no trams tomorrow",
            "mute tram all day tomorrow",
            "mute tram for tomorrow",
            "mute on Wednesday",
        )
    ],
    f"{TRAMS} until Thursday at 8:10am.": ["mute tram for 2 days", "mute tram for two days"],
    f"{TRAMS} until Saturday at 12:00am.": ["no trams through Friday"],
    f"{TRAMS} until Friday at 7:00am.": ["mute tram from now until Friday"],
    f"{TRAMS} from Monday at 12:00am until Mon 25 Jan": ["mute tram for 2 weeks from Monday"],
    f"{TRAMS} from Monday at 12:00am until Mon 18 Jan at 12:00am.": ["mute tram next week"],
    f"{TRAMS} from today at 2:00pm until today at 4:00pm. Nothing is due in that time.": [
        *("mute tram from 2pm to 4pm", "mute tram between 2 and 4")
    ],
    "Muted 7 reminders until Monday at 7:00am.": [
        *("quiet until Monday", "Be quiet till monday.", "nothing until Monday"),
        *("mute everything for the week", "pause all my reminders until Monday"),
    ],
    "Quiet hours are 10:00pm to 6:00am.": [
        *("nothing between 10pm and 6am", "Nothing between 10\u202fPM and 6\u202fAM, please"),
        *("quiet hours 22:00-06:00", "set quiet hours to 10pm to 6am"),
        "no messages from 10pm to 6am every night",
    ],
    'Snoozed "catch the tram" until today at 8:20am.': [
        *("snooze", "Snooze!", "snooze it please", "snooze 10", "snooze for 10 minutes"),
        *("remind me again in 10 minutes.", "remind me later", "snooze tram 10m"),
        *("remind me in 10 minutes", "Remind me in ten mins please.", "in 10m", "later", "not now"),
    ],
    'Snoozed "catch the tram" until today at 8:30am.': ["snooze 20m", "SNOOZE 20 MINS"],
    'Snoozed "catch the tram" until today at 5:00pm.': ["again at 5", "snooze until 5pm"],
    'Skipping "catch the tram" today at 8:15am. Next: today at 8:30am.': [
        *(
            "skip the next one",
            "Skip next.",
            "skip",
            "skip the next tram",
        )
    ],
    'Skipping "catch the tram" today at 8:30am.': ["skip the 8:30", "skip the 8:30 AM tram"],
    'Reminder set: "bake it until it\'s done", today at 5:00pm.': [
        "remind me at 5pm to bake it until it's done"
    ],
    'Skipping "catch the tram" (3 jobs) Friday at 8:00am, 8:15am and 8:30am.': [
        *("skip Friday", "skip fri", "skip tram on Friday", "skip it on Friday")
    ],
    'Skipping "take my pills" Thursday at 8:20am and Saturday at 8:20am.': [
        "skip pills Thursday and Saturday"
    ],
    'Done: "catch the tram", due today at 8:00am.': [
        *("done", "Done.", "DONE!", '"done"', "“Done”", "done ✅", "ok, done", "yes done thanks"),
        *("👍", "👍🏿", "👍️", "👍👍", "👍 thanks", "✅", "✔️"),
    ],
    'Done early: "take my pills", so I will not send it today at 8:20am. '
    "Next: tomorrow at 8:20am.": [
        *("took my pills", "I’ve already taken my pills.", "just took pills", "done pills"),
        *("pills done", "Pills taken!", "yes I took my pills", "had my pills", "my pills are done"),
    ],
    '"catch the tram", due today at 8:00am: sent. Next: tomorrow at 8:00am.': [
        *("why didn't I get my reminder?", "Why didn’t I get my tram reminder this morning??"),
        "why didnt my reminder come",
    ],
    "Nothing is muted.": ["show muted jobs", "What’s muted?"],
    'Paused "take my pills".': ["pause pills", "Pause the pill reminder for now"],
    'Deleted "search for my keys".': ["delete keys", "cancel the keys one, thanks"],
    'Your deliveries now open with "Hey you!".': ["set prefix to “Hey you!”"],
    'Your deliveries now open with "Psst".': ["set my prefix to Psst", "prefix: Psst"],
    "Your deliveries now have no prefix.": ["no prefix", "set prefix to nothing"],
    'Reminder set: "call Mum", today at 5:00pm.': [
        *("Remind me to call Mum at 5", "remind me at 5pm to call Mum"),
        *("Can you remind me to call Mum at 5pm?", "set a reminder for 5pm to call Mum"),
        *("At 5pm, remind me to call Mum", "today at 5 remind me to call Mum"),
        *("reminder: call Mum 5pm", "/remind 5pm call Mum"),
    ],
    'Reminder set: "email Jo!", every Friday at 9:00am.': [
        "every Friday at 9am please remind me to email Jo!"
    ],
    'Reminder set: "talk to Jo privately", today': ["remind me at 5pm to talk to Jo privately"],
    'Reminder set: "check the oven", today at 8:15am.': ["remind me in 5 to check the oven"],
    'Reminder set: "Your timer for 10 minutes is up", today at 8:20am.': [
        *("set a timer for 10 minutes", "timer 10m")
    ],
    'Skipping "catch the tram" (3 jobs) today at 8:15am and 8:30am, and tomorrow at 8:00am.': [
        "skip the next 3"
    ],
    'Muted 1 reminder until tomorrow at 7:00am. That is "take my pills".': ["mute pills"],
    'Next: "catch the tram", today at 8:15am, in 5 minutes.': ["what's next?"],
    '"catch the tram" [': ["list"],
    "Your place is now Scotland. New schedules use the public holidays of Scotland.": [
        "I live in Scotland"
    ],
    'Noted: "I always say thanks".': ["remember that I always say thanks."],
    'Reminder set: "what matters most", today at 5:00pm.': ["remind me at 5pm: what matters most"],
    'Reminder set: "call Jo and cancel the gym", today': [
        "remind me at 5pm to call Jo and cancel the gym"
    ],
    'Reminder set: "stretch", today at 8:20am. It repeats every 10 minutes, up to 4 more times': [
        "remind me to stretch every 10 minutes until I say done",
        "remind me every 10 minutes to stretch until I say done",
        "remind me in 10 minutes to stretch, and nag me every ten minutes till I’m done please",
    ],
    'Reminder set: "eat", today at 8:00pm. It repeats every 15 minutes, up to 4 more times': [
        "remind me to eat at 8pm and keep at me until I say done",
        "Remind me to eat at 8pm until I say “done”.",
    ],
    'Reminder set: "eat", today at 8:00pm. It repeats every 5 minutes, up to 2 more times': [
        "remind me to eat at 8pm every 5 minutes, up to 2 times, until I say done",
        "remind me to eat at 8pm and keep at me until I say done, every 5m, at most 2 times",
    ],
}


@pytest.mark.parametrize(
    ("sentence", "receipt"), [(each, key) for key, many in MEANINGS.items() for each in many]
)
def test_a_command_is_understood_as_people_type_it(say, sentence, receipt):
    assert say(sentence)[: len(receipt)] == receipt


@pytest.mark.parametrize(
    "sentence",
    [
        *("I'm in Reading class", "I'm in French", "I'm in PT until 5", "I'm in bed"),
        *("am I on the tram?", "I'm on the tram?"),
        *("I'm not on the tram", "I'm on the tram tomorrow"),
        *("delete the tram one and add pills at 9", "remove me"),
        *("cancel that", "delete the", "mute to", "skip a", "mute tram but not the last one"),
        *("run a search for X", "run a search for my keys", "urgent call from work"),
        *("no thanks for now", "nothing for now", "nothing today", "no pills today"),
        *(
            "no tram reminders today?",
            "stop for milk",
            "skip Fridays",
            "mute pills on Mondays",
            "skip this one",
        ),
        *("taken my pills?", "done?", "took my pills ❌", "did the tram come"),
        *("pills aren't done", "pills almost done", "well done", "pills done?"),
        *("at 5 if it rains remind me to call Jo", "no, 5"),
        *("remind me of my schedule every morning"),
        *("remind me every day at 7am what the weather is", "remind me at 9am only if it rains"),
        "remind me tomorrow at 9am to call Jo and delete the tram one",
        *("set prefix to something shorter", "prefix is annoying", "prefix sucks"),
        *("my name is not Bob", "I live in fear", "remember that time we went to Paris?", "why"),
    ],
)
def test_an_ordinary_sentence_is_not_taken_for_a_command(say, sentence):
    with pytest.raises(NotUnderstood):
        say(sentence)


@pytest.mark.parametrize(
    ("sentence", "note"),
    [
        ("remind me next Friday at 9am to vote", "as Fri 15 Jan, not Fri 8 Jan"),
        ("remind me on 03/04 at 9am to vote", "as 4 March, not 3 April"),
        ("remind me at 7 to vote", "as 7:00pm, not 7:00am"),
        ("move keys to next Friday", "as Fri 15 Jan, not Fri 8 Jan"),
        ("again at 5", "as 5:00pm, not 5:00am"),
        ("mute tram until next Friday", "as Fri 15 Jan, not Fri 8 Jan"),
        ("quiet until 03/04", "as 4 March, not 3 April"),
        ("no trams from 03/04 to 03/06", "as 4 March, not 3 April"),
        ("skip next Friday", "as Fri 15 Jan, not Fri 8 Jan"),
        ("skip pills on 03/04", "as 4 March, not 3 April"),
        ("I'm in Tokyo until next Friday", "as Fri 15 Jan, not Fri 8 Jan"),
    ],
)
def test_a_doubt_is_stated_with_the_other_reading(say, sentence, note):
    assert note in say(sentence)


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("mute tram until yesterday", "in the past"),
        ("mute tram until whenever", 'couldn\'t read "whenever"'),
        ("mute bus", 'Nothing matches "bus", so nothing changed. Scheduled: '),
        ("mute bills", 'Nothing matches "bills"'),
        ("mute .*", 'Nothing matches ".*"'),
        ("mute tr(a|m", 'Nothing matches "tr(a|m"'),
        ("skip Sunday", "Nothing is to come then"),
        ("quiet hours 9pm to 9pm", "same time"),
        ("delete tram", "Which one?"),
        ("move tram to 9am", "Which one?"),
        ("snooze pills", "no recent delivery"),
        ("snooze 930", '"snooze 930 minutes"'),
        ("snooze 0", "at least a minute"),
        *((stop, "For how long?") for stop in ("/stop", "stop it", "stop all", "stop reminders")),
        ("both", '"done both"'),
        ("took my 9pm pills", "No such time of"),
        ("remind me at 8pm to eat until I say done, up to 99 times", "1 to 12"),
    ],
)
def test_a_refusal_names_its_cause(say, sentence, cause):
    with pytest.raises(Refusal) as refusal:
        say(sentence)

    assert cause in str(refusal.value)
