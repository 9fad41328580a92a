"""Finding the jobs that a few words mean. A pattern is text, never a regular expression."""

import re
import unicodedata
from collections.abc import Sequence

from tickler.actions import wording
from tickler.actions.context import ActionContext, looks_like_id
from tickler.domain.job import Job
from tickler.refusal import NotUnderstood, Refusal

_MAX_PATTERN_LENGTH = 200
# One slip in a long word is a typo. In a short one it is another word: pill, bill.
_TYPO_SIMILARITY = 88
_TYPO_LENGTH = 6
_CLOCK = re.compile(r"\b(\d\d?)(?::(\d\d))? ?([ap]m)\b")
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=[sxh])es|(?<![su])s)$|(?<=\w{4})ing$")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def words(text: str) -> list[str]:
    """In the form in which names are compared."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    plain = re.sub(r"[\u0300-\u036f]|['’]s\b", "", plain)
    return [_stem(word) for word in re.findall(r"\d+:\w+|\w+", _CLOCK.sub(_clock_words, plain))]


def _clock_words(clock: re.Match[str]) -> str:
    """So that "the 8:00" and "the 8am" both find what was set for 8:00am."""
    face = f"{clock[1]}:{clock[2] or '00'}"
    return f"{face} {face}{clock[3]}"


def _stem(word: str) -> str:
    return _ENDING.sub("", word)


_GLUE = frozenset(
    words("a about all an any are at both for me my of on one that the these this those to")
)
_FILLER = _GLUE | frozenset(words("alert job message notification reminder schedule task"))
# These say nothing of what a reminder is about.
_COMMON = _FILLER | frozenset(
    words(
        "am and be by call catch check daily day do evening every get go hour in is it last leave "
        "min minute morning next now out pm remind second send soon take tell third first time "
        "today tomorrow up your"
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
    pattern = check_pattern(pattern)
    job_id = pattern.lower().strip("[]")
    if by_id := [job for job in jobs if looks_like_id(job_id) and job.id == job_id]:
        return by_id
    by_prompt = {job.id for job in jobs if mentions(job.prompt, pattern)}
    if _is_filler(pattern):
        return [job for job in jobs if job.id in by_prompt]
    # One request can make several jobs. "Tram at 8, pills at 9" does not make the pills a tram.
    explained = {job.words for job in jobs if job.id in by_prompt}
    return [
        job
        for job in jobs
        if job.id in by_prompt or (job.words not in explained and mentions(job.words, pattern))
    ]


def find(ctx: ActionContext, pattern: str, among: Sequence[Job] | None = None) -> list[Job]:
    """At least one job, or a refusal that lists what there is."""
    if found := matching(ctx.jobs() if among is None else among, pattern):
        return found
    there_are = f"Scheduled: {wording.names(ctx.jobs())}." if ctx.jobs() else "There are no jobs."
    raise NotUnderstood(
        f"Nothing matches {wording.quoted(pattern)}, so nothing changed. {there_are}"
    )


def only(ctx: ActionContext, jobs: Sequence[Job], verb: str) -> Job:
    """The one job, or a question that tells them apart."""
    if len(jobs) == 1:
        return jobs[0]
    lines = [
        f"- {wording.name(job)}, {wording.schedule_words(ctx, job)} [{job.id}]" for job in jobs
    ]
    hint = f'Which one? Say "{verb}" and its name or id, such as "{verb} {jobs[0].id}".'
    raise Refusal(f"{hint}\n{wording.lines(lines)}")


def label(pattern: str, job: Job) -> str | None:
    """The pattern as it reads in "3 tram reminders"; None if it is an id or only filler."""
    if pattern.strip("[] ").lower() == job.id:
        return None
    spelled = {_stem(word): word for word in re.findall(r"\w+", job.prompt.lower())}
    typed = (word.strip("\"'“”‘’.,!?") for word in pattern.lower().split())
    return " ".join(spelled.get(_stem(w), w) for w in typed if not _is_filler(w)) or None


def keywords(text: str) -> set[str]:
    """The words that say what a text is about."""
    return {word for word in words(text) if word.isalpha()} - _COMMON


def shared_word(jobs: Sequence[Job]) -> str | None:
    """A word for what several jobs have in common, as the first of them spells it."""
    common = set.intersection(*(keywords(job.prompt) for job in jobs)) if len(jobs) > 1 else set()
    spelled = re.findall(r"\w+", jobs[0].prompt.lower())
    return next((word for word in spelled if keywords(word) & common), None)


def related(jobs: Sequence[Job], job: Job) -> list[Job]:
    """The job and the others on its topic. One that insists is never taken by inference."""
    topic = keywords(job.prompt)

    def shares_topic(other: Job) -> bool:
        theirs = keywords(other.prompt)
        return bool(topic and theirs) and (topic <= theirs or theirs <= topic)

    return [each for each in jobs if each is job or (not each.insistent and shares_topic(each))]


def _is_filler(text: str) -> bool:
    said = set(words(text))
    return bool(said) and said <= _FILLER


def mentions(text: str, pattern: str) -> bool:
    from rapidfuzz import fuzz

    wanted = words(pattern)
    if not wanted or _UNSPACED_SCRIPT.search(pattern):
        return any(ord(letter) > 127 for letter in pattern) and pattern in text
    if any(unicodedata.category(sign) == "So" and sign not in text for sign in pattern):
        return False  # An emoji is a word too, and may be a "no".
    present = set(words(text))

    def appears(word: str) -> bool:
        if word in present or len(word) < _TYPO_LENGTH or not word.isalpha():
            return word in present
        return any(fuzz.ratio(word, other) >= _TYPO_SIMILARITY for other in present)

    telling = set(wanted) - _FILLER or set(wanted) - _GLUE
    return all(map(appears, telling)) if telling else set(wanted) == present
