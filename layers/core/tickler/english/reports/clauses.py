"""Cutting a report into clauses, and reading each as claims or as a remark."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tickler.english.reports.claim import Claim, Sense, Thing
from tickler.english.reports.terms import Term, has
from tickler.english.reports.vocabulary import NOUNS, THINGS, TIMES, Kind

_SENSES = {
    **dict.fromkeys((Kind.TOOK, Kind.HAD, Kind.DONE, Kind.DOWN), Sense.DONE),
    **dict.fromkeys((Kind.MISSED, Kind.NOT, Kind.EXCEPT), Sense.NOT_DONE),
    Kind.SKIPPING: Sense.SKIPPED,
    **dict.fromkeys((Kind.AGAIN, Kind.REMIND), Sense.PUT_OFF),
}
_UNREAD = {Kind.UNKNOWN, Kind.NO, Kind.ASKING}
# After one of these, what follows a dose only says how or why it was had.
_ACCOMPANYING = {"with", "w", "after", "on", "in", "at", "over", "during"}
_EXPLAINING = {
    *("before", "b", "while", "when", "as", "like", "since", "once", "right", "without", "no"),
    *("feeling", "feel", "going", "heading", "fell", "stomach", "tummy", "good", "fine", "here"),
    *("off to", "busy"),
}
_SUBORDINATING = {"when", "after", "once", "before", "while", "as"}
# These make another verb of it, or a plan: "took it back", "done by Friday", "about to take".
_PARTICLES = {"out", "off", "back", "to", "away", "apart", "easy", "up", "by", "until", "every"}
_HANDLING = {
    *("bottle", "box", "pack", "refill", "prescription", "script", "from", "for", "into", "home"),
    *("upstairs", "downstairs", "along", "outside", "ready", "prescribed", "refilled"),
}
_AUXILIARIES = {"to", "will", "ill", "would", "id", "should", "could", "must", "be", "get"}
_ONGOING = {"taking", "takin", "having", "swallowing"}
_MEALS = {"breakfast": "morning", "brekkie": "morning", "dinner": "evening", "supper": "evening"}


def split_clauses(terms: Sequence[Term]) -> Iterator[tuple[str, list[Term]]]:
    """Each clause, with the joint before it. People often leave that out."""
    joint, clause = "", list[Term]()
    for term in terms:
        if clause and (term.kind is Kind.JOINT or _opens_another(clause, term)):
            yield joint, clause
            joint, clause = "", []
        if term.kind is Kind.JOINT:
            joint = joint if joint in (".", "but") else term.text
        else:
            clause.append(term)
    if clause:
        yield joint, clause


def read_clause(clause: Sequence[Term]) -> list[Claim] | None:
    """Its claims, which have no sense if it has no verb. None if it is a remark."""
    if has(clause, Kind.ASKING):
        return None
    if (at := _verb_at(clause)) is None:
        read, rest = _until_unread(clause)
        is_stated = any(term.text in ("is", "are", "was", "were", "still") for term in read)
        is_item = (_has_thing(read) or has(read, Kind.CLOCK)) and _is_manner(rest) and not is_stated
        return _with_rest(_claims(read), rest) if is_item or not rest else None
    verb, head = clause[at], [term for term in clause[:at] if term.kind is not Kind.NO]
    start = max((n + 1 for n, t in enumerate(head) if t.kind in (*_UNREAD, Kind.DOWN)), default=0)
    lead, head = head[:start], head[start:]
    tail, rest = _until_unread(clause[at + 1 :], after_verb=True)
    if _is_of_something_else(lead, verb, [*head, *tail], rest):
        return None
    is_loose = _only_got(verb, tail) or bool(
        rest and not _has_thing([*head, *tail]) and verb.kind is Kind.SKIPPING
    )
    claims = _claims([*head, verb, *tail])
    for claim in claims:
        claim.sense, claim.verb = _SENSES[verb.kind], verb
        claim.is_verb_last, claim.is_doubtful = has(head, *THINGS), bool(lead) or is_loose
    return _with_rest(claims, rest)


def _has_thing(terms: Sequence[Term]) -> bool:
    return has(terms, *THINGS) or _has_possessive(terms)


def _has_possessive(terms: Sequence[Term]) -> bool:
    return any(term.is_possessive for term in terms)


def _opens_another(clause: Sequence[Term], term: Term) -> bool:
    verb = _verb_at(clause)
    if term.kind is Kind.EXCEPT or _SENSES.get(term.kind) is Sense.PUT_OFF:
        return clause[-1].kind is not Kind.SUBJECT
    if term.kind is Kind.SUBJECT and clause[-1].text in _SUBORDINATING:
        return False
    if term.kind in (Kind.SUBJECT, Kind.ASKING):
        return verb is not None or has(clause, *_UNREAD)
    if verb is None:
        return False
    if term.kind in _SENSES and term.kind not in (Kind.DONE, Kind.DOWN):
        return term.kind is not Kind.HAD or not has(clause[verb:], *_UNREAD)
    is_whole = has(clause[:verb], *NOUNS) and clause[-1].kind not in _UNREAD
    return is_whole and term.kind is Kind.NAME


def _verb_at(clause: Sequence[Term]) -> int | None:
    for at, term in enumerate(clause):
        if term.text in _SUBORDINATING and has(clause[:at], *NOUNS):
            return None
        follows_thing = has(clause[:at], *THINGS) and not has(clause[:at], *_UNREAD)
        is_verb = term.kind is not Kind.DOWN or (follows_thing and _ends_clause(clause, at))
        if term.kind in _SENSES and is_verb:
            return at
    return None


def _ends_clause(clause: Sequence[Term], at: int) -> bool:
    rest = clause[at + 1 :]
    closing = (*TIMES, Kind.FILLER, Kind.NOW, Kind.TOO, Kind.DONE)
    return all(term.kind in closing for term in rest) or rest[0].text in ("with", "w")


def _is_of_something_else(
    lead: Sequence[Term], verb: Term, read: Sequence[Term], rest: Sequence[Term]
) -> bool:
    """As in "took the dog out", "the refill is done" and "about to take it"."""
    if lead and (lead[-1].text in _AUXILIARIES or has(lead, *NOUNS)):
        return True
    if _SENSES[verb.kind] is Sense.PUT_OFF:
        is_plan = verb.text.endswith(("take", "do", "have")) and _is_manner(rest)
        return bool(rest) and not is_plan and rest[0].text not in ("when", "once", "instead")
    if verb.text == "not" and not _has_thing(read):
        return True  # It corrects something else: "not yesterday", "not at 8".
    if _only_got(verb, read) and all(term.text == "it" for term in read if term.kind in THINGS):
        return True
    if rest and read and read[-1].is_possessive and not _is_manner(rest):
        return True  # As in "missed last night's bus".
    if verb.text in _ONGOING and not has(read, Kind.NOW, Kind.EARLY):
        return True
    if not _has_thing(read):
        is_skipped_then = verb.kind is Kind.SKIPPING and has(read, *TIMES)
        is_whole = is_skipped_then or (verb.kind is Kind.DONE and _is_manner(rest))
        return bool(lead or (rest and not is_whole))
    is_weak = verb.kind in (Kind.HAD, Kind.NOT)
    return bool(rest) and (rest[0].text in _PARTICLES or (is_weak and not _is_manner(rest)))


def _only_got(verb: Term, read: Sequence[Term]) -> bool:
    """With no "down" or "done", it may say only that a message came."""
    return verb.text == "got" and not has(read, Kind.DONE, Kind.DOWN)


def _until_unread(
    terms: Sequence[Term], *, after_verb: bool = False
) -> tuple[Sequence[Term], Sequence[Term]]:
    for at, term in enumerate(terms):
        is_particle = after_verb and _ends_clause(terms, at)
        leads_on = has(terms[at + 1 : at + 3], *TIMES, Kind.REST)
        is_stray = (
            not leads_on if term.kind is Kind.FROM else term.kind is Kind.DOWN and not is_particle
        )
        if term.kind in _UNREAD or is_stray:
            return terms[:at], terms[at:]
    return terms, []


def _is_manner(rest: Sequence[Term]) -> bool:
    return bool(rest) and rest[0].text in _ACCOMPANYING | _EXPLAINING


def _with_rest(claims: list[Claim], rest: Sequence[Term]) -> list[Claim]:
    """Takes the time from "with dinner at 7", and doubts any other words that may matter."""
    claim = claims[-1]
    claim.has_remark = bool(rest)
    claim.meal = next((_MEALS[term.text] for term in rest[:3] if term.text in _MEALS), None)
    is_together = any(term.text in _ACCOMPANYING for term in rest[:1])
    is_together = is_together or any(term.text == "bed" for term in rest[:3])
    # As in "I'll take it when I get home at 7".
    is_together = is_together or (claim.sense is Sense.PUT_OFF and not claim.when)
    for before, term in pairwise(rest):
        is_time = term.kind in TIMES and not (term.kind is Kind.CLOCK and term.text[0].isdigit())
        if term.kind in TIMES and (before.kind is Kind.ARTICLE or term.text.startswith("the ")):
            continue  # As in "with my morning coffee".
        if is_time and (is_together or not _is_manner(rest)) and term.kind not in claim.when:
            claim.when[term.kind] = term.text
            claim.is_doubtful |= not is_together
        elif term.kind in (*TIMES, Kind.NAME, Kind.PILL, Kind.PILLS):
            claim.is_doubtful = True
    if rest and not _is_manner(rest) and claim.sense in (None, Sense.DONE):
        claim.is_doubtful |= not _is_whole(claim) or any(t.text in _HANDLING for t in rest[:2])
    return claims


def _is_whole(claim: Claim) -> bool:
    """Whether any more words are an aside. After "took both", they may be its noun."""
    return bool(claim.verb) and any(t.has(Kind.NAME, Kind.IT, Kind.THEM) for t in claim.things)


def _claims(terms: Sequence[Term]) -> list[Claim]:
    claims = [Claim()]
    for at, term in enumerate(terms):
        if _begins_another(claims[-1], term):
            claims.append(Claim())
        claim = claims[-1]
        if term.kind in THINGS:
            claim.things = claim.things or [Thing()]
            claim.things[0].add(term)
        elif term.kind in TIMES and _says_which(terms, at, claim):
            claim.which[term.kind] = term.text
        elif term.kind in TIMES:
            claim.when[term.kind] = term.text
            claim.is_time_first = not (claim.things or claim.which or has(terms[:at], *_SENSES))
        else:
            claim.others.add(term.kind)
    return claims


def _begins_another(claim: Claim, term: Term) -> bool:
    thing = claim.things[0] if claim.things else Thing()
    if term.kind is Kind.NAME:
        return bool(thing.names) and not any(job in thing.jobs for job in term.jobs)
    has_noun = thing.has(*NOUNS) and Kind.FROM not in claim.others
    is_next = term.kind is Kind.ARTICLE or (term.is_possessive and bool(thing.names))
    return term.kind in claim.when or (has_noun and is_next)


def _says_which(terms: Sequence[Term], at: int, claim: Claim) -> bool:
    """Whether a time picks out the dose, as in "the 6pm one", "Monday's" or "the one from 9"."""
    term = terms[at]
    if term.kind is Kind.WAIT or term.text.lower().startswith(("at ", "around ")):
        return False
    end = next((n for n in range(at, len(terms)) if terms[n].kind not in TIMES), len(terms))
    before = next((each.kind for each in reversed(terms[:at]) if each.kind not in TIMES), None)
    if _has_possessive(terms[at:end]) or before in (Kind.FROM, Kind.ARTICLE):
        return True
    if term.kind is Kind.CLOCK and has(terms[end : end + 1], Kind.COUNT):
        return False
    has_noun = any(thing.has(*NOUNS) for thing in claim.things)
    is_before_noun = has(terms[end : end + 1], *NOUNS, Kind.COUNT) and not has_noun
    return is_before_noun and (before is not None or term.kind is not Kind.DAY)
