"""A page that the model wrote, and the small value that it may keep."""

from werkzeug.exceptions import BadRequest, Conflict, RequestEntityTooLarge
from werkzeug.wrappers import Request, Response

from tickler.actions.links import MAX_STATE_BYTES
from tickler.storage.store import Store, UnitOfWork
from tickler.web import rendering
from tickler.web.visit import live_link


def show(store: Store, token: str) -> Response:
    link = live_link(store.begin(), "page", token)
    return rendering.sandboxed("generated.html", page=link.page, link=link, limit=MAX_STATE_BYTES)


def keep_state(store: Store, token: str, request: Request) -> Response:
    state, revision = request.form["state"], request.form.get("revision", type=int)
    if revision is None:
        raise BadRequest
    if len(state.encode()) > MAX_STATE_BYTES:
        raise RequestEntityTooLarge

    def keep(unit: UnitOfWork) -> int:
        link = live_link(unit, "page", token)
        if link.state != state:
            if link.revision != revision:
                raise Conflict
            link.state, link.revision = state, revision + 1
        return link.revision

    return rendering.text(str(store.transact(keep)))
