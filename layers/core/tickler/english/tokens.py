"""Text as tokens, each of which remembers where it was typed."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from tickler.domain.job_text import ID_ALPHABET, ID_LENGTH
from tickler.english.lexicon import (
    NUMBERS,
    ORDINALS,
    PLAIN_SPELLINGS,
    SPELLINGS,
    TIME_WORDS,
    UNITS,
    WEEKDAY_CODES,
    WEEKDAYS,
)


class Token(NamedTuple):
    """`text` is the grammar's own spelling. Numbers and ordinals also have a `value`."""

    kind: str
    text: str
    start: int
    end: int
    value: int = 0


END = Token("end", "", 0, 0)

# One character for one, so that positions still point into what was typed.
_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys("‘’ʼ′", "'"),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f", " "),
        **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    }
)
_AREAS = (
    "africa|america|antarctica|arctic|asia|atlantic|australia|europe|indian|pacific|etc|us|canada"
)
# A job's id is one word, or "x2stvq" would say "twice". "q24hrs" and "2x25mg" only look like ids.
_JOB_ID = rf"\b(?!q?\d+[a-z]*\b|\w+mc?g\b)[{ID_ALPHABET}]{{{ID_LENGTH}}}\b"
_TOKEN = re.compile(
    rf"""
      (?P<id>(?=[a-z]*\d){_JOB_ID})
    | (?P<instant>\d{{4}}-\d\d-\d\d
        (?:t\d\d(?::\d\d(?::\d\d(?:\.\d+)?)?)?(?![\d:])(?:z|[+-]\d\d(?::?\d\d)?)?
        |[ ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z\b|[+-]\d\d:?\d\d))
        | \d{{8}}t\d{{4}}(?:\d\d)?z?)
    | (?P<week>\d{{4}}-?w\d\d(?:-?[1-7])?(?!\d))
    | (?P<date>(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?
        | 20\d\d[01]\d[0-3]\d
        | \d\d?(?P<spaced>[ ]/[ ]|[ ]-[ ]|\.[ ])\d\d?(?P=spaced)20\d\d
        | \d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:\d{{4}}|\d\d)
        | \d\d?/\d\d?)(?![\d:]))
    | (?P<offset>(?:(?<=:\d\d[ ])\+ | (?<=:\d\d:\d\d[ ])-)(?:0\d|1[0-4]):?\d\d(?![\d:]))
    | (?P<clock>(?:t[ ]?(?=\d\d:))?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?!\d)
        | \d\d?(?:;|:[ ]|[ ]:[ ]?)(?:00|1[3-9]|[2-5]\d)(?=[ ]?[ap]\.?m\b))
    | (?P<decimal>\d{{1,9}}\.\d{{1,9}}(?!\d) | (?<![\w.])\.\d{{1,9}}(?!\d)
        | (?<=\bin[ ])\d\d?,\d(?=[ ]?h))
    | (?P<ordinal>\d{{1,3}}(?:st|nd|rd|th)(?![a-z]))
    | (?P<zone>(?:utc|gmt)[ ]?[+-][ ]?\d\d?(?::?\d\d)?(?!\d) | (?:{_AREAS})/[\w/+-]+)
    | (?P<word>[ap]\.[ ]?m\b | 2(?:m[or]|nit|nig|day\b)[a-z]* | [^\W\d_]+(?:'[^\W\d_]+)*)
    | (?P<number>\d{{1,3}},000(?!\d) | \d{{1,9}}(?!\d))
    | (?P<other>\d+|\S)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DECORATION = set(".!?\"'“”„«»()[]`…*_")
# For each kind of token, its marks as the grammar reads them.
_PLAIN_MARKS: dict[str, Mapping[int, int | None]] = {
    "word": str.maketrans("", "", "'. "),
    "date": str.maketrans("", "", " "),
    "clock": str.maketrans(";", ":", "t "),
    "decimal": str.maketrans(",", "."),
    "number": str.maketrans("", "", ","),
}
_MULTIPLES = {"dozen": 12, "hundred": 100, "hundredth": 100, "thousand": 1000}
_NUMBER_WORDS = {*NUMBERS, *_MULTIPLES}
_DAY_JOINTS = (",", "/", "-", "&", "+", "and", "to", "thru", "through")
# By first word. Longer spellings come later, and so overwrite shorter ones.
_LONGEST_SPELLING = {typed[0]: len(typed) for typed in sorted(SPELLINGS, key=len)}


def tokenize(text: str) -> list[Token]:
    tokens = _scan(text)
    words = {token.text for token in tokens}
    if not words.isdisjoint(WEEKDAY_CODES):
        tokens = _spell_weekdays(tokens)
    tokens = _respell(tokens)
    if not _NUMBER_WORDS.isdisjoint([token.text for token in tokens]):
        tokens = _join_years(_join_multiples(_join_numbers(tokens)))
    return tokens


def plain_tokens(text: str) -> list[Token]:
    """The words and numbers of a sentence, with shorthand and slips put right but no time read."""
    return [
        token._replace(text=PLAIN_SPELLINGS[token.text]) if token.text in PLAIN_SPELLINGS else token
        for token in _scan(text)
        if token.kind != "other" or token.text.isalnum() or token.text in "&@"
    ]


def words_of(text: str) -> list[str]:
    """The words of any text, in lower case and not respelled. "40mg" and "8:15am" are one each."""
    words: list[str] = []
    end = None
    for token in _scan(text.casefold()):
        if token.kind != "other" or token.text.isalnum():
            words.append(words.pop() + token.text if token.start == end else token.text)
            end = token.end
    return words


def _scan(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text if text.isascii() else text.translate(_LOOKALIKES)):
        kind, word = str(match.lastgroup), match[0].lower()
        if kind == "other" and (
            word in _DECORATION or unicodedata.category(word[0]) in ("So", "Sk")
        ):
            continue
        if kind == "id":
            kind = "word"
        elif kind in _PLAIN_MARKS and not word.isalnum():
            word = word.translate(_PLAIN_MARKS[kind])
        tokens.append(_token(kind, word, *match.span()))
    return tokens


def _token(kind: str, text: str, start: int, end: int) -> Token:
    if kind in ("number", "ordinal"):
        return Token(kind, text, start, end, int(text if kind == "number" else text[:-2]))
    if text in NUMBERS:
        return Token("number", text, start, end, NUMBERS[text])
    if text in ORDINALS:
        return Token("ordinal", text, start, end, ORDINALS[text])
    return Token(kind, text, start, end)


def _spell_weekdays(tokens: list[Token]) -> list[Token]:
    """Spell out each code for a weekday that has another weekday beside it."""
    return [
        token._replace(text=WEEKDAY_CODES[token.text])
        if token.text in WEEKDAY_CODES and _is_listed_day(tokens, index)
        else token
        for index, token in enumerate(tokens)
    ]


def _is_listed_day(tokens: list[Token], index: int) -> bool:
    def word(ahead: int) -> str:
        return tokens[index + ahead].text if 0 <= index + ahead < len(tokens) else ""

    # The "m" of "20m" is a unit.
    if index and tokens[index - 1].end == tokens[index].start and word(-1).isdigit():
        return False
    # "T" is Tuesday only where Wednesday or Thursday follows.
    if word(0) == "t":
        return word(2 if word(1) in _DAY_JOINTS else 1) in ("w", "th")
    for side in (-1, 1):
        if word(side) in WEEKDAY_CODES:
            return True
        other = word(2 * side) if word(side) in _DAY_JOINTS else ""
        named = SPELLINGS.get((other,), (other,))[0] in WEEKDAYS
        # "On Friday, we leave" lists no days.
        if other in WEEKDAY_CODES or (named and word(side) in ("-", "/") and word(0) != "we"):
            return True
    return False


def _respell(tokens: list[Token]) -> list[Token]:
    result, index = [], 0
    while index < len(tokens):
        longest = _LONGEST_SPELLING.get(tokens[index].text, 0)
        for size in range(longest, 0, -1):
            typed = tokens[index : index + size]
            if words := SPELLINGS.get(tuple(token.text for token in typed)):
                for word in words:
                    kind = "ordinal" if word[0].isdigit() else "word"
                    result.append(_token(kind, word, typed[0].start, typed[-1].end))
                index += len(typed)
                break
        else:
            result.append(tokens[index])
            index += 1
    return result


def _join_numbers(tokens: list[Token]) -> list[Token]:
    """Make one token of "twenty five" and of "twenty-first"."""
    result: list[Token] = []
    for token in tokens:
        if not (result and 1 <= token.value <= 9 and token.text.isalpha()):
            result.append(token)
            continue
        back = 2 if len(result) > 1 and result[-1].text == "-" else 1
        tens = result[-back]
        # "thirty seconds" is a length of time; "the twenty second" is a date.
        is_seconds = token.text == "second" and token.end - token.start != len("second")
        if tens.text in NUMBERS and tens.value >= 20 and not is_seconds:
            text, value = tens.text + token.text, tens.value + token.value
            result[-back:] = [Token(token.kind, text, tens.start, token.end, value)]
        else:
            result.append(token)
    return result


def _join_multiples(tokens: list[Token]) -> list[Token]:
    """Make one token, in digits, of "a dozen", "a hundred and twenty" and "eighteen hundred"."""
    for index in range(len(tokens) - 1, 0, -1):
        if index >= len(tokens) or tokens[index].text not in _MULTIPLES:
            continue
        count, word = tokens[index - 1], tokens[index].text
        if count.text == "a" or (count.kind == "number" and 0 < count.value < 24):
            value, last = _MULTIPLES[word] * (count.value or 1), index
            kind = "ordinal" if word == "hundredth" else "number"
            following = [*tokens[index + 1 : index + 3], END, END]
            joined = following[0].text == "and"
            rest = following[joined]
            if word in ("hundred", "thousand") and rest.text.isalpha() and rest.value:
                kind, value, last = rest.kind, value + rest.value, index + 1 + joined
            whole = Token(kind, str(value), count.start, tokens[last].end, value)
            tokens[index - 1 : last + 1] = [whole]
    return tokens


def _join_years(tokens: list[Token]) -> list[Token]:
    """Make 2028 of "twenty twenty-eight", though not of "twenty twenty-five minutes"."""
    for index in range(len(tokens) - 2, -1, -1):
        if tokens[index].text != "twenty":
            continue
        rest, following = [*tokens[index + 1 : index + 3], END][:2]
        spoken = rest.kind == "number" and rest.text.isalpha() and rest.value > 20
        if spoken and following.text not in (*UNITS, *TIME_WORDS, "to", "times", "workdays"):
            year = 2000 + rest.value
            whole = Token("number", str(year), tokens[index].start, rest.end, year)
            tokens[index : index + 2] = [whole]
    return tokens
