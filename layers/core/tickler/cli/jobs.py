"""`tickler jobs`: the same intents as chat, on behalf of a job's owner."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

import click

from tickler.actions.runner import perform
from tickler.app import App
from tickler.cli.job_data import job_data, job_table, run_data
from tickler.cli.opening import known_person, open_app
from tickler.cli.output import json_option, printable, show, table, wants_json
from tickler.domain import intents
from tickler.domain.address import Address
from tickler.domain.intents import Intent, JobRef, Named, Options, with_id
from tickler.domain.job import DeliveryMode, Job, Kind, Status
from tickler.domain.job_text import plain_id
from tickler.domain.occurrences import RECORD_KEPT
from tickler.english import job_names
from tickler.english.times import parse_duration
from tickler.hosts.stores import finish_work
from tickler.wording.record_table import COLUMNS, as_csv, record_rows

_LISTS = "`tickler jobs list --all` or `--deleted`"
_user_option = click.option("--user", metavar="ADDRESS", help="Only this person's.")
_title_option = click.option("--title", metavar="TEXT", help="A few words to name a task by.")
_until_option = click.option("--until", required=True, metavar="WHEN", help="ISO, or a phrase.")


@click.group()
def jobs() -> None:
    """List and change jobs."""


def _job_command(function: Callable[..., Any]) -> click.Command:
    """A command on one job. With --user, finding it needs no scan."""
    id_option = click.option("--id", "job_id", required=True, metavar="ID")
    name = function.__name__.removesuffix("_job")
    return jobs.command(name)(id_option(_user_option(json_option(function))))


@jobs.command("list")
@_user_option
@click.option("--muted-only", is_flag=True, help="Only mutes that are still in force.")
@click.option("--all", "finished", is_flag=True, help="Add finished jobs.")
@click.option("--deleted", is_flag=True, help="Only deleted jobs, which can be restored.")
@json_option
def list_jobs(user: str | None, muted_only: bool, finished: bool, deleted: bool) -> None:
    """List jobs, oldest first."""
    app = open_app("ERROR", create=False)
    now = app.clock.now()
    found = [
        job
        for job in _stored(app, user)
        if (job.status is Status.DELETED) == deleted
        and (job.live or finished or deleted)
        and (not muted_only or job.mute_in_force(now))
    ]
    show([job_data(job, now) for job in found], job_table(found, now))


@jobs.command()
@click.option("--user", required=True, metavar="ADDRESS")
@click.option("--schedule", required=True, metavar="PHRASE")
@click.option("--prompt", required=True, metavar="TEXT")
@_title_option
@click.option("--kind", type=click.Choice(["reminder", "task"]), help="A reminder by default.")
@click.option("--watch", is_flag=True, help="A task that speaks only when there is news.")
@click.option("--urgent", is_flag=True, default=None, help="It comes even in quiet hours.")
@click.option("--until-done", is_flag=True, default=None, help='It repeats until they say "done".')
@click.option("--for", "contact", metavar="NAME", help="Set it for this contact of theirs.")
@click.option(
    "--alert", metavar="NAME", help='Who is told if it is not confirmed. With --for, "me".'
)
@click.option("--alert-after", metavar="DURATION", help="An hour by default.")
@click.option("--ends-when-done", is_flag=True, default=None, help='One "done" ends the series.')
@json_option
def create(
    user: str,
    schedule: str,
    prompt: str,
    title: str | None,
    kind: Kind | None,
    watch: bool,
    urgent: bool | None,
    until_done: bool | None,
    ends_when_done: bool | None,
    contact: str | None,
    alert: str | None,
    alert_after: str | None,
) -> None:
    """Make a job."""
    app, chosen = open_app(), kind or ("task" if watch else "reminder")
    options = Options(None, urgent, until_done, ends_when_done=ends_when_done)
    after = parse_duration(alert_after) if alert_after else None
    options = replace(options, alert=alert, alert_after=after)
    intent: Intent = intents.CreateJob(prompt, schedule, chosen, options, watch=watch, title=title)
    intent = intents.ForContact(contact, intent) if contact else intent
    result = app.runner.perform(Address.parse(user), intent)
    show(job_data(result.jobs[0], app.clock.now()), f"[{result.jobs[0].id}] {result.text}")


@_job_command
def show_job(job_id: str, user: str | None) -> None:
    """Show one job."""
    app = open_app(create=False)
    data = job_data(_find(app, job_id, user), app.clock.now())
    show(
        data, "\n".join(f"{key}: {'-' if value is None else value}" for key, value in data.items())
    )


@_job_command
@click.option("--prompt", metavar="TEXT")
@_title_option
@click.option("--schedule", metavar="PHRASE")
@click.option("--delivery-mode", type=click.Choice(["channel", "dm"]))
@click.option("--urgent/--not-urgent", default=None)
@click.option("--until-done/--no-until-done", default=None)
@click.option("--ends-when-done/--no-ends-when-done", default=None)
@click.option("--alert", metavar="NAME", help="A contact who is told if it is not confirmed.")
@click.option("--no-alert", metavar="NAME")
@click.option("--only", metavar="DAY", help='Move just one time: "next", or that of a day.')
@click.option("--late-limit", metavar="DURATION", help="Skip a time that is later than this.")
def update(
    job_id: str,
    user: str | None,
    prompt: str | None,
    title: str | None,
    schedule: str | None,
    delivery_mode: DeliveryMode | None,
    urgent: bool | None,
    until_done: bool | None,
    ends_when_done: bool | None,
    alert: str | None,
    no_alert: str | None,
    only: str | None,
    late_limit: str | None,
) -> None:
    """Change a job's text, title, schedule or behaviour."""
    limit = parse_duration(late_limit) if late_limit else None
    options = Options(
        delivery_mode, urgent, until_done, late_limit=limit, ends_when_done=ends_when_done
    )
    options = replace(options, alert=alert, no_alert=no_alert)
    _act(job_id, user, lambda job: intents.EditJob(job, prompt, schedule, options, title, only))


@_job_command
def pause(job_id: str, user: str | None) -> None:
    """Stop a job until it is resumed."""
    _act(job_id, user, intents.PauseJobs)


@_job_command
def resume(job_id: str, user: str | None) -> None:
    """Start a paused or muted job again, from now."""
    _act(job_id, user, intents.ResumeJobs)


@_job_command
def delete(job_id: str, user: str | None) -> None:
    """Delete a job."""
    _act(job_id, user, intents.DeleteJobs)


@_job_command
def restore(job_id: str, user: str | None) -> None:
    """Bring back a job that was deleted in the last 90 days."""
    _act(job_id, user, intents.RestoreJobs, deleted=True)


@_job_command
@click.option("--days", metavar="PHRASE", help='Every time in these days, such as "Friday".')
@click.option("--next", "next_time", is_flag=True, help="The next time, even while one repeats.")
def skip(job_id: str, user: str | None, days: str | None, next_time: bool) -> None:
    """Skip the rest of a job's present occurrence, or else its next."""
    _act(job_id, user, lambda job: intents.Skip(job, days, count=1 if next_time else None))


@_job_command
def unskip(job_id: str, user: str | None) -> None:
    """Bring back a job's skipped times."""
    _act(job_id, user, intents.Unskip)


@_job_command
@click.option("--when", metavar="PHRASE", help='If not just now: "at 8am", "yesterday".')
@click.option("--take-back", is_flag=True, help="It was not done, though it may be marked so.")
def done(job_id: str, user: str | None, when: str | None, take_back: bool) -> None:
    """Record that a reminder was done."""
    _act(job_id, user, partial(intents.MarkNotDone if take_back else intents.MarkDone, when=when))


@jobs.command()
@click.option("--user", required=True, metavar="ADDRESS")
@click.option("--overdue", is_flag=True, help="What was sent and is still unanswered, on any day.")
@json_option
def today(user: str, overdue: bool) -> None:
    """Show what was due today and what is still to come, as chat does."""
    app = open_app(create=False)
    view = app.runner.view(known_person(app, user))
    answer = perform(view, intents.ShowOverdue() if overdue else intents.ShowToday()).text
    show({"answer": answer}, answer)


@jobs.command()
@click.option("--id", "job_id", metavar="ID", help="Only this job.")
@_user_option
@click.option("--days", type=click.IntRange(1, RECORD_KEPT.days), default=RECORD_KEPT.days)
@click.option("--csv", "wants_csv", is_flag=True, help="Print CSV for a spreadsheet.")
@json_option
def log(job_id: str | None, user: str | None, days: int, wants_csv: bool) -> None:
    """Show each time that reminders were due, and whether it was done, oldest first."""
    if not (job_id or user) or (wants_csv and wants_json()):
        raise click.UsageError("Give --user ADDRESS or --id ID, and only one of --csv and --json.")
    app = open_app("ERROR", create=False)
    job = _find(app, job_id, user, deleted=True) if job_id else None
    view = app.runner.view(job.requester if job else known_person(app, user or ""))
    rows = record_rows(view, [job] if job else view.all_jobs(), view.now - timedelta(days=days))
    if wants_csv:
        click.echo(printable(as_csv(rows)).encode(), nl=False)
    else:
        text = table(COLUMNS, ([row[column] for column in COLUMNS] for row in rows))
        show(rows, text if rows else "Nothing was due.")


@_job_command
def why(job_id: str, user: str | None) -> None:
    """Say what became of a job's last time, as "why didn't I get it?" does in chat."""
    app = open_app(create=False)
    job = _find(app, job_id, user, deleted=True)
    answer = perform(app.runner.view(job.requester), intents.ExplainAbsence(with_id(job.id))).text
    show(job_data(job, app.clock.now()) | {"explanation": answer}, answer)


@_job_command
@click.option("--preview", is_flag=True, help="Only its owner gets it, and it learns nothing.")
def trigger(job_id: str, user: str | None, preview: bool) -> None:
    """Run a job now, leaving its schedule and status alone."""
    app, job = _act(job_id, user, lambda job: intents.RunNow(job, preview))
    # What this machine has no credentials for is left to the server's next tick.
    if job.target.channel in app.channels and (job.kind == "reminder" or app.assistant):
        finish_work(app)


@_job_command
@_until_option
def mute(job_id: str, user: str | None, until: str) -> None:
    """Silence a job for a while."""
    _act(job_id, user, lambda job: intents.Mute(job, until))


@_job_command
def unmute(job_id: str, user: str | None) -> None:
    """Lift a job's mutes."""
    _act(job_id, user, intents.Unmute)


@jobs.command("mute-pattern")
@click.option("--pattern", required=True, help="A word or two of the topic.")
@_until_option
@_user_option
@click.option("--all-users", is_flag=True)
@json_option
def mute_pattern(pattern: str, until: str, user: str | None, all_users: bool) -> None:
    """Silence the jobs on a topic."""
    app = open_app()
    live = [job for job in _stored(app, user) if job.live]
    job_names.check_pattern(pattern)
    people = {job.owner: job.requester for job in live}
    if len(people) > 1 and not all_users:
        raise click.ClickException("Several people have jobs. Give --user ADDRESS or --all-users.")
    views = (app.runner.view(person) for person in people.values())
    affected = [view for view in views if job_names.matching(view, view.jobs(), pattern)]
    intent = intents.Mute(Named(pattern), until)
    # A time that is past in one person's zone must stop the command before anything changes.
    for view in affected:
        perform(view, intent)
    receipts = [app.runner.perform(view.request.asker, intent) for view in affected]
    muted, now = [job for receipt in receipts for job in receipt.jobs], app.clock.now()
    text = "\n".join(receipt.text for receipt in receipts)
    data = {"count": len(muted), "jobs": [job_data(job, now) for job in muted]}
    show(data, text or f"Nothing matches, so nothing changed.\n{job_table(live, now)}")


@_job_command
@click.option("--limit", type=click.IntRange(1), default=100, show_default=True)
def runs(job_id: str, user: str | None, limit: int) -> None:
    """Show how a job's runs ended, newest first."""
    app = open_app(create=False)
    job = _find(app, job_id, user, deleted=True)
    data = [run_data(job, run) for run in app.runner.view(job.requester).runs(job, limit)]
    columns = ("dueAt", "cause", "outcome", "stage", "reason")
    text = table(columns, ([run[column] for column in columns] for run in data))
    show(data, text if data else "It has not run yet.")


def _stored(app: App, user: str | None) -> list[Job]:
    unit = app.store.begin()
    found = unit.find(Job, app.owner_of(Address.parse(user))) if user else app.store.scan(Job)
    return sorted(found, key=lambda job: (job.created_at, job.id))


def _find(app: App, job_id: str, user: str | None, *, deleted: bool = False) -> Job:
    wanted = plain_id(job_id)
    if user:
        candidates = app.store.begin().find(Job, app.owner_of(known_person(app, user)), wanted)
    else:
        candidates = list(app.store.scan(Job, wanted))
    found = [j for j in candidates if j.id == wanted and (deleted or j.status != Status.DELETED)]
    if not found:
        raise click.ClickException(f"Job {job_id} was not found. See {_LISTS}.")
    if len(found) > 1:
        raise click.ClickException(f"Two people have a job {job_id}. Say whose with --user.")
    return found[0]


def _act(
    job_id: str, user: str | None, intent_for: Callable[[JobRef], Intent], *, deleted: bool = False
) -> tuple[App, Job]:
    """Perform an intent about one job, and print its receipt."""
    app = open_app("WARNING")
    found = _find(app, job_id, user, deleted=deleted)
    result = app.runner.perform(found.requester, intent_for(with_id(found.id)))
    show(job_data(result.jobs[0], app.clock.now()), result.text)
    return app, result.jobs[0]
