"""Each view of the private page, filled in."""

import secrets
from collections.abc import Mapping
from functools import partial

from werkzeug.wrappers import Response

from tickler.actions.context import ActionContext
from tickler.actions.runner import perform
from tickler.domain.job import Job, Status
from tickler.domain.link import FormResult
from tickler.domain.occurrences import RECORD_KEPT
from tickler.recurrence.formatting import say_time
from tickler.refusal import Refusal
from tickler.storage.ledger import MICRODOLLARS, Ledger
from tickler.web import cards, connections, rendering
from tickler.web.adding import Draft
from tickler.web.forms import EditForm, Form, next_times
from tickler.web.people import people
from tickler.web.record import Calendar
from tickler.web.timeline import Timeline
from tickler.web.today import Today
from tickler.web.visit import Snapshot, Visit, is_current
from tickler.wording.edits import consequences
from tickler.wording.jobs import name, schedule_words
from tickler.wording.record_table import as_csv, record_rows
from tickler.wording.text import when

_RECORD = "record:"
_DELETED_SHOWN = 5


class Views:
    """A form has a place, which is where its receipt shows: a view, a record, or a job's id."""

    def __init__(self, visit: Visit, ledger: Ledger, google_site: str) -> None:
        self._visit, self._ledger, self._google_site = visit, ledger, google_site
        self._ctx = Snapshot(visit.view())
        self._notice: FormResult | None = None
        self._typed: Form = {}

    def asked_for(self, query: Mapping[str, str]) -> Response:
        notice, sheet = self._visit.link.notice, query.get("sheet", "")
        try:
            if job_id := query.get("edit"):
                return self.editor(job_id)
            if job_id := query.get("csv"):
                return self._csv(self._reminder(job_id))
        except Refusal as refusal:
            return self.refused("", str(refusal))
        if notice and notice.id == query.get("done"):
            self._notice = notice if is_current(self._ctx, notice) else None
            return self._at(notice.place)
        if job_id := query.get("record"):
            return self._at(_RECORD + job_id)
        number = int(sheet) if sheet.isdecimal() and len(sheet) < 6 else 1
        return self._at(query.get("view") or query.get("job", ""), number)

    def refused(self, place: str, reason: str, typed: Form | None = None) -> Response:
        self._notice, self._typed = FormResult(text=reason, place=place, refused=True), typed or {}
        return self._at(place)

    def adding(self, draft: Draft) -> Response:
        return self._page("add.html", is_refused=bool(draft.problem), draft=draft)

    def editor(
        self, job_id: str, draft: EditForm | None = None, problem: str | None = None
    ) -> Response:
        """The preview is the real edit, made in a context that is never committed."""
        ctx = self._visit.view()
        job = ctx.job(job_id, deleted=draft is not None)
        notes: list[str] = []
        if job.status is Status.DELETED:
            problem = f"{name(job)} has been deleted, so this is not saved yet."
        elif draft and not problem:
            try:
                perform(ctx, draft.intent(job_id))
                notes = consequences(ctx, ctx.edit(job))
            except Refusal as refusal:
                problem = str(refusal)
        return self._page(
            "edit.html",
            is_refused=bool(problem),
            job=job,
            draft=draft or EditForm.of(ctx, job),
            previewed=draft is not None,
            problem=problem,
            times=next_times(ctx, job),
            notes=notes,
        )

    def _at(self, place: str, sheet: int = 1) -> Response:
        ctx = self._ctx
        if place in ("settings", connections.PLACE):
            dollars = self._ledger.this_month(ctx.user.owner) / MICRODOLLARS
            return self._page("settings.html", dollars=dollars, has_google=bool(self._google_site))
        if place == "people":
            return self._page("people.html", people=people(ctx))
        if place == "past":
            return self._page("past.html", sheet=cards.sheet(_ended_jobs(ctx), sheet))
        if place.startswith(_RECORD):
            try:
                job = self._reminder(place.removeprefix(_RECORD))
            except Refusal as refusal:
                return self.refused("", str(refusal))
            return self._page("record.html", job=job, record=Calendar(ctx, job), place=place)
        return self._home(place, sheet)

    def _home(self, opened: str, number: int) -> Response:
        ctx = self._ctx
        sheet = cards.sheet(cards.current_jobs(ctx), number, opened)
        return self._page(
            "home.html",
            damaged=len(ctx.unit.unreadable),
            job_count=len(ctx.jobs()),
            sheet=sheet,
            cards=[cards.card(ctx, job) for job in sheet.jobs],
            today=Today(ctx),
            as_of=say_time(ctx.now.astimezone(ctx.user.zone).time().replace(second=0)),
            timeline=Timeline(ctx),
            deleted=ctx.deleted_jobs(recent=True)[:_DELETED_SHOWN],
            opened=opened,
        )

    def _reminder(self, job_id: str) -> Job:
        job = self._ctx.job(job_id, deleted=True)
        if job.kind != "reminder":
            raise Refusal("Only a reminder has a record of what was done.")
        return job

    def _csv(self, job: Job) -> Response:
        rows = record_rows(self._ctx, [job], self._ctx.now - RECORD_KEPT)
        return rendering.csv(as_csv(rows), f"tickler-{job.id}.csv")

    def _page(self, template: str, *, is_refused: bool = False, **values: object) -> Response:
        ctx, notice = self._ctx, self._notice
        return rendering.page(
            template,
            422 if is_refused or (notice and notice.refused) else 200,
            self._google_site,
            token=self._visit.token,
            showing=secrets.token_hex(8),
            expires_at=self._visit.link.expires_at,
            user=ctx.user,
            now=ctx.now,
            notice=notice,
            typed=self._typed,
            schedule_words=partial(schedule_words, ctx),
            when=partial(when, ctx),
            **values,
        )


def _ended_jobs(ctx: ActionContext) -> list[Job]:
    ended = (job for job in ctx.all_jobs() if not job.live)
    return sorted(
        ended, key=lambda job: max(job.updated_at, job.last_run_at or job.updated_at), reverse=True
    )
