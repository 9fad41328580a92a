"""Jobs and runs as the CLI prints them. The JSON keys are public."""

from collections.abc import Sequence
from datetime import datetime

from tickler.cli.output import iso, table
from tickler.domain.job import Job
from tickler.domain.occurrences import done_of
from tickler.domain.run import Run
from tickler.storage.ledger import MICRODOLLARS
from tickler.wording.reasons import run_reason
from tickler.wording.text import quoted


def job_data(job: Job, now: datetime) -> dict[str, object]:
    zone, mute = job.schedule.zone, job.mute_in_force(now)
    return {
        "id": job.id,
        "user": str(job.requester),
        "userRequest": job.user_request,
        "prompt": job.prompt,
        "title": job.title,
        "kind": job.kind,
        "watch": job.watch,
        "schedule": job.schedule.describe(),
        "cronExpression": job.schedule.cron_expression,
        "timezone": job.schedule.timezone,
        "status": job.status.value,
        "nextRunAt": iso(job.next_run_at, zone),
        "lastRunAt": iso(job.last_run_at, zone),
        "runCount": job.run_count,
        "mutedFrom": iso(mute.start if mute else None, zone),
        "mutedUntil": iso(mute.end if mute else None, zone),
        "target": str(job.target),
        "assignee": _assignee(job),
        "deliveryMode": job.delivery_mode,
        "urgent": job.urgent,
        "untilDone": job.until_done is not None,
        "endsWhenDone": job.ends_when_done,
        "learnings": job.memory.learnings,
        "stops": [
            {
                "status": stop.status.value,
                "from": iso(stop.start, zone),
                "until": iso(stop.end, zone),
            }
            for stop in job.stops
        ],
    }


def run_data(job: Job, run: Run) -> dict[str, object]:
    zone = job.schedule.zone
    done = done_of(job, run)
    took = run.ended_at - run.started_at if run.ended_at and run.started_at else None
    return {
        "dueAt": iso(run.due_at, zone),
        "outcome": run.outcome.value,
        "reason": run_reason(run, zone),
        "cause": run.cause,
        "stage": run.stage,
        "attempts": run.attempts,
        "missed": run.missed,
        "durationSeconds": None if took is None else took.total_seconds(),
        "costDollars": run.cost / MICRODOLLARS,
        "doneAt": iso(done.at if done else None, zone),
        "doneBy": done and (_assignee(job) if done.by_assignee else str(job.requester)),
    }


def _assignee(job: Job) -> str | None:
    return str(job.addressee) if job.assignment and job.assignment.assignee else None


def job_table(jobs: Sequence[Job], now: datetime) -> str:
    def row(job: Job) -> list[object]:
        zone, mute = job.schedule.zone, job.mute_in_force(now)
        status = f"{job.status} 🔇 {iso(mute.end, zone)}" if mute else job.status
        times = iso(job.next_run_at, zone), iso(job.last_run_at, zone)
        return [
            job.id,
            job.requester,
            status,
            *times,
            job.schedule.describe(),
            quoted(job.title or job.listed_text),
        ]

    headings = ("id", "user", "status", "next run", "last run", "schedule", "request")
    return table(headings, map(row, jobs)) if jobs else "No jobs."
