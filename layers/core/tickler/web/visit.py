"""One request made with a link to someone's week."""

from collections.abc import Callable
from datetime import timedelta

from tickler.actions import links
from tickler.actions.context import ActionContext
from tickler.actions.runner import ActionRunner, perform
from tickler.domain.intents import Intent
from tickler.domain.job import Job
from tickler.domain.link import FormResult, Link, LinkPurpose
from tickler.domain.run import Run
from tickler.refusal import Refusal
from tickler.storage.store import UnitOfWork

# A receipt speaks of "today" and "next", which do not stay true.
_RECEIPT_LIFE = timedelta(minutes=10)
_SENT_BEFORE = "That button was on an old page and had been used, so nothing changed this time."


class DeadLink(Exception):
    """It is altered, expired or revoked. Nobody is told which."""


def live_link(unit: UnitOfWork, purpose: LinkPurpose, token: str) -> Link:
    if link := links.follow(unit, purpose, token):
        return link
    raise DeadLink


class Snapshot(ActionContext):
    """A context for showing things. It reads a job's runs once, however many sections ask."""

    def __init__(self, ctx: ActionContext) -> None:
        super().__init__(ctx.unit, ctx.request, ctx.installation)
        self._runs: dict[tuple[str, int], list[Run]] = {}

    def runs(self, job: Job, limit: int) -> list[Run]:
        if (job.id, limit) not in self._runs:
            self._runs[job.id, limit] = super().runs(job, limit)
        return self._runs[job.id, limit]


class Visit:
    def __init__(self, runner: ActionRunner, token: str) -> None:
        self._runner = runner
        self.token = token
        self.link = live_link(runner.store.begin(), "week", token)

    def view(self) -> ActionContext:
        """A context to try things in. It is never committed."""
        return self._runner.view(self.link.person)

    def transact(self, action: Callable[[ActionContext, Link], object]) -> None:
        """Nothing is committed unless the link still works."""

        def while_live(ctx: ActionContext) -> None:
            link = live_link(ctx.unit, "week", self.token)
            ctx.unit.guard(link)
            action(ctx, link)

        self._runner.transact(self.link.person, while_live)

    def has_sent(self, form_id: str) -> bool:
        return self.link.notice is not None and self.link.notice.id == form_id

    def submit(self, form_id: str, place: str, *intents: Intent) -> str:
        return self.submit_with(form_id, place, lambda ctx: perform(ctx, *intents).text)

    def submit_with(self, form_id: str, place: str, act: Callable[[ActionContext], str]) -> str:
        """Act, keep the receipt, and return the address that shows it, relative to the page.

        The same form sent twice running acts once: a double tap must not skip two doses.
        """

        def once(ctx: ActionContext, link: Link) -> None:
            if link.notice is None or link.notice.id != form_id:
                text = act(ctx)
                ctx.close()
                link.notice = _result(ctx, form_id, place, text)
            elif not is_current(ctx, link.notice):
                raise Refusal(_SENT_BEFORE)

        self.transact(once)
        return self._showing(form_id)

    def refuse(self, form_id: str, place: str, reason: str) -> str:
        """Keep the reason why nothing was done, and return the address that shows it."""

        def keep(ctx: ActionContext, link: Link) -> None:
            link.notice = _result(ctx, form_id, place, reason, refused=True)

        self.transact(keep)
        return self._showing(form_id)

    def _showing(self, form_id: str) -> str:
        return f"{self.token}?done={form_id}#notice"


def is_current(ctx: ActionContext, notice: FormResult) -> bool:
    """Whether a receipt is recent, and nothing has been changed or sent since."""
    if notice.at is None or ctx.now - notice.at > _RECEIPT_LIFE:
        return False
    events = (at for job in ctx.jobs(finished=True) for at in (job.updated_at, job.last_run_at))
    is_overtaken = any(at and at > notice.at for at in events)
    return not is_overtaken and notice.last_change == _last_change(ctx)


def _result(
    ctx: ActionContext, form_id: str, place: str, text: str, *, refused: bool = False
) -> FormResult:
    return FormResult(
        id=form_id,
        text=text,
        place=place,
        refused=refused,
        change=ctx.request.id,
        at=ctx.now,
        last_change=_last_change(ctx),
    )


def _last_change(ctx: ActionContext) -> str | None:
    return ctx.user.last_change.id if ctx.user.last_change else None
