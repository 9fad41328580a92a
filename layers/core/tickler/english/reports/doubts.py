"""Judging whether a message's claims are a report, and whether its other words unsettle that."""

from collections.abc import Sequence
from itertools import combinations

from tickler.domain.job import Job
from tickler.english.reports.claim import Claim, Sense, Thing
from tickler.english.reports.terms import Term, has
from tickler.english.reports.vocabulary import Kind
from tickler.english.word_patterns import Patterns, Sentence

Remarks = Sequence[Sequence[Term]]

_HEDGES = Patterns("""
    only|unless|instead|if|half|almost|nearly|maybe|think|thought|guess|probably|might|mean
    wrong|mistake|kidding|joking|jk|lied|twice|double|extra|threw|vomited|spat|dropped|he|she
    not really|sure|all
    no wait
    wait no
    cant|dont remember|recall|know
    scratch that
""")
_REQUESTS = Patterns("""
    remind|reminder|snooze|move|change|skip|delete|cancel|stop|pause|mute|set|make|add|rename|undo
""")
_ASKING = Patterns("also|and|so? what|whats|when|which|how|why|list|show|did_i|have_i|can_you")
_NO_NEED = Patterns("no|dont need to remind|text")
_EXCUSES = Patterns("""
    im|i_am|were|we_are|still|at|in|on|not|no|cant|i_cant|cannot|busy|out|about_to|ugh|havent|just
""")
_FIRST = Patterns("first|eat|eaten|food")


def asks_for_something(sentence: str) -> bool:
    """Whether it is a question or a request, and so no mere remark."""
    words = Sentence(sentence)
    if _NO_NEED.occurs_in(words):
        return False
    return "?" in sentence or _REQUESTS.occurs_in(words) or bool(_ASKING.end(words))


def is_a_report(claims: Sequence[Claim], remarks: Remarks, *, follows_done: bool) -> bool:
    """A plan is not, nor is "no pills on Friday", "not yet" or "took it, no I didn't"."""
    if not claims or not all(claim.sense for claim in claims) or _contradict(claims):
        return False
    verbs = [claim.verb for claim in claims if claim.verb]
    is_bare = all(claim.sense is Sense.NOT_DONE for claim in claims) and all(
        verb.kind in (Kind.NOT, Kind.EXCEPT) for verb in verbs
    )
    if (is_bare or any(verb.text == "meant" for verb in verbs)) and not follows_done:
        return False
    return all(_is_timely(claim, remarks) for claim in claims)


def is_sure(claims: Sequence[Claim], remarks: Remarks, terms: Sequence[Term]) -> bool:
    """A wrong "done" costs a dose, so that is held to more than a miss or a snooze is."""
    unknown = _words([term for term in terms if term.kind is Kind.UNKNOWN])
    if _REQUESTS.occurs_in(unknown) or any(
        has(remark, Kind.REMIND, Kind.NAME) for remark in remarks
    ):
        return False
    if any(claim.is_doubtful or any(t.has(Kind.VAGUE) for t in claim.things) for claim in claims):
        return False
    done = [claim for claim in claims if claim.sense is Sense.DONE]
    is_withdrawn = terms[-1].kind is Kind.NO
    is_hedged = _HEDGES.occurs_in(unknown) or any(_may_matter(each, done) for each in remarks)
    return not (done and (is_hedged or is_withdrawn))


def halved(claims: Sequence[Claim]) -> Job | None:
    """A reminder for two medicines, of which they name one as had and the other as not."""
    said = [
        (c.sense, t)
        for c in claims
        if c.sense is not Sense.PUT_OFF
        for t in c.things
        if all(t.names)
    ]
    for (sense, one), (other_sense, other) in combinations(said, 2):
        are_opposed = Sense.DONE in (sense, other_sense) and sense is not other_sense
        are_apart = one.names and other.names and set(one.names).isdisjoint(other.names)
        if are_opposed and are_apart and len(one.jobs) == 1 and one.jobs == other.jobs:
            return one.jobs[0]
    return None


def _is_timely(claim: Claim, remarks: Remarks) -> bool:
    if claim.sense is Sense.PUT_OFF:
        is_again = claim.verb is not None and claim.verb.kind is Kind.AGAIN
        is_named = any(thing.jobs for thing in claim.things)
        has_time = Kind.WAIT in claim.when or Kind.CLOCK in claim.when
        return (
            has_time
            and not claim.is_doubtful
            and (is_again or is_named or all(map(_is_excuse, remarks)))
        )
    if claim.sense is Sense.SKIPPED:
        return claim.day in (None, "today") and Kind.WAIT not in claim.when
    return "tomorrow" not in (claim.day or "") and Kind.WAIT not in claim.when


def _is_excuse(remark: Sequence[Term]) -> bool:
    """Whether it says why not now, and is not the text of a new reminder."""
    words = _words(
        [term for term in remark if term.kind is not Kind.FILLER or term.text == "still"]
    )
    return bool(_EXCUSES.end(words)) or words.word(0).endswith("ing") or _FIRST.occurs_in(words)


def _contradict(claims: Sequence[Claim]) -> bool:
    for at, later in enumerate(claims):
        done = [each for each in claims[:at] if each.sense is Sense.DONE]
        if (
            later.sense in (Sense.NOT_DONE, Sense.SKIPPED)
            and done
            and not (later.which or later.when)
        ):
            named = [t.jobs for each in done if not (each.which or each.when) for t in each.things]
            if later.things is claims[at - 1].things or any(
                t.is_pronoun or (t.jobs and t.jobs in named) for t in later.things or [Thing()]
            ):
                return True
    return False


def _may_matter(remark: Sequence[Term], done: Sequence[Claim]) -> bool:
    """Whether it may say which dose was had, or when, or that it was not."""
    is_nameless = any(claim.has_pronouns_only for claim in done)
    is_untimed = any(not claim.is_timed for claim in done)
    is_past = any(term.is_past_day for term in remark)
    return (
        _HEDGES.occurs_in(_words(remark))
        or (is_untimed and (is_past or has(remark, Kind.CLOCK)))
        or (is_nameless and has(remark, Kind.TOOK, Kind.PILL, Kind.PILLS))
        or (has(remark, Kind.ASKING) and has(remark, Kind.TOOK, Kind.HAD, Kind.DONE))
    )


def _words(terms: Sequence[Term]) -> Sentence:
    return Sentence(" ".join(term.text for term in terms))
