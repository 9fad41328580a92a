"""Which messages go unanswered, so that neither a flood nor an auto-responder runs up a bill."""

from tickler.actions.context import ActionContext
from tickler.chat.reply import Reply
from tickler.domain.outgoing import Outgoing
from tickler.domain.pace import MAX_IN_A_ROW, MAX_PER_MINUTE, RESET_AFTER, Pace
from tickler.english.tokens import words_of
from tickler.recurrence.formatting import say_duration

_FEWEST_WORDS_ECHOED = 3


class Ignored(Exception):
    """The message is to have no effect, and no answer but `notice`."""


def count(ctx: ActionContext) -> None:
    """Add the request to the sender's pace. A terminal costs nothing to answer, and has none."""
    request, user = ctx.request, ctx.user
    if request.chat.channel != "console":
        user.pace = user.pace.after(request.text, request.said_at, quotes_us=_quotes_us(ctx))


def admit_to_model(ctx: ActionContext) -> None:
    if ctx.user.pace.excessive:
        raise Ignored


def admit_reply(ctx: ActionContext, reply: Reply, *, changed: bool) -> None:
    """A change keeps its receipt even in a flood: nobody's "done" is lost to a limit."""
    pace = ctx.user.pace
    if ctx.request.chat.channel == "console" or not reply.blocks:
        return
    repetitive = pace.echoing and (pace.warned or _said_last(ctx, reply))
    if pace.looping or (not changed and (pace.too_many_answers or repetitive)):
        raise Ignored
    ctx.user.pace = pace.after_answer(ctx.request.said_at, changed=changed)


def notice(ctx: ActionContext) -> Reply:
    """Said once, as a second would only feed the flood."""
    pace = ctx.user.pace
    if pace.warned:
        return Reply()
    ctx.user.pace = pace.with_warning().after_answer(ctx.request.said_at, changed=False)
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
        f"After {MAX_IN_A_ROW} messages in a row this may be an automatic reply, so I did not "
        f"read it, and am taking a break for {say_duration(RESET_AFTER)}."
    )


def _quotes_us(ctx: ActionContext) -> bool:
    """Compared by words, since a channel changes markup and punctuation on the way."""
    last = _last_message(ctx)
    ours = words_of(last.content.text) if last else []
    theirs = " ".join(words_of(ctx.request.text))
    return len(ours) >= _FEWEST_WORDS_ECHOED and " ".join(ours) in theirs


def _said_last(ctx: ActionContext, reply: Reply) -> bool:
    last = _last_message(ctx)
    return last is not None and last.content.blocks == tuple(reply.blocks)


def _last_message(ctx: ActionContext) -> Outgoing | None:
    chat = Outgoing.chat_prefix(ctx.request.chat)
    latest = ctx.unit.find(Outgoing, ctx.user.owner, chat, newest_first=True, limit=1)
    return latest[0] if latest else None
