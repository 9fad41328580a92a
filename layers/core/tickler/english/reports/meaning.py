"""The intents that a report's claims stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tickler.domain import intents
from tickler.domain.intents import Intent, JobRef, Named, Scope, Several, WithIds
from tickler.domain.job import Job
from tickler.domain.occurrences import open_occurrence
from tickler.domain.view import View, jobs_with_unanswered
from tickler.english.job_names import matching, part_named
from tickler.english.medicines import is_medicine
from tickler.english.reports.claim import Claim, Sense, Thing, Times
from tickler.english.reports.vocabulary import Kind

_PARTS = {
    "night": "at night",
    "supper": "between 4pm and 8:29pm",
    "bedtime": "between 8:30pm and 3am",
}


def intents_of(view: View, claims: Sequence[Claim]) -> list[Intent]:
    """Names come first, as "both" and "the rest" are what is left once those are settled."""
    days = (each for claim in claims for each in _by_day(claim))
    found = [each for claim in days for each in _intents(view, claim)]
    return sorted(dict.fromkeys(found), key=_rank)


def _rank(intent: Intent) -> tuple[bool, ...]:
    is_done, several = isinstance(intent, intents.MarkDone), getattr(intent, "several", None)
    is_named = isinstance(intents.subject(intent), Named | WithIds)
    count = getattr(intent, "count", None) or 0
    is_plural = is_done and bool(several or count > 1 or not is_named)
    return isinstance(intent, intents.Snooze), several == "rest", is_plural, is_done and count == 1


def _by_day(claim: Claim) -> Iterator[Claim]:
    """One for each day of "Monday and Tuesday"."""
    for day in (claim.day or "").lower().split(" and "):
        if Kind.DAY in claim.which:
            yield replace(claim, which=claim.which | {Kind.DAY: day})
        else:
            yield replace(claim, when=claim.when | {Kind.DAY: day}) if day else claim


def _intents(view: View, claim: Claim) -> Iterator[Intent]:
    when = _phrase(claim.when)
    if not when and Kind.NOW in claim.others and claim.which.get(Kind.DAY, "today") != "today":
        when = "now"  # An earlier day's dose counts as had on that day, unless they say this.
    for thing in _distinct(claim.things):
        if claim.sense is Sense.PUT_OFF:
            yield _snooze(view, thing, when)
            continue
        jobs = _reference(view, claim, thing)
        count, several = _quantity(claim, thing, jobs)
        if claim.sense is Sense.DONE:
            yield intents.MarkDone(jobs, when, count=count, several=several)
        else:
            skips = claim.sense is Sense.SKIPPED
            yield intents.MarkNotDone(jobs, None, when, count, several, skips)


def _snooze(view: View, thing: Thing, until: str | None) -> Intent:
    """With nothing open by that name, the words may ask for a new reminder."""
    named = thing.jobs or (matching(view, _reminders(view), thing.noun) if thing.noun else ())
    if waiting := tuple(job.id for job in named if open_occurrence(view, job)):
        return intents.Snooze(WithIds(waiting), until)
    is_plural = thing.is_plural or thing.has(Kind.REST)
    jobs = WithIds(tuple(job.id for job in named)) if named else Scope.ALL if is_plural else None
    return intents.Snooze(jobs, until, only_after_delivery=not thing.has(Kind.REST))


def _distinct(things: Sequence[Thing]) -> list[Thing]:
    """Less the "both" of "iron and insulin, both taken"."""
    named = [thing for thing in things if thing.names]

    def sums_up(thing: Thing) -> bool:
        if not named or thing.has(Kind.NAME, Kind.REST):
            return False
        is_closing = thing is things[-1] and thing.kinds <= {Kind.ALL, Kind.THEM}
        return thing.count == len(named) or is_closing

    return [thing for thing in things if not sums_up(thing)] or [Thing()]


def _reference(view: View, claim: Claim, thing: Thing) -> JobRef | None:
    jobs, name, which = list(thing.jobs), " ".join(thing.names), _phrase(claim.which)
    if thing.noun and not (jobs or thing.count or thing.has(Kind.ALL, Kind.REST)):
        jobs, name = matching(view, _reminders(view), thing.noun), thing.noun
    if len(jobs) == 1 and claim.meal and not (which or claim.when.keys() - {Kind.DAY}):
        part = part_named(view, jobs[0], words := f"in the {claim.meal}")
        which = words if part and any(part.times(jobs[0])) else None
    if jobs and name and all(thing.names) and not which:
        return Named(name)
    jobs = jobs or _unnamed(view, claim, thing)
    if jobs:
        return WithIds(tuple(job.id for job in jobs), which or "")
    is_none = claim.verb is not None and claim.verb.text in ("none", "neither")
    return Scope.ALL if thing.is_plural or thing.has(Kind.REST) or is_none else None


def _unnamed(view: View, claim: Claim, thing: Thing) -> list[Job]:
    """What "my pills" or "last night's" may be. Nothing, if it is a reply to what came last."""
    is_pill = thing.has(Kind.PILL, Kind.PILLS)
    is_dated = (claim.day or Kind.PART in claim.when) and (not thing.is_pronoun or thing.is_plural)
    if not (is_pill or is_dated or claim.which or Kind.EARLY in claim.others):
        return []
    is_any_errand = claim.verb is not None and claim.verb.text in ("done", "did", "finished")
    medicines = [job for job in _reminders(view) if is_medicine(job)]
    return medicines if medicines and (is_pill or not is_any_errand) else _reminders(view)


def _reminders(view: View) -> list[Job]:
    own = (job for job in jobs_with_unanswered(view) if job.is_answered_by(view.user.owner))
    return [job for job in own if job.kind == "reminder"]


def _quantity(claim: Claim, thing: Thing, jobs: JobRef | None) -> tuple[int | None, Several | None]:
    is_one = thing.has(Kind.IT, Kind.ONE, Kind.PILL) and not thing.is_plural
    if thing.has(Kind.REST):
        return thing.count or (1 if is_one else None), "rest"
    if thing.jobs or isinstance(jobs, Named):
        is_each = thing.count or (thing.has(Kind.ALL) and not claim.is_verb_last)
        return None, "all" if is_each and claim.day and Kind.CLOCK not in claim.when else None
    if thing.count:
        return thing.count, None
    if jobs is None and claim.when and claim.sense is not Sense.DONE:
        return (1, None) if is_one else (None, "rest")
    if isinstance(jobs, WithIds):
        return (1, None) if is_one or not (thing.kinds or claim.which) else (None, "all")
    # "All done" may be said of one thing, and "them" of one dose's tablets.
    is_all_done = thing.kinds == {Kind.ALL} and claim.verb is not None and claim.verb.text == "done"
    is_timed = bool(claim.when)
    is_each = is_timed or (thing.has(Kind.ALL) and not is_all_done) or claim.sense is not Sense.DONE
    return None, "all" if jobs and is_each else None


def _phrase(times: Times) -> str | None:
    day, part, clock = (times.get(kind) for kind in (Kind.DAY, Kind.PART, Kind.CLOCK))
    part = part and _PARTS.get(part, f"in the {part}")
    is_bare = clock and clock[0].isdigit() and not clock.endswith("ago")
    clock = f"at {clock}" if is_bare else clock
    return " ".join(filter(None, (day, part, clock, times.get(Kind.WAIT)))) or None
