"""Which messages go unanswered, so that neither a flood nor an auto-responder runs up a bill."""

import re

from tickler.actions.desk import Desk
from tickler.chat.reply import Reply
from tickler.domain.outgoing import Outgoing
from tickler.domain.pace import LULL, MAX_PER_MINUTE, MAX_RUN, Pace
from tickler.schedule import say_duration

_FEWEST_WORDS_ECHOED = 3


class Ignored(Exception):
    """The message is to have no effect, and no answer but `notice`."""


def count(desk: Desk) -> None:
    """Add the request to the sender's pace. A terminal costs nothing to answer, and has none."""
    request, user = desk.request, desk.user
    if request.chat.channel != "console":
        user.pace = user.pace.after(request.text, request.said_at, parrots=_parrots(desk))


def admit_to_model(desk: Desk) -> None:
    if desk.user.pace.excessive:
        raise Ignored


def admit_reply(desk: Desk, reply: Reply, *, changed: bool) -> None:
    """A change keeps its receipt even in a flood: nobody's "done" is lost to a limit."""
    pace = desk.user.pace
    if desk.request.chat.channel == "console" or not reply.blocks:
        return
    repetitive = pace.echoing and (pace.warned or _said_last(desk, reply))
    if pace.stuck or (not changed and (pace.rambling or repetitive)):
        raise Ignored
    desk.user.pace = pace.after_answer(desk.request.said_at, changed=changed)


def notice(desk: Desk) -> Reply:
    """Said once, as a second would only feed the flood."""
    pace = desk.user.pace
    if pace.warned:
        return Reply()
    desk.user.pace = pace.with_warning().after_answer(desk.request.said_at, changed=False)
    return Reply.of(f"{_cause(pace)} Commands that set or change a job still work.")


def _cause(pace: Pace) -> str:
    if pace.flooding:
        return (
            f"That is more than {MAX_PER_MINUTE} messages in a minute, so I did not read this one. "
            "Wait a minute, and send again what I have not answered."
        )
    if pace.echoing:
        return "This looks like an automatic reply, so I will wait until you write something else."
    return (
        f"After {MAX_RUN} messages in a row this may be an automatic reply, so I did not read it, "
        f"and am taking a break for {say_duration(LULL)}."
    )


def _parrots(desk: Desk) -> bool:
    """Compared by words, since a channel changes markup and punctuation on the way."""
    last = _last_message(desk)
    ours = _words(last.content.text) if last else []
    theirs = " ".join(_words(desk.request.text))
    return len(ours) >= _FEWEST_WORDS_ECHOED and " ".join(ours) in theirs


def _said_last(desk: Desk, reply: Reply) -> bool:
    last = _last_message(desk)
    return last is not None and last.content.blocks == tuple(reply.blocks)


def _last_message(desk: Desk) -> Outgoing | None:
    chat = Outgoing.chat_prefix(desk.request.chat)
    latest = desk.unit.find(Outgoing, desk.user.owner, chat, newest_first=True, limit=1)
    return latest[0] if latest else None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
