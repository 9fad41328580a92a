"""One request made with a link to someone's week."""

from collections.abc import Callable

from tickler.actions import links
from tickler.actions.desk import Desk, Office, Receipt
from tickler.domain.link import Link, Notice, Purpose
from tickler.storage.store import Unit


class DeadLink(Exception):
    """It is altered, expired or revoked. Nobody is told which."""


def live_link(unit: Unit, purpose: Purpose, token: str) -> Link:
    if link := links.follow(unit, purpose, token):
        return link
    raise DeadLink


class Visit:
    def __init__(self, office: Office, token: str) -> None:
        self._office = office
        self.token = token
        self.link = live_link(office.store.begin(), "week", token)

    def view(self) -> Desk:
        return self._office.view(self.link.person)

    def perform(self, action: Callable[[Desk, Link], object]) -> None:
        """Nothing is committed unless the link still works."""

        def while_live(desk: Desk) -> None:
            link = live_link(desk.unit, "week", self.token)
            desk.unit.guard(link)
            action(desk, link)

        self._office.perform(self.link.person, while_live)

    def submit(self, form_id: str, place: str, action: Callable[[Desk], Receipt]) -> str:
        """Act, keep the receipt, and return the address that shows it, relative to the page.

        The same form sent twice running acts once: a double tap must not skip two doses.
        """

        def once(desk: Desk, link: Link) -> None:
            if link.notice is None or link.notice.id != form_id:
                text = action(desk).text
                link.notice = Notice(id=form_id, text=text, place=place, change=desk.request.id)

        self.perform(once)
        return self._showing(form_id)

    def refuse(self, form_id: str, place: str, reason: str) -> str:
        """Keep the reason why nothing was done, and return the address that shows it."""

        def keep(_: Desk, link: Link) -> None:
            link.notice = Notice(id=form_id, text=reason, place=place, refused=True)

        self.perform(keep)
        return self._showing(form_id)

    def _showing(self, form_id: str) -> str:
        return f"{self.token}?done={form_id}#notice"
