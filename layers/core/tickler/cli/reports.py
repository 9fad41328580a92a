"""`tickler status` and `tickler usage`. Both scan the table."""

from collections import Counter, defaultdict
from datetime import UTC, timedelta

import click

from tickler.cli.opening import open_app
from tickler.cli.output import iso, json_option, show, table
from tickler.cli.problems import find_problems, overdue
from tickler.domain.address import Address
from tickler.domain.outgoing import Outgoing
from tickler.domain.run import Run
from tickler.engine.heartbeat import last_beat
from tickler.storage.ledger import MICRODOLLARS
from tickler.wording.reasons import run_reason

_RECENT = timedelta(days=1)
_FAILURES_SHOWN = 20


@click.command()
@click.option("--check", is_flag=True, help="Exit 1 if there is a problem.")
@json_option
def status(check: bool) -> None:
    """Show the last tick, what is wrong or overdue, and the last day's failures."""
    app = open_app("ERROR", create=False)
    problems = find_problems(app)
    store, now = app.store, app.clock.now()
    ticked = iso(last_beat(store), UTC)
    late = overdue(app)
    oldest = iso(min((due.at for due in late), default=None), UTC)
    failed = [
        run
        for run in store.scan(Run)
        if run.outcome.went_wrong and now - (run.ended_at or now) <= _RECENT
    ]
    failures = [
        {
            "dueAt": iso(run.due_at, UTC),
            "jobId": run.job_id,
            "user": run.owner,
            "outcome": run.outcome.value,
            "stage": run.stage,
            "reason": run_reason(run, UTC),
        }
        for run in sorted(failed, key=lambda run: run.due_at, reverse=True)[:_FAILURES_SHOWN]
    ]
    lines = [
        *(f"FAIL  {problem.check}: {problem.detail}" for problem in problems),
        f"Last tick: {ticked or 'never. Run `tickler serve` or `tickler chat`.'}",
        f"Overdue: {len(late)}" + (f", the oldest since {oldest}" if oldest else ""),
        f"Failures in the last day: {len(failed)}",
    ]
    if failures:
        lines.append(table(list(failures[0]), (list(each.values()) for each in failures)))
    data = {
        "lastTickAt": ticked,
        "overdue": len(late),
        "oldestOverdueAt": oldest,
        "failureCount": len(failed),
        "recentFailures": failures,
        "problems": [{"check": each.check, "detail": each.detail} for each in problems],
    }
    show(data, "\n".join(lines))
    if check and problems:
        raise click.exceptions.Exit(1)


@click.command()
@click.option("--user", metavar="ADDRESS", help="Only this person's.")
@click.option("--days", type=click.IntRange(1, 90), default=30, show_default=True)
@json_option
def usage(user: str | None, days: int) -> None:
    """Show what the model and messages have cost, by person. Prices are estimates."""
    app = open_app("ERROR", create=False)
    today = app.clock.now().date()
    first = today - timedelta(days=days - 1)
    spent: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for day in app.ledger.scan():
        if day.day >= first:
            spent[day.owner].update(
                model=day.amount, calls=day.calls, today=day.amount * (day.day == today)
            )
    for message in app.store.scan(Outgoing):
        if message.created_at.date() >= first:
            taken = sum(attempt.taken for attempt in message.attempts)
            spent[message.owner].update(messages=taken, sending=message.cost)

    only = app.owner_of(Address.parse(user)) if user else None
    people = {owner: spent[owner] for owner in sorted(spent) if only in (None, owner)}
    rows = [{"user": owner} | _figures(counts) for owner, counts in people.items()]
    total = _figures(sum(people.values(), Counter()))
    headings = ("user", "model calls", "model $", "of which today", "messages", "messages $")
    lines = ([str(value) for value in row.values()] for row in (*rows, {"user": "all"} | total))
    show(
        {"since": str(first), **total, "users": rows},
        f"Since {first} (UTC)\n{table(headings, lines)}",
    )


def _figures(counts: Counter[str]) -> dict[str, object]:
    return {
        "modelCalls": counts["calls"],
        "modelDollars": round(counts["model"] / MICRODOLLARS, 4),
        "modelDollarsToday": round(counts["today"] / MICRODOLLARS, 4),
        "messages": counts["messages"],
        "messageDollars": round(counts["sending"] / MICRODOLLARS, 4),
    }
