"""The chat tools that silence jobs and answer deliveries."""

from tickler.agent.tool import Tool
from tickler.assistant.staging import Staging
from tickler.domain import intents
from tickler.domain.intents import JobRef, Named, Scope, WithIds


class QuietTools:
    def __init__(self, staging: Staging) -> None:
        self._staging = staging

    def all(self) -> list[Tool]:
        methods = (
            self.mute_scheduled_jobs,
            self.unmute_scheduled_jobs,
            self.skip_scheduled_jobs,
            self.snooze_delivery,
            self.mark_done,
        )
        return [Tool.of(method) for method in methods]

    def mute_scheduled_jobs(
        self,
        until: str,
        pattern: str | None = None,
        job_ids: list[str] | None = None,
        everything: bool = False,
    ) -> str:
        """Silence jobs for a while. They come back by themselves. To leave out named days of a
        job, prefer skip_scheduled_jobs.

        until: the person's phrase, with its preposition: "for today", "for the week", "until 3pm",
        "from the 12th to the 19th".
        pattern: a word or two of their topic, such as "tram". With no pattern, job_ids or
        everything, the topic is that of the last delivery.
        """
        jobs = _chosen(pattern, job_ids) or (Scope.ALL if everything else None)
        return self._staging.stage("mute", intents.Mute(jobs, until))

    def unmute_scheduled_jobs(
        self, pattern: str | None = None, job_ids: list[str] | None = None, skips: bool = False
    ) -> str:
        """Lift mutes, from every job if no pattern or job_ids is given.

        skips: bring back skipped times instead.
        """
        lift = intents.Unskip if skips else intents.Unmute
        return self._staging.stage("unmute", lift(_chosen(pattern, job_ids)))

    def skip_scheduled_jobs(
        self,
        days: str | None = None,
        pattern: str | None = None,
        job_ids: list[str] | None = None,
        next_time: bool = False,
    ) -> str:
        """Skip the rest of a reminder that is repeating, snoozed or held, or else its next time.
        Jobs are chosen as in mute_scheduled_jobs.

        days: skip every time in these days, once: "Friday", "Monday and Thursday", "this weekend".
        next_time: they said "the next one", so skip that and leave the present one alone.
        """
        intent = intents.Skip(_chosen(pattern, job_ids), days, count=1 if next_time else None)
        return self._staging.stage("skip", intent)

    def snooze_delivery(self, until: str | None = None, job_id: str | None = None) -> str:
        """Send what was just delivered once more, at `until` ("20 minutes", "at 5"; 10 minutes by
        default). A bare hour is the next to come. The schedule is untouched."""
        return self._staging.stage("snooze", intents.Snooze(_chosen(job_id or None), until))

    def mark_done(
        self, job_id: str | None = None, when: str | None = None, take_back: bool = False
    ) -> str:
        """Record that they did what a reminder asked, which ends its repeats. Give the job_id if
        they did it early: code judges which time is meant, and skips it if it is the next.

        when: if they did it earlier, their phrase in English: "at 8", "yesterday".
        take_back: they say that it was not done, whether or not they had said that it was.
        """
        job, kind = _chosen(job_id or None), intents.MarkNotDone if take_back else intents.MarkDone
        marked = kind(job, when=when or None)
        return self._staging.stage("done", marked)


def _chosen(pattern: str | None, job_ids: list[str] | None = None) -> JobRef | None:
    if job_ids:
        return WithIds(tuple(job_ids))
    return None if pattern is None else Named(pattern)
