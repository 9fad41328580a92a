"""Deciding, when its delay is over, whether a carer must hear of a due time."""

from datetime import timedelta

from tickler.actions.context import Installation, private_context
from tickler.domain.alert import Alert
from tickler.domain.incoming import Incoming
from tickler.domain.job import Job
from tickler.domain.occurrences import occurrences
from tickler.domain.user import User
from tickler.storage.people import notify_contact
from tickler.storage.store import UnitOfWork
from tickler.wording import contacts

# A "done" may be among the messages of theirs that are still to be read.
_PAUSE, _LONGEST_PAUSE = timedelta(seconds=20), timedelta(minutes=10)


def check_alert(installation: Installation, waiting: Alert, unit: UnitOfWork) -> None:
    """One commit records and queues it, so a crash can neither lose nor double it."""
    alert = unit.get(Alert, waiting.owner, waiting.id)
    if alert is None or alert.next_run_at is None or alert.next_run_at > unit.now:
        return
    user, job = unit.get(User, alert.owner), unit.get(Job, alert.owner, alert.job_id)
    carer = user.contact(alert.contact) if user else None
    rule = job.alert_for(alert.contact) if job else None
    if not (user and job and carer and rule and rule.covers(alert.due_at)):
        unit.delete(alert)
        return
    unit.guard(user)
    unit.guard(job)
    if not alert.is_raised and unit.now < alert.due_at + rule.after:
        alert.next_run_at = alert.due_at + rule.after  # The delay has been made longer.
        return
    if unit.find(Incoming, user.owner, limit=1) and alert.pauses * _PAUSE < _LONGEST_PAUSE:
        alert.next_run_at, alert.pauses = unit.now + _PAUSE, alert.pauses + 1
        return
    view = private_context(unit, user.address, installation)
    due = alert.due_at
    occurrence = next((each for each in occurrences(view, job, due) if each.due == due), None)
    was_off = any(stop.start and stop.start <= due < (stop.end or unit.now) for stop in job.stops)
    is_amiss = not occurrence.done if occurrence else was_off
    alert.next_run_at = None
    if is_amiss != alert.is_raised and (occurrence or is_amiss):
        alert.is_raised = is_amiss
        notice = notify_contact(
            unit, carer, lambda who: contacts.alert(view, who, job, due, occurrence)
        )
        if notice:
            notice.urgent = True
