"""The chat tools that silence jobs and answer deliveries."""

from tickler.actions import deliveries, parts, quiet, topics
from tickler.actions.context import ActionContext, Receipt
from tickler.agent.tool import Tool
from tickler.assistant.staging import Staging
from tickler.domain.job import Job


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

        def mute(ctx: ActionContext) -> Receipt:
            if everything and pattern is None and not job_ids:
                return quiet.mute_everything(ctx, until)
            chosen = _chosen(ctx, pattern, job_ids) or deliveries.last_delivered_jobs(ctx, "mute")
            return quiet.mute(ctx, chosen, until, None if job_ids else pattern)

        return self._staging.stage("mute", mute)

    def unmute_scheduled_jobs(
        self, pattern: str | None = None, job_ids: list[str] | None = None, skips: bool = False
    ) -> str:
        """Lift mutes, from every job if no pattern or job_ids is given.

        skips: bring back skipped times instead.
        """
        lift = quiet.unskip if skips else quiet.unmute
        return self._staging.stage(
            "unmute", lambda ctx: lift(ctx, _chosen(ctx, pattern, job_ids) or ctx.jobs())
        )

    def skip_scheduled_jobs(
        self, days: str | None = None, pattern: str | None = None, job_ids: list[str] | None = None
    ) -> str:
        """Skip the next time, or with `days` ("Friday", "this weekend") every time in those days.
        Jobs are chosen as in mute_scheduled_jobs."""

        def skip(ctx: ActionContext) -> Receipt:
            chosen = _chosen(ctx, pattern, job_ids) or deliveries.last_delivered_jobs(ctx, "skip")
            return quiet.skip_days(ctx, chosen, days) if days else quiet.skip_next(ctx, chosen)

        return self._staging.stage("skip", skip)

    def snooze_delivery(self, until: str | None = None, job_id: str | None = None) -> str:
        """Send what was just delivered once more, at `until` ("20 minutes", "at 5"; 10 minutes by
        default). The schedule is untouched."""
        return self._staging.stage("snooze", lambda ctx: deliveries.snooze(ctx, job_id, until))

    def mark_done(self, job_id: str | None = None) -> str:
        """Record that they did what a reminder asked, which ends its repeats. With a job_id whose
        next time is near, they did it early, and that time is skipped."""
        return self._staging.stage("done", lambda ctx: deliveries.done(ctx, job_id))


def _chosen(ctx: ActionContext, pattern: str | None, job_ids: list[str] | None) -> list[Job]:
    if job_ids:
        return list({job.id: job for job in map(ctx.job, job_ids)}.values())
    return [] if pattern is None else parts.whole(ctx, topics.find(ctx, pattern), pattern)
