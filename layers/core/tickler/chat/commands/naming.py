"""How a command names its jobs, and where that name ends and a time begins."""

import re
from collections.abc import Callable

from tickler.actions import answered, parts, topics
from tickler.actions.context import ActionContext
from tickler.domain.job import Job
from tickler.refusal import NotUnderstood

JOBS = r"(?:jobs|reminders|tasks|alerts|notifications)"
EVERYTHING = rf"(?:everything|all|all (?:of )?(?:my |the )?{JOBS}|(?:my )?{JOBS})"
THIS = r"(?:it|this|that|these|them|(?:this|that) one)"
_OPENS_A_TIME = re.compile(r"(?:until|till?|for|from|between|in|at) |\d", re.I)
_MOST_WORDS_OF_TIME = 20


def named(ctx: ActionContext, topic: str) -> list[Job]:
    return parts.whole(ctx, named_or_in_part(ctx, topic), topic)


def named_or_in_part(ctx: ActionContext, topic: str) -> list[Job]:
    if is_everything(topic):
        if not ctx.jobs():
            raise NotUnderstood("There are no jobs, so nothing changed.")
        return ctx.jobs()
    if is_this(topic) and (meant := _spoken_of(ctx)):
        return meant
    # "Run a search" describes something new, whatever words it shares with a job.
    if re.fullmatch(rf"{THIS}|(?:an?|some|another) .+", topic, re.I):
        raise NotUnderstood('Which job? Give its name, or its id from "list".')
    return topics.find(ctx, topic)


def one(ctx: ActionContext, topic: str, verb: str) -> Job:
    return topics.only(ctx, named(ctx, topic), verb)


def is_everything(topic: str) -> bool:
    return re.fullmatch(EVERYTHING, topic, re.I) is not None


def is_this(topic: str) -> bool:
    return re.fullmatch(THIS, topic, re.I) is not None


def _spoken_of(ctx: ActionContext) -> list[Job]:
    if answered.is_to_a_delivery(ctx):
        return answered.jobs(ctx)
    # With a model, "it" may be anything that the two of them were talking about.
    sole = ctx.jobs() if len(ctx.jobs()) == 1 and not ctx.installation.has_model else []
    return answered.just_changed(ctx) or sole


def split(ctx: ActionContext, text: str, read_time: Callable[[str], object]) -> tuple[str, str]:
    """Cut "tram until 5pm" into a topic and a time, either of which may be empty."""
    words, jobs = text.split(), ctx.jobs(finished=True)

    def is_topic(topic: str) -> bool:
        return is_everything(topic) or bool(topics.matching(jobs, topic))

    unread: tuple[str, NotUnderstood] | None = None
    unmatched: tuple[str, str] | None = None
    for at in range(max(0, len(words) - _MOST_WORDS_OF_TIME), len(words)):
        topic, time = " ".join(words[:at]), " ".join(words[at:])
        try:
            read_time(time)
        except NotUnderstood as error:
            if unread is None and _OPENS_A_TIME.match(time):
                unread = topic, error
            continue
        if not topic or is_topic(topic):
            return topic, time
        unmatched = topic, time
        break
    if is_topic(text):
        return text, ""
    if unread and (not unread[0] or is_topic(unread[0])):
        raise unread[1]
    return unmatched or (text, "")
