"""Telling whether what a source shows has changed, without keeping it."""

import hashlib
import re
from collections.abc import Sequence

from tickler.domain.watch import Part

_LINK = re.compile(r"https?://[^\s<>\"()]+")
_PARAMETER = re.compile(r"[?&;#](?:amp;)?([\w.%\[\]-]{1,60})=([^&;#?]*)")
_TOKEN_NAME = re.compile(
    r".*(?:csrf|xsrf|token|nonce|sess(?:ion)?_?id|signature).*|session|sid|cfid|expires|policy"
    r"|(?:utm|pd_rd|pf_rd)_.*|x-(?:amz|goog)-.*|(?:fb|g|ms)clid|_|_ga|_gl|cb|cache_?bust(?:er)?"
    r"|nocache|rand(?:om)?|rnd|sig|qid|(?:request|tracking|impression)_?id",
    re.I,
)
# These name a topic or a search as often as a token, which the value has to show.
_SHORT_NAME = re.compile(r"t|ts|timestamp|s|h|hash|state|auth", re.I)
_TOKEN_VALUE = re.compile(r"(?=.{0,20}\d)[\w.%=-]{10,}")
# Cloudflare scrambles each email address with a new key for every request.
_SCRAMBLED_EMAIL = re.compile(r"(?<=/cdn-cgi/l/email-protection)#\w+")
_MARKUP = re.compile(r"^(?:(?:#{1,6}|>|[-*](?! \d)) )+|^(?:\| --- )+\|$", re.M)
# The rest of a word or number, so that a part which ends at "$40" differs from "$400.50".
_REST_OF_WORD = re.compile(r"(?:(?<=\w)(?:\w|[.,:]\d))*")


class PartNotFound(Exception):
    """The words that mark a part are not in the text exactly once."""

    def __init__(self, words: str, count: int) -> None:
        super().__init__(f"{words!r} is {'there more than once' if count else 'not there'}")


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]


def digest_of_text(text: str, parts: Sequence[Part] = ()) -> str:
    """Of the text's `parts`, or all of it, less tokens and markup. Raises PartNotFound."""
    plain = _plain(text)
    return digest(*[_cut(plain, part) for part in parts] or [plain])


def _plain(text: str) -> str:
    return " ".join(_MARKUP.sub("", _LINK.sub(_without_tokens, text)).split())


def _without_tokens(link: re.Match[str]) -> str:
    def keep(parameter: re.Match[str]) -> str:
        name, value = parameter.groups()
        is_long = _SHORT_NAME.fullmatch(name) and _TOKEN_VALUE.fullmatch(value)
        return "" if is_long or _TOKEN_NAME.fullmatch(name) else f"&{name}={value}"

    return _PARAMETER.sub(keep, _SCRAMBLED_EMAIL.sub("", link[0]))


def _cut(text: str, part: Part) -> str:
    if start := _plain(part.start):
        text = text[_only_place(text, start) :]
    if end := _plain(part.end):
        rest = _REST_OF_WORD.match(text, _only_place(text, end) + len(end))
        assert rest
        # The end may lie within the words that start it.
        text = text[: max(rest.end(), len(start))]
    return text


def _only_place(text: str, words: str) -> int:
    if (count := text.count(words)) != 1:
        raise PartNotFound(words, count)
    return text.index(words)
