"""Reading a person's time phrases in their zone, as of when they said them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time

from tickler import schedule
from tickler.actions.desk import Desk, NotUnderstood
from tickler.schedule import Reading, ScheduleError


@contextmanager
def understanding() -> Iterator[None]:
    try:
        yield
    except ScheduleError as error:
        raise NotUnderstood(str(error)) from None


def region(desk: Desk) -> str | None:
    """Whose holidays and order of day and month apply. A trip changes neither."""
    user = desk.user
    return user.region or (schedule.country_of(user.trip.home) if user.trip else None)


def read_schedule(desk: Desk, phrase: str) -> Reading:
    with understanding():
        return schedule.read(phrase, desk.user.zone, desk.request.said_at, region=region(desk))


def read_moment(
    desk: Desk, phrase: str, default_time: time = time(9), *, after: datetime | None = None
) -> Reading:
    with understanding():
        zone, since = desk.user.zone, after or desk.request.said_at
        return schedule.parse_moment(
            phrase, zone, since, default_time=default_time, region=region(desk)
        )
