"""The chat tools that silence jobs and answer deliveries."""

from tickler.actions import deliveries, parts, quiet, topics
from tickler.actions.desk import Desk, Receipt
from tickler.agent.tool import Tool
from tickler.domain.job import Job
from tickler.tools.staging import Staging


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
        """Silence jobs for a while. They come back by themselves.

        until: the person's phrase, with its preposition: "for today", "for the week", "until 3pm",
        "on Friday", "from the 12th to the 19th".
        pattern: a word or two of their topic, such as "tram". With no pattern, job_ids or
        everything, the topic is that of the last delivery.
        """

        def mute(desk: Desk) -> Receipt:
            if everything and pattern is None and not job_ids:
                return quiet.mute_everything(desk, until)
            chosen = _chosen(desk, pattern, job_ids) or deliveries.last_delivered_jobs(desk, "mute")
            return quiet.mute(desk, chosen, until, None if job_ids else pattern)

        return self._staging.stage("mute", mute)

    def unmute_scheduled_jobs(
        self, pattern: str | None = None, job_ids: list[str] | None = None, skips: bool = False
    ) -> str:
        """Lift mutes, from every job if no pattern or job_ids is given.

        skips: bring back skipped times instead.
        """
        lift = quiet.unskip if skips else quiet.unmute
        return self._staging.stage(
            "unmute", lambda desk: lift(desk, _chosen(desk, pattern, job_ids) or desk.jobs())
        )

    def skip_scheduled_jobs(
        self, days: str | None = None, pattern: str | None = None, job_ids: list[str] | None = None
    ) -> str:
        """Skip the next time, or with `days` ("Friday", "this weekend") every time in those days.
        Jobs are chosen as in mute_scheduled_jobs."""

        def skip(desk: Desk) -> Receipt:
            chosen = _chosen(desk, pattern, job_ids) or deliveries.last_delivered_jobs(desk, "skip")
            return quiet.skip_days(desk, chosen, days) if days else quiet.skip_next(desk, chosen)

        return self._staging.stage("skip", skip)

    def snooze_delivery(self, until: str | None = None, job_id: str | None = None) -> str:
        """Send what was just delivered once more, at `until` ("20 minutes", "at 5"; 10 minutes by
        default). The schedule is untouched."""
        return self._staging.stage("snooze", lambda desk: deliveries.snooze(desk, job_id, until))

    def mark_done(self, job_id: str | None = None) -> str:
        """Record that they did what a reminder asked, which ends its repeats. With a job_id whose
        next time is near, they did it early, and that time is skipped."""
        return self._staging.stage("done", lambda desk: deliveries.done(desk, job_id))


def _chosen(desk: Desk, pattern: str | None, job_ids: list[str] | None) -> list[Job]:
    if job_ids:
        return list({job.id: job for job in map(desk.job, job_ids)}.values())
    return [] if pattern is None else parts.whole(desk, topics.find(desk, pattern), pattern)
