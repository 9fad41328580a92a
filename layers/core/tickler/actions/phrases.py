"""Reading a person's time phrases in their zone, as of when they said them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import time

from tickler import schedule
from tickler.actions.desk import Desk, NotUnderstood
from tickler.schedule import Reading, ScheduleError


@contextmanager
def understanding() -> Iterator[None]:
    try:
        yield
    except ScheduleError as error:
        raise NotUnderstood(str(error)) from None


def read_schedule(desk: Desk, phrase: str) -> Reading:
    with understanding():
        user = desk.user
        return schedule.read(phrase, user.zone, desk.request.said_at, region=user.region)


def read_moment(desk: Desk, phrase: str, default_time: time = time(9)) -> Reading:
    with understanding():
        zone, said_at = desk.user.zone, desk.request.said_at
        return schedule.parse_moment(phrase, zone, said_at, default_time=default_time)
