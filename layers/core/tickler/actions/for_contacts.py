"""Setting, changing and asking about a contact's reminders.

The ordinary actions do the work, in a context that shows only what the contact has agreed to.
What is here says which of them a contact may ask for, and tells the owner.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from tickler.actions.calendar import require_unshared
from tickler.actions.contacts import find_contact
from tickler.actions.context import ActionContext, ContactContext, private_context
from tickler.actions.limits import MAX_LIVE_JOBS
from tickler.actions.questions import ask_unprompted, stored_question
from tickler.actions.registry import Result, action, take
from tickler.actions.segments import require_contacts_under_limit
from tickler.domain import intents
from tickler.domain.contact import Contact
from tickler.domain.intents import Ask, ForContact, Intent, Named, with_id
from tickler.domain.job import Job
from tickler.domain.net_change import JobChange
from tickler.domain.question import NeedsAnswer
from tickler.english.past import read_past
from tickler.recurrence.formatting import say_time
from tickler.recurrence.instants import day_start, to_wall
from tickler.refusal import Refusal
from tickler.storage.people import notify_contact
from tickler.wording import contacts
from tickler.wording.jobs import name

MAX_SET_FOR_ONE = 20
LONGEST_TEXT = 300
_CHANGES = (
    *(intents.CreateJob, intents.EditJob, intents.EditWords),
    *(intents.PauseJobs, intents.ResumeJobs, intents.DeleteJobs),
)
_LISTS = (intents.ListJobs, intents.FindJobs)
_RECORDS = (intents.ShowRecord, intents.ShowToday, intents.ShowOverdue)
_NEAR = timedelta(hours=1)
_TIMES_COMPARED = 14
_QUOTES = re.compile(r"[\"“”„«»＂]")


@action
def for_contact(ctx: ActionContext, intent: ForContact) -> Result:
    contact = find_contact(ctx, intent.name, lambda other: replace(intent, name=other))
    them, request = ctx.for_contact(contact), intent.request
    them.said_at = ctx.said_at
    try:
        if isinstance(request, _LISTS):
            nothing = f"You have set nothing for {contact.name}."
            return Result(text=contacts.their_jobs(them, contact) or nothing)
        if isinstance(request, _RECORDS):
            return Result(text=_from_the_record(them, request))
        return _change(ctx, them, request)
    except NeedsAnswer as needed:
        raise NeedsAnswer(replace(needed.ask, contact=contact.id)) from None


def _from_the_record(them: ContactContext, request: Intent) -> str:
    asked = (
        request if isinstance(request, intents.ShowRecord) else intents.ShowRecord(None, "today")
    )
    found = [job for job in take(them, asked).jobs if them.may_know(job, them.now)]
    if not found:
        return (
            f"{them.whom} has not agreed that you hear about that. "
            f'To ask, say "tell me if {them.whom} misses" and its name.'
        )
    answer = take(them, replace(asked, jobs=intents.WithIds(tuple(job.id for job in found)))).text
    days = (read_past(them, asked.days).days if asked.days else None) or (
        to_wall(them.now, them.user.zone).date(),
    )
    rules = filter(None, (job.alert_for(them.contact.id) for job in found))
    agreed_at = max(rule.agreed_at or them.now for rule in rules)
    is_cut = asked.last_only or agreed_at > day_start(days[0], them.user.zone)
    return f"{contacts.record_heading(them, agreed_at if is_cut else None)}\n{answer}"


def _change(ctx: ActionContext, them: ContactContext, request: Intent) -> Result:
    contact = them.contact
    if isinstance(request, intents.StopJobs):
        request = intents.DeleteJobs(request.jobs)
    is_only_alert = isinstance(request, intents.EditJob) and request.options.no_alert
    if not (isinstance(request, _CHANGES) and (contact.is_invited or is_only_alert)):
        may = (
            "list, change, delete or pause (with no end) those that you set"
            if contact.is_invited
            else ""
        )
        raise Refusal(f"Only {contact.name} can do that.{may and f' You can {may}.'}")
    result = take(them, _as_allowed(them, request))
    changes = [
        each for each in them.change.jobs.values() if each.is_new or each.before != each.after
    ]
    for change in changes:
        _check(them, change)
    require_contacts_under_limit(ctx, them)
    own = private_context(ctx.unit, contact.address, ctx.installation)
    own.user.job_index = None
    for change in changes:
        own.change.jobs[change.after.owner, change.after.id] = change
        change.after.updated_at = ctx.now
        _tell_owner(own, contact, change)
    if (
        len(own.own_jobs()) > MAX_LIVE_JOBS
        or sum(j.set_by == contact.id for j in them.jobs()) > MAX_SET_FOR_ONE
    ):
        raise Refusal(f"{contact.name} has no room for more. One person can set {MAX_SET_FOR_ONE}.")
    # The owner has been told, so this stands, and "undo" must not reverse something older.
    ctx.user.last_change = None
    said = [contacts.setters_receipt(them, each, contact) for each in changes]
    if not changes and isinstance(request, intents.EditJob) and request.options.alert:
        said = [_ask_again(own, them, job) for job in result.jobs]
    return Result(result.jobs, "\n".join(said) or "Nothing changed.")


def _ask_again(own: ActionContext, them: ContactContext, job: Job) -> str:
    """Repeat a request for consent whose question has lapsed, and say how it stands."""
    rule, chat = job.alert_for(them.contact.id), own.request.chat
    waiting = stored_question(own.unit, own.user, chat)
    is_waiting = waiting and waiting.waits_unprompted(own.now)
    if them.setter and rule and not (rule.agreed_at or is_waiting):
        question = ask_unprompted(own.unit, own.user, chat, [contacts.consent(job, them.setter)])
        notify_contact(own.unit, them.contact, lambda _: question)
    return contacts.as_it_stands(them, job, them.contact)


def _as_allowed(them: ContactContext, request: Intent) -> Intent:
    if not isinstance(request, intents.CreateJob | intents.EditJob):
        return request
    if request.options.urgent is not None:
        raise Refusal(f"Only {them.whom} can make a reminder urgent, so nothing changed.")
    if isinstance(request, intents.CreateJob):
        if request.kind != "reminder":
            raise Refusal("Only a reminder can be set for someone else, so nothing was set.")
        return replace(request, user_request=request.prompt)
    return request


def _check(them: ContactContext, change: JobChange) -> None:
    job, before, contact = change.after, change.before, them.contact
    require_unshared(job)
    changed = {field for field in Job.EDITABLE if change.differs(field)} - {"alerts"}
    if changed and job.set_by != contact.id:
        raise Refusal(f"{name(before)} is {contact.name}'s own, so only they can change it.")
    theirs = set(job.owners_changes)
    # What they let through quiet hours must not be moved into the night by someone else.
    theirs |= {"schedule"} if job.insistent else set()
    if changed & theirs or (change.differs("skips") and "schedule" not in changed):
        raise Refusal(contacts.only_theirs(contact, before))
    if change.is_new or "prompt" in changed:
        job.prompt = job.user_request = _QUOTES.sub("'", " ".join(job.prompt.split()))
        if len(job.prompt) > LONGEST_TEXT:
            raise Refusal(f"A reminder for someone else can have {LONGEST_TEXT} characters.")


def _tell_owner(own: ActionContext, contact: Contact, change: JobChange) -> None:
    """`own` is the owner's context, and `contact` the setter's entry for them."""
    job, setter = change.after, own.user.contact(contact.id)
    if setter is None:
        return
    asks = (
        list(_same_as_own(own, job, setter)) if change.is_new or change.differs("schedule") else []
    )
    rule = job.alert_for(setter.id)
    if rule and not rule.agreed_at and (change.is_new or change.differs("alerts")):
        asks.append(contacts.consent(job, setter))
    question = ask_unprompted(own.unit, own.user, own.request.chat, asks)
    said = "\n\n".join(filter(None, [contacts.change_notice(own, change, setter), question]))
    notify_contact(own.unit, contact, lambda _: said)


def _same_as_own(own: ActionContext, job: Job, setter: Contact) -> Iterator[Ask]:
    """A question for each other reminder that comes within an hour of it."""
    times = _coming(job, own.now)
    for other in own.jobs() if job.live else ():
        is_candidate = other.kind == "reminder" and other.set_by != setter.id and other.next_run_at
        if (
            is_candidate
            and not other.target.shared
            and (near := [d for d in times if _comes_near(other, d)])
        ):
            merge = _merge(own, job, other, near, times)
            yield contacts.same_as_own(own, job, other, setter, merge)


def _merge(
    own: ActionContext, job: Job, other: Job, near: Sequence[datetime], times: Sequence[datetime]
) -> list[Intent]:
    """What leaves one reminder for each dose. If neither covers the other, the new one waits."""
    theirs = _coming(other, own.now)
    zone = other.schedule.zone
    uncovered = {due.astimezone(zone).time() for due in theirs if not _comes_near(job, due)}
    doubled = {due.astimezone(zone).time() for due in theirs if _comes_near(job, due)}
    lasts = job.schedule.end is None and not (job.schedule.moments or job.schedule.has_steps)
    lasts = lasts or not other.schedule.repeats
    if lasts and not uncovered and not other.schedule.has_steps:
        return [intents.DeleteJobs(with_id(other.id))]
    if lasts and doubled and not doubled & uncovered and not other.schedule.is_interval:
        return [
            intents.DeleteJobs(Named(f"{other.id} {say_time(each)}")) for each in sorted(doubled)
        ]
    if len(near) == len(times):
        return [intents.DeleteJobs(with_id(job.id))]
    return [intents.PauseJobs(with_id(job.id))]


def _coming(job: Job, now: datetime) -> list[datetime]:
    return list(islice(job.due_times(now), _TIMES_COMPARED))


def _comes_near(job: Job, moment: datetime) -> bool:
    due = job.schedule.next_after(moment - _NEAR - timedelta.resolution)
    return due is not None and due <= moment + _NEAR
