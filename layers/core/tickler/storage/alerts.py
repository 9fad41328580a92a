"""Setting the timer of a carer's alert."""

from datetime import datetime

from tickler.domain.alert import Alert
from tickler.domain.job import Job
from tickler.storage.store import UnitOfWork


def arm_alerts(unit: UnitOfWork, job: Job, due: datetime) -> None:
    """Have each of the job's carers' alerts for this time looked at, once its delay is over."""
    for rule in job.alerts:
        if rule.covers(due):
            alert_id, at = Alert.id_of(job.id, rule.contact, due), max(due + rule.after, unit.now)
            alert = unit.get_if_readable(Alert, job.owner, alert_id) or unit.add(
                Alert(
                    owner=job.owner,
                    id=alert_id,
                    job_id=job.id,
                    contact=rule.contact,
                    due_at=due,
                    next_run_at=at,
                )
            )
            alert.next_run_at = at
