"""One request made with a link to someone's week."""

from collections.abc import Callable

from tickler.actions import links
from tickler.actions.context import ActionContext
from tickler.actions.runner import ActionRunner, perform
from tickler.domain.intents import Intent
from tickler.domain.link import FormResult, Link, LinkPurpose
from tickler.storage.store import UnitOfWork


class DeadLink(Exception):
    """It is altered, expired or revoked. Nobody is told which."""


def live_link(unit: UnitOfWork, purpose: LinkPurpose, token: str) -> Link:
    if link := links.follow(unit, purpose, token):
        return link
    raise DeadLink


class Visit:
    def __init__(self, runner: ActionRunner, token: str) -> None:
        self._runner = runner
        self.token = token
        self.link = live_link(runner.store.begin(), "week", token)

    def view(self) -> ActionContext:
        return self._runner.view(self.link.person)

    def transact(self, action: Callable[[ActionContext, Link], object]) -> None:
        """Nothing is committed unless the link still works."""

        def while_live(ctx: ActionContext) -> None:
            link = live_link(ctx.unit, "week", self.token)
            ctx.unit.guard(link)
            action(ctx, link)

        self._runner.transact(self.link.person, while_live)

    def submit(self, form_id: str, place: str, intent: Intent) -> str:
        """Act, keep the receipt, and return the address that shows it, relative to the page.

        The same form sent twice running acts once: a double tap must not skip two doses.
        """

        def once(ctx: ActionContext, link: Link) -> None:
            if link.notice is None or link.notice.id != form_id:
                text = perform(ctx, intent).text
                link.notice = FormResult(id=form_id, text=text, place=place, change=ctx.request.id)

        self.transact(once)
        return self._showing(form_id)

    def refuse(self, form_id: str, place: str, reason: str) -> str:
        """Keep the reason why nothing was done, and return the address that shows it."""

        def keep(_: ActionContext, link: Link) -> None:
            link.notice = FormResult(id=form_id, text=reason, place=place, refused=True)

        self.transact(keep)
        return self._showing(form_id)

    def _showing(self, form_id: str) -> str:
        return f"{self.token}?done={form_id}#notice"
