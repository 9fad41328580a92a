"""How long it takes to read a phrase, to refuse one, and to find an old job's next time."""

from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from statistics import median
from time import process_time
from timeit import repeat
from zoneinfo import ZoneInfo

import dateparser

from tickler.schedule import ScheduleError, parse, split_request

ZONE = ZoneInfo("America/New_York")
NOW = datetime(2027, 2, 10, 14, 20, tzinfo=ZONE)
# Only phrases that dateparser can read, since it is far slower when it fails.
PHRASES = (
    *("in 25 minutes", "in 3 weeks", "tomorrow at 5pm", "Friday 10:30am", "March 9 at 4pm"),
    *("9 June 2027 18:00", "2027-04-01 07:45", "6pm", "tomorrow 9am EST", "Sunday", "12/25/2027"),
)
SERIES = (
    *("every weekday at 8:30am", "every other Tuesday at 6pm", "last weekday of every month"),
    *("every 7 minutes", "*/5 * * * *", "FREQ=WEEKLY;INTERVAL=3;BYDAY=MO"),
)
BAD_INPUT = (
    *("x" * 100_000, "every 30 February", "every 10 seconds", "* * 31 4 *", "a " * 250),
    *("FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30", "FREQ=HOURLY;INTERVAL=2;BYHOUR=3"),
    *("FREQ=YEARLY;BYDAY=MO;BYSETPOS=60", "FREQ=DAILY;INTERVAL=7;BYDAY=MO", "1," * 250),
    "every minute except weekdays and weekends",
)


def milliseconds(work, runs=25):
    """Processor time, which other work on the machine disturbs least."""
    return 1000 * median(repeat(work, timer=process_time, number=1, repeat=runs))


def next_time(phrase):
    return parse(phrase, ZONE, NOW).next_after(NOW)


def dateparser_time(phrase):
    settings = {
        "RELATIVE_BASE": NOW.replace(tzinfo=None),
        "TIMEZONE": ZONE.key,
        "PREFER_DATES_FROM": "future",
        "RETURN_AS_TIMEZONE_AWARE": True,
    }
    assert dateparser.parse(phrase, languages=["en"], settings=settings), phrase


def refuse(phrase):
    with suppress(ScheduleError):
        next_time(phrase)
        raise AssertionError(f"{phrase!r} was accepted")


def main():
    ours, theirs = (
        median(milliseconds(partial(reader, phrase)) for phrase in PHRASES)
        for reader in (next_time, dateparser_time)
    )
    print(f"parse and next time: {ours:.3f} ms; dateparser {theirs:.3f} ms ({ours / theirs:.2f})")
    schedules = [parse(phrase, ZONE, NOW) for phrase in SERIES]
    for years in (0, 10):
        after = NOW + timedelta(days=round(365.25 * years))
        cost = median(milliseconds(partial(each.next_after, after), 200) for each in schedules)
        print(f"next time of a job {years} years old: {cost:.3f} ms")
    slowest, phrase = max((milliseconds(partial(refuse, bad), 5), bad) for bad in BAD_INPUT)
    print(f"slowest refusal: {slowest:.1f} ms ({phrase[:45]})")
    request = "to " + "pack 2 shirts and the sun cream, " * 125 + "then go tomorrow at 5pm"
    cost = milliseconds(partial(split_request, request, ZONE, NOW), 5)
    print(f"splitting a request of {len(request):,} characters: {cost:.1f} ms")


if __name__ == "__main__":
    main()
