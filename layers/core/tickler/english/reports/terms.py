"""A report as terms: its words and phrases, each with the part that it plays."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tickler.domain.job import Job
from tickler.english.amending import as_time, clauses_of
from tickler.english.grammar.clauses import At, Dates, Offset
from tickler.english.job_names import keywords, mentions, stems
from tickler.english.lexicon import MONTHS, NEAR_DAYS, PARTS_OF_DAY, SPELLINGS, WEEKDAYS
from tickler.english.medicines import is_medicine, nicknamed
from tickler.english.reports.vocabulary import NOUNS, THINGS, TIMES, VOCABULARY, Kind
from tickler.english.word_patterns import Patterns, Sentence


class Term(NamedTuple):
    kind: Kind
    text: str
    """Empty for a name that its job's text does not hold, such as "the steroid"."""
    jobs: tuple[Job, ...] = ()
    number: int = 0
    is_possessive: bool = False

    @property
    def is_past_day(self) -> bool:
        """A weekday counts, though it may as well be to come."""
        return self.kind is Kind.DAY and NEAR_DAYS.get(self.text, -1) < 0


_Reading = tuple[int, list[Term]]
"""Where some words end, and what they may be."""

_TWO = Patterns("both|either|the_pair")
_UNITS = ("mg", "mcg", "ml", "unit", "units")
# "Metformin 500" is no time of day.
_STRENGTHS = ("100", "125", "150", "200", "250", "300", "400", "500", "750", "850", "1000")
_PART_ADJECTIVES = {
    **dict.fromkeys(("am", "breakfast"), "morning"),
    **dict.fromkeys(("teatime", "dinner", "supper", "dinnertime"), "supper"),
    "pm": "evening",
    "bedtime": "bedtime",
}
_DAYS_AND_PARTS = {
    **{day: (day, None) for day in (*NEAR_DAYS, *WEEKDAYS)},
    **{part: (None, part) for part in PARTS_OF_DAY},
    **{f"in the {part}": (None, part) for part in PARTS_OF_DAY},
    **{f"this {part}": ("today", part) for part in PARTS_OF_DAY},
    "last night": ("yesterday", "night"),
    "tonight": ("today", "night"),
    "both days": ("yesterday and today", None),
}
_DATE = re.compile(
    rf"\d(?:st|nd|rd|th)\b|\d/\d|\b(?:{'|'.join(m[:3] for m in MONTHS)})|\wday\b|ago\b", re.I
)
# Any number does too. Trying the grammar at every word would take three times as long.
_OPENS_A_TIME = {
    *(
        "at",
        "around",
        "about",
        "by",
        "on",
        "in",
        "for",
        "last",
        "the",
        "a",
        "an",
        "half",
        "quarter",
    ),
    *(
        "noon",
        "midday",
        "midnight",
        "lunchtime",
        "couple",
        "few",
        *MONTHS,
        *(m[:3] for m in MONTHS),
    ),
}
_LONGEST_TIME = 6
_MOST_COUNTED = 9
_SHORTEST_ABBREVIATION = 3
# These begin the names of medicines too.
_NO_ABBREVIATIONS = {"pro", "war", "car", "pan", "per", "tab", "let", "par", "fur", "lip"}
# These are in the text of many a medicine, and name none.
_HOW_TAKEN = {
    *("w", "food", "water", "meal", "meals", "breakfast", "lunch", "dinner", "tea", "bed"),
    *("before", "after"),
}
_ORDERING = {"first", "last", "final", "like"}
_RESPELLED = (
    ("[✅✔☑]+", " done "),
    (r"\bdone (?:and|&|n) done\b", "all done"),
    (r"\b(took|taken|had|did)(it|em|them|both)\b", r"\1 \2"),
)


def has(terms: Sequence[Term], *kinds: Kind) -> bool:
    return any(term.kind in kinds for term in terms)


def terms_of(jobs: Sequence[Job], message: str) -> list[Term]:
    for typed, plain in _RESPELLED:
        message = re.sub(typed, plain, message, flags=re.I)
    sentence = Sentence(message)
    gaps = [sentence.gap_before(at) for at in range(len(sentence))]
    breaks = [at for at, gap in enumerate(gaps) if sentence.follows_mark(at) or "+" in gap]
    terms: list[Term] = []
    start = 0
    while start < len(sentence):
        if start in breaks:
            terms.append(Term(Kind.JOINT, "." if re.search(r"[.!?\n]", gaps[start]) else ","))
        limit = next((at for at in breaks if at > start), len(sentence))
        readings = (each for each in _readings(jobs, sentence, start) if each[0] <= limit)
        start, found = max(readings, key=lambda reading: reading[0])
        terms += found
    named = {word for term in terms for job in term.jobs for word in stems(job.name)}
    return _with_days_listed([_in_context(terms, at, named) for at in range(len(terms))])


def _readings(jobs: Sequence[Job], sentence: Sentence, at: int) -> Iterator[_Reading]:
    """The longest is taken and, of equals, the first."""
    word, token = sentence.word(at), sentence.tokens[at]
    if sentence.word(at + 1) in _UNITS and token.kind in ("number", "decimal"):
        yield at + 2, [_amount(jobs, word)]
    if token.text in _STRENGTHS and sentence.word(at - 1) != "at":
        yield at + 1, [_amount(jobs, word)]
    yield from _days(sentence, at)
    for kind, patterns in VOCABULARY.items():
        yield from (
            (end, [Term(kind, " ".join(sentence.words[at:end]))])
            for end in patterns.ends(sentence, at)
        )
    if end := _TWO.end(sentence, at):
        yield end, [Term(Kind.COUNT, word, number=2)]
    elif word not in ("all", "of") and not (token.value and sentence.word(at - 1) == "all"):
        yield from _times(sentence, at)
    if token.kind == "number" and token.value <= _MOST_COUNTED:
        yield at + 1, [Term(Kind.COUNT, word, number=token.value)]
    elif token.kind == "number" and sentence.word(at - 1) in ("the", "my"):
        yield at + 1, [_amount(jobs, word)]
    if named := _named(jobs, word):
        yield at + 1, [named]
    if nickname := nicknamed(jobs, sentence, at):
        yield nickname[0], [Term(Kind.NAME, "", nickname[1])]
    yield at + 1, [Term(Kind.UNKNOWN, word)]


def _days(sentence: Sentence, at: int) -> Iterator[_Reading]:
    """Days and their parts, which may stand for a dose, as "last night's" does."""
    start = at + (sentence.word(at) in ("on", "at"))
    for end in range(start + 1, min(start + 3, len(sentence)) + 1):
        typed = sentence.words[start:end]
        for words in (typed, [*typed[:-1], typed[-1].removesuffix("s")]):
            each = (part for word in words for part in SPELLINGS.get((word,), (word,)))
            spellings = (" ".join(SPELLINGS.get(tuple(words), words)), " ".join(each))
            if found := next(filter(None, map(_DAYS_AND_PARTS.get, spellings)), None):
                said = zip((Kind.DAY, Kind.PART), found, strict=True)
                yield end, [Term(k, text, is_possessive=words != typed) for k, text in said if text]
                break


def _times(sentence: Sentence, at: int) -> Iterator[_Reading]:
    token = sentence.tokens[at]
    if token.kind == "word" and token.text not in _OPENS_A_TIME:
        return
    may_count = 0 < token.value <= _MOST_COUNTED or sentence.word(at - 1) in ("the", "my")
    is_bare_number = may_count and token.kind in ("number", "ordinal")
    for end in range(at + 1 + is_bare_number, min(len(sentence), at + _LONGEST_TIME) + 1):
        if term := _time_term(sentence.typed(at, end)):
            yield end, [term]


def _time_term(typed: str) -> Term | None:
    is_minutes = re.fullmatch(r"in \d\d?", typed, re.I)
    phrase = f"{typed} minutes" if is_minutes else as_time(typed) or ""
    match clauses_of(phrase):
        case [At([_])]:
            return Term(Kind.CLOCK, typed)
        case [Offset(length)] if not length.on_calendar:
            return Term(Kind.CLOCK if length.seconds < 0 else Kind.WAIT, phrase)
        case [Dates() | Offset()] if _DATE.search(typed) and " " in typed:
            return Term(Kind.DAY, typed)
    return None


def _named(jobs: Sequence[Job], word: str) -> Term | None:
    """A word of a job's text, a slip for one, or the start of a medicine's name: "pred"."""
    if word in _HOW_TAKEN:
        jobs = [job for job in jobs if not is_medicine(job)]
    is_telling = bool(keywords(word))
    if found := [
        job for job in jobs if word == job.id or (is_telling and mentions(job.name, word))
    ]:
        return Term(Kind.NAME, word, tuple(found))
    if len(word) < _SHORTEST_ABBREVIATION or word in _NO_ABBREVIATIONS:
        return None
    begun = [job for job in jobs if any(each.startswith(word) for each in keywords(job.name))]
    return Term(Kind.NAME, "", tuple(begun)) if begun and all(map(is_medicine, begun)) else None


def _amount(jobs: Sequence[Job], number: str) -> Term:
    """As in "took the 20", which may pick out one medicine."""

    def has_amount(job: Job) -> bool:
        phases = job.schedule.course.phases if job.schedule.course else ()
        texts = " ".join([job.prompt, *(phase.text or "" for phase in phases)])
        return number in re.findall(r"\d+(?:\.\d+)?", texts)

    return Term(Kind.PILL, "", tuple(filter(has_amount, jobs)))


def _in_context(terms: Sequence[Term], at: int, named: set[str]) -> Term:
    """`named` holds all the words of the jobs that the message names."""
    term = terms[at]
    before = terms[at - 1].kind if at else None
    after = terms[at + 1].kind if at + 1 < len(terms) else None
    beside = [
        job
        for each in terms[max(0, at - 1) : at + 2]
        if each.kind is Kind.NAME
        for job in each.jobs
    ]
    own = tuple(job for job in beside if set(stems(term.text)) <= set(stems(job.name)))
    may_name = term.kind in (Kind.CLOCK, Kind.PART, Kind.COUNT) or term.text.isdigit()
    if own and may_name and not term.is_possessive:
        return Term(Kind.NAME, term.text, own)  # As in "the morning walk" and "room 4".
    is_ordering = term.text in _ORDERING and after in (*NOUNS, Kind.COUNT, Kind.CLOCK, Kind.FILLER)
    is_of_time = term.kind is Kind.ONLY and after in (*TIMES, Kind.NOW)
    is_put_off = term.text == "instead" and has(terms[:at], Kind.REMIND, Kind.AGAIN)
    is_put_off = is_put_off and not any(each.text == "of" for each in terms[at + 1 : at + 2])
    if is_ordering or is_of_time or is_put_off or _is_greeting(terms, at):
        return term._replace(kind=Kind.FILLER)
    if term.text == "out of" and before in THINGS:
        return Term(Kind.UNKNOWN, "out")
    if term.text == "yes" and before is Kind.NAME:
        return term._replace(kind=Kind.DONE)
    if term.kind is Kind.NO and Kind.NAME in (before, after):
        return term._replace(kind=Kind.NOT)
    if term.text in _PART_ADJECTIVES and after in (*NOUNS, Kind.COUNT):
        return Term(Kind.PART, _PART_ADJECTIVES[term.text])
    is_spare = term.kind in (Kind.UNKNOWN, Kind.DOWN, Kind.FROM)
    if is_spare and term.text not in ("take", "with", "w") and named.issuperset(stems(term.text)):
        return term._replace(kind=Kind.FILLER)
    if term.kind is Kind.UNKNOWN and before is Kind.ARTICLE and after in NOUNS - {Kind.NAME}:
        return term._replace(kind=Kind.VAGUE)
    return term


def _is_greeting(terms: Sequence[Term], at: int) -> bool:
    """As in "morning, took it" and "done, night"."""
    term = terms[at]
    if term.text not in ("morning", "night") or term.is_possessive or has(terms, Kind.DAY):
        return False
    if at == 0:
        is_only_part = not has(terms[1:], Kind.PART)
        return is_only_part and not has(terms[1:2], *NOUNS, Kind.COUNT)
    closes = terms[at - 1].text in (",", ".") or terms[at - 1].kind in (
        Kind.IT,
        Kind.DONE,
        Kind.DOWN,
    )
    return closes and at == len(terms) - 1


def _with_days_listed(terms: Sequence[Term]) -> list[Term]:
    """Makes one term of "Monday and Tuesday", unless the second begins a clause of its own."""
    joined: list[Term] = []
    for at, term in enumerate(terms):
        is_listed = [each.kind for each in (*joined[-2:], term)] == [Kind.DAY, Kind.JOINT, Kind.DAY]
        ends = at + 1 == len(terms) or terms[at + 1].kind is Kind.JOINT
        opens = len(joined) == 2 or term.is_possessive
        if is_listed and joined[-1].text in ("and", "or", "&") and (ends or opens):
            joined[-2:] = [term._replace(text=f"{joined[-2].text} and {term.text}")]
        else:
            joined.append(term)
    return joined
