"""`tickler users`."""

import math
from typing import get_args

import click

from tickler.app import App
from tickler.cli.opening import known_person, open_app
from tickler.cli.output import json_option, show, table
from tickler.domain import intents
from tickler.domain.address import Address
from tickler.domain.connection import Connection, ConnectionKind
from tickler.domain.intents import Intent
from tickler.domain.user import User
from tickler.hosts.stores import finish_work
from tickler.integrations.connect import connect as try_connection
from tickler.integrations.errors import IntegrationError
from tickler.wording.reasons import say_reason

_user_option = click.option("--user", required=True, metavar="ADDRESS")
_kind_argument = click.argument("kind", type=click.Choice(get_args(ConnectionKind)))


@click.group()
def users() -> None:
    """Let people in, and look after their settings and connections."""


@users.command()
@click.argument("address", required=False)
@click.option("--user", metavar="ADDRESS", help="The same as the argument.")
@click.option("--tz", "--timezone", "zone", help="A zone or city. Without it, theirs is a guess.")
@click.option("--name")
@json_option
def invite(address: str | None, user: str | None, zone: str | None, name: str | None) -> None:
    """Allow someone to write, and send them a welcome."""
    if not (address or user):
        raise click.UsageError("Give an ADDRESS, such as sms:+14155550100.")
    app, person = open_app("WARNING"), Address.parse(address or user or "")
    app.runner.perform(person, *_settings(zone or None, name or None), intents.Invite())
    if person.channel in app.channels:
        finish_work(app)
    view = app.runner.view(person)
    invited, welcome = view.user, next(each for each in view.transcript if each.purpose == "reply")
    fate = "waits for the server to send it" if welcome.next_run_at else f"was {welcome.state}"
    if welcome.reason:
        reason = say_reason(welcome.reason, invited.zone)
        fate = f"could not be sent ({reason}), but they can write first"
    text = f"Invited {person}, in {invited.timezone}. The welcome {fate}."
    show(_user_data(invited) | {"welcome": welcome.state.value}, text)


@users.command("list")
@json_option
def list_users() -> None:
    """List everyone who is stored."""
    people = (user for user in open_app("ERROR", create=False).store.scan(User) if not user.erasure)
    data = [_user_data(user) for user in sorted(people, key=lambda user: user.owner)]
    columns = ("user", "name", "timezone", "invited", "optedOut", "suspended")
    show(data, table(columns, ([each[c] for c in columns] for each in data)) if data else "Nobody.")


@users.command("set")
@_user_option
@click.option("--tz", "--timezone", "zone")
@click.option("--from", "start", metavar="DAY", help="With --tz, the first day of a trip.")
@click.option("--until", metavar="WHEN", help="With --tz, the end of a trip.")
@click.option("--name")
@click.option("--place")
@click.option("--daily-cap", type=click.FloatRange(0, 1e6), help="Dollars of model use a day.")
@json_option
def set_user(
    user: str,
    zone: str | None,
    start: str | None,
    until: str | None,
    name: str | None,
    place: str | None,
    daily_cap: float | None,
) -> None:
    """Change someone's settings."""
    if daily_cap is not None and math.isnan(daily_cap):
        raise click.BadParameter("give a number of dollars", param_hint="--daily-cap")
    if (start or until) and not zone:
        raise click.UsageError("A trip needs --tz, the place that it is to.")
    moves = [] if zone is None else [intents.SetZone(zone, until, start=start)]
    _change(user, *moves, *_settings(None, name, place, daily_cap))


@users.command()
@_user_option
@click.option("--add", metavar="NAME", help="Print a code for that person to send.")
@click.option("--end", metavar="NAME")
@json_option
def contacts(user: str, add: str | None, end: str | None) -> None:
    """List someone's contacts, or add or end one. Only the contact's own message links them."""
    app = open_app("WARNING", create=False)
    person = known_person(app, user)
    asked = [
        *([intents.AddContact(add)] if add else []),
        *([intents.EndContact(end)] if end else []),
    ]
    text = app.runner.perform(person, *(asked or [intents.ListContacts()])).text
    known = app.runner.view(person).user.contacts
    data = [{"name": c.name, "user": str(c.address), "invited": c.is_invited} for c in known]
    show({"answer": text, "contacts": data}, text)


@users.command()
@_user_option
@json_option
def suspend(user: str) -> None:
    """Stop all messages to and from someone, and keep their data."""
    _change(user, intents.SuspendUser())


@users.command()
@_user_option
@json_option
def resume(user: str) -> None:
    """End a suspension. What was due during it is not sent."""
    _change(user, intents.ResumeUser())


@users.command()
@_user_option
@click.confirmation_option(prompt="Delete this person and everything of theirs, for good?")
def delete(user: str) -> None:
    """Delete someone, with their jobs, history and invitation."""
    app = open_app("WARNING")
    app.runner.perform(known_person(app, user), intents.Erase())
    finish_work(app)
    click.echo("Deleted.")


@users.command()
@_user_option
@_kind_argument
@click.argument("secret", required=False)
@json_option
def connect(user: str, kind: ConnectionKind, secret: str | None) -> None:
    """Try a calendar link, GitHub token or Google refresh token, and keep it.

    Leave SECRET out to be asked for it, which keeps it out of your shell's history.
    """
    app, person = open_app(), Address.parse(user)
    given = secret or click.prompt("Secret", hide_input=True, err=True)
    connection = try_connection(app.sources, kind, given, app.clock.now())
    receipt = app.runner.perform(person, intents.AddConnection(connection))
    show({"kind": kind, "label": connection.label}, receipt.text)


@users.command()
@_user_option
@json_option
def connections(user: str) -> None:
    """List someone's connections, and try each. Exits 1 if any fails."""
    app = open_app(create=False)
    held = app.runner.view(known_person(app, user)).user.connections
    data = [{"kind": c.kind, "label": c.label, "problem": _problem(app, c)} for c in held]
    rows = ([each["kind"], each["label"], each["problem"] or "works"] for each in data)
    show(data, table(("kind", "label", "state"), rows) if data else "No connections.")
    if any(each["problem"] for each in data):
        raise click.exceptions.Exit(1)


@users.command()
@_user_option
@_kind_argument
@click.option("--label", help="Only the calendar with this name.")
def disconnect(user: str, kind: ConnectionKind, label: str | None) -> None:
    """Remove someone's connections of one kind."""
    app = open_app()
    person = known_person(app, user)
    show(None, app.runner.perform(person, intents.RemoveConnections(kind, label)).text)


def _change(address: str, *steps: Intent) -> None:
    app = open_app()
    person = known_person(app, address)
    receipt = app.runner.perform(person, *steps).text
    show(_user_data(app.runner.view(person).user), receipt or "Nothing was given.")


def _settings(
    zone: str | None, name: str | None, place: str | None = None, daily_cap: float | None = None
) -> list[Intent]:
    given = (
        None if zone is None else intents.SetZone(zone),
        None if name is None else intents.SetName(name),
        None if place is None else intents.SetPlace(place),
        None if daily_cap is None else intents.SetDailyCap(daily_cap),
    )
    return [intent for intent in given if intent]


def _problem(app: App, connection: Connection) -> str | None:
    try:
        try_connection(app.sources, connection.kind, connection.secret, app.clock.now())
    except IntegrationError as error:
        return str(error)
    return None


def _user_data(user: User) -> dict[str, object]:
    return {
        "user": str(user.address),
        "name": user.name,
        "timezone": user.timezone,
        "timezoneIsGuess": user.zone_is_guess,
        "place": user.place,
        "invited": user.invited,
        "optedOut": user.opted_out,
        "suspended": user.suspended,
    }
