"""No dose is asked for twice, or dropped, without the person being told."""

import pytest

from tests.e2e.test_replies import NAGGING_PILLS, PILLS, arrivals


@pytest.fixture
def delivered(laptop):
    """It is Monday at 09:02, and the daily pills have come."""
    laptop.text(PILLS)
    laptop.run_until("09:02")
    return laptop


@pytest.mark.parametrize("snooze", ["again tomorrow", "snooze 2 days", "again tomorrow at 8:58am"])
def test_a_snooze_that_lands_on_the_jobs_own_time_makes_one_message(delivered, snooze):
    assert "at 9:00am anyway" in delivered.text(snooze)
    delivered.run_until("2027-01-06T12:00")

    assert arrivals(delivered) == ["04 09:00", "05 09:00", "06 09:00"]
    assert delivered.deliveries() == ["take my pills"] * 3


def test_a_snooze_onto_a_time_that_was_skipped_still_comes(delivered):
    delivered.text("skip tomorrow")

    assert "anyway" not in delivered.text("again tomorrow")
    delivered.run_until("2027-01-05T12:00")

    assert arrivals(delivered) == ["04 09:00", "05 09:00"]


def test_skipping_the_time_that_a_snooze_gave_way_to_silences_both(delivered):
    delivered.text("again tomorrow")

    delivered.text("skip the next one")
    delivered.run_until("2027-01-05T12:00")

    assert arrivals(delivered) == ["04 09:00"]


def test_a_snooze_that_comes_after_a_later_time_says_which_it_is(delivered):
    assert "own time comes first, tomorrow at 9:00am" in delivered.text("again tomorrow at 11am")
    delivered.run_until("2027-01-05T12:00")

    assert delivered.deliveries()[1:] == [
        "take my pills",
        "take my pills\n\n"
        "This is not a new one. It is the one that you snoozed yesterday at 9:02am.",
    ]


def test_a_repeat_says_that_it_is_one(laptop):
    laptop.text(NAGGING_PILLS)
    laptop.run_until("09:15")

    first, second = laptop.deliveries()

    assert "repeat" not in first
    assert second.startswith("take my pills\n\nThis is a repeat, not a new reminder.")


@pytest.mark.parametrize(
    ("ending", "reply"),
    [("", "snooze 30m"), (" until I say done", "snooze 30m"), (" until I say done", "list")],
)
def test_moving_a_one_off_drops_what_was_left_of_its_old_time(laptop, ending, reply):
    laptop.text(f"remind me at 4pm to take my pills{ending}")
    laptop.run_until("16:01")
    laptop.text(reply)

    assert "That drops its" in laptop.text("move pills to 6pm")
    laptop.run_until("18:05")

    assert arrivals(laptop) == ["04 16:00", "04 18:00"]


def test_undoing_that_move_brings_the_snooze_back(laptop):
    laptop.text("remind me at 4pm to take my pills")
    laptop.run_until("16:01")
    laptop.text("snooze 30m")
    laptop.text("move pills to 6pm")

    laptop.text("undo")
    laptop.run_until("18:05")

    assert arrivals(laptop) == ["04 16:00", "04 16:31"]


def test_telling_of_one_dose_twice_does_not_cost_the_next(laptop):
    laptop.text("remind me every day at 9am and 9pm to take my pills until I say done")
    laptop.run_until("09:50")
    laptop.text("done")
    laptop.run_until("16:00")

    assert laptop.text("took my pills").startswith("Recorded an extra")
    laptop.text("undo")
    laptop.run_until("20:00")

    assert laptop.text("took my pills").endswith('If you meant the earlier one, say "undo".')


def test_a_new_schedule_that_brings_the_next_dose_close_says_so(delivered):
    receipt = delivered.text("move pills to every day at 10am")

    assert 'That is 1 hour after the last one. If that is too soon, say "skip' in receipt


def test_a_change_of_zone_in_a_room_tells_of_private_jobs_by_dm(laptop):
    telegram = laptop.telegram
    laptop.receive(telegram.text("1001", "remind me every day at 11pm to take my pills"))

    laptop.receive(telegram.mention("1001", "-51", "I'm in Tokyo until Sunday"))
    laptop.tick()

    told = [each.to for each in telegram.sent if 'Moved: "take my pills"' in each.text]
    assert told == ["1001"]


@pytest.mark.parametrize(
    "ending",
    ["and nag me", "and keep reminding me.", "until I take them", "until I reply", ", nag me"],
)
def test_nagging_is_asked_for_in_many_ways(laptop, ending):
    laptop.text(f"remind me at 9pm to take pills {ending}")

    assert (laptop.job().prompt, bool(laptop.job().until_done)) == ("take pills", True)


@pytest.mark.parametrize("text", ["ask Jo to nag me", "order a repeat"])
def test_words_of_nagging_may_be_the_text(laptop, text):
    laptop.text(f"remind me at 9pm to {text}")

    assert (laptop.job().prompt, laptop.job().until_done) == (text, None)


def test_setting_the_same_reminder_twice_says_so_and_undo_leaves_one(laptop):
    laptop.text(PILLS)
    first = laptop.job()

    assert f"You already have the same one [{first.id}]" in laptop.text(PILLS)
    laptop.text("undo")
    assert "already" not in laptop.text("remind me daily at 9:05am to take my pills")
    laptop.run_until("09:01")

    assert arrivals(laptop) == ["04 09:00"]


def test_history_does_not_blame_an_outage_for_a_skipped_day(delivered):
    delivered.text("skip tomorrow")
    delivered.jump_to("2027-01-08T07:00")
    delivered.tick()

    history = delivered.text("history pills")

    assert "Wed 6 Jan at 9:00am: skipped because Tickler was not running, and missed 2" in history
    assert "5 Jan" not in history


def test_history_counts_repeats_and_leaves_out_those_never_sent(laptop):
    laptop.text(NAGGING_PILLS)
    laptop.run_until("2027-01-05T09:20")
    laptop.text("done")
    laptop.run_until("12:00")

    assert laptop.text("history pills").splitlines()[1:] == [
        "- today at 9:00am: sent; done today at 9:20am; repeated 1 time",
        "- yesterday at 9:00am: sent; repeated 4 times; not confirmed",
    ]
