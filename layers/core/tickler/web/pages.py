"""The routes behind private links: a person's own page, its forms, and generated pages."""

from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.wrappers import Request, Response

from tickler.actions.runner import ActionRunner
from tickler.domain.link import fingerprint
from tickler.domain.question import QUESTION_LIFE
from tickler.integrations.errors import IntegrationError
from tickler.integrations.sources import Sources
from tickler.refusal import Refusal
from tickler.storage.ledger import Ledger
from tickler.web import connections, forms, generated, rendering
from tickler.web.adding import Draft
from tickler.web.forms import EditForm
from tickler.web.views import Views
from tickler.web.visit import DeadLink, Visit

_DEAD_LINK = (
    'It may have expired or been revoked. Text "show my week" to Tickler for a new one. '
    "If this was a page made for you, ask for it again."
)
_FOREIGN_FORM = "That form was sent from another site. Open your link and try again there."
_OLD_PREVIEW = "That preview was old, so nothing is set yet. Check these times, and save again."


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
                return self._views(Visit(self._runner, token)).asked_for(request.args)
            case ("POST", "week") | ("PUT", "page") if self._from_another_site(request):
                return rendering.message(403, "Nothing was changed", _FOREIGN_FORM)
            case "POST", "week":
                return self._submit(Visit(self._runner, token), request.form)
            case "GET" | "HEAD", "page":
                return generated.show(self._runner.store, token)
            case "PUT", "page":
                return generated.keep_state(self._runner.store, token, request)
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

    def _views(self, visit: Visit) -> Views:
        return Views(visit, self._ledger, self._connections.google_site)

    def _submit(self, visit: Visit, form: MultiDict[str, str]) -> Response:
        # Each showing of a page gives its forms a new `showing`, so only a repeat has the same id.
        form_id = fingerprint(repr([visit.token, *sorted(form.items(multi=True))]))
        about_connections = form["do"] in ("google", "connect", "disconnect")
        place = connections.PLACE if about_connections else form.get("place", form.get("job", ""))
        try:
            match form["do"]:
                case "preview":
                    return self._views(visit).editor(place, EditForm.sent(form))
                case "draft" | "add":
                    return self._add(visit, form, form_id)
                case "google":
                    return self._connections.begin_sign_in(visit)
                case "connect":
                    shown_at = self._connections.add(visit, form, form_id)
                case "disconnect":
                    shown_at = self._connections.remove(visit, form, form_id)
                case _:
                    shown_at = visit.submit(form_id, place, *forms.intents_of(form))
        except (Refusal, IntegrationError) as refusal:
            if form["do"] in ("save", "restore_and_save"):
                return self._views(visit).editor(place, EditForm.sent(form), str(refusal))
            return self._views(visit).refused(place, str(refusal), form)
        return rendering.see_other(shown_at)

    def _add(self, visit: Visit, form: MultiDict[str, str], form_id: str) -> Response:
        """What is saved is what was previewed, with its times counted from then."""
        now, is_saving = self._runner.store.clock.now(), form["do"] == "add"
        said_at = forms.moment(form["said_at"]) if is_saving else now
        is_old = not now - QUESTION_LIFE <= said_at <= now
        draft = Draft(form["text"].replace("\r\n", "\n").strip(), now if is_old else said_at)
        if not (is_saving and visit.has_sent(form_id)):
            draft.read(visit.view, form.getlist("answer"))
            if is_old and draft.previews:
                draft.problem = _OLD_PREVIEW
            if not is_saving or draft.problem or draft.question:
                return self._views(visit).adding(draft)
        return rendering.see_other(visit.submit_with(form_id, "", draft.save))
