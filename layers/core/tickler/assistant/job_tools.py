"""The chat tools that make, change and inspect jobs."""

from datetime import timedelta

from tickler.actions import jobs, listing, undo
from tickler.actions.context import ActionContext, Receipt
from tickler.actions.phrases import read_schedule
from tickler.agent.tool import Tool
from tickler.assistant.staging import Staging
from tickler.domain.job import DeliveryMode, Kind, Status
from tickler.domain.run import Memory

_LONGEST_MINUTES = 366 * 24 * 60


class JobTools:
    def __init__(self, staging: Staging) -> None:
        self._staging = staging

    def all(self) -> list[Tool]:
        methods = (
            self.create_scheduled_job,
            self.list_scheduled_jobs,
            self.update_scheduled_job,
            self.delete_scheduled_job,
            self.trigger_scheduled_job,
            self.get_job_history,
            self.get_job_learnings,
            self.undo_last_change,
        )
        return [Tool.of(method) for method in methods]

    def create_scheduled_job(
        self,
        prompt: str,
        schedule: str,
        kind: Kind = "task",
        user_request: str | None = None,
        watch: bool = False,
        delivery_mode: DeliveryMode | None = None,
        urgent: bool | None = None,
        until_done: bool | None = None,
        repeat_minutes: int | None = None,
        repeat_limit: int | None = None,
        notify_here: bool | None = None,
    ) -> str:
        """Make a reminder or a task.

        prompt: a reminder's exact text, or a task's complete instruction.
        schedule: the person's own phrase for when, such as "weekdays at 8:30" or "in 2 hours".
        user_request: their own words for this job, if their message asked for more than it.
        watch: a task that speaks only when there is news.
        delivery_mode: in a shared room, "dm" if they said "DM me", "channel" if they said to post
        it here; otherwise leave it out.
        urgent: it comes even in quiet hours, or when everything is muted.
        until_done: a reminder that repeats every repeat_minutes, up to repeat_limit times, until
        they say "done".
        notify_here: add @here in a Slack channel. Only if they asked for it.
        """
        options = jobs.Options(
            delivery_mode, urgent, until_done, _minutes(repeat_minutes), repeat_limit, notify_here
        )
        exposed = kind == "task" and self._staging.vet_instruction(f"{prompt} {user_request or ''}")

        def create(ctx: ActionContext) -> Receipt:
            reading = read_schedule(ctx, schedule)
            receipt = jobs.create(
                ctx, prompt, reading, kind, watch=watch, user_request=user_request, options=options
            )
            for job in receipt.jobs:
                job.memory = Memory(private=exposed)
            return receipt

        return self._staging.stage("create", create, about=(prompt, schedule))

    def list_scheduled_jobs(self, muted_only: bool = False) -> str:
        """List the jobs, each with its id in brackets, its schedule, next time and last run."""

        def with_prompts(ctx: ActionContext) -> Receipt:
            shown = listing.list_jobs(ctx, muted_only=muted_only)
            prompts = (f"{job.id} is a {job.kind}: {job.prompt[:300]}" for job in shown.jobs)
            ended = [job for job in ctx.jobs(finished=True) if not job.live][-5:]
            finished = (f"{job.id} has finished: {job.prompt[:80]}" for job in ended)
            return Receipt("\n".join([shown.text, *prompts, *finished]))

        return self._staging.look(with_prompts)

    def update_scheduled_job(
        self,
        job_id: str,
        prompt: str | None = None,
        schedule: str | None = None,
        enabled: bool | None = None,
        delivery_mode: DeliveryMode | None = None,
        urgent: bool | None = None,
        until_done: bool | None = None,
        repeat_minutes: int | None = None,
        repeat_limit: int | None = None,
        notify_here: bool | None = None,
        drop_if_late_minutes: int | None = None,
        clear_learnings: bool = False,
    ) -> str:
        """Change a job. Give only what changes; arguments are as in create_scheduled_job.

        enabled: false pauses it until further notice, true resumes it.
        drop_if_late_minutes: after an outage, skip a time that is later than this.
        """
        options = jobs.Options(
            delivery_mode,
            urgent,
            until_done,
            _minutes(repeat_minutes),
            repeat_limit,
            notify_here,
            _minutes(drop_if_late_minutes),
        )
        edits = (prompt, schedule, options) != (None, None, jobs.NO_OPTIONS)

        def change(ctx: ActionContext) -> Receipt:
            job, receipts = ctx.job(job_id), []
            if edits or (enabled is None and not clear_learnings):
                reading = None if schedule is None else read_schedule(ctx, schedule)
                receipts.append(
                    jobs.update(ctx, job, prompt=prompt, reading=reading, options=options)
                )
            if clear_learnings:
                receipts.append(jobs.clear_learnings(ctx, job))
            # Models often repeat `enabled` beside an edit, which must not be refused for it.
            if enabled is not None and not (receipts and enabled and job.status is Status.ACTIVE):
                receipts.append((jobs.resume if enabled else jobs.pause)(ctx, [job]))
            return Receipt("\n".join(receipt.text for receipt in receipts), [job])

        known = [job.id for job in self._staging.ctx.jobs() if job.id == job_id]
        return self._staging.stage("update", change, about=known)

    def delete_scheduled_job(self, job_id: str) -> str:
        """Delete a job. To silence one for a while, mute it instead."""
        return self._staging.stage("delete", lambda ctx: jobs.delete(ctx, [ctx.job(job_id)]))

    def trigger_scheduled_job(self, job_id: str, preview: bool = False) -> str:
        """Run a job now, leaving its schedule alone. Its result arrives as a message of its own.

        preview: for "show me what it would say". Only they get it, and the job learns nothing.
        """
        return self._staging.stage(
            "trigger", lambda ctx: jobs.trigger(ctx, ctx.job(job_id), preview=preview)
        )

    def get_job_history(self, job_id: str) -> str:
        """Show how a job's recent runs ended, and why."""
        return self._staging.look(lambda ctx: listing.history(ctx, ctx.job(job_id)))

    def get_job_learnings(self, job_id: str) -> str:
        """Show the notes that a task keeps between its runs."""
        return self._staging.look(lambda ctx: listing.learnings(ctx, ctx.job(job_id)))

    def undo_last_change(self) -> str:
        """Reverse everything that the person's last change did, a deletion included."""
        return self._staging.stage("undo", undo.undo)


def _minutes(count: int | None) -> timedelta | None:
    return None if count is None else timedelta(minutes=max(0, min(count, _LONGEST_MINUTES)))
