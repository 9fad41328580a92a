"""Answering a delivery: snooze, skip, done, and why it did not come."""

import pytest

from tests.fakes.anthropic import all_text, calls, says
from tests.world import ALICE, BOB, NEW_YORK, PREFIX
from tickler.domain.lane import Lane

PILLS = "remind me daily at 9am to take my pills"
NAGGING_PILLS = f"{PILLS} until I say done"
WHATSAPP = f"whatsapp:{ALICE}"


def arrivals(world, word="pills"):
    """When each delivery with that word came, as day of the month and time."""
    sent = (each for each in world.twilio.sent if each.text.startswith(PREFIX))
    return [f"{each.at.astimezone(NEW_YORK):%d %H:%M}" for each in sent if word in each.text]


@pytest.fixture
def nagged(laptop):
    """It is 09:05, and the pills have been asked for once."""
    laptop.text(NAGGING_PILLS)
    laptop.run_until("09:05")
    return laptop


def test_a_snooze_comes_once_more_and_leaves_tomorrow_alone(world):
    world.text(PILLS)
    world.run_until("09:02")

    world.text("snooze 10m")
    world.run_until("2027-01-05T10:00")

    assert arrivals(world) == ["04 09:00", "04 09:12", "05 09:00"]


def test_a_finished_one_off_can_be_snoozed_and_a_second_snooze_replaces_the_first(laptop):
    laptop.text("remind me at 9am to take my pills")
    laptop.run_until("09:00")

    laptop.text("snooze")
    laptop.text("again at 5")
    assert "snoozed until today at 5:00pm" in laptop.text("list")
    laptop.run_until("18:00")

    assert arrivals(laptop) == ["04 09:00", "04 17:00"]
    assert laptop.job().status == "completed"


@pytest.mark.parametrize("silencing", ["mute pills", "skip today", "quiet hours 9:01am to 5pm"])
def test_a_snooze_goes_through_what_was_already_in_force(laptop, silencing):
    laptop.text("remind me daily at 9am and 3pm to take my pills")
    laptop.run_until("09:02")
    laptop.text(silencing)

    laptop.text("snooze 10m")
    laptop.text("urgent pills")
    laptop.text("undo")
    laptop.run_until("16:00")

    assert arrivals(laptop) == ["04 09:00", "04 09:12"]


@pytest.mark.parametrize("silencing", ["mute pills", "skip today", "skip it"])
def test_a_later_mute_or_skip_drops_a_snooze_and_says_so(laptop, silencing):
    laptop.text(PILLS)
    laptop.run_until("09:02")
    laptop.text("snooze 10m")

    assert 'the snooze of "take my pills"' in laptop.text(silencing)
    laptop.run_until("2027-01-05T09:00")

    assert arrivals(laptop) == ["04 09:00", "05 09:00"]


def test_skipping_the_next_one_and_a_day(laptop):
    laptop.text(PILLS)
    laptop.run_until("09:02")

    laptop.text("skip the next one")
    laptop.text("skip Friday")
    assert "skipping tomorrow at 9:00am; next Wednesday at 9:00am" in laptop.text("list")
    laptop.run_until("2027-01-09T09:00")

    assert arrivals(laptop) == ["04 09:00", "06 09:00", "07 09:00", "09 09:00"]


def test_the_model_is_shown_what_was_just_delivered(world):
    task = calls("create_scheduled_job", prompt="Check on the dog", schedule="at 9am")
    world.model.script(task, says(""), says("Biscuit is due at the vet."), says("The vet."))
    world.text("check on the dog at nine")
    world.run_until("09:02")

    world.text("what was that about?")

    assert "Biscuit is due at the vet." in all_text(world.model.requests[-1])


def test_done_ends_the_repeats_and_tomorrow_starts_afresh(world):
    assert "every 15 minutes, up to 4 more times" in world.text(NAGGING_PILLS)
    world.run_until("09:20")

    world.text("done")
    assert "done today at 9:20am" in world.text("history pills")
    world.run_until("2027-01-05T09:15")

    assert arrivals(world) == ["04 09:00", "04 09:15", "05 09:00", "05 09:15"]


def test_the_last_repeat_says_that_it_gives_up(nagged):
    nagged.run_until("23:00")

    assert arrivals(nagged) == ["04 09:00", "04 09:15", "04 09:30", "04 09:45", "04 10:00"]
    assert ["giving up" in text for text in nagged.deliveries()] == [False] * 4 + [True]


def test_the_next_occurrence_ends_the_repeats(laptop):
    laptop.text("remind me daily at 9am and 9:20am to take my pills until I say done")

    laptop.run_until("09:40")

    assert arrivals(laptop) == ["04 09:00", "04 09:15", "04 09:20", "04 09:35"]


@pytest.mark.parametrize(("first", "count"), [(Lane.INBOX, 1), (Lane.WORK, 2)])
def test_done_racing_with_a_repeat_ends_them_whichever_wins(nagged, first, count):
    nagged.jump_to("09:14:58")
    nagged.post(nagged.twilio.text(ALICE, "done"))
    nagged.jump_to("09:15")
    nagged.host.tick()

    nagged.work(lanes=[first])
    nagged.run_until("12:00")

    assert len(arrivals(nagged)) == count


def test_a_snooze_puts_off_the_repeats_which_then_go_on(nagged):
    nagged.text("snooze 1h")
    nagged.run_until("10:25")

    assert arrivals(nagged) == ["04 09:00", "04 10:05", "04 10:20"]


@pytest.mark.parametrize("reply", ["skip", "skip this one", "skip pills", "stop for today"])
def test_skipping_a_dose_that_is_being_asked_for_keeps_tomorrows(nagged, reply):
    assert 'the repeats of "take my pills"' in nagged.text(reply)
    nagged.run_until("2027-01-05T09:00")

    assert arrivals(nagged) == ["04 09:00", "05 09:00"]


def test_a_thumbs_up_to_a_delivery_is_done(nagged):
    assert nagged.text("👍🏾").startswith('Done: "take my pills", due today at 9:00am.')
    nagged.run_until("12:00")

    assert arrivals(nagged) == ["04 09:00"]


def test_a_thumbs_up_to_a_receipt_is_only_a_nod(nagged):
    nagged.text("snooze 20m")

    assert nagged.text("👍") == ""
    nagged.run_until("09:25")

    assert arrivals(nagged) == ["04 09:00", "04 09:25"]


def test_a_thumbs_up_to_the_models_question_goes_to_the_model(laptop):
    laptop.model.script(says("Shall I look it up?"), says("It is Canberra."))
    laptop.text("I wonder what Australia's capital is")

    assert laptop.text("👍") == "It is Canberra."


def test_a_thumbs_up_to_the_tram_leaves_the_pills_to_come(world):
    world.text("remind me daily at 8:15am to catch the tram")
    world.text("remind me daily at 8:20am to take my pills until I say done")
    world.run_until("08:16")

    world.text("👍")
    world.run_until("08:35")

    assert arrivals(world) == ["04 08:20", "04 08:35"]


def test_a_bare_done_never_finishes_something_early(laptop):
    laptop.text(NAGGING_PILLS)
    laptop.configure(ANTHROPIC_API_KEY="")

    assert laptop.text("done").startswith("Nothing is waiting to be done.")
    laptop.run_until("09:00")

    assert arrivals(laptop) == ["04 09:00"]


def test_a_dose_taken_early_is_not_asked_for_and_history_says_when(laptop):
    laptop.text(NAGGING_PILLS)

    assert laptop.text("took my pills").startswith("Done early:")
    assert "already not going to come" in laptop.text("I took my pills")
    laptop.text("mute pills for 10 minutes")
    laptop.text("unmute")
    laptop.run_until("2027-01-05T09:00")

    assert arrivals(laptop) == ["05 09:00"]
    assert "done early, on 4 Jan at 8:00am" in laptop.text("history pills")


@pytest.mark.parametrize(
    ("before", "said_at"),
    [("list", "09:30"), ("list", "22:00"), ("mute pills until noon", "09:30")],
)
def test_a_dose_taken_late_does_not_cost_the_next_reminder(laptop, before, said_at):
    laptop.text(PILLS)
    laptop.text(before)
    laptop.run_until(said_at)

    assert laptop.text("took my pills").startswith('Done: "take my pills"')
    laptop.run_until("09:00")

    assert arrivals(laptop)[-1] == "05 09:00"


def test_a_dose_taken_while_its_reminder_is_overdue_is_not_asked_for(laptop):
    laptop.text(PILLS)
    laptop.jump_to("09:02")

    laptop.text("took my pills")
    laptop.run_until("12:00")

    assert arrivals(laptop) == []


def test_a_dose_taken_while_its_reminder_is_held_is_not_asked_for(laptop):
    laptop.text(PILLS)
    laptop.text("quiet hours 8:30am to 10am")
    laptop.run_until("09:30")

    laptop.text("took my pills")
    laptop.run_until("12:00")

    assert arrivals(laptop) == []


@pytest.mark.parametrize("reply", ["snooze", "done", "stop for today", "skip the next one"])
def test_where_two_could_be_meant_it_asks(laptop, reply):
    laptop.text(NAGGING_PILLS)
    laptop.text("remind me daily at 9:01am to feed the cat")
    laptop.run_until("09:02")
    before = laptop.jobs()

    answer = laptop.text(reply)

    assert answer.startswith("Which one")
    assert "take my pills" in answer
    assert "feed the cat" in answer
    assert laptop.jobs() == before


def test_a_quoted_reply_picks_its_own_message(laptop):
    laptop.text(PILLS, WHATSAPP)
    laptop.text("remind me daily at 9:30am to feed the cat", WHATSAPP)
    laptop.run_until("09:31")
    pills = laptop.twilio.sent[-2]

    assert laptop.text("snooze", WHATSAPP, quoting=pills).startswith('Snoozed "take my pills"')


def test_the_model_snoozes_and_marks_done(nagged):
    nagged.model.script(calls("snooze_delivery", until="half an hour"), says(""))
    assert "until today at 9:35am" in nagged.text("not now, I'm driving")
    nagged.run_until("09:36")

    nagged.model.script(calls("mark_done"), says(""))
    assert nagged.text("glug glug").startswith('[Saved] Done: "take my pills", due today')
    nagged.run_until("12:00")

    assert arrivals(nagged) == ["04 09:00", "04 09:35"]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("mute pills", "due today at 9:00am: skipped because it was muted."),
        ("skip pills", "due today at 9:00am: skipped because you asked to skip it."),
        ("pause pills", "It is paused since today at 8:00am."),
        ("delete pills", "was deleted today at 8:00am."),
    ],
)
def test_why_gives_the_real_reason_and_leaves_out_what_arrived(laptop, command, reason):
    laptop.text(PILLS)
    laptop.text("remind me daily at 9:30am to feed the cat")
    laptop.text(command)
    laptop.run_until("10:00")

    answer = laptop.text("why didn't I get my reminder?")

    assert answer.startswith('"take my pills"')
    assert reason in answer
    assert "cat" not in answer


def test_why_remembers_a_pause_that_has_since_been_lifted(laptop):
    laptop.text(PILLS)
    laptop.text("pause pills")
    laptop.run_until("10:00")
    laptop.text("resume")

    answer = laptop.text("why didn't I get it?")
    assert "It was paused from today at 8:00am until today at 10:00am." in answer


def test_why_owns_up_to_an_outage(laptop):
    laptop.text(PILLS)
    laptop.jump_to("23:00")
    laptop.tick()

    assert "Tickler was not running" in laptop.text("why didn't I get my reminder?")


def test_a_person_can_shorten_or_drop_their_own_prefix(laptop):
    for sender in (ALICE, BOB):
        laptop.text("remind me every hour to stretch", sender)

    laptop.text("short prefix")
    laptop.run_until("09:00")
    assert laptop.twilio.texts(ALICE)[-1] == "[Job]\n\nstretch"
    laptop.text("no prefix")
    laptop.run_until("10:00")

    assert laptop.twilio.texts(ALICE)[-1] == "stretch"
    assert laptop.deliveries(BOB) == ["stretch", "stretch"]
