"""The routes behind private links: a person's week, its forms, and generated pages."""

import secrets
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.wrappers import Request, Response

from tickler.actions.runner import ActionRunner, perform
from tickler.domain.link import FormResult, fingerprint
from tickler.integrations.errors import IntegrationError
from tickler.integrations.sources import Sources
from tickler.refusal import Refusal
from tickler.storage.ledger import MICRODOLLARS, Ledger
from tickler.web import cards, connections, forms, rendering
from tickler.web.forms import EditForm, Form
from tickler.web.timeline import Timeline
from tickler.web.visit import DeadLink, Visit, live_link
from tickler.wording.edits import consequences
from tickler.wording.jobs import schedule_words
from tickler.wording.text import when

_DEAD_LINK = (
    'It may have expired or been revoked. Text "show my week" to Tickler for a new one. '
    "If this was a page made for you, ask for it again."
)
_FOREIGN_FORM = "That form was sent from another site. Open your link and try again there."


class Pages:
    def __init__(self, runner: ActionRunner, ledger: Ledger, sources: Sources) -> None:
        self._runner = runner
        self._ledger = ledger
        self._connections = connections.Connections(sources)

    def answer(self, environ: WSGIEnvironment) -> Response:
        try:
            return self._route(Request(environ))
        except HTTPException as error:
            return Response(f"{error.name}\n", error.code or 400)
        except DeadLink:
            return rendering.message(404, "This link does not work", _DEAD_LINK)
        except Refusal as refusal:
            return rendering.message(409, "Nothing was changed", str(refusal))

    def _route(self, request: Request) -> Response:
        section, _, token = request.path.removeprefix("/").partition("/")
        match request.method, section:
            case "GET" | "HEAD", "week":
                return self._show(Visit(self._runner, token), request)
            case "POST", "week" if self._from_another_site(request):
                return rendering.message(403, "Nothing was changed", _FOREIGN_FORM)
            case "POST", "week":
                return self._submit(Visit(self._runner, token), request.form)
            case "GET" | "HEAD", "page":
                link = live_link(self._runner.store.begin(), "page", token)
                return rendering.sandboxed("generated.html", page=link.page)
            case "GET", "google" if request.path == connections.CALLBACK:
                visit = Visit(self._runner, request.cookies.get(connections.COOKIE, ""))
                return self._connections.finish_sign_in(visit, request)
            case "GET" | "HEAD", _:
                raise DeadLink
        raise MethodNotAllowed

    def _from_another_site(self, request: Request) -> bool:
        """A second lock. The first is that a form needs the token, and no cookie can stand in."""
        if site := request.headers.get("Sec-Fetch-Site"):
            return site != "same-origin"
        # Under our referrer policy, a browser gives the origin of our own forms as "null".
        origin = request.headers.get("Origin", "null")
        ours = request.host, urlsplit(self._runner.installation.public_url or "").netloc
        return origin != "null" and origin.partition("://")[2] not in ours

    def _show(self, visit: Visit, request: Request) -> Response:
        asked, notice = request.args, visit.link.notice
        if job_id := asked.get("edit"):
            return self._editor(visit, job_id)
        if notice and notice.id == asked.get("done"):
            return self._week(visit, notice.place, notice)
        return self._week(visit, asked.get("job", ""), sheet=asked.get("sheet", 1, type=int))

    def _submit(self, visit: Visit, form: Form) -> Response:
        # Each showing of a page gives its forms a new `showing`, so only a repeat has the same id.
        form_id = fingerprint(repr([visit.token, *sorted(form.items())]))
        about_connections = form["do"] in ("google", "connect", "disconnect")
        place = connections.PLACE if about_connections else form.get("job", "")
        try:
            match form["do"]:
                case "preview":
                    return self._editor(visit, place, EditForm.sent(form))
                case "google":
                    return self._connections.begin_sign_in(visit)
                case "connect":
                    shown_at = self._connections.add(visit, form, form_id)
                case "disconnect":
                    shown_at = self._connections.remove(visit, form, form_id)
                case _:
                    shown_at = visit.submit(form_id, place, forms.intent_of(form))
        except (Refusal, IntegrationError) as refusal:
            if form["do"] == "save":
                return self._editor(visit, place, EditForm.sent(form), str(refusal))
            return self._week(
                visit, place, FormResult(text=str(refusal), place=place, refused=True)
            )
        return rendering.see_other(shown_at)

    def _week(
        self, visit: Visit, opened: str, notice: FormResult | None = None, sheet: int = 1
    ) -> Response:
        ctx = visit.view()
        jobs = ctx.jobs()
        damaged = len(ctx.unit.unreadable)
        return rendering.page(
            "week.html",
            422 if notice and notice.refused else 200,
            self._connections.google_site,
            token=visit.token,
            showing=secrets.token_hex(8),
            user=ctx.user,
            now=ctx.now,
            job_count=len(jobs),
            damaged=damaged,
            timeline=Timeline(ctx),
            sheet=cards.sheet(ctx, sheet, opened),
            deleted=ctx.deleted_jobs()[: cards.JOBS_PER_SHEET],
            opened=opened,
            notice=notice,
            dollars=self._ledger.this_month(ctx.user.owner) / MICRODOLLARS,
            has_google=bool(self._connections.google_site),
            expires_at=visit.link.expires_at,
            schedule_words=lambda job: schedule_words(ctx, job),
            when=lambda moment: when(ctx, moment),
        )

    def _editor(
        self, visit: Visit, job_id: str, draft: EditForm | None = None, problem: str | None = None
    ) -> Response:
        """The preview is the real edit, made in a context that is never committed."""
        ctx = visit.view()
        try:
            job = ctx.job(job_id)
        except Refusal as refusal:
            return self._week(visit, "", FormResult(text=str(refusal), refused=True))
        notes: list[str] = []
        if draft and not problem:
            try:
                perform(ctx, draft.intent(job_id))
                notes = consequences(ctx, ctx.edit(job))
            except Refusal as refusal:
                problem = str(refusal)
        return rendering.page(
            "edit.html",
            422 if problem else 200,
            token=visit.token,
            showing=secrets.token_hex(8),
            user=ctx.user,
            job=job,
            draft=draft or EditForm.of(ctx, job),
            previewed=draft is not None,
            problem=problem,
            schedule=schedule_words(ctx, job),
            times=forms.next_times(ctx, job),
            notes=notes,
        )
