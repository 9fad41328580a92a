"""Telling a carer that a reminder has not been confirmed."""

from datetime import UTC, datetime, timedelta
from typing import ClassVar

from tickler.domain.lane import Lane
from tickler.domain.record import Record, Wait
from tickler.domain.value import Instant, Value

DEFAULT_DELAY = timedelta(hours=1)


class AlertRule(Value):
    """That a contact hears of a job, and how long after each due time."""

    contact: str
    after: timedelta = DEFAULT_DELAY
    agreed_at: Instant | None = None
    """When the job's owner said yes. Until then the contact hears nothing."""

    def covers(self, due: datetime) -> bool:
        return self.agreed_at is not None and self.agreed_at <= due


class Alert(Record):
    """One due time that a carer may have to hear of. It is in the partition of the job."""

    KIND: ClassVar = "alert"

    job_id: str
    contact: str
    due_at: Instant
    next_run_at: Instant | None
    pauses: int = 0
    """How often it has waited for the person's messages to be read."""
    is_raised: bool = False
    """The last that the carer heard is that it was not confirmed."""

    @staticmethod
    def id_of(job_id: str, contact: str, due: datetime) -> str:
        return f"{job_id}#{due.astimezone(UTC):%Y%m%dT%H%M%S}#{contact}"

    @property
    def wait(self) -> Wait | None:
        return Wait(Lane.WORK, self.next_run_at) if self.next_run_at else None
