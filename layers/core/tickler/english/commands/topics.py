"""Where a job's name ends in a command, and a time begins."""

import re
from collections.abc import Callable

from tickler.domain.intents import JobRef
from tickler.domain.view import View
from tickler.english.job_names import EVERYTHING, is_filler, matching, reference
from tickler.refusal import NotUnderstood

_OPENS_A_TIME = re.compile(r"(?:until|till?|for|from|between|in|at) |\d", re.I)
_MAX_WORDS_OF_TIME = 20


def if_named(topic: str | None) -> JobRef | None:
    return reference(topic) if topic else None


def split_topic(view: View, text: str, read_time: Callable[[str], object]) -> tuple[str, str]:
    """Cut "tram until 5pm" into a topic and a time, either of which may be empty."""
    words, jobs = text.split(), view.jobs(finished=True)

    def is_topic(topic: str) -> bool:
        return bool(
            re.fullmatch(EVERYTHING, topic, re.I) or is_filler(topic) or matching(view, jobs, topic)
        )

    unread: tuple[str, NotUnderstood] | None = None
    unmatched: tuple[str, str] | None = None
    for at in range(max(0, len(words) - _MAX_WORDS_OF_TIME), len(words)):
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
