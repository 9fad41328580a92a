"""Connecting a calendar or an account, so that no secret has to be texted."""

import secrets
from typing import cast, get_args
from urllib.parse import urlsplit

from werkzeug.exceptions import BadRequest
from werkzeug.wrappers import Request, Response

from tickler.actions import links
from tickler.actions.context import ActionContext
from tickler.domain.connection import ConnectionKind
from tickler.domain.intents import AddConnection, RemoveConnections
from tickler.domain.link import Link, fingerprint
from tickler.integrations import connect, google
from tickler.integrations.errors import IntegrationError
from tickler.integrations.sources import Sources
from tickler.refusal import Refusal
from tickler.web import rendering
from tickler.web.forms import Form
from tickler.web.visit import DeadLink, Visit

PLACE = "connections"
CALLBACK = "/google/callback"
# Carries the link through a sign-in, so that Google never sees it, and so that only the browser
# which began a sign-in can finish it.
COOKIE = "tickler_sign_in"
_SIGN_IN_SECONDS = 15 * 60


class Connections:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    @property
    def google_site(self) -> str:
        """Where people sign in; empty if the operator has not set that up."""
        if not (self._sources.google_client_id and self._sources.google_client_secret):
            return ""
        address = urlsplit(self._sources.google_auth_url or google.AUTH_URL)
        return f"{address.scheme}://{address.netloc}"

    def add(self, visit: Visit, form: Form, form_id: str) -> str:
        if not form["secret"].strip():
            raise Refusal("Paste the link or token first.")
        made = connect.connect(self._sources, _kind(form), form["secret"], visit.view().now)
        return visit.submit(form_id, PLACE, AddConnection(made))

    def remove(self, visit: Visit, form: Form, form_id: str) -> str:
        return visit.submit(form_id, PLACE, RemoveConnections(_kind(form), form["label"]))

    def begin_sign_in(self, visit: Visit) -> Response:
        state, callback = secrets.token_urlsafe(24), links.site_url(visit.view()) + CALLBACK
        response = rendering.see_other(connect.google_sign_in_url(self._sources, callback, state))

        def remember(_: ActionContext, link: Link) -> None:
            link.sign_in = fingerprint(state)

        visit.transact(remember)
        response.set_cookie(
            COOKIE,
            visit.token,
            max_age=_SIGN_IN_SECONDS,
            path=urlsplit(callback).path,
            secure=callback.startswith("https:"),
            httponly=True,
            samesite="Lax",
        )
        return response

    def finish_sign_in(self, visit: Visit, request: Request) -> Response:
        state = fingerprint(request.args.get("state", ""))

        def use_up(_: ActionContext, link: Link) -> None:
            if link.sign_in != state:
                raise DeadLink
            link.sign_in = None

        visit.transact(use_up)
        ctx = visit.view()
        callback = links.site_url(ctx) + CALLBACK
        try:
            if not (code := request.args.get("code")):
                raise Refusal("Google did not give access, so nothing was connected.")
            made = connect.google_connection(self._sources, code, callback, ctx.now)
            shown_at = visit.submit(state, PLACE, AddConnection(made))
        except (Refusal, IntegrationError) as refusal:
            shown_at = visit.refuse(state, PLACE, str(refusal))
        response = rendering.see_other(f"../week/{shown_at}")
        response.delete_cookie(COOKIE, path=urlsplit(callback).path)
        return response


def _kind(form: Form) -> ConnectionKind:
    if form["kind"] not in get_args(ConnectionKind):
        raise BadRequest
    return cast(ConnectionKind, form["kind"])
