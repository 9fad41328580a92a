"""Splits spans into messages. Each is written apart, so no cut falls inside markup."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from tickler.channels.markup.dialect import Dialect, TextSpan

_Cutter = Callable[[str], Iterator[str]]

# Chinese and Japanese end a sentence with no space after it.
_WORD = re.compile(r"(?=[\s\S])[^ \t\n。！？]*[。！？]*[ \t]*\n*")
_ENDINGS_WORST_FIRST = ((" ", "\t"), (". ", "! ", "? ", "。", "！", "？"), ("\n",), ("\n\n",))


def split(spans: Sequence[TextSpan], dialect: Dialect) -> list[str]:
    whole = dialect.write(spans)
    if dialect.measure(whole) <= dialect.limit:
        return [whole]
    pieces, sizes = zip(*(piece for span in spans for piece in _pieces(span, dialect)), strict=True)
    offsets = [0, *accumulate(sizes)]
    messages = []
    start = 0
    while start < len(pieces):
        end = max(start + 1, bisect_right(offsets, offsets[start] + dialect.limit) - 1)
        if end < len(pieces):
            # Only the second half is searched: no part is tiny, and the work stays linear.
            half = min(end, bisect_right(offsets, offsets[start] + dialect.limit // 2))
            end = max(range(half, end + 1), key=lambda cut: (_break_rank(pieces[cut - 1]), cut))
        if kept := _trim(pieces[start:end]):
            messages.append(dialect.write(kept))
        start = end
    return messages


def _pieces(span: TextSpan, dialect: Dialect) -> Iterator[tuple[TextSpan, int]]:
    """Words, each with its size if it stood alone, which is the most that it can add."""

    def fitting(text: str, finer: Sequence[_Cutter]) -> Iterator[tuple[TextSpan, int]]:
        piece = span._replace(text=text)
        size = dialect.measure(dialect.write([piece]))
        if size <= dialect.limit or not finer:
            yield piece, size
        else:
            for smaller in finer[0](text):
                yield from fitting(smaller, finer[1:])

    if span.is_markup:
        yield from fitting(span.text, ())
    else:
        for word in _WORD.findall(span.text):
            yield from fitting(word, (_graphemes, iter))


def _graphemes(text: str) -> Iterator[str]:
    from wcwidth import iter_graphemes

    return iter_graphemes(text)


def _break_rank(piece: TextSpan) -> int:
    """How good a place the end of this piece is for a cut."""
    ranks = enumerate(_ENDINGS_WORST_FIRST, start=1)
    return max((rank for rank, endings in ranks if piece.text.endswith(endings)), default=0)


def _trim(pieces: Sequence[TextSpan]) -> list[TextSpan]:
    """Without the space at the cuts, which would stop `*bold *` from being read as bold."""
    visible = [index for index, piece in enumerate(pieces) if piece.text.strip()]
    if not visible:
        return []
    first = 0 if "pre" in pieces[0].marks else visible[0]
    *earlier, last = pieces[first : visible[-1] + 1]
    return [*earlier, last._replace(text=last.text.rstrip())]
