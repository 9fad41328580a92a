"""What a report leaves unsaid, because the last "done" or the time of night says it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from tickler.domain.intents import Intent, MarkNotDone, with_id
from tickler.domain.job import Job
from tickler.domain.view import View
from tickler.english.medicines import is_medicine
from tickler.english.reports.claim import Claim, Sense, Times
from tickler.english.reports.vocabulary import Kind
from tickler.english.time_filter import HOURS_OF, NIGHT_ENDS
from tickler.recurrence.formatting import say_time
from tickler.recurrence.instants import to_wall

_JUST_SAID = timedelta(minutes=15)


def just_marked(view: View, claims: Sequence[Claim]) -> list[Job]:
    """The jobs of the "done" that this message may add to or correct."""
    change = view.user.last_change
    if change is None or not any(claim.things or claim.sense is Sense.NOT_DONE for claim in claims):
        return []
    changed = (job for job in view.jobs(finished=True) if job.changed_by == change.id)
    recent = (job for job in changed if view.said_at - job.updated_at <= _JUST_SAID)
    return [
        job
        for job in recent
        if "last_marks" in job.before and any(m.now for m in job.last_marks[-1:])
    ]


def completed(
    view: View, claims: Sequence[Claim], marked: Sequence[Job], *, may_be_log: bool
) -> list[Claim]:
    are_entries = any(Kind.CLOCK in claim.when for claim in claims) and all(map(_is_dose, claims))
    are_entries = are_entries and may_be_log and any(map(is_medicine, view.jobs()))
    with_sense = (_with_sense(view, claim, marked, is_entry=are_entries) for claim in claims)
    return [_with_times(view, claim, marked) for claim in with_sense]


def _with_sense(view: View, claim: Claim, marked: Sequence[Job], *, is_entry: bool) -> Claim:
    """With no verb, it may add to a "done", as "the iron too" does, or be an entry in a log."""
    if claim.sense:
        return claim
    goes_on = claim.joint in ("and", "plus") or claim.others & {Kind.TOO, Kind.ONLY, Kind.SAME}
    if claim.things and marked and goes_on and not claim.has_pronouns_only:
        return replace(claim, sense=Sense.DONE, others=claim.others | {Kind.SAME})
    if not (is_entry or _is_singled_out(claim)):
        return claim
    corrected = [job for thing in claim.things for job in thing.jobs if job in marked]
    if corrected and not claim.day:
        claim.when[Kind.DAY] = _time_of_last_mark(view, corrected[0]).get(Kind.DAY, "today")
    return replace(claim, sense=Sense.DONE, is_doubtful=True)


def _with_times(view: View, claim: Claim, marked: Sequence[Job]) -> Claim:
    if Kind.SAME in claim.others and marked and not claim.is_timed:
        claim = replace(claim, when=_time_of_last_mark(view, marked[0]))
    if Kind.DAY in claim.which and Kind.PART in claim.when and Kind.DAY not in claim.when:
        claim.which[Kind.PART] = claim.when.pop(Kind.PART)
    if to_wall(view.said_at, view.user.zone).hour < NIGHT_ENDS and claim.sense is not Sense.PUT_OFF:
        for times in (claim.which, claim.when):
            if times.get(Kind.DAY) == "today" and times.get(Kind.PART) in ("evening", "night"):
                times[Kind.DAY] = "yesterday"
    return claim


def _is_dose(claim: Claim) -> bool:
    """Whether it may be an entry with no verb, as in "iron 8:05, insulin 8:30"."""
    are_doses = all(
        all(map(is_medicine, thing.jobs)) if thing.jobs else thing.is_plural or claim.which
        for thing in claim.things
    )
    return bool(claim.things or claim.which) and are_doses


def _is_singled_out(claim: Claim) -> bool:
    """As in "only the iron"."""
    is_named = all(thing.jobs for thing in claim.things) and _is_dose(claim)
    return is_named and bool(claim.others & {Kind.ONLY, Kind.NOW})


def _time_of_last_mark(view: View, job: Job) -> Times:
    done = job.last_marks[-1].now
    if done is None or (done.is_timed and done.at == done.said_at):
        return {}
    wall = to_wall(done.at, view.user.zone)
    day = {Kind.DAY: f"{wall.day} {wall:%B}"}
    if done.is_timed:
        return day | {Kind.CLOCK: f"at {say_time(wall.time())}"}
    return day | {Kind.PART: next(part for part, hours in HOURS_OF.items() if wall.hour in hours)}


def taken_back(claims: Sequence[Claim], marked: Sequence[Job]) -> list[Intent]:
    """What "I only took the iron" and "I meant the iron" say of the others just marked."""
    named = [job for claim in claims for thing in claim.things for job in thing.jobs]
    corrects = any(
        claim.sense is Sense.DONE
        and (Kind.ONLY in claim.others or (claim.verb and claim.verb.text == "meant"))
        for claim in claims
    )
    others = (job for job in marked if corrects and named and job not in named)
    return [MarkNotDone(with_id(job.id)) for job in others]
