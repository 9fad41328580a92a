"""What people say with no model: corrections, "it", and looser forms of the commands."""

import pytest

from tests.e2e.test_replies import NAGGING_PILLS, PILLS, arrivals


@pytest.fixture
def keyless(laptop):
    laptop.configure(ANTHROPIC_API_KEY="")
    return laptop


@pytest.fixture
def nagged_twice(keyless):
    keyless.text(NAGGING_PILLS)
    keyless.text("remind me daily at 9am to feed the cat until I say done")
    keyless.run_until("09:01")
    return keyless


@pytest.mark.parametrize(
    ("correction", "time"),
    [
        ("no, 5am", "Friday at 5:00am"),
        ("I meant 6", "Friday at 6:00pm"),
        ("change it to 6pm", "Friday at 6:00pm"),
        ("move that to tomorrow", "tomorrow at 5:00pm"),
        ("change Jo to tomorrow at 8am", "tomorrow at 8:00am"),
        ("move it to in 2 hours", "today at 10:00am"),
    ],
)
def test_a_correction_changes_only_what_it_names(keyless, correction, time):
    keyless.text(PILLS)
    keyless.text("remind me Friday at 5 to call Jo")

    assert keyless.text(correction).startswith(f'Updated: "call Jo", {time}')


@pytest.mark.parametrize("schedule", ["every day", "every weekday", "every Monday and Thursday"])
def test_a_series_with_one_time_of_day_takes_a_new_one(keyless, schedule):
    keyless.text(f"remind me {schedule} at 8pm to take my pills")

    assert f"{schedule} at 9:00am. Next" in keyless.text("move pills to 9am")


def test_a_series_with_two_times_of_day_does_not_lose_one(keyless):
    keyless.text("remind me daily at 9am and 9pm to take my pills")

    assert "Give all of its times" in keyless.text("move pills to 10am")


def test_cancel_that_deletes_a_job_just_made(keyless):
    keyless.text(PILLS)
    keyless.text("remind me at 5pm to call Jo")

    assert keyless.text("cancel that").startswith('Deleted "call Jo".')


@pytest.mark.parametrize("reply", ["cancel that", "no, 5am", "move it to 6pm"])
def test_a_reply_about_a_snooze_never_changes_the_series(keyless, reply):
    keyless.text(PILLS)
    keyless.run_until("09:01")
    keyless.text("again at 5")
    before = keyless.jobs()

    assert "othing changed" in keyless.text(reply)
    assert keyless.jobs() == before


@pytest.mark.parametrize(("verb", "receipt"), [("delete", "Deleted"), ("pause", "Paused")])
def test_it_is_what_was_just_delivered(keyless, verb, receipt):
    keyless.text(PILLS)
    keyless.text("remind me at 5pm to call Jo")
    keyless.run_until("09:01")

    assert keyless.text(f"{verb} it").startswith(f'{receipt} "take my pills".')


@pytest.mark.parametrize("reply", ["done both", "done all", "both done"])
def test_two_can_be_done_at_once(nagged_twice, reply):
    assert nagged_twice.text(reply).count("Done: ") == 2
    nagged_twice.run_until("12:00")

    assert len(nagged_twice.deliveries()) == 2


def test_two_can_be_snoozed_at_once(nagged_twice):
    nagged_twice.text("snooze all 30m")
    nagged_twice.run_until("09:35")

    assert arrivals(nagged_twice) == arrivals(nagged_twice, "cat") == ["04 09:00", "04 09:31"]


@pytest.mark.parametrize("reply", ["remind me in 10 minutes", "in 10 minutes", "not now"])
def test_putting_off_needs_a_delivery_just_before(keyless, reply):
    keyless.text(PILLS)
    keyless.run_until("09:01")
    keyless.text("remind me at 5pm to call Mum")

    assert "Snoozed" not in keyless.text(reply)


@pytest.mark.parametrize("text", ["k", "Liked “take my pills”"])
def test_a_nod_gets_no_answer(keyless, text):
    assert keyless.text(text) == ""


@pytest.mark.parametrize("place", ["bed", "a meeting", "hospital until Friday"])
def test_being_in_something_is_not_a_time_zone(keyless, place):
    assert keyless.text(f"I'm in {place}").startswith("I did not understand that")


@pytest.mark.parametrize(
    "request_",
    [
        *("at 5pm to take my meds privately", "at 5pm to take my meds in DM"),
        *("by DM at 5pm to take my meds", "privately at 5pm to take my meds"),
    ],
)
def test_a_reminder_asked_for_privately_in_a_room_comes_by_dm(keyless, request_):
    keyless.receive(keyless.telegram.mention("1001", "-51", f"remind me {request_}"))
    keyless.run_until("17:00")

    sent = keyless.telegram.sent[-1]
    assert (sent.to, sent.text.splitlines()[-1]) == ("1001", "take my meds")


def test_the_list_is_in_order_of_next_time_and_a_paused_one_off_shows_its_own(keyless):
    for request in ("at 3pm to rest", "at 5pm to cook", "at 9am to walk"):
        keyless.text(f"remind me {request}")
    keyless.text("pause rest")

    listing = keyless.text("list")

    assert listing.index("walk") < listing.index("cook") < listing.index("rest")
    assert "3:00pm" in listing


def test_a_mute_in_the_small_hours_says_that_it_takes_the_coming_day(keyless):
    keyless.text(PILLS)
    keyless.run_until("02:00")

    assert "past midnight" in keyless.text("mute pills")
    assert "until today at 7:00am" in keyless.text("mute pills tonight")


def test_a_time_after_a_trip_is_confirmed_on_the_clock_at_home(keyless):
    keyless.text("I'm in Tokyo until Sunday")

    receipt = keyless.text("remind me on 13 January at 3pm to call Al")

    assert receipt.endswith("Wed 13 Jan at 3:00pm (America/New_York).")
    assert "3:00pm (Asia/Tokyo)" in keyless.text("remind me on Friday at 3pm to call Bo")


def test_deleting_all_of_nothing_says_so(keyless):
    assert keyless.text("delete all") == "There are no jobs, so nothing changed."
