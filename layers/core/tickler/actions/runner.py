"""The one way from intents to their effect and their receipt."""

from collections.abc import Callable
from typing import TypeVar

from tickler.actions import (  # noqa: F401
    check_report,
    conversation,
    done,
    for_contacts,
    jobs,
    links,
    mute,
    not_done,
    profile,
    queries,
    questions,
    record,
    skip,
    snooze,
    status,
    travel,
    undo,
)
from tickler.actions.alerts import follow_owners_changes
from tickler.actions.calendar import follow_calendar
from tickler.actions.context import ActionContext, Installation, Request
from tickler.actions.registry import Result, take
from tickler.actions.segments import require_under_segment_limit
from tickler.domain.address import Address
from tickler.domain.intents import Intent
from tickler.domain.question import NeedsAnswer
from tickler.refusal import TOO_MUCH_AT_ONCE, Refusal
from tickler.storage.store import Store, UnitOfWork
from tickler.storage.table import TooLarge
from tickler.wording.receipt import no_change, receipt

T = TypeVar("T")


def perform(ctx: ActionContext, *intents: Intent) -> Result:
    """Take the actions of one request, in order. The result's text is its whole receipt.

    After a Refusal the context may be half changed, and must not be committed.
    """
    results: list[Result] = []
    said_first = 0
    for at, intent in enumerate(intents):
        try:
            results.append(take(ctx, intent))
        except NeedsAnswer as open_point:
            instead = (*intents[:at], open_point.ask, *intents[at + 1 :])
            raise NeedsAnswer(open_point.ask, instead) from None
        if not (ctx.change.jobs or ctx.change.settings):
            said_first = len(results)
    for changed in ctx.change.jobs.values():
        follow_calendar(ctx, changed)
    require_under_segment_limit(ctx, intents)
    follow_owners_changes(ctx, ctx.change.jobs.values())
    texts, change = [result.text for result in results], ctx.visible_change()
    paragraphs = [*texts[:said_first], *receipt(ctx, change), *texts[said_first:]]
    if not any(paragraphs):
        paragraphs = [result.if_unchanged for result in results]
    paragraphs.append(ctx.asked.ask.question if ctx.asked else "")
    return Result(
        list({job.id: job for result in results for job in result.jobs}.values()),
        "\n\n".join(dict.fromkeys(filter(None, paragraphs))) or no_change(ctx, change),
        confidential=any(result.confidential for result in results),
    )


class ActionRunner:
    """Takes actions for someone outside a conversation: the operator at the command line, or
    the person on their page.
    """

    def __init__(self, store: Store, installation: Installation, *, by_operator: bool) -> None:
        self.store = store
        self.installation = installation
        self._by_operator = by_operator

    def perform(self, person: Address, *intents: Intent) -> Result:
        return self.transact(person, lambda ctx: perform(ctx, *intents))

    def transact(self, person: Address, work: Callable[[ActionContext], T]) -> T:
        """Do the work as one request, in one commit."""
        request = self._request(person)

        def as_request(unit: UnitOfWork) -> T:
            ctx = ActionContext(unit, request, self.installation)
            result = work(ctx)
            ctx.close()
            return result

        try:
            return self.store.transact(as_request)
        except TooLarge:
            raise Refusal(TOO_MUCH_AT_ONCE) from None

    def view(self, person: Address) -> ActionContext:
        """A context to read from, or to try things in. It is never committed."""
        return ActionContext(self.store.begin(), self._request(person), self.installation)

    def _request(self, person: Address) -> Request:
        now = self.store.clock.now()
        by_operator = self._by_operator
        return Request(
            person, person.private_chat, now, by_operator=by_operator, on_page=not by_operator
        )
