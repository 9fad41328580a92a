import random
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

import pytest
from croniter import croniter
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from tickler import schedule as api
from tickler.schedule import Schedule, ScheduleError, parse

ZONES = """America/New_York America/Chicago America/Denver America/Los_Angeles America/Anchorage
America/Adak America/Halifax America/St_Johns America/Havana America/Santiago America/Nuuk
America/Miquelon America/Tijuana America/Port-au-Prince Pacific/Easter Atlantic/Azores Europe/London
Europe/Dublin Europe/Lisbon Europe/Berlin Europe/Athens Europe/Chisinau Africa/Cairo Asia/Beirut
Asia/Jerusalem Asia/Gaza Australia/Sydney Australia/Adelaide Australia/Lord_Howe Pacific/Auckland
Pacific/Chatham Pacific/Norfolk Antarctica/Troll""".split()  # noqa: SIM905
DAYS = """every day|every other day|every 5 days|weekdays|weekends|every other tue and sat|sun-wed
every 3 weeks|monthly|every 2 months on the 30th|the 2nd and last thu of every month|yearly
last workday of the month|every 29 feb|every friday the 13th|the 1st and last day of every month
every monday in may and june|every 3 years on the 2nd sunday of may|every day in august
first mon and last fri of every month|end of every quarter|every year on the 200th day
second weekend of every month|first 3 workdays of the month|the fri after the 15th of each month"""
TIMES = """|at 2:30am|at 8 and 8|at midnight|in the evening|every 20 minutes|every 7 hours
every 90 min from 9 to 5|hourly from 10pm to 3am|every hour at :10 and :40|at 6pm Tokyo time"""
LIMITS = """||starting next month|until next december|for 5 weeks|7 times|except sundays
except the 15th and tomorrow|except in july|starting in 3 days|except from 3 june to 9 june
starting monday at 10pm"""
ONE_OFFS = "in 47 seconds|in 5 hours|in 3 days|tomorrow 1:30am|friday 9am PT|tonight and tomorrow"
EARLIEST = datetime(2027, 1, 1, tzinfo=UTC)


def pick(rng, options):
    return rng.choice(options.replace("\n", "|").split("|"))


def english(rng):
    if rng.random() < 0.1:
        return pick(rng, ONE_OFFS)
    return " ".join(pick(rng, options) for options in (DAYS, TIMES, LIMITS))


def cron_line(rng):
    fields = (
        "0|5|*/15|*/7|10,40|0-10/5|*",
        "*|9|*/2|*/5|9-17|8,12,19|1-23/2",
        "*|*|*|1|13,31|L|10-12",
        "*|*|*|2,3|*/3|JUL",
        "*|*|*|1-5|0|sat,sun|2-4",
    )
    return " ".join(pick(rng, field) for field in fields)


def recurrence(rng):
    rule = pick(
        rng,
        """DAILY|DAILY;BYDAY=MO,SA|DAILY;BYMONTH=1,6|WEEKLY|WEEKLY;BYDAY=TU,SU;WKST=SU
WEEKLY;BYDAY=SU;WKST=SU|WEEKLY;BYDAY=MO,FR,SA|WEEKLY;BYDAY=SA,SU;WKST=TH|MONTHLY|MONTHLY;BYDAY=WE
MONTHLY;BYDAY=2TU,-1FR|MONTHLY;BYMONTHDAY=31,-2|MONTHLY;BYDAY=MO,TU,SA;BYSETPOS=-1,2|YEARLY
MONTHLY;BYDAY=SA;BYMONTHDAY=7,8,9|YEARLY;BYMONTH=3,9|YEARLY;BYDAY=-3TH|YEARLY;BYMONTHDAY=5
YEARLY;BYMONTH=4;BYDAY=1MO|YEARLY;BYYEARDAY=60,-1|YEARLY;BYWEEKNO=9,30;BYDAY=TU|YEARLY;BYDAY=SU
YEARLY;BYMONTH=5,6;BYDAY=FR;BYSETPOS=6|HOURLY|HOURLY;BYMINUTE=5,50|MINUTELY;BYHOUR=4,5
YEARLY;BYWEEKNO=-2,-30;BYDAY=WE|YEARLY;BYYEARDAY=40,100,-9;BYMONTH=4,12
DAILY;BYHOUR=8,9,20;BYSETPOS=2
MONTHLY;BYDAY=FR;BYHOUR=9,17;BYSETPOS=-1,3|MONTHLY;BYDAY=2MO;BYMONTHDAY=7,8,9,10""",
    )
    extra = pick(rng, "||;COUNT=40|;UNTIL=20330101T000000")
    start = f"2026{rng.randint(1, 12):02}{rng.randint(1, 28):02}T{rng.randint(0, 23):02}1500"
    return f"DTSTART:{start}\nRRULE:FREQ={rule};INTERVAL={rng.randint(1, 3)}{extra}"


def samples(make, count, zones=ZONES):
    rng, accepted = random.Random(7), 0
    for _ in range(count):
        phrase, zone = make(rng), ZoneInfo(rng.choice(zones))
        now = EARLIEST + timedelta(seconds=rng.uniform(0, 300 * 86_400))
        try:
            schedule = parse(phrase, zone, now)
        except ScheduleError:
            continue
        accepted += 1
        yield phrase, zone, now, schedule
    assert accepted > 0.7 * count


def first(schedule, now, count=25):
    return list(islice(schedule.occurrences(now), count))


@pytest.mark.parametrize("make", [english, cron_line, recurrence])
def test_a_description_parses_back_to_the_same_occurrences(make):
    for phrase, zone, now, schedule in samples(make, 500):
        again = parse(schedule.describe(), zone, now)
        assert first(again, now) == first(schedule, now), (phrase, schedule.describe())


@pytest.mark.parametrize("make", [english, cron_line, recurrence])
def test_occurrences_rise_and_are_the_same_after_storage_and_from_any_point(make):
    for phrase, _, now, schedule in samples(make, 200):
        stored = Schedule.model_validate_json(schedule.model_dump_json())
        assert stored == schedule, phrase
        for earlier, later in pairwise([now, *first(schedule, now, 10)]):
            assert earlier < later == stored.next_after(earlier), phrase


def test_a_cron_expression_has_the_times_of_its_schedule():
    for phrase, _, now, schedule in samples(english, 500, ["UTC"]):
        if schedule.cron_expression:
            again = parse(schedule.cron_expression, schedule.zone, now)
            assert first(again, now, 5) == first(schedule, now, 5), phrase


def test_cron_agrees_with_croniter_where_clocks_never_change():
    for line, _, now, schedule in samples(cron_line, 150, ["UTC"]):
        reference = croniter(line, now)
        assert first(schedule, now, 8) == [reference.get_next(datetime) for _ in range(8)], line


def test_an_rrule_agrees_with_dateutil_where_clocks_never_change():
    for rule, _, now, schedule in samples(recurrence, 250, ["UTC"]):
        reference = rrulestr(rule).xafter(now.replace(tzinfo=None), count=8)
        assert first(schedule, now, 8) == [wall.replace(tzinfo=UTC) for wall in reference], rule


@pytest.mark.parametrize("name", ZONES)
def test_a_daily_time_fires_once_a_day_across_two_years_of_clock_changes(name):
    zone = ZoneInfo(name)
    noons = [datetime.combine(date(2027, 1, 1) + timedelta(n), time(12), zone) for n in range(731)]
    eves = [eve for eve, noon in pairwise(noons) if eve.utcoffset() != noon.utcoffset()]
    assert eves
    for eve in eves:
        since = datetime.combine(eve.date() - timedelta(1), time(0), zone) - timedelta(seconds=1)
        for clock in ("00:00", "00:30", "01:30", "02:00", "02:15", "02:50", "03:30", "23:30"):
            found = first(parse(f"every day at {clock}", zone, since), since, 4)
            for days, instant in enumerate(found, start=-1):
                wall = datetime.combine(eve.date() + timedelta(days), time.fromisoformat(clock))
                shown = instant.astimezone(zone).replace(tzinfo=None)
                just_before = (instant - timedelta(seconds=1)).astimezone(zone).replace(tzinfo=None)
                assert just_before < wall <= shown and shown.fold == 0


def try_everything(text):
    zone = ZoneInfo("Europe/London")
    for reader in (api.parse, api.split_request, api.parse_moment, api.resolve, api.read_days):
        with suppress(ScheduleError):
            reader(text, zone, EARLIEST)
    for reader in (api.parse_duration, api.parse_hours, api.find_zone):
        with suppress(ScheduleError):
            reader(text)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text())
def test_arbitrary_text_only_ever_raises_a_schedule_error(text):
    try_everything(text)


@pytest.mark.parametrize("make", [english, cron_line, recurrence])
def test_a_mangled_phrase_only_ever_raises_a_schedule_error(make):
    rng = random.Random(11)
    extra = "0 00 99 999999999 0th 366th 1.5 3/4 0000-00-00 9999-12-31 24:00 - , to and ago now ²"
    words = f"{DAYS} {TIMES} {LIMITS} {ONE_OFFS} {extra}".replace("|", " ").split()
    for _ in range(250):
        phrase = make(rng).replace(";", "; ").replace("=", "= ").split()
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(phrase) + 1)
            phrase[at : at + rng.randint(0, 2)] = rng.choices(words, k=rng.randint(0, 2))
        try_everything(" ".join(phrase))
