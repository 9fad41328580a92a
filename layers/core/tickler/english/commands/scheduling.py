"""Commands that list, pause, delete and run jobs."""

import re

from tickler.domain import intents
from tickler.domain.intents import Intent, Named, Options, Scope
from tickler.domain.view import View
from tickler.english.commands.forms import Commands
from tickler.english.commands.quieting import mute
from tickler.english.commands.topics import if_named
from tickler.english.job_names import (
    JOB_NOUN,
    JOBS,
    THIS,
    matching,
    mentions,
    reference,
    without_reason,
)
from tickler.refusal import NotUnderstood

commands = Commands()

_WHEN = r"(?: (?:today|yesterday|this morning|last night))?"

commands.means(
    intents.ListJobs(),
    rf"(?:list|ls|(?:(?:list|show)(?: me)?(?: all)? )?(?:my |the )?{JOBS})",
    rf"what(?:'?s| is) scheduled|what {JOBS} do i have|what are my {JOBS}|list all",
    r"(?:show|list)(?: me)? (?:everything|all)",
)
commands.means(
    intents.ListDeletedJobs(),
    rf"(?:(?:list|show)(?: me)? )?(?:my |the )?(?:recently )?deleted(?: {JOBS}| ones)?",
    r"what (?:did|have) i deleted?",
)
commands.means(intents.Undo(), r"(?:(?:no|oops|wait|sorry),? )*(?:undo|revert)(?: that| it)?")
# After anything but a new job's receipt, it may mean one change or one time.
commands.means(
    intents.DeleteJobs(Scope.JUST_MADE),
    rf"(?:(?:no|actually|wait|oops|sorry),? )*"
    rf"(?:(?:cancel|scratch|scrap|forget) {THIS}|never ?mind|nvm)",
)


@commands.reads(r"(?:pause|disable)(?: (?P<rest>.+?)(?: for now)?)?")
def pause(view: View, rest: str | None) -> Intent:
    """A pause or, with an end, a mute. Words that are in a job's own text are not an end."""
    may_have_end = rest and not any(mentions(job.prompt, rest) for job in view.jobs())
    if rest and may_have_end and (muting := mute(view, rest)).period:
        return muting
    return intents.PauseJobs(if_named(rest))


@commands.reads(r"(?:resume|unpause|enable)(?: (?P<topic>.+))?")
def resume(view: View, topic: str | None) -> Intent:
    return intents.ResumeJobs(if_named(topic))


@commands.reads(r"(?:delete|remove|take) (?P<words>.+?) (?:from|off|out of) (?P<topic>.+)")
def remove_words(view: View, words: str, topic: str) -> Intent | None:
    if re.fullmatch(rf"(?:my |the )?(?:{JOBS}|(?:reminders? )?list)", topic, re.I):
        return intents.DeleteJobs(reference(words))
    jobs = matching(view, view.jobs(), without_reason(topic))
    is_part = re.search(rf"\b(?:{JOB_NOUN}|list)\b", topic, re.I) and not re.search(JOB_NOUN, words)
    return intents.EditWords(reference(topic), remove=words) if jobs and is_part else None


@commands.reads(r"(?:delete|remove|cancel) (?P<topic>.+?)(?: any ?more| for good)?", r"delete")
def delete(view: View, topic: str = "it") -> Intent:
    return intents.DeleteJobs(reference(topic))


@commands.reads(
    r"(?:restore|un-?delete|recover|bring back)(?: (?P<topic>.+))?",
    r"(?:bring|get|put) (?P<topic>.+) back",
)
def restore(view: View, topic: str | None) -> Intent:
    return intents.RestoreJobs(if_named(topic))


@commands.reads(r"(?:run|trigger) (?P<topic>.+?)(?: now)?")
def run_now(view: View, topic: str) -> Intent:
    return intents.RunNow(reference(topic))


@commands.reads(r"preview (?P<topic>.+)")
def preview(view: View, topic: str) -> Intent:
    return intents.RunNow(reference(topic), preview=True)


@commands.reads(
    r"(?P<negation>not )?urgent (?P<topic>.+)",
    r"(?:mark|make) (?P<topic>.+?)(?: as)? (?P<negation>not )?urgent",
)
def mark_urgent(view: View, topic: str, negation: str | None) -> Intent:
    return intents.EditJob(reference(topic), options=Options(urgent=not negation))


@commands.reads(r"(?:send|post) (?P<topic>.+?) (?:(?P<private>by dm|to me)|here|in the channel)")
def redirect(view: View, topic: str, private: str | None) -> Intent:
    """Of a room's job only: "send the forecast to me" is otherwise a request for a forecast."""
    job = reference(topic)
    meant = matching(view, view.jobs(), topic) if isinstance(job, Named) else view.jobs()
    if meant and not any(each.asked_in.shared for each in meant):
        raise NotUnderstood("That job was made in a private chat, and is delivered there.")
    return intents.EditJob(job, options=Options(delivery_mode="dm" if private else "channel"))


@commands.reads(
    r"(?:show )?history(?: (?:of |for )?(?P<topic>.+))?",
    rf"(?:when|what) was (?:my|the) (?:last|previous|most recent) (?:(?P<topic>.+) )?{JOB_NOUN}",
)
def history(view: View, topic: str | None) -> Intent:
    return intents.ShowHistory(Named(topic) if topic else None)


@commands.reads(
    r"why (?:didn'?t|did not|haven'?t) (?:i (?:get|got|had|receive)|you (?:send|remind me(?: to)?))"
    rf"(?: (?:it|(?:my |the |a )?(?:reminders?|message)|(?P<topic>.+?)))??{_WHEN}",
    rf"why (?:didn'?t|did not) (?:it|my reminder|(?P<topic>.+?)) (?:come|arrive|go off){_WHEN}",
    rf"why (?:was there |is there )?no (?:{JOB_NOUN}|(?P<topic>.+?)){_WHEN}",
    r"(?:wait,? )?what happened to (?P<topic>.+)",
)
def why(view: View, topic: str | None) -> Intent:
    return intents.ExplainAbsence(Named(topic) if topic else None)


@commands.reads(r"(?:show )?learnings (?:of |for )?(?P<topic>.+)")
def show_learnings(view: View, topic: str) -> Intent:
    return intents.ShowLearnings(reference(topic))


@commands.reads(r"(?:clear|forget) (?:the )?learnings (?:of |for )?(?P<topic>.+)")
def clear_learnings(view: View, topic: str) -> Intent:
    return intents.ClearLearnings(reference(topic))
