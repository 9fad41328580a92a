"""Which addresses may be opened.

An address can leak data to its site. So once a request holds private data, only addresses
that the person or a tool result gave are opened, and in the spelling that they were given.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NoReturn
from urllib.parse import unquote

from tickler.agent.tool import ToolError

_WORD = re.compile(r"[^\s<>\"`|“”]+")
_SCHEME = re.compile(r"https?://", re.I)
_ADDRESS_LIKE = re.compile(r"://|@|\.[^\W\d]{2}|\.[^./?]*[/?]")
_MARKDOWN_LINK_JOIN = re.compile(r"\]\(|\)\[")
_OPENING = "([{'‘*_"
_CLOSING = ".,;:!?)]}'’*_…\\"
_MAX_CLOSING = 5


class AllowedLinks:
    def __init__(self, *, private: bool) -> None:
        self.private = private
        self._given: dict[str, str] = {}

    def allow(self, url: str) -> None:
        page = url.partition("#")[0]
        for each in (url, page):
            self._given.setdefault(canonical(each), each)

    def allow_all_in(self, text: str) -> None:
        for word in _words(text):
            for candidate in _candidates(word):
                self.allow(candidate)

    def admit(self, url: str) -> str:
        """The address to open for the one that the model wrote."""
        url = url.strip().strip("<>")
        scheme = "http://" if url.lower().startswith("http://") else "https://"
        if self.private:
            url = self._given.get(canonical(url)) or _refuse()
        return url if "://" in url.partition("?")[0] else scheme + url

    def check_all_in(self, text: str) -> None:
        """Check the links in text that goes to another program, which may open them."""
        self._check(word for word in _words(text) if _SCHEME.match(word))

    def check_instruction(self, text: str) -> None:
        """Check links and bare hosts in text that a later run will trust as the person's own."""
        self._check(word for word in _words(text) if _ADDRESS_LIKE.search(word))

    def _check(self, words: Iterable[str]) -> None:
        if not all(any(map(self._is_safe, _candidates(word))) for word in words):
            _refuse()

    def _is_safe(self, url: str) -> bool:
        given = self._given.get(canonical(url), "")
        return not self.private or given in (url, _SCHEME.sub("", url, count=1))


def _refuse() -> NoReturn:
    raise ToolError(
        "Private data is in this conversation, so only an address that the person or a tool "
        "result gave can be used, unchanged. Find one with web search, or ask the person for it."
    )


def _words(text: str) -> Iterator[str]:
    """Each run of characters that could be an address, with or without its scheme."""
    for word in _WORD.findall(_MARKDOWN_LINK_JOIN.sub(" ", text)):
        if scheme := _SCHEME.search(word):
            yield word[scheme.start() :]
        elif "." in word.strip(_CLOSING):
            yield word.lstrip(_OPENING)


def _candidates(word: str) -> Iterator[str]:
    """The word with and without each closing mark, which may belong to the sentence."""
    closing = min(len(word) - len(word.rstrip(_CLOSING)), _MAX_CLOSING)
    return (word[: len(word) - cut] for cut in range(closing + 1))


def canonical(url: str) -> str:
    """A key that ignores the ways in which a model may respell an address."""
    scheme = _SCHEME.match(url)
    host, _, rest = url[scheme.end() if scheme else 0 :].partition("/")
    return f"{host.lower().removeprefix('www.')}/{unquote(rest).rstrip('/')}"
