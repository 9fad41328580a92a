"""The chat tools that make, change and inspect jobs."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from tickler.agent.tool import Tool
from tickler.assistant.job_table import job_table, rows
from tickler.assistant.staging import Staging
from tickler.domain import intents
from tickler.domain.intents import NO_OPTIONS, Intent, Options, with_id
from tickler.domain.job import DeliveryMode, Kind
from tickler.domain.view import View
from tickler.english.phrases import read_schedule
from tickler.english.request.openings import points_back
from tickler.english.request.quoted import THIS_MESSAGE
from tickler.english.request.reminders import settle
from tickler.recurrence.errors import ScheduleError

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
            self.restore_scheduled_job,
            self.trigger_scheduled_job,
            self.get_job_history,
            self.get_done_record,
            self.get_job_learnings,
            self.undo_last_change,
        )
        return [Tool.of(method) for method in methods]

    def create_scheduled_job(
        self,
        prompt: str,
        schedule: str,
        kind: Kind = "task",
        title: str | None = None,
        user_request: str | None = None,
        watch: bool = False,
        delivery_mode: DeliveryMode | None = None,
        urgent: bool | None = None,
        until_done: bool | None = None,
        repeat_minutes: int | None = None,
        repeat_limit: int | None = None,
        notify_here: bool | None = None,
        ends_when_done: bool | None = None,
        recipient: str | None = None,
    ) -> str:
        """Make a reminder or a task.

        prompt: a reminder's exact text, or a task's complete instruction, in the person's language.
        The receipt shows an instruction's first 400 characters, so put any "only if" early.
        schedule: the person's own phrase for when, in English: "weekdays at 8:30", "in 2 hours",
        "half an hour before Friday at 10". Each of these is one job: an event with warnings,
        "Thursday 2:30pm, warning the day before and an hour before"; a taper, whose prompt leaves
        the amount out, "at 9am, 40mg for 3 days then 30mg for 3 days"; "at 9pm, 3 weeks on 1 week
        off, starting today"; "3 days after it was last done"; "at 9am on 5, 7 and 12 May".
        A reminder can follow their calendar, and code adds each event's title and time to its
        prompt: "10 minutes before each meeting", "an hour before each calendar event with dentist
        in it". Do not read the calendar or make a task for that.
        If they want a reminder and have not said when, or what
        about, give "" for that, whatever their language: code asks.
        kind: always give it. "reminder" sends the prompt as it is. "task", which is what leaving it
        out means, is only for what must be looked up or written at the time.
        title: give every task and watch one, of two to four words in the person's language, such
        as "Morning briefing". It is what they will know the job by. A reminder has none.
        user_request: their own words for this job, if their message asked for more than it.
        watch: a task that speaks only when there is news.
        delivery_mode: in a shared room, "dm" if they said "DM me", "channel" if they said to post
        it here; otherwise leave it out.
        urgent: it comes even in quiet hours, or when everything is muted.
        until_done: a reminder that repeats every repeat_minutes (15 by default), up to
        repeat_limit times (4 by default, 12 at most), until they say "done".
        notify_here: add @here in a Slack channel. Only if they asked for it.
        ends_when_done: a series about one errand, such as taxes, which "done" ends for good. Never
        for medicine.
        recipient: in a shared room, the name of another member whom the reminder is for, as it was
        written, with any @. Code finds the person, or asks. Never set theirs as the speaker's own.
        """
        options = Options(
            delivery_mode, urgent, until_done, _minutes(repeat_minutes), repeat_limit, notify_here
        )
        options = replace(options, ends_when_done=ends_when_done)
        is_task = kind == "task"
        written = " ".join(filter(None, [prompt, title, user_request]))
        intent = intents.CreateJob(
            prompt,
            schedule,
            kind,
            options,
            watch=watch,
            title=title if is_task else None,
            user_request=user_request,
            saw_private_data=is_task and self._staging.vet_instruction(written),
            recipient=recipient,
        )
        about = (prompt, schedule)
        if self._staging.ctx.request.references.quoted and (not prompt or points_back(prompt)):
            intent = replace(intent, prompt="" if is_task else THIS_MESSAGE)
        if not is_task and (question := _question(self._staging.ctx, intent, schedule)):
            self._staging.ask("create", question, about=about)
        return self._staging.stage("create", intent, about=about)

    def list_scheduled_jobs(self, muted_only: bool = False, job_id: str | None = None) -> str:
        """Show <jobs> again, with this turn's changes. You have it already, so this is rarely
        needed.

        job_id: only that job, with the whole of a prompt that was cut.
        """
        ctx = self._staging.ctx
        if job_id:
            return rows(ctx, self._staging.look(intents.ShowHistory(with_id(job_id))).jobs)
        if muted_only:
            return rows(ctx, self._staging.look(intents.ListJobs(muted_only=True)).jobs)
        return job_table(ctx)

    def update_scheduled_job(
        self,
        job_id: str,
        prompt: str | None = None,
        schedule: str | None = None,
        title: str | None = None,
        enabled: bool | None = None,
        delivery_mode: DeliveryMode | None = None,
        urgent: bool | None = None,
        until_done: bool | None = None,
        repeat_minutes: int | None = None,
        repeat_limit: int | None = None,
        notify_here: bool | None = None,
        drop_if_late_minutes: int | None = None,
        clear_learnings: bool = False,
        ends_when_done: bool | None = None,
        only: str | None = None,
    ) -> str:
        """Change a job. Give only what changes; arguments are as in create_scheduled_job.

        schedule: what it leaves out is kept, so "10am" keeps a daily job daily. "tomorrow at 10am"
        or "once at 10am" ends a series. "An hour later" counts from the job's own time.
        Warnings move with their event, and "warning an hour before" adds one.
        only: move just one time of a series to `schedule`: "next", "tomorrow", "Friday at 8pm".
        prompt: replaces the whole text, so read all of one that is cut first. If a task's title
        then no longer fits, give a new one.
        enabled: false pauses it until further notice; true resumes it, or lifts its mute.
        drop_if_late_minutes: after an outage, skip a time that is later than this.
        """
        options = Options(
            delivery_mode,
            urgent,
            until_done,
            _minutes(repeat_minutes),
            repeat_limit,
            notify_here,
            _minutes(drop_if_late_minutes),
            ends_when_done,
        )
        job = with_id(job_id)
        steps: list[Intent] = [intents.ClearLearnings(job)] if clear_learnings else []
        if enabled is not None:
            steps.append(intents.ResumeJobs(job) if enabled else intents.PauseJobs(job))
        if (prompt, schedule, title, options) != (None, None, None, NO_OPTIONS) or not steps:
            steps.insert(0, intents.EditJob(job, prompt, schedule, options, title, only))
        return self._staging.stage("update", *steps)

    def delete_scheduled_job(self, job_id: str) -> str:
        """Delete a job. To silence one for a while, mute it instead."""
        return self._staging.stage("delete", intents.DeleteJobs(with_id(job_id)))

    def restore_scheduled_job(self, job_id: str | None = None, pattern: str | None = None) -> str:
        """Bring back a job deleted in the last 90 days, by its id or a word of its text. Prefer
        this to undo_last_change when a deleted job is all that they want back."""
        job = with_id(job_id) if job_id else intents.Named(pattern) if pattern else None
        return self._staging.stage("restore", intents.RestoreJobs(job))

    def trigger_scheduled_job(self, job_id: str, preview: bool = False) -> str:
        """Run a job now, leaving its schedule alone. Its result arrives as a message of its own.

        preview: for "show me what it would say". Only they get it, and the job learns nothing.
        """
        return self._staging.stage("trigger", intents.RunNow(with_id(job_id), preview))

    def get_job_history(self, job_id: str) -> str:
        """Show how a job's recent runs ended, and why."""
        return self._staging.look(intents.ShowHistory(with_id(job_id))).text

    def get_done_record(
        self, job_id: str | None = None, days: str | None = None, overdue: bool = False
    ) -> str:
        """Show which reminders they confirmed as done. With no arguments, all of today, past and to
        come. "Not confirmed" never means missed: say so, and never advise on a dose.

        days: such as "yesterday" or "this month".
        overdue: list what was sent and is still unanswered.
        """
        asked: Intent = intents.ShowOverdue() if overdue else intents.ShowToday()
        if not overdue and (job_id or days):
            asked = intents.ShowRecord(with_id(job_id) if job_id else None, days)
        return self._staging.look(asked).text

    def get_job_learnings(self, job_id: str) -> str:
        """Show the notes that a task keeps between its runs."""
        return self._staging.look(intents.ShowLearnings(with_id(job_id))).text

    def undo_last_change(self) -> str:
        """Take back your own last change in this turn. If you have tried none, reverse all that
        the person's last change did, a deletion included."""
        return self._staging.undo()


def _question(view: View, reminder: intents.CreateJob, phrase: str) -> intents.Ask | None:
    """What the grammar would ask, if the reminder lacks a text or a time that is still to come."""
    text = "" if points_back(reminder.prompt) else reminder.prompt.strip()
    known = replace(reminder, prompt=text)
    with suppress(ScheduleError):
        known = replace(known, when=read_schedule(view, phrase))
        if text:
            return None
    settled = settle(view, known, [phrase.strip()])
    return settled if isinstance(settled, intents.Ask) else None


def _minutes(count: int | None) -> timedelta | None:
    return None if count is None else timedelta(minutes=max(0, min(count, _LONGEST_MINUTES)))
