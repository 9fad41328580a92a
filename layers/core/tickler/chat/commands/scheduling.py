"""Commands that list and change jobs."""

import re

from tickler.actions import answered, jobs, listing, moving, quiet, topics, undo
from tickler.actions.context import ActionContext, Receipt
from tickler.chat.commands.grammar import Grammar
from tickler.chat.commands.naming import JOBS, THIS, is_this, named, one
from tickler.chat.commands.quieting import mute, split_stretch
from tickler.domain.job import DeliveryMode, Job, Status
from tickler.refusal import NotUnderstood, Refusal

grammar = Grammar()

_ONE_DAY = re.compile(
    r"\b(?:today|tonight|tomorrow)\b|day's\b|\b(?:this|next|on|for) \w+day$", re.I
)
_WHEN = r"(?: (?:today|yesterday|this morning|last night))?"


@grammar.command(
    rf"(?:list|ls|(?:(?:list|show)(?: me)?(?: all)? )?(?:my |the )?{JOBS})",
    rf"what(?:'?s| is) (?:scheduled|next)|what {JOBS} do i have|what are my {JOBS}|list all",
)
def list_jobs(ctx: ActionContext) -> Receipt:
    return listing.list_jobs(ctx)


@grammar.command(r"(?:pause|disable)(?: (?P<rest>.+?)(?: for now)?)?")
def pause(ctx: ActionContext, rest: str | None) -> Receipt:
    """A pause with an end is a mute, unless those words are part of the job's own text."""
    if rest is None:
        return jobs.pause(ctx, _the_only(ctx, ctx.jobs(), "pause"))
    if is_this(rest) or any(topics.mentions(job.prompt, rest) for job in ctx.jobs()):
        return jobs.pause(ctx, named(ctx, rest))
    topic, until = split_stretch(ctx, rest)
    return mute(ctx, rest) if until else jobs.pause(ctx, named(ctx, topic))


@grammar.command(r"(?:resume|unpause|enable)(?: (?P<topic>.+))?")
def resume(ctx: ActionContext, topic: str | None) -> Receipt:
    """It also ends a mute, as "pause tram until Friday" makes one."""
    found = named(ctx, topic) if topic else ctx.jobs()
    paused = [job for job in found if job.status is Status.PAUSED]
    if not paused and any(job.mute_in_force(ctx.now) for job in found):
        return quiet.unmute(ctx, found)
    return jobs.resume(ctx, (paused or found) if topic else _the_only(ctx, paused, "resume"))


@grammar.command(rf"cancel {THIS}")
def cancel_that(ctx: ActionContext) -> Receipt:
    """After anything but a new job's receipt, it may mean one change or one time."""
    if made := answered.just_made(ctx):
        return jobs.delete(ctx, made)
    raise NotUnderstood(
        'Nothing changed. Say "undo" to take back the last change, "skip" to drop one time, '
        'or "delete" and a name to end a job.'
    )


@grammar.command(r"(?:delete|remove|cancel) (?P<topic>.+)")
def delete(ctx: ActionContext, topic: str) -> Receipt:
    found = named(ctx, topic)
    if _ONE_DAY.search(topic) and any(job.schedule.repeats for job in found):
        raise NotUnderstood(
            'That repeats, so nothing changed. Say "skip" with its name and the day to drop one '
            'time, or "delete" with its name alone to end it.'
        )
    means_several = re.search(rf"^(?:all|both|everything)\b|\b{JOBS}$", topic, re.I)
    return jobs.delete(ctx, found if means_several else [topics.only(ctx, found, "delete")])


@grammar.command(r"(?:move|reschedule|change) (?P<topic>.+?) to (?P<phrase>.+)")
def move(ctx: ActionContext, topic: str, phrase: str) -> Receipt:
    job = one(ctx, topic, "move")
    maybe_this_time = is_this(topic) and job not in answered.just_timed(ctx)
    if job.schedule.repeats and maybe_this_time and re.fullmatch(moving.CLOCK, phrase, re.I):
        raise NotUnderstood(
            f'That job repeats, so nothing changed. Say "snooze until {phrase}" for this time '
            f'only, or "move {job.id} to {phrase}" for every time.'
        )
    return moving.move(ctx, job, phrase)


@grammar.statement(
    rf"(?:(?:no|sorry|actually),? )?(?:i meant?|make (?:it|that)) (?P<phrase>{moving.CLOCK})",
    rf"(?:no|sorry|actually),? (?P<phrase>{moving.CLOCK})",
)
def correct_time(ctx: ActionContext, phrase: str) -> Receipt:
    if not (timed := answered.just_timed(ctx)):
        raise NotUnderstood("Nothing changed. Send the whole request again, with that time.")
    return moving.move(ctx, topics.only(ctx, timed, "move"), phrase)


@grammar.command(r"(?:run|trigger) (?P<topic>.+?)(?: now)?")
def run_now(ctx: ActionContext, topic: str) -> Receipt:
    return jobs.trigger(ctx, one(ctx, topic, "run"))


@grammar.command(r"preview (?P<topic>.+)")
def preview(ctx: ActionContext, topic: str) -> Receipt:
    return jobs.trigger(ctx, one(ctx, topic, "preview"), preview=True)


@grammar.command(
    r"(?P<negation>not )?urgent (?P<topic>.+)",
    r"(?:mark|make) (?P<topic>.+?)(?: as)? (?P<negation>not )?urgent",
)
def mark_urgent(ctx: ActionContext, topic: str, negation: str | None) -> Receipt:
    return jobs.update(ctx, one(ctx, topic, "urgent"), options=jobs.Options(urgent=not negation))


@grammar.command(r"(?:send|post) (?P<topic>.+?) (?:(?P<private>by dm|to me)|here|in the channel)")
def redirect(ctx: ActionContext, topic: str, private: str | None) -> Receipt:
    job = one(ctx, topic, "send")
    if not job.asked_in.shared:
        raise NotUnderstood("That job was made in a private chat, and is delivered there.")
    mode: DeliveryMode = "dm" if private else "channel"
    return jobs.update(ctx, job, options=jobs.Options(delivery_mode=mode))


@grammar.command(r"(?:show )?history(?: (?:of |for )?(?P<topic>.+))?")
def history(ctx: ActionContext, topic: str | None) -> Receipt:
    everything = ctx.jobs(finished=True)
    found = topics.find(ctx, topic, everything) if topic else everything
    return listing.history(ctx, found[0]) if len(found) == 1 else listing.explain(ctx, found)


@grammar.command(
    r"why (?:didn'?t|did not|haven'?t) (?:i (?:get|got|had|receive)|you (?:send|remind me(?: to)?))"
    rf"(?: (?:it|(?:my |the |a )?(?:reminders?|message)|(?P<topic>.+?)))??{_WHEN}",
    rf"why (?:didn'?t|did not) (?:it|my reminder|(?P<topic>.+?)) (?:come|arrive|go off){_WHEN}",
)
def why(ctx: ActionContext, topic: str | None) -> Receipt:
    everything = ctx.jobs(finished=True) + ctx.deleted_jobs()
    return listing.explain(ctx, topics.find(ctx, topic, everything) if topic else everything)


@grammar.command(r"(?:show )?learnings (?:of |for )?(?P<topic>.+)")
def show_learnings(ctx: ActionContext, topic: str) -> Receipt:
    return listing.learnings(ctx, one(ctx, topic, "learnings"))


@grammar.command(r"(?:clear|forget) (?:the )?learnings (?:of |for )?(?P<topic>.+)")
def clear_learnings(ctx: ActionContext, topic: str) -> Receipt:
    return jobs.clear_learnings(ctx, one(ctx, topic, "clear learnings"))


grammar.command(r"undo(?: that| it)?")(undo.undo)


def _the_only(ctx: ActionContext, candidates: list[Job], verb: str) -> list[Job]:
    if not candidates:
        raise Refusal(f"There is nothing to {verb}.")
    return [topics.only(ctx, candidates, verb)]
