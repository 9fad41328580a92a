"""Finding the jobs that a few words mean. A pattern is text, never a regular expression."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache
from itertools import pairwise

from tickler.domain.intents import JobRef, Named, Scope
from tickler.domain.job import Job
from tickler.domain.job_text import looks_like_id, plain_id
from tickler.domain.view import View
from tickler.english.lexicon import NEAR_DAYS, PARTS_OF_DAY, UNITS
from tickler.english.medicines import is_medicine
from tickler.english.time_filter import TimeFilter, take_times
from tickler.english.tokens import words_of
from tickler.refusal import NotUnderstood, Refusal

JOBS = r"(?:jobs|reminders|tasks|alerts|notifications)"
JOB_NOUN = r"(?:job|reminder|task|alert|notification|alarm|timer)"
EVERYTHING = (
    rf"(?:everything|all|(?:(?:any and )?all (?:of )?)?(?:my |the )?{JOBS}|all of them|them all)"
    r"(?: (?:that )?i (?:have|had)?(?: ?set)?)?"
)
THIS = r"(?:it|this|that|these|them|(?:this|that) (?:one|reminder))"
_NEWEST = rf"(?:my |the )?(?:newest|latest|last|(?:most )?recent|new|previous) (?:{JOB_NOUN}|one)"

WHICH_JOB = 'Which job? Give its name, or its id from "list".'

_REASON = re.compile(
    r"(?:,| since| because| cos| cuz| as) (?:i|i'?m|we|it'?s?|she|he|they)\b.*", re.I
)
_EXCLUDING = {"not", "but", "except", "and", "if", "unless"}
_ALARM_WORDS = ("alarm", "wake")
_LONGEST_TIMER = timedelta(hours=3)
_MAX_PATTERN_LENGTH = 200
# One slip in a long word is a typo. In a short one it is another word: pill, bill.
_TYPO_SIMILARITY = 88
_TYPO_LENGTH = 6
_SHORTEST_START = 4
_CLOCK = re.compile(r"\b(\d\d?)(?::(\d\d))? ?([ap]m)\b")
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=[sxh])es|(?<![su])s)$|(?<=\w{3})(?:ings?|ed)$")
# So that "shopping" finds "shop", "baking" finds "bake" and "groceries" finds "grocery".
_STEM_END = re.compile(r"(?<=\w{2}([gmnpt]))\1$|(?<=\w{3})(?:ie|e|y|i)$")
_SHORT_FORMS = {
    **dict.fromkeys(("appt", "appts", "apt"), "appointment"),
    **dict.fromkeys(("dr", "doc", "docs"), "doctor"),
    **dict.fromkeys(("med", "meds", "medication", "medications"), "medicine"),
    **dict.fromkeys(("tablet", "tablets", "tablit", "tablits", "pil", "pils"), "pill"),
    "mtg": "meeting",
    "bday": "birthday",
    "mom": "mum",
}
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def reference(name: str) -> JobRef:
    """What a name refers to: all jobs, those just spoken of, or those that its words find."""
    if re.fullmatch(EVERYTHING, name, re.I):
        return Scope.ALL
    if re.fullmatch(THIS, name, re.I):
        return Scope.THIS
    if re.fullmatch(_NEWEST, name, re.I):
        return Scope.NEWEST
    # "Run a search" describes something new, whatever words it shares with a job.
    if re.fullmatch(rf"(?:an?|some|another) (?!{JOB_NOUN}\b).+", name, re.I):
        raise NotUnderstood(WHICH_JOB)
    return Named(without_reason(name))


def without_reason(name: str) -> str:
    return _REASON.sub("", name)


def names_any(name: str) -> bool:
    """Whether it is only "my reminder", which is likeliest to be the one just spoken of."""
    return is_filler(name) and not means_several(name)


def means_several(name: str) -> bool:
    several = rf"^(?:all|both|everything|every|any)\b|\b{JOB_NOUN}s\b"
    return re.search(several, name, re.I) is not None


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
    word = _SHORT_FORMS.get(word, word)
    return _STEM_END.sub("", _ENDING.sub("", word))


_GLUE = frozenset(
    stems(
        "a about abt all an and any are at both every for from have i in is me my of on one our "
        "re regarding set that the these this those to with"
    )
)
_FILLER = _GLUE | frozenset(
    stems(
        "alarm alert job message notification reminder remind schedule task thing everything "
        "current now recurring repeating upcoming called named saying active currently existing "
        "ongoing pending programmed remaining setup timer"
    )
)
# These say nothing of what a reminder is about.
_COMMON = _FILLER | frozenset(
    stems(
        "am and be by call catch check daily do every get go in is it last leave min next now out "
        "pm remind send soon take tell third first time up your "
        + " ".join((*NEAR_DAYS, *PARTS_OF_DAY, *UNITS))
    )
)


_RELATIVE = frozenset(stems(" ".join((*NEAR_DAYS, "tonight"))))


def check_pattern(pattern: str) -> str:
    pattern = pattern.strip()
    if not pattern:
        raise Refusal("The pattern is empty. Give a word of the topic, such as tram.")
    if len(pattern) > _MAX_PATTERN_LENGTH:
        raise NotUnderstood(f"The pattern is over {_MAX_PATTERN_LENGTH} characters.")
    return pattern


def matching(view: View, jobs: Sequence[Job], name: str) -> list[Job]:
    """The job with this id, or else those that have these words and come at these times."""
    name = check_pattern(name)
    topic, when = take_times(view, name)
    is_relative = when is not None and not set(stems(when.words)).isdisjoint(_RELATIVE)
    if when is None and set(stems(name)) <= _GLUE and stems(name):
        return [job for job in jobs if mentions(job.name, name)]
    if when is None:
        return _on_topic(jobs, name, in_request=True)
    if not (is_relative or is_filler(topic)) and (found := _on_topic(jobs, name, in_request=False)):
        return found
    # With a time to go by, "my 3pm alarm" can be any job of someone who has set no alarms.
    on_topic = _on_topic(jobs, topic) or (jobs if is_filler(topic) else [])
    timely = [job for job in on_topic if any(when.times(job))]
    return timely or ([] if is_relative else _on_topic(jobs, name, in_request=False))


def nearly_matching(view: View, jobs: Sequence[Job], name: str) -> list[Job]:
    """The jobs to ask about when none fits: those with the most of its words."""
    topic, when = take_times(view, name)
    if not _EXCLUDING.isdisjoint(words_of(topic)):
        return []
    if when:  # Another day's time of a series is not what was named.
        jobs = [job for job in jobs if any(when.times(job)) or not job.schedule.repeats]
    if is_filler(topic):
        return [] if when else list(jobs)
    wanted = keywords(topic)
    scores = [_words_shared(wanted, keywords(f"{job.name} {job.prompt}")) for job in jobs]
    return [job for job, score in zip(jobs, scores, strict=True) if 0 < score == max(scores)]


def _words_shared(wanted: set[str], present: set[str]) -> int:
    """A word counts if it begins a much longer one, as "pred" does "prednisone"."""
    starts = {word[:n] for word in present for n in range(_SHORTEST_START, len(word) - 3)}
    return len(wanted & (present | starts))


def narrowing(view: View, job: Job, name: str) -> TimeFilter | None:
    """The times that a name picks out, unless those words are only the job's own text."""
    when = take_times(view, name)[1]
    is_text = when and mentions(job.name, when.words)
    return when if when and not (is_text and _RELATIVE.isdisjoint(stems(when.words))) else None


def part_named(view: View, job: Job, name: str) -> TimeFilter | None:
    """As `narrowing`, but only if that leaves out some of the job's times, as "the 8pm" may."""
    when = narrowing(view, job, name)
    return when if when and job.schedule.repeats and not when.covers(job) else None


def _on_topic(jobs: Sequence[Job], topic: str, *, in_request: bool = True) -> list[Job]:
    job_id = plain_id(topic)
    if by_id := [job for job in jobs if looks_like_id(job_id) and job.id == job_id]:
        return by_id
    if is_filler(topic):
        return _of_kind(jobs, topic)
    by_prompt = {job.id for job in jobs if mentions(_known_by(job), topic)}
    by_prompt = by_prompt or {job.id for job in jobs if _is_abbreviated(job, topic)}
    # One request can make several jobs. "Tram at 8, pills at 9" does not make the pills a tram.
    explained = {job.user_request for job in jobs if job.id in by_prompt}
    return [
        job
        for job in jobs
        if job.id in by_prompt
        or (in_request and job.user_request not in explained and mentions(job.listed_text, topic))
    ]


def _is_abbreviated(job: Job, topic: str) -> bool:
    wanted = set(stems(topic)) - _FILLER if topic.isascii() else set()
    return (
        bool(wanted)
        and _words_shared(wanted, keywords(job.name)) == len(wanted)
        and is_medicine(job)
    )


def _known_by(job: Job) -> str:
    calendar = job.schedule.calendar
    return f"{job.title or ''} {job.prompt}" + (f" calendar {calendar.words}" if calendar else "")


def _of_kind(jobs: Sequence[Job], filler: str) -> list[Job]:
    """For "my alarm", the jobs that were set as alarms. For "my reminder", any."""
    said = set(stems(filler))
    if named := [job for job in jobs if said and mentions(job.name, filler)]:
        return named if said.isdisjoint(stems("reminder")) else list(jobs)
    if "timer" in said:
        return [job for job in jobs if _is_timer(job)]
    if "alarm" not in said:
        return list(jobs)
    return [j for j in jobs if any(mentions(f"{j.name} {j.user_request}", w) for w in _ALARM_WORDS)]


def _is_timer(job: Job) -> bool:
    """Whether it comes once, soon after it was set."""
    due = None if job.schedule.repeats else job.schedule.next_after(job.created_at)
    return due is not None and due - job.created_at <= _LONGEST_TIMER


def label(pattern: str, job: Job) -> str | None:
    """The pattern as it reads in "3 tram reminders"; None if it is an id or only filler."""
    if plain_id(pattern) == job.id:
        return None
    spelled = {_stem(word): word for word in _spelled(job.prompt)}
    typed = (word.strip("\"'“”‘’.,!?") for word in pattern.lower().split())
    return " ".join(spelled.get(_stem(w), w) for w in typed if w and not is_filler(w)) or None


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


def is_filler(text: str) -> bool:
    """Whether it says nothing of a topic, as "my reminder" does not. An emoji does."""
    return set(stems(text)) <= _FILLER and (bool(stems(text)) or not text.strip(" ,"))


def mentions(text: str, pattern: str) -> bool:
    """Whether the text has each telling word of the pattern."""
    from rapidfuzz import fuzz

    wanted = stems(pattern)
    if not wanted or _UNSPACED_SCRIPT.search(pattern):
        return any(ord(letter) > 127 for letter in pattern) and pattern in text
    if any(unicodedata.category(sign) == "So" and sign not in text for sign in pattern):
        return False  # An emoji is a word too, and may be a "no".
    # With each pair run together, so that "pickup" finds "pick up".
    present = {*stems(text), *(_stem(a + b) for a, b in pairwise(_spelled(text)))}

    def appears(word: str) -> bool:
        if word in present or len(word) < _TYPO_LENGTH or not word.isalpha():
            return word in present
        return any(fuzz.ratio(word, other) >= _TYPO_SIMILARITY for other in present)

    telling = set(wanted) - _FILLER or set(wanted) - _GLUE
    return all(map(appears, telling)) if telling else set(wanted) == set(stems(text))
