"""Reports: messages that say what was done, missed or put off, and when.

A message becomes terms, its clauses become claims or remarks, and the claims become intents.
"""

import re
from typing import NamedTuple

from tickler.domain.intents import Intent, Snooze
from tickler.domain.view import View, jobs_with_unanswered
from tickler.english.reports.context import completed, just_marked, taken_back
from tickler.english.reports.doubts import asks_for_something, halved, is_a_report, is_sure
from tickler.english.reports.joining import read_claims
from tickler.english.reports.meaning import intents_of
from tickler.english.reports.terms import Term, has, terms_of
from tickler.english.reports.vocabulary import VERBS, Kind
from tickler.recurrence.formatting import quote
from tickler.refusal import Refusal

__all__ = ["Report", "asks_for_something", "read_report"]

_LONGEST = 400
_DENYING_SIGNS = re.compile("[❌❎✖🚫👎🤮]")
_POLITE_REQUEST = re.compile(r"\b(?:can|could|would|will) (?:you|u) [^?.]*\?", re.I)


class Report(NamedTuple):
    intents: list[Intent]
    is_sure: bool

    @property
    def is_only_reading(self) -> bool:
        """A snooze with no name may ask for something else, if no delivery is waiting."""
        snoozes = (each for each in self.intents if isinstance(each, Snooze))
        return self.is_sure and not any(each.only_after_delivery for each in snoozes)


def read_report(view: View, message: str) -> Report | None:
    """With a model, code is sure only of a report that has no other words in it."""
    if len(message) > _LONGEST or _DENYING_SIGNS.search(message):
        return None
    if "?" in _POLITE_REQUEST.sub("", message):
        return None
    terms = _terms(view, message)
    claims, remarks = read_claims(terms)
    marked = just_marked(view, claims)
    is_a_routine = any(term.text in ("take", "every") for term in terms)
    claims = completed(view, claims, marked, may_be_log=not is_a_routine)
    if job := halved(claims):
        raise Refusal(
            f"{quote(job.name)} is one reminder, so I can record only all of it or none, and "
            'nothing changed. Say "done" or "not done", or set a reminder for each.'
        )
    if not is_a_report(claims, remarks, follows_done=bool(marked)):
        return None
    is_for_model = view.has_model and (remarks or any(claim.has_remark for claim in claims))
    asked = [*taken_back(claims, marked), *intents_of(view, claims)]
    return Report(asked, is_sure(claims, remarks, terms) and not is_for_model)


def _terms(view: View, message: str) -> list[Term]:
    """Finished jobs take more reads, so they are searched only for a word that may name one."""
    live = [job for job in view.jobs() if job.kind == "reminder"]
    terms = terms_of(live, message)
    if not (has(terms, Kind.UNKNOWN) and has(terms, *VERBS)):
        return terms
    every = [job for job in jobs_with_unanswered(view) if job.kind == "reminder"]
    return terms if every == live else terms_of(every, message)
