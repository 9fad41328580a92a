"""Sentences as plain words, and the runs of words that are looked for in them."""

from collections.abc import Iterator

from tickler.english.tokens import plain_tokens

_MARKS = set(",.;:!?\n–—")


class Sentence:
    """A text's words, each in the lexicon's spelling, and what was typed around them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = plain_tokens(text)
        self.words = [token.text for token in self.tokens]

    def __len__(self) -> int:
        return len(self.words)

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def before(self, index: int) -> str:
        """All that was typed before this word."""
        return self.text[: self.tokens[index].start] if index < len(self) else self.text

    def after(self, end: int) -> str:
        """All that was typed after the words before this one."""
        return self.text[self.tokens[end - 1].end :] if end else self.text

    def typed(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end] if start < end else ""

    def gap_before(self, index: int) -> str:
        """The spaces and marks between this word and the one before."""
        return self.text[self.tokens[index - 1].end : self.tokens[index].start] if index else ""

    def follows_mark(self, index: int) -> bool:
        """Whether punctuation sets this word off from the one before."""
        if not 0 < index < len(self):
            return False
        gap = self.gap_before(index)
        return not _MARKS.isdisjoint(gap) or " - " in gap


class Patterns:
    """Runs of words, one to a line, such as `set|make me? a|an? wake_up? alarm`.

    "|" parts the choices for one place, "_" joins the words of one choice, and a closing "?" lets
    the place stay empty.
    """

    def __init__(self, lines: str) -> None:
        self._runs = [
            [_place(each) for each in line.split()] for line in lines.strip().splitlines()
        ]
        self._openers = {word for run in self._runs for word in _first_words(run)}

    def end(self, sentence: Sentence, start: int = 0) -> int | None:
        """Where the longest run that begins at this word ends."""
        return max(self.ends(sentence, start), default=None)

    def ends(self, sentence: Sentence, start: int) -> set[int]:
        """Where each run that begins at this word ends."""
        if sentence.word(start) not in self._openers:
            return set()
        return {end for run in self._runs for end in _ends(run, sentence.words, start)} - {start}

    def skip(self, sentence: Sentence, start: int = 0) -> int:
        """The first word that follows any number of runs."""
        while (end := self.end(sentence, start)) is not None:
            start = end
        return start

    def start(self, sentence: Sentence, end: int) -> int | None:
        """Where the longest run that ends before this word begins."""
        for start in range(max(0, end - _LONGEST_RUN), end):
            if sentence.words[start] in self._openers and any(
                end in _ends(run, sentence.words, start) for run in self._runs
            ):
                return start
        return None

    def skip_back(self, sentence: Sentence, end: int) -> int:
        """The first word of any number of runs that end before this word."""
        while (start := self.start(sentence, end)) is not None:
            end = start
        return end

    def find(self, sentence: Sentence, start: int = 0) -> Iterator[tuple[int, int]]:
        """The start and end of each run, from this word on."""
        while start < len(sentence):
            if (end := self.end(sentence, start)) is not None:
                yield start, end
            start = end or start + 1

    def occurs_in(self, sentence: Sentence) -> bool:
        return any(self.find(sentence))

    def is_all_of(self, sentence: Sentence) -> bool:
        return 0 < len(sentence) == self.skip(sentence)


_LONGEST_RUN = 10
_Place = list[list[str]]


def _place(written: str) -> _Place:
    choices = [choice.split("_") for choice in written.removesuffix("?").split("|")]
    return [*choices, []] if written.endswith("?") else choices


def _first_words(run: list[_Place]) -> Iterator[str]:
    for place in run:
        yield from (choice[0] for choice in place if choice)
        if [] not in place:
            return


def _ends(run: list[_Place], words: list[str], start: int) -> set[int]:
    ends = {start}
    for place in run:
        ends = {at + len(one) for at in ends for one in place if words[at : at + len(one)] == one}
        if not ends:
            break
    return ends
