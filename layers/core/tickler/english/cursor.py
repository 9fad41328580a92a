"""A position in a phrase, which readers advance and may put back."""

from collections.abc import Callable, Container, Iterable, Set
from itertools import pairwise
from typing import Generic, TypeVar

from tickler.english.lexicon import DETERMINERS, REPEAT_WORDS
from tickler.english.tokens import END, Token

T = TypeVar("T")

# In tokens.
_END_OF_RUN = 16
# Readers call each other, as for "a day before a week after Friday".
_DEEPEST = 24


class Cursor:
    """With `prose`, the tokens sit in a sentence, so forms that could be ordinary words are off."""

    def __init__(self, text: str, tokens: list[Token], *, prose: bool = False) -> None:
        self.text = text
        self.tokens = tokens
        self.prose = prose
        self._words = [token.text for token in tokens]
        self._vocabulary = set(self._words)
        self.index = 0
        self._depth = self._furthest = 0

    @property
    def done(self) -> bool:
        return self.index >= len(self.tokens)

    @property
    def adjacent(self) -> bool:
        """Whether the next token follows the last with no space."""
        return not self.done and self.peek(-1).end == self.peek().start

    def has_ahead(self, words: Set[str], within: int) -> bool:
        """Whether any of these words is among the next few."""
        return not words.isdisjoint(self._words[self.index : self.index + within])

    def mentions(self, *words: str) -> bool:
        """Whether any of these words is anywhere in the phrase."""
        return not self._vocabulary.isdisjoint(words)

    def mentions_repeat(self) -> bool:
        """Whether the phrase says how often. In "the weekly report", it does not."""
        return self.mentions(*REPEAT_WORDS) and any(
            word in REPEAT_WORDS and not (self.prose and before in DETERMINERS)
            for before, word in pairwise(["", *self._words])
        )

    def peek(self, ahead: int = 0) -> Token:
        index = self.index + ahead
        return self.tokens[index] if 0 <= index < len(self.tokens) else END

    def advance(self) -> Token:
        token = self.peek()
        self.index += 1
        return token

    def take(self, *words: str) -> str | None:
        """The next word, if it is one of these."""
        index = self.index
        if index < len(self.tokens) and (word := self.tokens[index].text) in words:
            self.index += 1
            return word
        return None

    def take_from(self, words: Container[str]) -> str | None:
        return self.advance().text if self.peek().text in words else None

    def take_kind(self, *kinds: str) -> Token | None:
        return self.advance() if self.peek().kind in kinds else None

    def take_phrase(self, *phrases: str) -> bool:
        """Pass the first of these runs of words that comes next."""
        if self.index >= len(self._words):
            return False
        first = self._words[self.index]
        for phrase in phrases:
            if not phrase.startswith(first):
                continue
            words = phrase.split()
            if self._words[self.index : self.index + len(words)] == words:
                self.index += len(words)
                return True
        return False

    def skip(self, *words: str) -> bool:
        """Pass any run of these words."""
        start = self.index
        while self.peek().text in words:
            self.index += 1
        return self.index > start

    def attempt(self, reader: Callable[["Cursor"], T | None]) -> T | None:
        """What a reader finds here. If it finds nothing, the cursor has not moved."""
        start = self.index
        self._depth += 1
        try:
            found = reader(self) if self._depth <= _DEEPEST else None
        finally:
            self._depth -= 1
        if found is None:
            self.index, self._furthest = start, max(self.index, self._furthest)
        return found

    def sees(self, reader: Callable[["Cursor"], object]) -> bool:
        start = self.index
        found = reader(self)
        self.index = start
        return found is not None

    def more(self, first: T, reader: Callable[["Cursor"], T | None], *joints: str) -> list[T]:
        """`first`, and the rest of a list whose items are parted by any of `joints`."""
        items = [first]
        while True:
            start = self.index
            if not self.skip(*joints) or (item := reader(self)) is None:
                self.index = start
                return items
            items.append(item)

    def next_start(self, failed: int) -> int:
        """Where to look after reading nothing at an index. Of a long run, only the end is left.

        Trying each item of a list in turn would read it as many times as it is long.
        """
        return max(failed + 1, self._furthest - _END_OF_RUN)

    def typed_since(self, start: int) -> str:
        """What was typed for the tokens from an index up to here."""
        return self.text[self.tokens[start].start : self.peek(-1).end]


class ReaderTable(Generic[T]):
    """Readers in order of preference, each with what it can begin with.

    An opener is a word, or a kind of token in angle brackets. Trying only the readers that can
    begin at a token halves the time that parsing takes.
    """

    def __init__(self, *options: tuple[T, Iterable[str]]) -> None:
        self.openers = {opener for _, openers in options for opener in openers}
        self._options = [(reader, set(openers)) for reader, openers in options]
        self._chosen: dict[tuple[str, str], list[T]] = {}

    def at(self, token: Token) -> list[T]:
        key = (token.text if token.text in self.openers else "", f"<{token.kind}>")
        if key not in self._chosen:
            self._chosen[key] = [
                reader for reader, openers in self._options if not openers.isdisjoint(key)
            ]
        return self._chosen[key]
