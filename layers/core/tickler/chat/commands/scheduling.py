"""Commands that list and change jobs."""

import re

from tickler.actions import answered, jobs, listing, moving, quiet, topics, undo
from tickler.actions.desk import Desk, NotUnderstood, Receipt, Refusal
from tickler.chat.commands.grammar import Grammar
from tickler.chat.commands.naming import JOBS, THIS, is_this, named, one
from tickler.chat.commands.quieting import mute, split_stretch
from tickler.domain.job import DeliveryMode, Job, Status

grammar = Grammar()

_ONE_DAY = re.compile(
    r"\b(?:today|tonight|tomorrow)\b|day's\b|\b(?:this|next|on|for) \w+day$", re.I
)
_WHEN = r"(?: (?:today|yesterday|this morning|last night))?"


@grammar.command(
    rf"(?:list|ls|(?:(?:list|show)(?: me)?(?: all)? )?(?:my |the )?{JOBS})",
    rf"what(?:'?s| is) (?:scheduled|next)|what {JOBS} do i have|what are my {JOBS}|list all",
)
def list_jobs(desk: Desk) -> Receipt:
    return listing.list_jobs(desk)


@grammar.command(r"(?:pause|disable)(?: (?P<rest>.+?)(?: for now)?)?")
def pause(desk: Desk, rest: str | None) -> Receipt:
    """A pause with an end is a mute, unless those words are part of the job's own text."""
    if rest is None:
        return jobs.pause(desk, _the_only(desk, desk.jobs(), "pause"))
    if is_this(rest) or any(topics.mentions(job.prompt, rest) for job in desk.jobs()):
        return jobs.pause(desk, named(desk, rest))
    topic, until = split_stretch(desk, rest)
    return mute(desk, rest) if until else jobs.pause(desk, named(desk, topic))


@grammar.command(r"(?:resume|unpause|enable)(?: (?P<topic>.+))?")
def resume(desk: Desk, topic: str | None) -> Receipt:
    """It also ends a mute, as "pause tram until Friday" makes one."""
    found = named(desk, topic) if topic else desk.jobs()
    paused = [job for job in found if job.status is Status.PAUSED]
    if not paused and any(job.mute_in_force(desk.now) for job in found):
        return quiet.unmute(desk, found)
    return jobs.resume(desk, (paused or found) if topic else _the_only(desk, paused, "resume"))


@grammar.command(rf"cancel {THIS}")
def cancel_that(desk: Desk) -> Receipt:
    """After anything but a new job's receipt, it may mean one change or one time."""
    if made := answered.just_made(desk):
        return jobs.delete(desk, made)
    raise NotUnderstood(
        'Nothing changed. Say "undo" to take back the last change, "skip" to drop one time, '
        'or "delete" and a name to end a job.'
    )


@grammar.command(r"(?:delete|remove|cancel) (?P<topic>.+)")
def delete(desk: Desk, topic: str) -> Receipt:
    found = named(desk, topic)
    if _ONE_DAY.search(topic) and any(job.schedule.repeats for job in found):
        raise NotUnderstood(
            'That repeats, so nothing changed. Say "skip" with its name and the day to drop one '
            'time, or "delete" with its name alone to end it.'
        )
    means_several = re.search(rf"^(?:all|both|everything)\b|\b{JOBS}$", topic, re.I)
    return jobs.delete(desk, found if means_several else [topics.only(desk, found, "delete")])


@grammar.command(r"(?:move|reschedule|change) (?P<topic>.+?) to (?P<phrase>.+)")
def move(desk: Desk, topic: str, phrase: str) -> Receipt:
    job = one(desk, topic, "move")
    maybe_this_time = is_this(topic) and job not in answered.just_timed(desk)
    if job.schedule.repeats and maybe_this_time and re.fullmatch(moving.CLOCK, phrase, re.I):
        raise NotUnderstood(
            f'That job repeats, so nothing changed. Say "snooze until {phrase}" for this time '
            f'only, or "move {job.id} to {phrase}" for every time.'
        )
    return moving.move(desk, job, phrase)


@grammar.statement(
    rf"(?:(?:no|sorry|actually),? )?(?:i meant?|make (?:it|that)) (?P<phrase>{moving.CLOCK})",
    rf"(?:no|sorry|actually),? (?P<phrase>{moving.CLOCK})",
)
def correct_time(desk: Desk, phrase: str) -> Receipt:
    if not (timed := answered.just_timed(desk)):
        raise NotUnderstood("Nothing changed. Send the whole request again, with that time.")
    return moving.move(desk, topics.only(desk, timed, "move"), phrase)


@grammar.command(r"(?:run|trigger) (?P<topic>.+?)(?: now)?")
def run_now(desk: Desk, topic: str) -> Receipt:
    return jobs.trigger(desk, one(desk, topic, "run"))


@grammar.command(r"preview (?P<topic>.+)")
def preview(desk: Desk, topic: str) -> Receipt:
    return jobs.trigger(desk, one(desk, topic, "preview"), preview=True)


@grammar.command(
    r"(?P<negation>not )?urgent (?P<topic>.+)",
    r"(?:mark|make) (?P<topic>.+?)(?: as)? (?P<negation>not )?urgent",
)
def mark_urgent(desk: Desk, topic: str, negation: str | None) -> Receipt:
    return jobs.update(desk, one(desk, topic, "urgent"), options=jobs.Options(urgent=not negation))


@grammar.command(r"(?:send|post) (?P<topic>.+?) (?:(?P<private>by dm|to me)|here|in the channel)")
def redirect(desk: Desk, topic: str, private: str | None) -> Receipt:
    job = one(desk, topic, "send")
    if not job.asked_in.shared:
        raise NotUnderstood("That job was made in a private chat, and is delivered there.")
    mode: DeliveryMode = "dm" if private else "channel"
    return jobs.update(desk, job, options=jobs.Options(delivery_mode=mode))


@grammar.command(r"(?:show )?history(?: (?:of |for )?(?P<topic>.+))?")
def history(desk: Desk, topic: str | None) -> Receipt:
    everything = desk.jobs(finished=True)
    found = topics.find(desk, topic, everything) if topic else everything
    return listing.history(desk, found[0]) if len(found) == 1 else listing.explain(desk, found)


@grammar.command(
    r"why (?:didn'?t|did not|haven'?t) (?:i (?:get|got|had|receive)|you (?:send|remind me(?: to)?))"
    rf"(?: (?:it|(?:my |the |a )?(?:reminders?|message)|(?P<topic>.+?)))??{_WHEN}",
    rf"why (?:didn'?t|did not) (?:it|my reminder|(?P<topic>.+?)) (?:come|arrive|go off){_WHEN}",
)
def why(desk: Desk, topic: str | None) -> Receipt:
    everything = desk.jobs(finished=True) + desk.deleted_jobs()
    return listing.explain(desk, topics.find(desk, topic, everything) if topic else everything)


@grammar.command(r"(?:show )?learnings (?:of |for )?(?P<topic>.+)")
def show_learnings(desk: Desk, topic: str) -> Receipt:
    return listing.learnings(desk, one(desk, topic, "learnings"))


@grammar.command(r"(?:clear|forget) (?:the )?learnings (?:of |for )?(?P<topic>.+)")
def clear_learnings(desk: Desk, topic: str) -> Receipt:
    return jobs.clear_learnings(desk, one(desk, topic, "clear learnings"))


grammar.command(r"undo(?: that| it)?")(undo.undo)


def _the_only(desk: Desk, candidates: list[Job], verb: str) -> list[Job]:
    if not candidates:
        raise Refusal(f"There is nothing to {verb}.")
    return [topics.only(desk, candidates, verb)]
