"""Completion, warnings, courses, single moves and trips. It is Monday 4 January 2027 at 08:00."""

import pytest

from tests.world import ALICE
from tests.world.terminal import tickler

DENTIST = "dentist Thursday 2:30pm, remind me the day before and an hour before"
TAPER = (
    "remind me to take prednisone 40mg for 3 days then 30mg for 3 days then 20mg for 3 days at 9am"
)
PLANTS = "remind me to water the plants 3 days after I last did"
PILLS = "remind me daily at 9am to take pills"


def times(world):
    return [" ".join(each.split()[:3]) for each in world.arrivals()]


def days(world):
    return [int(each.split()[1]) for each in world.arrivals()]


# From completion


@pytest.mark.both_hosts
@pytest.mark.parametrize("request_", [PLANTS, "remind me to water the plants every! 3 days"])
def test_the_next_time_counts_from_when_it_was_done(no_model, request_):
    no_model.text(request_)
    no_model.run_until("2027-01-05T18:00")

    no_model.text("plants done")
    no_model.run_until("2027-01-08T12:00")

    assert times(no_model) == ["Mon 4 09:00", "Tue 5 09:00", "Fri 8 09:00"]


def test_overlooking_it_never_ends_it_and_is_one_entry_in_the_record(phone):
    phone.text(PLANTS)
    phone.run_until("2027-01-31T00:00")

    assert days(phone) == [4, 5, 6, 7, 8, 9, 10, 11, 18, 25]
    assert "first due Mon 4 Jan" in phone.deliveries()[-1]
    assert "0 of 1 confirmed" in phone.text("how did I do this month")
    assert "water the plants" in phone.text("overdue")


@pytest.mark.parametrize(
    ("replies", "next_time"),
    [
        (["watered the plants yesterday"], "Friday at 9:00am"),
        (["skip it"], "Saturday at 9:00am"),
        (["done", "undo"], "tomorrow at 9:00am"),
        (["done", "not done"], "tomorrow at 9:00am"),
    ],
)
def test_late_words_skips_and_second_thoughts_move_the_count(phone, replies, next_time):
    phone.text(PLANTS)
    phone.run_until("2027-01-06T10:00")

    for reply in replies:
        phone.text(reply)

    assert f"next {next_time}" in phone.text("list")


def test_doing_it_early_starts_the_count_again(phone):
    phone.text(PLANTS)
    phone.run_until("09:05")
    phone.text("done")
    phone.run_until("2027-01-06T10:00")

    assert phone.text("watered the plants").endswith("Next: Saturday at 9:00am.")


def test_asking_again_stops_at_a_done_that_is_read_before_the_timer_runs(phone):
    phone.text(PLANTS)
    phone.run_until("09:05")
    phone.clock.set(phone.moment("2027-01-05T09:01"))

    assert phone.text("plants done").startswith("Done")
    phone.run_until("2027-01-08T08:00")

    assert times(phone) == ["Mon 4 09:00"]
    assert "1 of 1 confirmed" in phone.text("how did I do this month")
    assert "Tue 5 Jan at 9:01am" in phone.text("when did I last water the plants")
    phone.text("I haven't watered the plants")
    assert "0 of 1 confirmed" in phone.text("how did I do this month")


def test_a_new_gap_counts_from_when_it_was_last_done(phone):
    phone.text(PLANTS)
    phone.text("watered the plants")
    phone.run_until("2027-01-05T12:00")

    phone.text("change plants to 5 days after I last did")
    phone.run_until("2027-01-09T12:00")

    assert times(phone) == ["Sat 9 09:00"]


def test_one_that_is_held_does_not_come_after_a_skip_and_a_done(phone):
    phone.text("remind me to take the drops 6 hours after I last did")
    phone.text("quiet hours 10am to 4pm")
    phone.run_until("15:00")

    phone.text("skip the drops")
    phone.text("drops done")
    phone.run_until("21:30")

    assert times(phone) == ["Mon 4 21:00"]


# Warnings


@pytest.mark.both_hosts
def test_warnings_are_one_job_and_each_says_when_the_event_is(no_model):
    no_model.text(DENTIST)
    no_model.run_until("2027-01-09T00:00")

    assert len(no_model.jobs()) == 1
    assert no_model.arrivals() == [
        "Wed 6 14:30 dentist\n\nThat is tomorrow at 2:30pm.",
        "Thu 7 13:30 dentist\n\nThat is today at 2:30pm.",
    ]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("move dentist to Friday 3pm", ["Thu 7 15:00", "Fri 8 14:00"]),
        ("move dentist to Friday", ["Thu 7 14:30", "Fri 8 13:30"]),
        ("move the dentist to today at 4pm", ["Mon 4 15:00"]),
        ("also remind me 10 minutes before", ["Wed 6 14:30", "Thu 7 13:30", "Thu 7 14:20"]),
        ("cancel the dentist", []),
        ("dentist done", []),
    ],
)
def test_warnings_move_and_go_with_their_event(phone, words, expected):
    phone.text(DENTIST)

    phone.text(words)
    phone.run_until("2027-01-09T00:00")

    assert times(phone) == expected


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("flight on Friday at 8am, remind me the night before", ["Thu 7 20:00"]),
        ("vet Friday at 3pm, remind me the day before at 6pm", ["Thu 7 18:00"]),
        ("remind me about the vet thursday 2:30 with 1 hour notice", ["Thu 7 13:30"]),
        (
            "remind me at 3pm to join the call, and 10 minutes before",
            ["Mon 4 14:50", "Mon 4 15:00"],
        ),
        (
            "remind me on Friday at 3pm, the day before and an hour before to pack",
            ["Thu 7 15:00", "Fri 8 14:00"],
        ),
        ("remind me to buy flowers 2 days before 8 January", ["Wed 6 09:00"]),
    ],
)
def test_other_ways_to_ask_for_a_warning(phone, request_, expected):
    phone.text(request_)
    phone.run_until("2027-01-09T00:00")

    assert times(phone) == expected


def test_nodding_at_one_warning_leaves_the_next(phone):
    phone.text(DENTIST)
    phone.run_until("2027-01-06T14:31")
    phone.text("👍")
    phone.run_until("2027-01-09T00:00")

    assert len(phone.arrivals()) == 2


def test_a_warning_that_is_past_is_asked_about_and_nothing_is_half_stored(phone):
    assert "in the past" in phone.text(
        "vet tomorrow 7am, remind me 2 days before and an hour before"
    )
    assert phone.jobs() == []

    phone.text("yes")
    phone.run_until("2027-01-06T00:00")

    assert times(phone) == ["Tue 5 06:00"]


def test_quiet_hours_never_hold_a_warning_until_after_its_event(phone):
    phone.text("train tomorrow 6:30am, remind me an hour before")
    phone.text("quiet hours 10pm to 7am")
    phone.run_until("2027-01-06T00:00")

    assert times(phone) == ["Tue 5 05:30"]


# Courses


@pytest.mark.both_hosts
def test_a_taper_gives_each_day_its_own_amount(no_model):
    receipt = no_model.text(TAPER)
    no_model.run_until("2027-01-20T00:00")

    assert "40mg Mon 4 Jan to Wed 6 Jan; 30mg Thu 7 Jan to Sat 9 Jan; 20mg Sun 10 Jan to" in receipt
    assert no_model.deliveries() == [
        f"take prednisone: {40 - day // 3 * 10}mg\n\nDay {day + 1} of 9."
        + " This is the last one." * (day == 8)
        for day in range(9)
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("pause prednisone", "resume prednisone"),
        ("mute prednisone until Friday", "ok"),
        ("I'm in Chicago", "ok"),
        ("change prednisone to every day at 10am", "ok"),
        ("move prednisone to tomorrow", "ok"),
    ],
)
def test_steps_belong_to_dates(phone, before, after):
    phone.text(TAPER)
    phone.text(before)
    phone.run_until("2027-01-08T07:30")
    phone.text(after)
    phone.run_until("12:00")

    assert phone.deliveries()[-1] == "take prednisone: 30mg\n\nDay 5 of 9."


def test_a_dose_snoozed_past_midnight_keeps_its_own_amount(phone):
    phone.text("remind me at 11pm to take pred 2 tablets for 1 day then 1 tablet for 2 days")
    phone.run_until("23:01")
    phone.text("snooze 2 hours")
    phone.run_until("02:00")

    assert phone.deliveries() == ["take pred: 2 tablets\n\nDay 1 of 3."] * 2


def test_a_dose_keeps_its_own_amount_in_a_zone_where_it_is_tomorrow(phone):
    phone.text("remind me at 11pm to take pred 2 tablets for 1 day then 1 tablet for 2 days")
    phone.run_until("23:01")
    phone.text("snooze 2 hours")
    phone.text("timezone London")
    phone.run_until("02:00")

    assert phone.deliveries() == ["take pred: 2 tablets\n\nDay 1 of 3."] * 2
    assert "2 tablets" in phone.text("today")
    assert "2 tablets" in phone.text("overdue")
    assert "2 tablets" in tickler(phone, "jobs", "log", "--user", ALICE).stdout


def test_new_steps_count_from_the_next_time(phone):
    phone.text(TAPER)
    phone.run_until("2027-01-07T10:00")

    assert "20mg Fri 8 Jan to Tue 12 Jan" in phone.text(
        "change prednisone to 20mg for 5 days then 10mg for 2 days"
    )


def test_a_course_may_have_begun(phone):
    assert "40mg Sun 3 Jan to Tue 5 Jan;" in phone.text(f"{TAPER} starting 3 January")


def test_day_one_can_be_put_right(phone):
    assert "If day 1 is today" in phone.text(
        "remind me at 7am to take pred 40mg for 3 days, 30 for 3"
    )

    assert "40mg Mon 4 Jan to Wed 6 Jan; 30mg Thu 7 Jan" in phone.text("no, starting today")


@pytest.mark.parametrize(
    "steps",
    [
        "40 or 30mg for 3 days then 20mg for 3 days",
        "40mg from 4 to 8 jan and 30mg from 7 to 10 jan",
        "40mg for 3 days then less for 3 days",
        "40mg for 3 days then 30mg",
        "40mg twice a day for 3 days then 40mg once a day for 3 days",
    ],
)
def test_steps_that_are_unclear_or_overlap_set_nothing(phone, steps):
    assert "nothing was set" in phone.text(f"remind me at 9am to take pred {steps}")
    assert phone.jobs() == []


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("today", [*range(4, 25), 1, 2]),
        ("today is day 20", [4, 5, *range(13, 32), 1, 2]),
        ("I started yesterday", [*range(4, 24), 31, 1, 2]),
    ],
)
def test_a_cycle_asks_for_its_day_one(phone, answer, expected):
    request = "remind me every day at 9pm to take the pill, 3 weeks on 1 week off"
    assert "day 1?" in phone.text(request)

    phone.text(answer)
    phone.run_until("2027-02-03T00:00")

    assert days(phone) == expected


def test_a_rota_says_when_it_goes_on_again(phone):
    phone.text("remind me every day at 6am to go to work, 4 days on 4 days off starting tomorrow")
    phone.run_until("2027-01-14T00:00")

    assert days(phone) == [5, 6, 7, 8, 13]
    assert phone.deliveries()[3].endswith("Day 4 of 4. That is the last until Wed 13 Jan.")


def test_a_list_of_dates(phone):
    dates = "5, 7, 12, 14, 15, 19, 20, 22, 25, 27, 28 and 29"
    phone.text(f"remind me at 9am on {dates} January to go to physio")
    phone.run_until("2027-03-01T00:00")

    assert days(phone) == [5, 7, 12, 14, 15, 19, 20, 22, 25, 27, 28, 29]
    assert phone.deliveries()[-1].endswith("12 of 12. This is the last one.")


# One time, and trips


@pytest.mark.parametrize(
    "words", ["move tomorrow's pills to 10am", "make tomorrow's pills reminder an hour later"]
)
def test_one_time_moves_without_its_series(no_model, words):
    no_model.text(PILLS)

    assert "this once" in no_model.text(words)
    no_model.run_until("2027-01-07T00:00")

    assert times(no_model) == ["Mon 4 09:00", "Tue 5 10:00", "Wed 6 09:00"]


def test_a_moved_time_is_not_an_extra_dose_once_the_series_changes(phone):
    phone.text(PILLS)
    tickler(phone, "jobs", "update", "--id", phone.job().id, "--only=tomorrow", "--schedule=10am")

    assert "no longer applies" in phone.text("move pills to 11am")
    phone.run_until("2027-01-06T00:00")

    assert times(phone) == ["Mon 4 11:00", "Tue 5 11:00"]


def test_a_day_with_two_times_must_say_which(phone):
    phone.text("remind me daily at 9am and 9pm to take pills")

    assert "more than once" in phone.text("move tomorrow's pills to 10am")
    phone.text("move tomorrow's 9pm pills to 10pm")
    phone.run_until("2027-01-06T00:00")

    assert times(phone)[2:] == ["Tue 5 09:00", "Tue 5 22:00"]


@pytest.mark.parametrize(
    ("answer", "expected"), [("just this week", [8, 14]), ("for good", [8, 15])]
)
def test_a_new_weekday_may_be_for_once_or_for_good(phone, answer, expected):
    phone.text("remind me every Thursday at 7pm to put the bins out")

    assert phone.text("move the bins to Friday") == "Just this once, or for good?"
    phone.text(answer)
    phone.run_until("2027-01-17T00:00")

    assert days(phone) == expected


@pytest.mark.both_hosts
def test_a_trip_can_start_in_the_future(no_model):
    no_model.text(PILLS)

    receipt = no_model.text("I'll be in London from Wednesday to Sunday")
    no_model.run_until("2027-01-11T12:00")

    assert "Wednesday at 9:00am (Europe/London), 19 hours after the one before" in receipt
    doses = [each[:-11] for each in no_model.arrivals() if each.endswith(" take pills")]
    assert doses[1:4] + doses[-1:] == ["Tue 5 09:00", "Wed 6 04:00", "Thu 7 04:00", "Mon 11 09:00"]


@pytest.mark.parametrize("words", ["undo", "the trip is off"])
def test_a_trip_can_be_called_off(phone, words):
    phone.text(PILLS)
    tickler(phone, "users", "set", "--user", ALICE, "--tz=London", "--from=Wed", "--until=Sunday")

    phone.text(words)
    phone.run_until("2027-01-07T00:00")

    assert times(phone)[-1] == "Wed 6 09:00"
