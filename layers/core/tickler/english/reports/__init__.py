"""Reports: messages that say what was done, missed or put off, and when.

A message becomes terms, its clauses become claims or remarks, and the claims become intents.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from tickler.domain.intents import Intent, MarkNotDone, with_id
from tickler.domain.job import Job
from tickler.domain.view import View, jobs_with_unanswered
from tickler.english.medicines import is_medicine
from tickler.english.reports.claims import read_claims
from tickler.english.reports.clauses import Claim, Sense, Times
from tickler.english.reports.doubts import asks_for_something, is_a_report, is_sure, with_clues
from tickler.english.reports.meaning import intents_of
from tickler.english.reports.terms import Term, has, terms_of
from tickler.english.reports.vocabulary import VERBS, Kind
from tickler.english.time_filter import HOURS_OF, NIGHT_ENDS
from tickler.recurrence.formatting import say_time
from tickler.recurrence.instants import to_wall

__all__ = ["Report", "asks_for_something", "read_report"]

_LONGEST = 400
_JUST_SAID = timedelta(minutes=15)
_DENYING_SIGNS = re.compile("[❌❎✖🚫👎🤮]")
_POLITE_REQUEST = re.compile(r"\b(?:can|could|would|will) (?:you|u) [^?.]*\?", re.I)


class Report(NamedTuple):
    intents: list[Intent]
    is_sure: bool


def read_report(view: View, message: str) -> Report | None:
    """With a model, code is sure only of a report that has no other words in it."""
    if len(message) > _LONGEST or _DENYING_SIGNS.search(message):
        return None
    if "?" in _POLITE_REQUEST.sub("", message):
        return None
    terms = _terms(view, message)
    claims, remarks = read_claims(terms)
    marked = _just_marked(view, claims)
    are_entries = any(Kind.CLOCK in claim.when for claim in claims) and all(map(_is_dose, claims))
    are_entries = are_entries and any(map(is_medicine, view.jobs()))
    claims = [_completed(view, claim, marked, is_entry=are_entries) for claim in claims]
    if not is_a_report(claims, remarks, follows_done=bool(marked)):
        return None
    is_for_model = view.has_model and (remarks or any(claim.has_remark for claim in claims))
    is_plain = is_sure(claims, remarks, terms) and not is_for_model
    if not is_plain:
        claims = [with_clues(claim, remarks, points_back=has(terms, Kind.SAME)) for claim in claims]
    asked = [*_taken_back(claims, marked), *intents_of(view, claims)]
    return Report(asked, is_plain)


def _terms(view: View, message: str) -> list[Term]:
    """Finished jobs take more reads, so they are searched only for a word that may name one."""
    terms = terms_of([job for job in view.jobs() if job.kind == "reminder"], message)
    if has(terms, Kind.UNKNOWN) and has(terms, *VERBS):
        return terms_of([j for j in jobs_with_unanswered(view) if j.kind == "reminder"], message)
    return terms


def _just_marked(view: View, claims: Sequence[Claim]) -> list[Job]:
    """The jobs of the "done" that this message may add to or correct."""
    change = view.user.last_change
    if change is None or not any(claim.things or claim.sense is Sense.NOT_DONE for claim in claims):
        return []
    changed = (job for job in view.jobs(finished=True) if job.changed_by == change.id)
    recent = (job for job in changed if view.said_at - job.updated_at <= _JUST_SAID)
    return [job for job in recent if "last_marks" in job.before and job.last_marks[-1].now]


def _completed(view: View, claim: Claim, marked: Sequence[Job], *, is_entry: bool) -> Claim:
    """The claim with what the conversation and the clock leave unsaid."""
    goes_on = claim.joint in ("and", "plus") or claim.others & {Kind.TOO, Kind.ONLY, Kind.SAME}
    if claim.sense is None and claim.things and marked and goes_on and not claim.has_pronouns_only:
        claim = replace(claim, sense=Sense.DONE, others=claim.others | {Kind.SAME})
    elif claim.sense is None and (is_entry or _is_singled_out(claim)):
        claim = replace(claim, sense=Sense.DONE, is_doubtful=True)
        corrected = [job for thing in claim.things for job in thing.jobs if job in marked]
        if corrected and not claim.day:
            claim.when[Kind.DAY] = _time_of_last_mark(view, corrected[0]).get(Kind.DAY, "today")
    if (
        Kind.SAME in claim.others
        and marked
        and not (claim.when or claim.which or Kind.NOW in claim.others)
    ):
        claim = replace(claim, when=_time_of_last_mark(view, marked[0]))
    if Kind.DAY in claim.which and Kind.PART in claim.when and Kind.DAY not in claim.when:
        claim.which[Kind.PART] = claim.when.pop(Kind.PART)
    is_small_hours = to_wall(view.said_at, view.user.zone).hour < NIGHT_ENDS
    for times in (
        (claim.which, claim.when) if is_small_hours and claim.sense is not Sense.PUT_OFF else ()
    ):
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


def _taken_back(claims: Sequence[Claim], marked: Sequence[Job]) -> list[Intent]:
    """What "I only took the iron" and "I meant the iron" say of the others just marked."""
    named = [job for claim in claims for thing in claim.things for job in thing.jobs]
    corrects = any(
        claim.sense is Sense.DONE
        and (Kind.ONLY in claim.others or (claim.verb and claim.verb.text == "meant"))
        for claim in claims
    )
    others = (job for job in marked if corrects and named and job not in named)
    return [MarkNotDone(with_id(job.id)) for job in others]
