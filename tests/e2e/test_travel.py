"""Zones and trips: what moves, what stays, and the gap that a dose is given."""

import pytest

from tests.fakes.anthropic import calls, says
from tests.world import ALICE, NEW_YORK, PREFIX


@pytest.fixture
def dosed(laptop):
    """It is Monday at 10:00 in New York, and the 9:00 pills have come."""
    laptop.text("timezone New York")
    laptop.text("remind me daily at 9am to take my pills")
    laptop.run_until("10:00")
    return laptop


def doses(world):
    """When the pills were asked for, on New York's clock."""
    sent = (each for each in world.twilio.sent if each.text == f"{PREFIX}take my pills")
    return [f"{each.at.astimezone(NEW_YORK):%a %H:%M}" for each in sent]


def test_a_trip_moves_what_follows_the_person_and_moves_it_back_with_a_note(world):
    world.jump_to("2027-01-08T08:00")
    world.text("timezone New York")
    world.text("remind me daily at 9am to take my pills")
    world.text("remind me every Monday at 9am New York time to join the call")
    world.run_until("10:00")

    assert world.text("I'm in Tokyo until Sunday").splitlines() == [
        "You are on Asia/Tokyo time until tomorrow at 9:00am, then on America/New_York.",
        'Moved: "take my pills", every day at 9:00am. Next: today at 9:00am (Asia/Tokyo). '
        "That is 10 hours after the last one. "
        f'If that is too soon, say "skip the next {world.jobs()[1].id}".',
        'Not moved: "join the call".',
    ]
    world.run_until("2027-01-11T08:00")

    assert doses(world) == ["Fri 09:00", "Fri 19:00", "Sat 19:00", "Sun 09:00"]
    [note] = [text for text in world.deliveries() if "trip" in text]
    assert note.startswith("Your trip is over, so you are back on America/New_York time.")
    assert "That is 14 hours after the last one." in note


def test_a_dose_that_a_move_would_drop_is_announced_by_its_gap(dosed):
    dosed.run_until("08:00")

    assert "That is 1 day 19 hours after the last one." in dosed.text("I'm in London")


def test_a_dose_that_a_move_would_double_can_be_skipped_as_the_receipt_says(dosed):
    receipt = dosed.text("I'm in Los Angeles")

    assert "That is 3 hours after the last one." in receipt
    dosed.text(receipt.split('"')[-2])
    dosed.run_until("2027-01-05T12:00")
    assert doses(dosed) == ["Mon 09:00", "Tue 12:00"]


def test_a_dose_taken_early_stays_taken_after_a_move(dosed):
    dosed.run_until("08:30")
    dosed.text("took my pills")

    dosed.text("I'm in Chicago")
    dosed.run_until("2027-01-06T10:00")

    assert doses(dosed) == ["Mon 09:00", "Wed 10:00"]


def test_undoing_a_move_announces_its_gap_too(dosed):
    dosed.text("I'm in Los Angeles")
    dosed.run_until("12:30")

    assert "That is 21 hours after the last one." in dosed.text("undo")


def test_a_second_stop_keeps_the_way_home(dosed):
    dosed.text("I'm in Tokyo until Sunday")

    assert "then on America/New_York" in dosed.text("I'm in Bangkok")
    dosed.run_until("2027-01-11T00:00")

    assert dosed.user().timezone == dosed.job().schedule.timezone == "America/New_York"


def test_coming_home_early_ends_the_trip(dosed):
    dosed.model.script(
        calls("set_user_config", timezone="Tokyo", timezone_until="Sunday"), says("")
    )
    assert "Moved" in dosed.text("off to Japan for the week")

    receipt = dosed.text("I'm back home")
    assert "America/New_York time" in receipt and "Next: tomorrow at 9:00am." in receipt
    dosed.run_until("2027-01-11T00:00")

    assert set(dosed.deliveries()) == {"take my pills"}


def test_a_one_off_whose_time_has_passed_there_keeps_its_moment(laptop):
    laptop.text("remind me at 11am to take my pills")

    assert "already passed there, so it stays at today at 4:00pm" in laptop.text("I'm in London")
    laptop.run_until("12:00")

    assert doses(laptop) == ["Mon 11:00"]


def test_a_post_to_a_shared_room_stays_behind(laptop):
    def say(webhook):
        laptop.receive(webhook)
        return laptop.telegram.sent[-1].text

    say(laptop.telegram.text(1001, "timezone New York"))
    say(laptop.telegram.mention(1001, -500, "remind us every weekday at 9am to stand up"))

    assert 'Not moved: "stand up".' in say(laptop.telegram.text(1001, "I'm in Tokyo until Sunday"))


def test_a_guessed_zone_is_called_one_and_correcting_it_moves_the_jobs(laptop):
    laptop.configure(TICKLER_TIMEZONE="")

    receipt = laptop.text("remind me daily at 9am to take my pills")
    assert "(America/Los_Angeles). That zone is a guess" in receipt
    assert "3 hours sooner" in laptop.text("timezone Boston")
    laptop.run_until("13:00")

    assert doses(laptop) == ["Mon 09:00"]
    assert "guess" not in laptop.text("list", ALICE)


def test_the_note_that_ends_a_trip_is_not_held_by_quiet_hours(dosed):
    dosed.text("quiet hours 6pm to 8am")
    dosed.text("I'm in Tokyo until Wednesday")

    dosed.run_until("2027-01-05T19:00")

    assert any(text.startswith("Your trip is over") for text in dosed.deliveries())


def test_someone_who_says_gmt_is_told_that_it_has_no_summer_time(laptop):
    assert 'say "timezone London"' in laptop.text("timezone GMT")
    assert "summer" not in laptop.text("timezone UTC")
