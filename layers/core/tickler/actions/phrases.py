"""Reading a person's time phrases in their zone, as of when they said them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time

from tickler.actions.context import ActionContext
from tickler.english import times as schedule
from tickler.english.times import Reading
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.tzdb import country_of
from tickler.refusal import NotUnderstood


@contextmanager
def understanding() -> Iterator[None]:
    try:
        yield
    except ScheduleError as error:
        raise NotUnderstood(str(error)) from None


def region(ctx: ActionContext) -> str | None:
    """Whose holidays and order of day and month apply. A trip changes neither."""
    user = ctx.user
    return user.region or (country_of(user.trip.home) if user.trip else None)


def read_schedule(ctx: ActionContext, phrase: str) -> Reading:
    with understanding():
        return schedule.read(phrase, ctx.user.zone, ctx.request.said_at, region=region(ctx))


def read_moment(
    ctx: ActionContext, phrase: str, default_time: time = time(9), *, after: datetime | None = None
) -> Reading:
    with understanding():
        zone, since = ctx.user.zone, after or ctx.request.said_at
        return schedule.parse_moment(
            phrase, zone, since, default_time=default_time, region=region(ctx)
        )
