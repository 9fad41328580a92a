"""Finding the jobs that a few words mean. A pattern is text, never a regular expression."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from tickler.domain.intents import JobRef, Named, Scope
from tickler.domain.job import Job
from tickler.domain.job_text import looks_like_id, plain_id
from tickler.english.lexicon import NEAR_DAYS, PARTS_OF_DAY, UNITS, WEEKDAYS
from tickler.english.tokens import words_of
from tickler.refusal import NotUnderstood, Refusal

JOBS = r"(?:jobs|reminders|tasks|alerts|notifications)"
EVERYTHING = rf"(?:everything|all|all (?:of )?(?:my |the )?{JOBS}|(?:my )?{JOBS})"
THIS = r"(?:it|this|that|these|them|(?:this|that) one)"

WHICH_JOB = 'Which job? Give its name, or its id from "list".'

_ONE_DAY = re.compile(
    rf"\b(?:tonight|{'|'.join(NEAR_DAYS)})\b|day's\b"
    rf"|\b(?:this|next|on|for) (?:{'|'.join(WEEKDAYS)})$",
    re.I,
)
_MAX_PATTERN_LENGTH = 200
# One slip in a long word is a typo. In a short one it is another word: pill, bill.
_TYPO_SIMILARITY = 88
_TYPO_LENGTH = 6
_CLOCK = re.compile(r"\b(\d\d?)(?::(\d\d))? ?([ap]m)\b")
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=[sxh])es|(?<![su])s)$|(?<=\w{4})ing$")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def reference(name: str) -> JobRef:
    """What a name refers to: all jobs, those just spoken of, or those that its words find."""
    if re.fullmatch(EVERYTHING, name, re.I):
        return Scope.ALL
    if re.fullmatch(THIS, name, re.I):
        return Scope.THIS
    # "Run a search" describes something new, whatever words it shares with a job.
    if re.fullmatch(r"(?:an?|some|another) .+", name, re.I):
        raise NotUnderstood(WHICH_JOB)
    return Named(name)


def means_several(name: str) -> bool:
    return re.search(rf"^(?:all|both|everything)\b|\b{JOBS}$", name, re.I) is not None


def names_one_day(name: str) -> bool:
    """Whether it is like "tomorrow's pills", which is less than the whole of a series."""
    return _ONE_DAY.search(name) is not None


# Finding where a name ends compares each job's text many times.
@lru_cache(maxsize=256)
def stems(text: str) -> tuple[str, ...]:
    """The words of a text in the form in which names are compared."""
    unaccented = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return tuple(map(_stem, _CLOCK.sub(_clock_words, " ".join(_spelled(unaccented))).split()))


def _spelled(text: str) -> list[str]:
    return words_of(re.sub(r"['’][sS]\b", "", text))


def _clock_words(clock: re.Match[str]) -> str:
    """A time in two forms, so that "the 8:00" and "the 8am" both find what was set for it."""
    face = f"{clock[1]}:{clock[2] or '00'}"
    return f"{face} {face}{clock[3]}"


def _stem(word: str) -> str:
    return _ENDING.sub("", word)


_GLUE = frozenset(
    stems("a about all an any are at both for me my of on one that the these this those to")
)
_FILLER = _GLUE | frozenset(stems("alert job message notification reminder schedule task"))
# These say nothing of what a reminder is about.
_COMMON = _FILLER | frozenset(
    stems(
        "am and be by call catch check daily do every get go in is it last leave min next now out "
        "pm remind send soon take tell third first time up your "
        + " ".join((*NEAR_DAYS, *PARTS_OF_DAY, *UNITS))
    )
)


def check_pattern(pattern: str) -> str:
    pattern = pattern.strip()
    if not pattern:
        raise Refusal("The pattern is empty. Give a word of the topic, such as tram.")
    if len(pattern) > _MAX_PATTERN_LENGTH:
        raise NotUnderstood(f"The pattern is over {_MAX_PATTERN_LENGTH} characters.")
    return pattern


def matching(jobs: Sequence[Job], pattern: str) -> list[Job]:
    """The job with this id, or else those whose text or request has these words."""
    pattern = check_pattern(pattern)
    job_id = plain_id(pattern)
    if by_id := [job for job in jobs if looks_like_id(job_id) and job.id == job_id]:
        return by_id
    by_prompt = {job.id for job in jobs if mentions(f"{job.title or ''} {job.prompt}", pattern)}
    if _is_filler(pattern):
        return [job for job in jobs if job.id in by_prompt]
    # One request can make several jobs. "Tram at 8, pills at 9" does not make the pills a tram.
    explained = {job.listed_text for job in jobs if job.id in by_prompt}
    return [
        job
        for job in jobs
        if job.id in by_prompt
        or (job.listed_text not in explained and mentions(job.listed_text, pattern))
    ]


def label(pattern: str, job: Job) -> str | None:
    """The pattern as it reads in "3 tram reminders"; None if it is an id or only filler."""
    if plain_id(pattern) == job.id:
        return None
    spelled = {_stem(word): word for word in _spelled(job.prompt)}
    typed = (word.strip("\"'“”‘’.,!?") for word in pattern.lower().split())
    return " ".join(spelled.get(_stem(w), w) for w in typed if not _is_filler(w)) or None


def keywords(text: str) -> set[str]:
    """The words that say what a text is about."""
    return {word for word in stems(text) if word.isalpha()} - _COMMON


def shared_word(jobs: Sequence[Job]) -> str | None:
    """A word for what several jobs have in common, as the first of them spells it."""
    common = set.intersection(*(keywords(job.prompt) for job in jobs)) if len(jobs) > 1 else set()
    spelled = _spelled(jobs[0].prompt)
    return next((word for word in spelled if keywords(word) & common), None)


def related(jobs: Sequence[Job], job: Job) -> list[Job]:
    """The job and the others on its topic. One that insists is never taken by inference."""
    topic = keywords(job.prompt)

    def shares_topic(other: Job) -> bool:
        theirs = keywords(other.prompt)
        return bool(topic and theirs) and (topic <= theirs or theirs <= topic)

    return [each for each in jobs if each is job or (not each.insistent and shares_topic(each))]


def _is_filler(text: str) -> bool:
    said = set(stems(text))
    return bool(said) and said <= _FILLER


def mentions(text: str, pattern: str) -> bool:
    """Whether the text has each telling word of the pattern."""
    from rapidfuzz import fuzz

    wanted = stems(pattern)
    if not wanted or _UNSPACED_SCRIPT.search(pattern):
        return any(ord(letter) > 127 for letter in pattern) and pattern in text
    if any(unicodedata.category(sign) == "So" and sign not in text for sign in pattern):
        return False  # An emoji is a word too, and may be a "no".
    present = set(stems(text))

    def appears(word: str) -> bool:
        if word in present or len(word) < _TYPO_LENGTH or not word.isalpha():
            return word in present
        return any(fuzz.ratio(word, other) >= _TYPO_SIMILARITY for other in present)

    telling = set(wanted) - _FILLER or set(wanted) - _GLUE
    return all(map(appears, telling)) if telling else set(wanted) == present
