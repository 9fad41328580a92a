"""Which time of day a clock reading means.

Times are seconds after the day's midnight. Those of a night's small hours exceed a day.
"""

import re
from collections.abc import Sequence

from tickler.english.grammar.clauses import ClockTime, Window
from tickler.english.meaning.context import PhraseContext
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import quote, say_time
from tickler.recurrence.rules import DAY_SECONDS, time_at

HOUR = 3600
HALF_DAY = 12 * HOUR
PART_TIMES = {"morning": 9 * HOUR, "afternoon": 15 * HOUR, "evening": 18 * HOUR, "night": 20 * HOUR}
# The hours that each part can hold, the last one excluded.
_PART_HOURS = {"morning": (0, 12), "afternoon": (12, 20), "evening": (15, 25), "night": (17, 30)}
# A bare hour below this is likelier in the afternoon.
_EARLIEST_MORNING = 7 * HOUR
# "Breakfast" and "bed" say nothing of an hour below this.
_EARLIEST_HINTED = 4
# As in "15.03", where the minutes are no round number and could be a month.
_DOTTED_DATE = re.compile(r"\d\d?\.(0[1-46-9]|1[12])")


def resolve_clocks(
    clocks: Sequence[ClockTime],
    context: PhraseContext,
    part: str | None = None,
    after: int | None = None,
) -> list[int]:
    """The times of a list. `after` is the time now, when the list may be about today."""
    is_24h = any(clock.clue == "24h" for clock in clocks)
    known = [_certain(clock, part, is_24h) for clock in clocks]
    # Some call late afternoon "tonight".
    span = "evening" if part == "night" and known[0] == 16 * HOUR else part
    if span and all(not _fits(seconds, span) for seconds in known if seconds is not None):
        raise ScheduleError(
            f"{quote(clocks[0].typed)} is not in the {part}. Which time do you mean?"
        )
    if len(clocks) == 1 and known[0] is None:
        times = [_hinted(clocks[0], context) or _guess(_on_12h_clock(clocks[0]), None, None, after)]
    else:
        times = _guess_list(clocks, known, after)
    _note_readings(clocks, known, times, context)
    return [_subtract_early(seconds, clock) for seconds, clock in zip(times, clocks, strict=True)]


def _hinted(clock: ClockTime, context: PhraseContext) -> int | None:
    if context.half_day is None or not _EARLIEST_HINTED <= clock.hour < 12:
        return None
    return _on_12h_clock(clock) + HALF_DAY * (context.half_day == "pm")


def _guess_list(
    clocks: Sequence[ClockTime], known: list[int | None], after: int | None
) -> list[int]:
    """Times that are all different: "6 and 6" is morning and evening."""
    for first in (known[0], known[0] or _on_12h_clock(clocks[0])):
        times: list[int] = []
        for index, seconds in enumerate([first, *known[1:]]):
            if seconds is None:
                later = next((other for other in known[index:] if other is not None), None)
                seconds = _guess(
                    _on_12h_clock(clocks[index]), times[-1] if times else None, later, after
                )
            times.append(seconds)
        distinct = {(seconds, clock.early) for seconds, clock in zip(times, clocks, strict=True)}
        if None not in known or len(distinct) == len(times):
            return times
    raise ScheduleError('Which of those are am and which pm? Try "6am, noon and 6pm".')


def _note_readings(
    clocks: Sequence[ClockTime], known: list[int | None], times: list[int], context: PhraseContext
) -> None:
    guessed = [
        (clock.typed, seconds - clock.early * 60)
        for clock, certain, seconds in zip(clocks, known, times, strict=True)
        if certain is None
    ]
    for typed, seconds in guessed:
        if sum(typed == other for other, _ in guessed) > 1:
            both = f"{_say(seconds % HALF_DAY)} and {_say(seconds % HALF_DAY + HALF_DAY)}"
            context.note(f"I took {quote(f'{typed} and {typed}')} as {both}.")
        else:
            said = quote(f"at {typed}")
            context.note(f"I took {said} as {_say(seconds)}, not {_say(seconds + HALF_DAY)}.")
    for clock in clocks:
        if clock.typed.lower().startswith("lunch"):
            context.note('I took "lunchtime" as 12:00pm. Name a time if yours is later.')
        if _DOTTED_DATE.fullmatch(clock.typed):
            context.note(f"I took {quote(clock.typed)} as a time, not a date.")


def may_be_in(clock: ClockTime, part: str) -> bool:
    return _fits(_certain(clock, part, is_24h=False) or 0, part)


def resolve_window(window: Window, context: PhraseContext) -> tuple[int, int]:
    first, last = window_ends(window)
    if window.assumed:
        context.note(
            "I took working hours as 9:00am to 5:00pm on weekdays. Name yours if they differ."
        )
    elif not any(clock.clue or clock.part for clock in (window.first, window.last)):
        other = f"{_say(first + HALF_DAY)} to {_say(last + HALF_DAY)}"
        context.note(f"I took the hours as {_say(first)} to {_say(last)}, not {other}.")
    return first, last


def window_ends(window: Window, *, nightly: bool = False) -> tuple[int, int]:
    """The two ends of a window, each within one day."""
    is_24h = "24h" in (window.first.clue, window.last.clue)
    first, last = (_certain(clock, None, is_24h) for clock in (window.first, window.last))
    if first is None:
        dial = _on_12h_clock(window.first)
        if nightly and (last is None or last < HALF_DAY):
            first = dial + HALF_DAY * (dial >= 6 * HOUR)
        elif last is not None:
            first = last - ((last - dial) % HALF_DAY or HALF_DAY)
        else:
            first = dial + HALF_DAY * (dial < 6 * HOUR)
    if last is None:
        dial = _on_12h_clock(window.last)
        ends_a_night = nightly and first >= 18 * HOUR and dial >= HOUR
        last = dial if ends_a_night else first + ((dial - first) % HALF_DAY or HALF_DAY)
    ends = (
        (first - window.first.early * 60) % DAY_SECONDS,
        (last - window.last.early * 60) % DAY_SECONDS,
    )
    if ends[0] == ends[1]:
        raise ScheduleError('Those hours start and end at the same time. Try "from 9am to 5pm".')
    return ends


def _certain(clock: ClockTime, part: str | None, is_24h: bool) -> int | None:
    """The time, if something says which half of the day it is in."""
    check_clock(clock)
    part, dial = clock.part or part, _on_12h_clock(clock)
    if clock.clue == "midnight":
        return DAY_SECONDS + dial
    if clock.clue in ("am", "pm"):
        seconds = dial + HALF_DAY * (clock.clue == "pm")
    elif clock.hour > 12 or (is_24h and not part):
        seconds = clock.hour * HOUR + dial % HOUR
    elif part:
        seconds = next((s for s in range(dial, 30 * HOUR, HALF_DAY) if _fits(s, part)), dial)
    else:
        return None
    if part in ("evening", "night") and _fits(seconds + DAY_SECONDS, part):
        seconds += DAY_SECONDS
    if clock.part and not _fits(seconds, clock.part):
        raise ScheduleError(f"{quote(clock.typed)} contradicts itself. Which time do you mean?")
    return seconds


def check_clock(clock: ClockTime) -> None:
    # "17:30pm" says the same thing twice, but "14pm" is more likely a slip.
    latest = {"am": 12, "pm": 23 if ":" in clock.typed else 12}.get(clock.clue or "", 24)
    late = clock.hour > latest or (clock.hour == 24 and clock.minute > 0)
    if late or clock.minute > 59 or clock.second > 59 or (clock.hour, clock.clue) == (0, "pm"):
        raise ScheduleError(
            f'There is no such time as {quote(clock.typed)}. Try "5:30pm" or "17:30".'
        )


def _on_12h_clock(clock: ClockTime) -> int:
    return clock.hour % 12 * HOUR + clock.minute * 60 + clock.second


def _fits(seconds: int, part: str) -> bool:
    first, end = _PART_HOURS[part]
    return first * HOUR <= seconds < end * HOUR


def _subtract_early(seconds: int, clock: ClockTime) -> int:
    seconds -= clock.early * 60
    if seconds < 0 and (clock.minute or clock.early >= 60):
        raise ScheduleError(f"{quote(clock.typed)} is on the day before. Name the time itself.")
    return seconds + DAY_SECONDS if seconds < 0 else seconds


def _guess(dial: int, earlier: int | None, later: int | None, after: int | None) -> int:
    """Choose am or pm, assuming that times are listed in order and in waking hours."""
    readings = (dial, dial + HALF_DAY)
    usual = readings[dial < _EARLIEST_MORNING]
    if earlier is not None:
        return next((s for s in readings if s > earlier and s >= usual), usual)
    if later is not None:
        # "7 and 9pm" are close enough to share their half of the day. "9 and 5pm" are not.
        if 0 < later - readings[1] < 6 * HOUR:
            return readings[1]
        return dial if dial < later < usual else usual
    if after is None or usual > after:
        return usual
    if dial < HOUR and after >= 18 * HOUR:
        return DAY_SECONDS + dial
    return readings[1] if readings[1] > after else usual


def _say(seconds: int) -> str:
    return say_time(time_at(seconds % DAY_SECONDS))
