"""`tickler when`."""

from datetime import datetime
from itertools import islice

import click

from tickler.app.installation import machine_zone
from tickler.cli.output import iso, json_option, show
from tickler.clock import SystemClock
from tickler.english.times import read
from tickler.hosts.environment import local_settings
from tickler.recurrence.instants import to_instant
from tickler.recurrence.regions import find_region
from tickler.recurrence.zones import find_zone


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("phrase", nargs=-1, required=True)
@click.option("--tz", help="A zone or city. The default is TICKLER_TIMEZONE, else this machine's.")
@click.option("--now", "pretend", metavar="ISO", help="Read the phrase as if said then.")
@click.option("--count", type=click.IntRange(1, 1000), default=5, show_default=True)
@click.option("--region", help="Whose public holidays apply, such as Scotland or US-CA.")
@json_option
def when(
    phrase: tuple[str, ...], tz: str | None, pretend: str | None, count: int, region: str | None
) -> None:
    """Show how a schedule phrase is understood, and its next times."""
    zone = find_zone(tz or local_settings().tickler_timezone or machine_zone())
    try:
        now = datetime.fromisoformat(pretend.strip()) if pretend else SystemClock().now()
    except ValueError:
        raise click.BadParameter(
            "give it as 2027-03-14T09:00:00-04:00", param_hint="--now"
        ) from None
    now = now if now.tzinfo else to_instant(now, zone)
    holidays_of = find_region(region) if region else None
    if region and not holidays_of:
        raise click.ClickException(f"{region!r} is not a country or region that I know.")

    reading = read(" ".join(phrase), zone, now, region=holidays_of)
    schedule = reading.schedule
    times = [each.astimezone(zone) for each in islice(schedule.occurrences(now), count)]
    data = {
        "description": schedule.describe(),
        "cronExpression": schedule.cron_expression,
        "timezone": schedule.timezone,
        "next": [iso(each, zone) for each in times],
        "notes": list(reading.notes),
    }
    lines = [f"  {each:%a %Y-%m-%d %H:%M %Z}" for each in times]
    show(data, "\n".join([f"{schedule.describe()} ({zone.key})", *reading.notes, *lines]))
