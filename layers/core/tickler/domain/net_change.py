"""How the records differ from before a request. Its receipt and its undo both come from this."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from tickler.domain.intents import JobRef
from tickler.domain.job import Job
from tickler.domain.user import User

Aspect = Literal["edit", "status", "mute", "skip", "snooze", "done"]
Setting = Literal["name", "timezone", "place", "units", "quiet_hours", "prefix", "notes"]


@dataclass
class JobChange:
    """One job as it was when the request first touched it, and as it is now."""

    before: Job
    after: Job
    is_new: bool = False
    notes: dict[Aspect, Sequence[str | None]] = field(default_factory=dict)
    """What the records cannot show, such as how a doubt was settled. A later step's replace an
    earlier one's, and none is said unless that aspect of the job has changed."""
    named_as: JobRef | None = None
    """How the person named the job, so that a receipt can say "3 tram reminders"."""
    chosen_with: Sequence[Job] = ()
    """All the jobs that the name fitted, changed or not."""

    def differs(self, *names: str) -> bool:
        return any(getattr(self.before, name) != getattr(self.after, name) for name in names)


@dataclass
class NetChange:
    jobs: dict[tuple[str, str], JobChange] = field(default_factory=dict)
    """By owner and id: in a shared room, one person may mute another's job."""
    user_before: User | None = None
    settings: dict[Setting, Sequence[str | None]] = field(default_factory=dict)
    """Each setting that was given, with notes as in `JobChange`."""
    released: list[Job] = field(default_factory=list)
    """The jobs whose held messages now go."""

    def of(self, job: Job) -> JobChange:
        """The job's entry, which is begun here if this is the first time that it is touched."""
        key = job.owner, job.id
        if key not in self.jobs:
            self.jobs[key] = JobChange(job.model_copy(), job)
        return self.jobs[key]
