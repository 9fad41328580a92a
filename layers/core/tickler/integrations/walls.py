"""Telling a page from what a site may send in its place. In doubt, it is the page."""

import re
from urllib.parse import urlsplit

from turbohtml import Document

from tickler.integrations.html_text import text_of

SHELL = "it shows nothing without JavaScript, so it needs a browser."
LOGIN = "it asks for a login."
BOT_CHECK = "it answers with a check for robots, so it needs a browser."
EMPTY = "it is empty."

_WALL_CHARACTERS = 700
_CHALLENGE = re.compile(
    r"verif\w+ (?:that )?you(?: a|')re (?:a )?human|(?:are you|you(?: a|')re not) a (?:ro)?bot"
    r"|checking (?:your browser|if the site connection)|unusual traffic from|press (?:&|and) hold"
    r"|^(?:just a moment|attention required|pardon our interruption|access denied|robot check)\b"
    r"|(?:solve|complete) the (?:captcha|security check)|enable javascript and cookies to continue"
    r"|/_Incapsula_Resource\b",
    re.I,
)
_CHALLENGE_TITLE = re.compile(r"making sure you.re not a bot|just a moment\.\.\.$", re.I)
_LOGIN_WORDS = re.compile(r"\b(?:log|sign)[ _-]?(?:in|on)\b|\b(?:sso|oauth2?)\b", re.I)
_PLACEHOLDER = re.compile(
    r"^\W*(?:loading|please wait|wird geladen|cargando|chargement)\b.{0,30}$"
    r"|^.{0,200}\b(?:enable|requires?|without|turn on|need) (?:javascript|js)\b.{0,200}$"
    r"|\{\{[^{}\n]{1,80}\}\}",
    re.I | re.M,
)
_ONLY_LOADING = re.compile(r"^\W*loading\W*$", re.I | re.M)
_SITE_HEADER_LINKS = "header:not(:is(main, article, section, li) *) a"
_LINK_OR_COPYRIGHT = re.compile(r"\[[^\[\]\n]*\]\([^()\s]*\)|^(?:©|copyright).*", re.I | re.M)
_APP_ROOT = "main, #root, #app, #__next, #__nuxt, app-root"


def wall_in(document: Document, title: str, asked: str, got: str, *, scripted: bool) -> str | None:
    """Why this is not the page that was `asked` for. The document loses its navigation."""
    text = text_of(document.remove(f"nav, footer, {_SITE_HEADER_LINKS}"))
    is_short = len(text) < _WALL_CHARACTERS
    if _CHALLENGE_TITLE.match(title) or (is_short and _CHALLENGE.search(f"{title}\n{text}")):
        return BOT_CHECK
    if _was_sent_to_login(asked, got) or _is_login_form(document, title):
        return LOGIN
    if scripted and _is_shell(document, text):
        return SHELL
    return None


def _was_sent_to_login(asked: str, got: str) -> bool:
    before, after = (bool(_LOGIN_WORDS.search("".join(urlsplit(url)[1:3]))) for url in (asked, got))
    return after and not before


def _is_login_form(document: Document, title: str) -> bool:
    """Many pages have a login form in a corner, beside what they say."""
    field = document.select_one("input[type=password]")
    if field is None:
        # Some ask for the address first. So does a newsletter, but not under this title.
        asks = document.select_one("input[type=email], input[autocomplete=username]") is not None
        return (
            asks and bool(_LOGIN_WORDS.match(title)) and len(text_of(document)) < _WALL_CHARACTERS
        )
    form = field.closest("form")
    beside = len(text_of(document)) - (0 if form is None else len(text_of(form)))
    headings = " ".join([title, *(each.text for each in document.select("h1"))])
    named = beside < _WALL_CHARACTERS and bool(_LOGIN_WORDS.search(headings))
    return len(text_of(document)) < _WALL_CHARACTERS * 2 and (named or beside <= len(headings) + 2)


def _is_shell(document: Document, text: str) -> bool:
    if not _has_content(text):
        return True
    roots = [text_of(each) for each in document.select(_APP_ROOT)[:5]]
    if roots and not any(map(_has_content, roots)) and len(text) < _WALL_CHARACTERS:
        return True
    if not _PLACEHOLDER.search(text):
        return False
    rest = text_of(document.remove("header, h1"))
    # Many sites put their menu and small print in elements that do not say what they are.
    if len(rest) < _WALL_CHARACTERS and _ONLY_LOADING.search(rest):
        rest = _LINK_OR_COPYRIGHT.sub("", rest)
    return not _has_content(rest)


def _has_content(text: str) -> bool:
    return any(map(str.isalnum, _PLACEHOLDER.sub("", text)))
