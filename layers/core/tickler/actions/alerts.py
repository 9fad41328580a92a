"""Who hears that a reminder was not confirmed, and what they hear of its owner's changes."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import timedelta
from itertools import islice, pairwise

from tickler.actions.contacts import find_contact
from tickler.actions.context import ActionContext, private_context
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.alert import DEFAULT_DELAY, AlertRule
from tickler.domain.contact import Contact
from tickler.domain.intents import Intent, Options
from tickler.domain.job import Job, Status
from tickler.domain.net_change import JobChange
from tickler.refusal import Refusal
from tickler.storage.alerts import arm_alerts
from tickler.storage.people import notify_contact
from tickler.wording import contacts

_SHORTEST_DELAY, _LONGEST_DELAY = timedelta(minutes=5), timedelta(days=1)
_SHORTEST_GAP = timedelta(hours=1)
_GAPS_CHECKED = 50
_OWNERS_OWN = ("prompt", "schedule", "status", "until_done", "urgent", "ends_when_done")


def set_alert(
    ctx: ActionContext, job: Job, options: Options, again: Callable[[Options], Intent]
) -> None:
    """The owner's own wish is their consent. A contact's waits for theirs."""
    if name := options.no_alert:
        carer = ctx.setter or find_contact(ctx, name, lambda n: again(replace(options, no_alert=n)))
        _put(job, carer, None)
    if not (name := options.alert):
        return
    carer = ctx.setter or find_contact(ctx, name, lambda n: again(replace(options, alert=n)))
    was = job.alert_for(carer.id)
    after = options.alert_after or (was.after if was else DEFAULT_DELAY)
    gaps = (b - a for a, b in pairwise(islice(job.due_times(ctx.now), _GAPS_CHECKED)))
    if job.kind != "reminder" or job.target.shared:
        raise Refusal("Only a private reminder can alert someone, so nothing changed.")
    if not _SHORTEST_DELAY <= after <= _LONGEST_DELAY or any(gap < _SHORTEST_GAP for gap in gaps):
        raise Refusal(
            "An alert waits 5 minutes to a day, for times that are an hour or more apart."
        )
    if not ctx.installation.always_reaches(carer.address.private_chat):
        raise Refusal(contacts.unreachable_carer("you" if ctx.setter else carer.name))
    agreed_at = was.agreed_at if was and (not ctx.setter or after >= was.after) else None
    agreed_at = agreed_at or (None if ctx.setter else ctx.now)
    _put(job, carer, AlertRule(contact=carer.id, after=after, agreed_at=agreed_at))


@action
def answer_alert(ctx: ActionContext, intent: intents.AnswerAlert) -> Result:
    job, carer = ctx.job(intent.job_id, deleted=True), ctx.user.contact(intent.contact)
    rule = job.alert_for(intent.contact)
    if not (carer and rule):
        raise Refusal("That is no longer asked for, so nothing changed.")
    ctx.edit(job)
    _put(job, carer, rule.model_copy(update={"agreed_at": ctx.now}) if intent.yes else None)
    return Result([job])


def follow_owners_changes(ctx: ActionContext, changes: Iterable[JobChange]) -> None:
    """Silence must never look like all is well, so a carer hears of whatever would cause it."""
    for change in changes:
        before, job = change.before, change.after
        if job.owner != ctx.user.owner or not (job.set_by or job.alerts or before.alerts):
            continue
        _note_owners_changes(change)
        if job.status in (Status.PAUSED, Status.DELETED) and (due := before.next_delivery()):
            arm_alerts(ctx.unit, job, due)
        marks = (*before.last_marks, *job.last_marks) if change.differs("last_marks") else ()
        for run in filter(None, (ctx.run(job, mark.run) for mark in marks)):
            arm_alerts(ctx.unit, job, run.occurrence_at)
        for carer in (
            ctx.user.contacts if change.is_new or change.differs("alerts", "schedule") else ()
        ):
            _tell_carer(ctx, carer, change)


def _note_owners_changes(change: JobChange) -> None:
    """A change of zone, or a count that starts again, is no choice of a time."""
    job, old = change.after, change.before.schedule
    is_recounted = old.after_done and job.schedule.after_done == old.after_done
    changed = {field for field in _OWNERS_OWN if change.differs(field)}
    if is_recounted or job.schedule == old.in_zone(job.schedule.zone):
        changed.discard("schedule")
    changed.update(job.owners_changes)
    if job.status is Status.ACTIVE:
        changed.discard("status")
    job.owners_changes = tuple(sorted(changed)) if job.set_by else ()


def _tell_carer(ctx: ActionContext, carer: Contact, change: JobChange) -> None:
    theirs = private_context(ctx.unit, carer.address, ctx.installation)
    contact = theirs.user.contact(carer.id)
    news = (
        contacts.news_for_carer(theirs.for_contact(contact), change, contact) if contact else None
    )
    if news:
        notify_contact(ctx.unit, carer, lambda _: news)


def _put(job: Job, carer: Contact, rule: AlertRule | None) -> None:
    others = tuple(each for each in job.alerts if each.contact != carer.id)
    job.alerts = (*others, rule) if rule else others
