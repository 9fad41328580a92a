"""Opening the app for one command."""

from collections.abc import Callable
from functools import partial

import click

from tickler.app import App, print_message
from tickler.app.installation import allowed_senders
from tickler.cli.output import wants_json
from tickler.clock import SystemClock
from tickler.domain.address import Address
from tickler.domain.user import User
from tickler.hosts.environment import local_settings
from tickler.hosts.stores import MINUTE_TICK_HORIZON, database_path, open_queue, open_table
from tickler.logs import start_logging
from tickler.settings import Settings, SettingsError
from tickler.storage.sqlite import SqliteTable


def checked_settings(log_level: str | None) -> Settings:
    """Every malformed setting is named now, and not when it is first needed."""
    settings = local_settings()
    allowed_senders(settings)
    if settings.tickler_mcp:
        from tickler.integrations.errors import IntegrationError
        from tickler.integrations.mcp import read_config

        try:
            read_config(settings.tickler_mcp)
        except IntegrationError as error:
            raise SettingsError(f"TICKLER_MCP: {error}") from None
    if level := settings.tickler_log_level or log_level:
        start_logging(level)
    return settings


def open_app(log_level: str | None = None, *, create: bool = True) -> App:
    """A command that only reads passes `create=False`, and finds a missing database empty."""
    settings, clock = checked_settings(log_level), SystemClock()
    # With --json, standard output holds that one value and nothing else.
    console: Callable[[str], None] = (
        partial(click.echo, err=True) if wants_json() else print_message
    )
    table, queue = open_table(settings, clock, create=create), open_queue(settings, clock)
    return App(settings, table, queue, clock, horizon=MINUTE_TICK_HORIZON, console=console)


def table_name(settings: Settings) -> str:
    return settings.tickler_table or str(database_path(settings))


def missing_database(app: App) -> str | None:
    """A sentence that says so, if the SQLite file has not been made."""
    if isinstance(table := app.store.table, SqliteTable) and not table.file.exists:
        return f"There is no database at {table_name(app.settings)}."
    return None


def known_person(app: App, address: str) -> Address:
    person = Address.parse(address)
    user = app.store.begin().get(User, app.owner_of(person))
    if user is None or user.erasure:
        raise click.ClickException(f"{person} is not a user. See `tickler users list`.")
    return person
