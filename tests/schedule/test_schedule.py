import subprocess
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from pydantic import ValidationError

from tests.schedule.moments import LONDON, NEW_YORK, NOW, TOKYO, table, walls
from tickler.schedule import Schedule, ScheduleError, parse

at = datetime.fromisoformat
STORED = """{"timezone": "Europe/London", "start": "2027-02-15T00:00:00", "rules": [{
  "days": {"weekdays": [0], "cycle": {"unit": "week", "count": 2, "anchor": "2027-02-15"}},
  "at": {"kind": "times", "times": ["08:30:00"]}}]}"""


@pytest.mark.parametrize(
    ("phrase", "after", "expected"),
    table("""
    daily at 09:00 | 2027-03-13T10:00-05:00 | 2027-03-14T09:00-04:00
    daily at 09:00 | 2027-11-06T10:00-04:00 | 2027-11-07T09:00-05:00
    daily at 02:30 | 2027-03-13T10:00-05:00 | 2027-03-14T03:00-04:00
    daily at 01:30 | 2027-11-06T10:00-04:00 | 2027-11-07T01:30-04:00
    daily at 01:30 | 2027-11-07T01:10-05:00 | 2027-11-08T01:30-05:00
    30 * * * *     | 2027-11-07T01:30-04:00 | 2027-11-07T01:30-05:00
    in 1 hour      | 2027-11-07T01:30-04:00 | 2027-11-07T01:30-05:00
    """),
)
def test_clock_changes(phrase, after, expected):
    schedule = parse(phrase, NEW_YORK, at(after).astimezone(NEW_YORK))
    assert schedule.next_after(at(after).astimezone(NEW_YORK)) == at(expected)
    assert parse(schedule.describe(), NEW_YORK, at(after)).next_after(at(after)) == at(expected)


def test_holidays_are_those_of_the_country_or_region():
    phrase = "every workday at 8am except holidays"
    thanksgiving = walls(parse(phrase, NEW_YORK, NOW), 2, at("2027-11-24T00:00-05:00"))
    assert thanksgiving == "11-24 08:00, 11-26 08:00"
    for region, day in (("GB-SCT", "08-03"), ("GB-ENG", "08-02")):
        schedule = parse(phrase, LONDON, NOW, region=region)
        assert walls(schedule, 1, at("2027-08-01T00:00Z"), LONDON) == f"{day} 08:00"
    assert parse(phrase, LONDON, NOW).skip_holidays == "GB-ENG"
    with pytest.raises(ScheduleError, match="which public holidays"):
        parse(phrase, ZoneInfo("UTC"), NOW)


@pytest.mark.parametrize(
    ("phrase", "words", "cron", "kind"),
    table("""
    m-f 8.30am       | every weekday at 8:30am                   | 30 8 * * 1-5 | series
    daily 9am PT     | every day at 9:00am Los Angeles time      | 0 9 * * *    | series
    every 15m        | every 15 minutes                          | */15 * * * * | interval
    0 */2 * * *      | every 2 hours, through clock changes      | 0 */2 * * *  | interval
    last fri monthly | every month on the last Friday at 9:00am  | 0 9 * * 5L   | series
    every 31st       | every month on the 31st at 9:00am         | 0 9 L * *    | series
    every 30th       | every month on the 30th at 9:00am         |              | series
    daily 8am, 6:30pm | every day at 8:00am and 6:30pm           |              | series
    daily twice      | every day at 9:00am until 12 February 2027 |             | series
    tomorrow         | on Thursday 11 February 2027 at 9:00am    |              | once
    """),
)
def test_a_schedule_says_what_it_is(phrase, words, cron, kind):
    schedule = parse(phrase, NEW_YORK, NOW)
    assert schedule.describe() == words
    assert schedule.cron_expression == (cron or None)
    assert (schedule.repeats, schedule.is_interval) == (kind != "once", kind == "interval")


@pytest.mark.parametrize("phrase", ["friday at 9am", "every other friday at 9am for 3 times"])
def test_wall_times_travel(phrase):
    schedule = parse(phrase, NEW_YORK, NOW)
    assert walls(schedule.in_zone(TOKYO), 5, zone=TOKYO) == walls(schedule, 5)


@pytest.mark.parametrize("phrase", ["daily at 9am ET", "in 20 minutes", "every 5 hours for 1 day"])
def test_pinned_and_elapsed_times_do_not_travel(phrase):
    schedule = parse(phrase, NEW_YORK, NOW)
    moved = schedule.in_zone(TOKYO)
    assert walls(moved, 9) == walls(schedule, 9)
    assert moved.zone == (NEW_YORK if schedule.pinned else TOKYO)


def test_a_stored_schedule_keeps_opening():
    schedule = Schedule.model_validate_json(STORED)
    assert walls(schedule, 2, zone=LONDON) == "02-15 08:30, 03-01 08:30"


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Europe", "", "../x"])
def test_an_unknown_zone_does_not_load(zone):
    with pytest.raises(ValidationError, match="unknown time zone"):
        Schedule.model_validate_json(STORED.replace("Europe/London", zone))


def test_finding_a_next_time_imports_no_heavy_library():
    program = f"""
import datetime, sys
from tickler.recurrence.schedule import Schedule
Schedule.model_validate_json({STORED!r}).next_after(datetime.datetime.now(datetime.UTC))
heavy = {{"holidays", "phonenumbers", "dateparser", "tickler.english.grammar"}}
print(heavy & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
