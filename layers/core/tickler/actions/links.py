"""Giving out private links, following them and taking them back."""

import secrets
from datetime import timedelta

from tickler.actions.context import ActionContext
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.link import GeneratedPage, Link, LinkKey, LinkPurpose, LocalSite
from tickler.domain.user import User
from tickler.domain.value import well_formed
from tickler.refusal import Refusal
from tickler.storage.store import UnitOfWork
from tickler.storage.table import SYSTEM
from tickler.wording import account

LIFE: dict[LinkPurpose, timedelta] = {"week": timedelta(hours=24), "page": timedelta(days=7)}
# Of each purpose. Revoking them all has to fit one commit.
MAX_LINKS = 20
MAX_PAGE_LENGTH = 30_000
MAX_TITLE_LENGTH = 80
MAX_STATE_BYTES = 16_000

_NO_ADDRESS = (
    "There is no web address to link to. Start `tickler serve` and ask again for a link that opens "
    'on that computer, or set TICKLER_PUBLIC_URL. Meanwhile, "list" shows your jobs.'
)


@action
def send_week_link(ctx: ActionContext, intent: intents.SendWeekLink) -> Result:
    return _send(ctx, "week", to_connect=intent.connections)


@action
def publish_page(ctx: ActionContext, intent: intents.PublishPage) -> Result:
    title = " ".join(well_formed(intent.title).split())
    page = GeneratedPage(title=title, html=well_formed(intent.html), scripted=intent.scripted)
    if not 0 < len(page.title) <= MAX_TITLE_LENGTH:
        raise Refusal(f"A page's title must be 1 to {MAX_TITLE_LENGTH} characters.")
    if not 0 < len(page.html) <= MAX_PAGE_LENGTH:
        raise Refusal(f"A page must be 1 to {MAX_PAGE_LENGTH:,} characters.")
    return _send(ctx, "page", page=page)


@action
def revoke_links(ctx: ActionContext, intent: intents.RevokeLinks) -> Result:
    links = ctx.unit.find(Link, ctx.user.owner)
    for link in links:
        ctx.unit.delete(link)
    return Result(text=account.links_revoked(sum(link.expires_at > ctx.now for link in links)))


def follow(unit: UnitOfWork, purpose: LinkPurpose, token: str) -> Link | None:
    """The token's link. None if altered, expired or revoked, or its owner is gone or suspended."""
    key = unit.get(LinkKey, SYSTEM)
    owner = key.owner_of(token) if key else None
    link = unit.get_if_readable(Link, owner, Link.id_of(purpose, token)) if owner else None
    if link is None or link.expires_at <= unit.now:
        return None
    user = unit.get(User, link.owner)
    return link if user and not (user.erasure or user.suspended) else None


def site_url(ctx: ActionContext) -> str:
    """What links begin with. It never comes from a request, whose Host anyone can choose."""
    if ctx.installation.public_url:
        return ctx.installation.public_url
    if local := ctx.unit.get(LocalSite, SYSTEM):
        return local.url
    raise Refusal(_NO_ADDRESS)


def _send(
    ctx: ActionContext,
    purpose: LinkPurpose,
    *,
    to_connect: bool = False,
    page: GeneratedPage | None = None,
) -> Result:
    site, owner = site_url(ctx), ctx.user.owner
    _drop_oldest(ctx, purpose)
    token = _key(ctx.unit).new_token(owner)
    link = Link(
        owner=owner,
        id=Link.id_of(purpose, token),
        person=ctx.request.asker,
        expires_at=ctx.now + LIFE[purpose],
        page=page,
    )
    ctx.unit.add(link)
    url = f"{site}/{purpose}/{token}{'?view=settings#connections' if to_connect else ''}"
    return Result(text=account.link_given(ctx, link, url, to_connect=to_connect), confidential=True)


def _drop_oldest(ctx: ActionContext, purpose: LinkPurpose) -> None:
    links = ctx.unit.find(Link, ctx.user.owner, f"{purpose}#")
    newest_first = sorted(links, key=lambda link: link.expires_at, reverse=True)
    for place, link in enumerate(newest_first, 1):
        if place >= MAX_LINKS or link.expires_at <= ctx.now:
            ctx.unit.delete(link)


def _key(unit: UnitOfWork) -> LinkKey:
    stored = unit.get(LinkKey, SYSTEM)
    return stored or unit.add(LinkKey(owner=SYSTEM, id="", key=secrets.token_hex(32)))
