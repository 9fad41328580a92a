"""Telegram's HTML."""

import re
from html import escape, unescape

from tickler.channels.markup import Dialect, TextSpan, utf16_length
from tickler.domain.address import Address

_URL_OR_USERNAME = re.compile(r"\w\.[a-z]{2,24}/\S*|(?<!\w)(?P<name>@[A-Za-z0-9_@]{3,})")
_STYLE_TAG = re.compile(r"</?(?:b|i|s|code|pre)>")


def _escape(span: TextSpan) -> str:
    text = escape(span.text, quote=False)
    if {"code", "pre"}.intersection(span.marks):
        return text
    # Telegram notifies whoever is named as @username, unless the name is set as code.
    return _URL_OR_USERNAME.sub(lambda it: f"<code>{it[0]}</code>" if it["name"] else it[0], text)


def _link(label: str, url: str) -> str:
    return f'<a href="{escape(url)}">{escape(label, quote=False)}</a>'


def mention(person: Address) -> str:
    """A mention by id needs a label, and the person's name is not known here."""
    return _link("🔔", f"tg://user?id={person.id}")


DIALECT = Dialect(
    limit=4096,
    # The limit is on what is shown. Links are counted whole, as their URLs have a limit too.
    measure=lambda html: utf16_length(unescape(_STYLE_TAG.sub("", html))),
    tags={
        "bold": ("<b>", "</b>"),
        "italic": ("<i>", "</i>"),
        "strike": ("<s>", "</s>"),
        "code": ("<code>", "</code>"),
        "pre": ("<pre>", "</pre>"),
    },
    escape=_escape,
    link=_link,
)
