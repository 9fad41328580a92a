"""Joining a report's clauses into whole claims."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tickler.english.reports.clauses import Claim, Sense, read_clause, split_clauses
from tickler.english.reports.terms import Term
from tickler.english.reports.vocabulary import Kind


def read_claims(terms: Sequence[Term]) -> tuple[list[Claim], list[list[Term]]]:
    """The claims, and the clauses that are only remarks."""
    claims: list[Claim] = []
    remarks: list[list[Term]] = []
    follows_remark = False
    for joint, clause in split_clauses(terms):
        found = read_clause(clause)
        if found is None:
            remarks.append(clause)
        for claim in found or ():
            # With no joint, the remark may govern it: "I dreamt I took them".
            claim.is_doubtful |= follows_remark and not joint and claim.sense is not Sense.PUT_OFF
            claim.joint, joint, follows_remark = "." if follows_remark else joint, "", False
            if claim.sense or claim.things or claim.which or claim.when:
                _add(claims, claim)
            elif claims and Kind.SUBJECT not in claim.others:
                claims[-1].others |= claim.others
        follows_remark = found is None
    for last, claim in pairwise(claims):
        _carry_over(last, claim)
    return claims, remarks


def _add(claims: list[Claim], claim: Claim) -> None:
    """Add a clause's claim, or make it part of the one before."""
    last = claims[-1] if claims else None
    if last and claim.verb and claim.verb.kind is Kind.EXCEPT and last.things:
        last.sense = last.sense or Sense.DONE
    is_bare = last and not (last.things or last.which or last.when)
    if last and is_bare and (last.sense, claim.sense) == (Sense.NOT_DONE, Sense.DONE):
        last.sense = None  # As in "forgot, just took it".
    if (
        last is None
        or (last.sense and claim.sense and last.sense is not claim.sense)
        or (
            last.sense
            and not (last.things or last.which or last.when)
            and _changes_subject(last, claim)
        )
    ):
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
    return replace(
        first,
        sense=second.sense or first.sense,
        verb=second.verb or first.verb,
        things=[*first.things, *second.things],
        which=first.which | second.which,
        when=first.when | second.when,
        meal=second.meal or first.meal,
        others=first.others | second.others,
        is_verb_last=first.is_verb_last or second.is_verb_last,
        is_time_first=(first.is_time_first or second.is_time_first)
        and not (first.things and second.when),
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
    if not (is_new_day or claim.when.keys() & last.when.keys()):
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
    if (
        claim.sense is None
        and claim.joint != "but"
        and (claim.joint != "." or last.sense is Sense.DONE)
    ):
        claim.sense, claim.verb = last.sense, last.verb
        claim.is_doubtful |= claim.joint == "." and not (claim.when or Kind.TOO in claim.others)
    if claim.sense is Sense.PUT_OFF:
        return
    if claim.sense is not last.sense and claim.has_pronouns_only and last.things:
        # As in "forgot the iron this morning, just took it".
        claim.things, claim.which = last.things, {} if claim.day else last.when | last.which
    is_rest = any(thing.has(Kind.REST) for thing in claim.things)
    if (
        last.day
        and not (claim.day or Kind.NOW in claim.others)
        and (last.day != "today" or is_rest)
    ):
        is_exception = claim.verb is not None and claim.verb.kind in (Kind.EXCEPT, Kind.NOT)
        claim.is_doubtful |= not (last.is_time_first or claim.when or claim.which or is_exception)
        part = (
            {Kind.PART: p}
            if is_exception and (p := (last.when | last.which).get(Kind.PART)) and not claim.which
            else {}
        )
        claim.when, claim.is_time_first = (
            {Kind.DAY: last.day} | part | claim.when,
            last.is_time_first,
        )
