from datetime import date, time, timedelta

import pytest

from tests.schedule.moments import NEW_YORK, NOW, TOKYO, table, walls
from tickler import schedule as api
from tickler.schedule import ScheduleError


@pytest.mark.parametrize(
    ("phrase", "expected"),
    table("""
    until Sunday            | 02-14 07:00
    till 5pm                | 02-10 17:00
    for 2 hours             | 02-10 16:20
    for 3 days              | 02-13 14:20
    20m                     | 02-10 14:40
    next week               | 02-15 07:00
    until March             | 03-01 07:00
    until the end of the month | 02-28 07:00
    through Friday          | 02-13 00:00
    until the morning       | 02-11 09:00
    another 10 minutes      | 02-10 14:30
    for the rest of the day | 02-11 00:00
    """),
)
def test_a_moment_to_come(phrase, expected):
    reading = api.parse_moment(phrase, NEW_YORK, NOW, default_time=time(7))
    assert f"{reading.moment.astimezone(NEW_YORK):%m-%d %H:%M}" == expected


@pytest.mark.parametrize("phrase", ["yesterday", "now", "every day", "today and tomorrow", ""])
def test_a_moment_is_one_time_and_in_the_future(phrase):
    with pytest.raises(ScheduleError):
        api.parse_moment(phrase, NEW_YORK, NOW)


def test_seconds_count_from_now_in_any_zone():
    now = NOW.astimezone(TOKYO) + timedelta(seconds=15, microseconds=7)
    assert api.parse_moment("in 30 seconds", NEW_YORK, now).moment == NOW + timedelta(seconds=45)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("yesterday", "02-09 09:00"), ("last Friday", "02-05 09:00"), ("3 days ago", "02-07 14:20")],
)
def test_resolving_allows_the_past(phrase, expected):
    schedule = api.resolve(phrase, NEW_YORK, NOW).schedule
    assert walls(schedule, after=NOW - timedelta(days=30)) == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    table("""
    today                     | 02-10 02-10
    Friday                    | 02-12 02-12
    this weekend              | 02-13 02-14
    this week                 | 02-10 02-14
    next week                 | 02-15 02-21
    from the 12th to the 19th | 02-12 02-19
    the 26th to the 2nd       | 02-26 03-02
    12-19 March               | 03-12 03-19
    Friday to Monday          | 02-12 02-15
    until Friday              | 02-10 02-12
    today and tomorrow        | 02-10 02-11
    for 2 weeks from Monday   | 02-15 02-28
    2 weeks from Monday       | 03-01 03-01
    the rest of the month     | 02-10 02-28
    Feb 8 to Feb 15           | 02-10 02-15
    the next 3 days           | 02-10 02-12
    """),
)
def test_a_run_of_days(phrase, expected):
    first, last, _ = api.read_days(phrase, NEW_YORK, NOW)
    assert f"{first} {last}".replace("2027-", "") == expected


def test_days_and_moments_follow_the_region_and_note_the_doubt():
    days = api.read_days("03/04", NEW_YORK, NOW, region="GB")
    moment = api.parse_moment("until 03/04", NEW_YORK, NOW, region="GB")
    assert days.first == moment.moment.date() == date(2027, 4, 3)
    assert days.notes == moment.notes == ('I took "3/4" as 3 April, not 4 March.',)


@pytest.mark.parametrize("phrase", ["every Friday", "0 9 * * 5", "FREQ=WEEKLY;BYDAY=FR"])
def test_resolving_allows_a_series(phrase):
    assert walls(api.resolve(phrase, NEW_YORK, NOW).schedule, 2) == "02-12 09:00, 02-19 09:00"


@pytest.mark.parametrize(
    "phrase", ["yesterday", "Friday and Monday", "Friday at 5pm", "soon", "Fridays", "from Friday"]
)
def test_days_that_are_past_or_not_a_run_are_refused(phrase):
    with pytest.raises(ScheduleError):
        api.read_days(phrase, NEW_YORK, NOW)


def test_lengths_of_time():
    assert api.parse_duration("20m") == timedelta(minutes=20)
    assert api.say_duration(api.parse_duration("an hour and a half")) == "1 hour 30 minutes"
    for phrase in ("a month", "0m", "5", "20m ago"):
        with pytest.raises(ScheduleError):
            api.parse_duration(phrase)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    table("""
    between 10pm and 6am | 10:00pm 6:00am
    22:00-06:30          | 10:00pm 6:30am
    from 10 to 6         | 10:00pm 6:00am
    10 to 6              | 10:00pm 6:00am
    9 to 10              | 9:00pm 10:00am
    12 to 7              | 12:00am 7:00am
    11 to 7am            | 11:00pm 7:00am
    9 to 10am            | 9:00pm 10:00am
    1pm to 3             | 1:00pm 3:00pm
    """),
)
def test_bare_hours_are_a_night(phrase, expected):
    assert " ".join(map(api.say_time, api.parse_hours(phrase))) == expected


@pytest.mark.parametrize(
    ("days", "day"),
    [(-1, "yesterday"), (0, "today"), (6, "Tuesday"), (7, "Wed 17 Feb"), (365, "Thu 10 Feb 2028")],
)
def test_a_moment_is_said_as_seen_from_now(days, day):
    assert api.say_moment(NOW + timedelta(days), NEW_YORK, NOW) == f"{day} at 2:20pm"
