"""Joining a report's clauses into whole claims."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tickler.english.reports.claim import Claim, Sense, Thing
from tickler.english.reports.clauses import read_clause, split_clauses
from tickler.english.reports.terms import Term
from tickler.english.reports.vocabulary import Kind


def read_claims(terms: Sequence[Term]) -> tuple[list[Claim], list[list[Term]]]:
    """The claims, and the clauses that are only remarks."""
    claims: list[Claim] = []
    remarks: list[list[Term]] = []
    aside: list[Term] = []
    for joint, clause in split_clauses(terms):
        found = read_clause(clause)
        if found is None:
            remarks.append(clause)
            aside += clause
        for claim in found or ():
            # With no joint, the remark may govern it: "I dreamt I took them".
            claim.is_doubtful |= bool(aside) and not joint and claim.sense is not Sense.PUT_OFF
            claim.joint = "." if aside else joint
            if claim.sense or not claim.is_bare:
                _take_clues(claim, aside)
                _add(claims, claim)
                joint, aside = "", []
            elif claims and Kind.SUBJECT not in claim.others:
                claims[-1].others |= claim.others
    # A time that was joined to nothing must not borrow a verb, and so claim a dose of its own.
    stray = [claim for claim in claims if not (claim.sense or claim.things or claim.which)]
    claims = [claim for claim in claims if claim not in stray]
    for claim in claims:
        claim.is_doubtful |= any(each.day != "today" for each in stray)
    for last, claim in pairwise(claims):
        _carry_over(last, claim)
    return claims, remarks


def _take_clues(claim: Claim, aside: Sequence[Term]) -> None:
    """The remarks before it may give its name or its day, though only as a guess."""
    if claim.sense in (None, Sense.PUT_OFF):
        return
    names = [term for term in aside if term.kind is Kind.NAME]
    if len({term.text for term in names}) == 1 and claim.has_pronouns_only:
        claim.things, claim.is_doubtful = [Thing()], True
        claim.things[0].add(names[0])
    days = [at for at, term in enumerate(aside) if term.is_past_day]
    if len(days) == 1 and not (claim.day or Kind.NOW in claim.others):
        said = (term for term in aside[days[0] : days[0] + 2] if term.kind in (Kind.DAY, Kind.PART))
        claim.when = {term.kind: term.text for term in said} | claim.when
        claim.is_doubtful = True


def _add(claims: list[Claim], claim: Claim) -> None:
    """Add a clause's claim, or make it part of the one before."""
    if not claims:
        claims.append(claim)
        return
    last = claims[-1]
    if claim.verb and claim.verb.kind is Kind.EXCEPT and last.things:
        last.sense = last.sense or Sense.DONE
    if last.is_bare and (last.sense, claim.sense) == (Sense.NOT_DONE, Sense.DONE):
        last.sense = None  # As in "forgot, just took it".
    is_opposed = last.sense and claim.sense and last.sense is not claim.sense
    if is_opposed or (last.sense and last.is_bare and _changes_subject(last, claim)):
        claims.append(claim)
    elif not (last.things or last.which or (last.sense and last.when)):
        # As in "Yesterday, I took it" and "Done. Took both".
        claims[-1] = _merged(last, claim)
    elif _refers_back(last, claim):
        claims[-1:] = _with_time(last, claim)
    elif _continues_list(last, claim):
        claims[-1] = _merged(last, claim)
    else:
        claims.append(claim)


def _changes_subject(last: Claim, claim: Claim) -> bool:
    """As in "Done. I took the iron yesterday", where the "done" is of what has just come."""
    is_aside = claim.day not in (None, "today") or Kind.TOO in last.others | claim.others
    return bool(claim.things or claim.which) and not claim.has_pronouns_only and is_aside


def _merged(first: Claim, second: Claim) -> Claim:
    is_time_first = first.is_time_first or second.is_time_first
    is_again = first.verb is not None and first.verb.kind is Kind.AGAIN
    return replace(
        first,
        sense=second.sense or first.sense,
        verb=first.verb if is_again else second.verb or first.verb,
        things=[*first.things, *second.things],
        which=first.which | second.which,
        when=first.when | second.when,
        meal=second.meal or first.meal,
        others=first.others | second.others,
        is_verb_last=first.is_verb_last or second.is_verb_last,
        is_time_first=is_time_first and not (first.things and second.when),
        has_remark=first.has_remark or second.has_remark,
        is_doubtful=first.is_doubtful or second.is_doubtful,
    )


def _refers_back(last: Claim, claim: Claim) -> bool:
    """As the second clause does in "took the iron, had it at 7"."""
    is_heading = claim.joint == "." and Kind.DAY in claim.when and not (claim.sense or claim.things)
    is_one_of_them = any(thing.has(Kind.IT) for thing in claim.things) and any(
        thing.is_plural for thing in last.things
    )
    return claim.has_pronouns_only and not (is_heading or (is_one_of_them and claim.when))


def _with_time(last: Claim, claim: Claim) -> list[Claim]:
    """One claim or, for a second time such as "at 7 and at 6pm", two."""
    merged = _merged(last, replace(claim, things=[]))
    is_new_day = Kind.DAY in claim.when and bool(last.day) and claim.joint == "and"
    if not (is_new_day or any(last.when.get(k, w) != w for k, w in claim.when.items())):
        return [merged]
    day = {Kind.DAY: last.when[Kind.DAY]} if Kind.DAY in last.when else {}
    which = {} if is_new_day and Kind.DAY in last.which else last.which
    return [last, replace(merged, which=which, when=day | claim.when)]


def _continues_list(last: Claim, claim: Claim) -> bool:
    if not claim.things or claim.which or claim.joint in (".", "but") or claim.is_time_first:
        return False
    is_closed = (
        (last.when and not last.is_time_first)
        or last.meal
        or (Kind.NOW in last.others and claim.when)
    )
    is_bare_name = claim.things[0].names and Kind.ARTICLE not in claim.others
    if is_closed or (last.which and not (is_bare_name and Kind.DAY not in claim.when)):
        return False
    shares_verb = claim.sense is None or claim.verb is last.verb
    return shares_verb or (last.sense is None and claim.is_verb_last)


def _carry_over(last: Claim, claim: Claim) -> None:
    """What a claim leaves unsaid, it shares with the one before."""
    is_parted = claim.joint == "but" or (claim.joint == "." and last.sense is not Sense.DONE)
    if claim.sense is None and not is_parted:
        claim.sense, claim.verb = last.sense, last.verb
        claim.is_doubtful |= claim.joint == "." and not (claim.when or Kind.TOO in claim.others)
    if claim.sense is Sense.PUT_OFF:
        return
    if claim.sense is not last.sense and claim.has_pronouns_only and last.things:
        # As in "forgot the iron this morning, just took it".
        claim.things, claim.which = last.things, {} if claim.day else last.when | last.which
    if Kind.SAME in claim.others and not claim.is_timed:
        claim.when = dict(last.when)
    is_dated = claim.day or Kind.NOW in claim.others
    is_rest = any(thing.has(Kind.REST) for thing in claim.things)
    if last.day and not is_dated and (last.day != "today" or is_rest):
        _carry_day(last, claim)


def _carry_day(last: Claim, claim: Claim) -> None:
    """An exception, as in "took all yesterday morning but not the iron", shares its part too."""
    is_exception = claim.verb is not None and claim.verb.kind in (Kind.EXCEPT, Kind.NOT)
    kinds = (Kind.DAY, Kind.PART) if is_exception and not claim.which else (Kind.DAY,)
    shared = {kind: words for kind, words in (last.when | last.which).items() if kind in kinds}
    claim.is_doubtful |= not (last.is_time_first or claim.when or claim.which or is_exception)
    claim.when, claim.is_time_first = shared | claim.when, last.is_time_first
