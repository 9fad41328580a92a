"""Giving out private links, following them and taking them back."""

import secrets
from datetime import timedelta
from urllib.parse import urlsplit

from tickler.actions import wording
from tickler.actions.context import ActionContext, Receipt
from tickler.domain.link import GeneratedPage, Link, LinkKey, LinkPurpose, LocalSite
from tickler.domain.user import User
from tickler.domain.value import well_formed
from tickler.refusal import Refusal
from tickler.storage.store import UnitOfWork
from tickler.storage.table import SYSTEM

LIFE: dict[LinkPurpose, timedelta] = {"week": timedelta(hours=24), "page": timedelta(days=7)}
# Of each purpose. Revoking them all has to fit one commit.
MAX_LINKS = 20
MAX_PAGE_LENGTH = 30_000
MAX_TITLE_LENGTH = 80

_NO_ADDRESS = (
    "There is no web address to link to. Start `tickler serve` and ask again for a link that opens "
    'on that computer, or set TICKLER_PUBLIC_URL. Meanwhile, "list" shows your jobs.'
)
_LOCAL_ONLY = "It opens only on the computer that runs `tickler serve`."


def week(ctx: ActionContext) -> Receipt:
    return _send(ctx, "Here is your week.", "week")


def connections(ctx: ActionContext) -> Receipt:
    opening = "Connect a calendar or GitHub here, and never text me a secret."
    return _send(ctx, opening, "week", fragment="#connections")


def publish(ctx: ActionContext, title: str, html: str, *, scripted: bool = True) -> Receipt:
    title = " ".join(well_formed(title).split())
    page = GeneratedPage(title=title, html=well_formed(html), scripted=scripted)
    if not 0 < len(page.title) <= MAX_TITLE_LENGTH:
        raise Refusal(f"A page's title must be 1 to {MAX_TITLE_LENGTH} characters.")
    if not 0 < len(page.html) <= MAX_PAGE_LENGTH:
        raise Refusal(f"A page must be 1 to {MAX_PAGE_LENGTH:,} characters.")
    return _send(ctx, f"Here is {wording.quoted(page.title)}.", "page", page=page)


def revoke(ctx: ActionContext) -> Receipt:
    links = ctx.unit.find(Link, ctx.user.owner)
    for link in links:
        ctx.unit.delete(link)
    working = sum(link.expires_at > ctx.now for link in links)
    if not working:
        return Receipt("You have no working links.")
    return Receipt(f'Revoked {wording.counted(working, "link")}. Say "show my week" for a new one.')


def follow(unit: UnitOfWork, purpose: LinkPurpose, token: str) -> Link | None:
    """None alike for a token that is altered, expired, revoked or of someone since erased."""
    key = unit.get(LinkKey, SYSTEM)
    owner = key.owner_of(token) if key else None
    link = unit.get_if_readable(Link, owner, Link.id_of(purpose, token)) if owner else None
    if link is None or link.expires_at <= unit.now:
        return None
    user = unit.get(User, link.owner)
    return link if user and not user.erasure else None


def site_url(ctx: ActionContext) -> str:
    """What links begin with. It never comes from a request, whose Host anyone can choose."""
    if ctx.installation.public_url:
        return ctx.installation.public_url
    if local := ctx.unit.get(LocalSite, SYSTEM):
        return local.url
    raise Refusal(_NO_ADDRESS)


def _send(
    ctx: ActionContext,
    opening: str,
    purpose: LinkPurpose,
    *,
    fragment: str = "",
    page: GeneratedPage | None = None,
) -> Receipt:
    site, owner = site_url(ctx), ctx.user.owner
    _make_room(ctx, purpose)
    token = _key(ctx.unit).new_token(owner)
    link = Link(
        owner=owner,
        id=Link.id_of(purpose, token),
        person=ctx.request.asker,
        expires_at=ctx.now + LIFE[purpose],
        page=page,
    )
    ctx.unit.add(link)
    text = wording.sentences(
        opening,
        f"Keep the link to yourself. It works until {wording.when(ctx, link.expires_at)}.",
        _LOCAL_ONLY if urlsplit(site).hostname in ("127.0.0.1", "::1", "localhost") else None,
    )
    return Receipt(f"{text}\n{site}/{purpose}/{token}{fragment}", confidential=True)


def _make_room(ctx: ActionContext, purpose: LinkPurpose) -> None:
    links = ctx.unit.find(Link, ctx.user.owner, f"{purpose}#")
    newest_first = sorted(links, key=lambda link: link.expires_at, reverse=True)
    for place, link in enumerate(newest_first, 1):
        if place >= MAX_LINKS or link.expires_at <= ctx.now:
            ctx.unit.delete(link)


def _key(unit: UnitOfWork) -> LinkKey:
    stored = unit.get(LinkKey, SYSTEM)
    return stored or unit.add(LinkKey(owner=SYSTEM, id="", key=secrets.token_hex(32)))
