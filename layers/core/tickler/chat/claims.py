"""Keeping a model from saying that something is set, or has changed, when it is not so.

A sentence that makes such a claim is dropped unless the stored jobs bear it out. Only English is
read. In any language, receipts come from code alone, and a refused change gets a line that says so.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from tickler.actions.context import ActionContext
from tickler.chat import claim_times, claim_wording
from tickler.chat.claim_wording import KEPT, PRONOUN, REMOVED, SETTING, SILENCED, Claim
from tickler.domain.job import Job, Status
from tickler.english import job_names

# A draft, a job's own text or a piece of code is shown, not asserted.
_SHOWN = re.compile(r'```.*?```|`[^`\n]+`|"[^"\n]+"|“[^“”\n]+”|^>[^\n]*', re.DOTALL | re.MULTILINE)
_SENTENCE = re.compile(r".+?(?:(?<![ap]\.m)(?<!^\d)[.!?](?=\s)|$)\s*", re.MULTILINE)
_OURS = re.compile(rf"\b{KEPT}\b")
_SOMEONE_ELSES = re.compile(
    r"\b(?:storm|flood|weather|tornado|hurricane|fire|smoke|travel|ci|build|cron) \w+"
    r"|\b\w+ (?:list|report|market|interview|offer)"
)
_POINTS_BACK = re.compile(
    rf"\W*(?:\w+ )?{PRONOUN}"
    r"(?:\W*$| (?:one|up|off|on|back|to|for|at|in|as|by|until|now|today|tonight|tomorrow)\b)"
)
_TO_CALENDAR = re.compile(r"\b(?:to|in|on|into) your (?:\w+ )?calendar")
_TOPIC = re.compile(r"\b(?:your|the|an?) (\w+) reminder|(?:you|reminder)\b.*?\b(?:to|about) (.+)")
_INQUIRY = re.compile(
    r"\W*(?:(?:so|and|wait|hey|sorry)\W+)?(?:what|when|which|why|how|is|are|was|were|am|did|do|does"
    r"|have|has|will(?! you (?:remind|set))|show|list|any\w*|(?:can you )?(?:check|confirm))\b"
)
_ASKS_FOR_A_CHANGE = re.compile(
    r"\b(?:(?:remind|ping|wake|text|alert|buzz) (?:me|us)(?! (?:again )?(?:wh[aoiye](?!n)|how|of))"
    r"|nudge|reminder|forget|(?:tell me|let me know) (?:when|if)|every|daily|from now on"
    r"|pause|resume|mute|snooze|skip|delete|cancel|reschedule)\b"
)
_OWNS_UP = re.compile(r"\b(?:nothing|already|can't|cannot|couldn't|haven't|unable|need (?:a|to))\b")
_LONGEST_INTERJECTION = 2


@dataclass(frozen=True)
class Basis:
    """What the model read before it wrote."""

    read_jobs: bool = False
    read_sources: bool = False


def without_claims(text: str, ctx: ActionContext, basis: Basis) -> str:
    """For a reply that has receipts, which say all that is true of what changed."""
    return _without(text, ctx, basis, lambda _claim, _sentence: False)


def without_false_claims(text: str, ctx: ActionContext, basis: Basis) -> str:
    """For a reply that changed nothing. A text with no false claim comes back as it is."""
    return _without(text, ctx, basis, partial(_holds, ctx, basis))


def may_pass_for_a_yes(text: str, ctx: ActionContext, basis: Basis) -> bool:
    """Whether someone who asked for a change could take this reply to mean that it was made.

    No list of wordings is complete ("Leave it with me"), so this goes by what was asked.
    """
    request = _plain(ctx.request.text)
    names_a_time = claim_times.names_a_time(request) and not basis.read_sources
    if _INQUIRY.match(request) or not (names_a_time or _ASKS_FOR_A_CHANGE.search(request)):
        return False
    said = [asserted for _, asserted in _sentences(text)]
    statements = [sentence for sentence in said if not sentence.endswith("?")]
    only_asks = statements != said and all(
        len(statement.split()) <= _LONGEST_INTERJECTION for statement in statements
    )
    return not (only_asks or _OWNS_UP.search(" ".join(said)))


def _without(
    text: str, ctx: ActionContext, basis: Basis, holds: Callable[[Claim, str], bool]
) -> str:
    kept = []
    for written, asserted in _sentences(text):
        claim = claim_wording.claim_in(asserted, partial(_is_ours, ctx, basis))
        if claim is None or holds(claim, _plain(written)):
            kept.append(written)
    return "".join(kept).strip()


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each as it was written, and without what it only shows."""
    masked = _SHOWN.sub(lambda shown: "x" * len(shown[0]), text)
    for match in _SENTENCE.finditer(masked):
        yield text[match.start() : match.end()], _plain(match[0])


def _plain(text: str) -> str:
    text = re.sub(r"[*_]", "", text).lower().replace("’", "'")
    return " ".join(re.sub(r"([ap])\.m\.?", r"\1m", text).split())


def _is_ours(ctx: ActionContext, basis: Basis, thing: str) -> bool:
    """After a look at a calendar or a page, "it" and "the dentist" are taken to be from there."""
    if _OURS.search(_SOMEONE_ELSES.sub("", thing)) or _TO_CALENDAR.search(thing):
        return True
    return not basis.read_sources and bool(_POINTS_BACK.match(thing) or _named(thing, ctx.jobs()))


def _named(text: str, jobs: Sequence[Job]) -> list[Job]:
    said = job_names.keywords(text)
    return [job for job in jobs if said & job_names.keywords(job.prompt)]


def _holds(ctx: ActionContext, basis: Basis, claim: Claim, sentence: str) -> bool:
    request = _plain(ctx.request.text)
    is_answer = bool(_INQUIRY.match(request))
    named = _named(sentence, ctx.jobs()) or _named(request, ctx.jobs())
    if claim is Claim.CHANGE:
        # Only an answer ("did you move it?") can truly speak of a change, which is an earlier one.
        if not (is_answer and basis.read_jobs):
            return False
        if re.search(rf"\b{REMOVED}\b", sentence):
            return not named
        if re.search(r"\bskipped\b", sentence):
            return True
    may_be_any = basis.read_jobs or not _has_a_topic(sentence)
    jobs = named or (ctx.jobs() if is_answer and may_be_any else [])
    if re.search(rf"\b{SILENCED}\b", sentence) or claim_wording.QUIET_PROMISE.search(sentence):
        return any(job.status is Status.PAUSED or job.mute_in_force(ctx.now) for job in jobs)
    if is_answer and re.search(SETTING, sentence):
        return True
    # To a request, "I'll remind you" with no time means the time that was asked for.
    if not (is_answer or claim_times.names_a_time(sentence)):
        return False
    return claim_times.times_hold(sentence, jobs, ctx, must_arrive=claim is Claim.PROMISE)


def _has_a_topic(sentence: str) -> bool:
    match = _TOPIC.search(sentence)
    return bool(match and job_names.keywords(match[1] or match[2]))
