"""Reading a person's calendars, once for all the reminders that follow them."""

import hashlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from tickler.domain.calendar_copy import (
    LOOK_AHEAD,
    LOOK_BACK,
    MAX_EVENTS,
    READ_EVERY,
    CalendarCopy,
    calendars_of,
    follows_calendar,
)
from tickler.domain.connection import Connection
from tickler.domain.job import Job
from tickler.domain.user import User
from tickler.domain.value import well_formed
from tickler.integrations.errors import IntegrationError, Transient
from tickler.integrations.events import CalendarEvent, DayWindow
from tickler.integrations.google import GoogleCalendar
from tickler.integrations.ical import Agenda, Feed
from tickler.integrations.sources import Sources
from tickler.integrations.text import hide, one_line
from tickler.logs import log, pseudonym
from tickler.recurrence.calendar_events import Event
from tickler.storage.people import notify
from tickler.storage.store import Store, UnitOfWork
from tickler.wording import calendar as wording

_LONGEST_TITLE = 100
_TIME_ALLOWED = timedelta(minutes=2)
_LONGEST_RETRY_AFTER = timedelta(hours=1)
# A fault that may pass by itself is not worth a message until it has lasted.
_PASSING_FAULT_TRIES = 3
# Outlook keeps such a meeting in the calendar, and marks its title.
_CALLED_OFF = ("Declined: ", "Canceled: ", "Cancelled: ")

Reads = Mapping[Connection, Agenda | IntegrationError]


class _Problem(NamedTuple):
    notice: str
    tries: int = 1
    """How many reads in a row must have it before the person is told."""


class Calendars:
    def __init__(self, store: Store, sources: Sources) -> None:
        self._store = store
        self._sources = sources

    def refresh(self, unit: UnitOfWork, owner: str) -> None:
        claimed = self._store.transact(partial(_claim, owner), unit)
        if claimed is None:
            return
        user, days = claimed
        calendars = calendars_of(user)
        read = partial(self._read, days, self._store.clock.now() + _TIME_ALLOWED)
        with ThreadPoolExecutor() as pool:
            reads = dict(zip(calendars, pool.map(read, calendars), strict=True))
        if any(isinstance(each, IntegrationError) for each in reads.values()):
            log.warning("calendar_unread", extra={"user": pseudonym(owner)})
        self._store.transact(partial(_keep, owner, reads))

    def _read(
        self, days: DayWindow, deadline: datetime, calendar: Connection
    ) -> Agenda | IntegrationError:
        def time_left() -> timedelta:
            return deadline - self._store.clock.now()

        try:
            if calendar.kind == "google":
                return Agenda(
                    GoogleCalendar(self._sources, calendar.secret, time_left).events(days)
                )
            return Feed(self._sources, calendar.secret, time_left).agenda(days)
        except IntegrationError as error:
            return error


def _claim(owner: str, unit: UnitOfWork) -> tuple[User, DayWindow] | None:
    """The next read is set before this one is made, so no crash or second worker makes it early."""
    copy, user = unit.get(CalendarCopy, owner), unit.get(User, owner)
    if copy is None or copy.next_run_at > unit.now:
        return None
    jobs = _followers(unit, copy)
    if user is None or user.erasure or not jobs:
        unit.delete(copy)
        return None
    copy.next_run_at = unit.now + READ_EVERY
    if user.opted_out or user.suspended:
        return None
    today = unit.now.astimezone(user.zone).date()
    furthest = max(
        gap.shift(today, 1) + timedelta(minutes=gap.minutes)
        for job in jobs
        for gap in job.schedule.warnings
    )
    return user, DayWindow(today - LOOK_BACK, furthest + LOOK_AHEAD, user.zone)


def _keep(owner: str, reads: Reads, unit: UnitOfWork) -> None:
    copy, user = unit.get(CalendarCopy, owner), unit.get(User, owner)
    if copy is None or user is None or user.erasure:
        return
    known, events = copy.events or {}, {}
    problems = {} if reads else {"none": _Problem(wording.DISCONNECTED)}
    for calendar, read in reads.items():
        key = _digest(calendar.secret)
        if isinstance(read, IntegrationError):
            events[key] = known.get(key, ())
            notice = wording.unreadable(calendar.label, hide(str(read), [calendar.secret]))
            may_pass = isinstance(read, Transient) and key in known
            problems[key] = _Problem(notice, _PASSING_FAULT_TRIES if may_pass else 1)
            wait = min(read.retry_after or timedelta(), _LONGEST_RETRY_AFTER)
            copy.next_run_at = max(copy.next_run_at, unit.now + wait)
            continue
        events[key] = tuple(_event(each) for each in read.events if _is_attended(each))
        if read.damaged:
            notice = wording.partly_unreadable(calendar.label, read.damaged)
            problems[f"{key} in part"] = _Problem(notice)
    copy.events, is_cut = _soonest(events, unit.now)
    if is_cut:
        problems["full"] = _Problem(wording.too_full(MAX_EVENTS))
    if jobs := _followers(unit, copy):
        _tell_once(unit, user, copy, problems)
    for job in jobs:
        copy.update(job, unit.now)


def _followers(unit: UnitOfWork, copy: CalendarCopy) -> list[Job]:
    """Each is guarded, so that one which is resumed meanwhile is not left without a reader."""
    stored = (unit.get_if_readable(Job, copy.owner, job_id) for job_id in copy.job_ids)
    jobs = [job for job in stored if job]
    for job in jobs:
        unit.guard(job)
    return list(filter(follows_calendar, jobs))


def _tell_once(
    unit: UnitOfWork, user: User, copy: CalendarCopy, problems: Mapping[str, _Problem]
) -> None:
    copy.failures = {key: copy.failures.get(key, 0) + 1 for key in problems}
    lasting = [
        k for k, each in problems.items() if k in copy.told or copy.failures[k] >= each.tries
    ]
    if news := [problems[key].notice for key in lasting if key not in copy.told]:
        notify(unit, user, user.address.private_chat, "\n\n".join(news))
    copy.told = tuple(lasting)


def _soonest(
    events: Mapping[str, tuple[Event, ...]], now: datetime
) -> tuple[dict[str, tuple[Event, ...]], bool]:
    """As many as the copy can hold, and whether any that are still to come were left out."""
    recent = [(key, e) for key, each in events.items() for e in each if e.start > now - LOOK_BACK]
    recent.sort(key=lambda pair: abs(pair[1].start - now))
    kept = {key: tuple(e for own, e in recent[:MAX_EVENTS] if own == key) for key in events}
    return kept, any(event.start > now for _, event in recent[MAX_EVENTS:])


def _is_attended(event: CalendarEvent) -> bool:
    return not (event.all_day or event.title.startswith(_CALLED_OFF))


def _event(found: CalendarEvent) -> Event:
    title = one_line(well_formed(found.title), _LONGEST_TITLE)
    return Event(start=found.start, title=title, uid=found.uid and _digest(found.uid))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
