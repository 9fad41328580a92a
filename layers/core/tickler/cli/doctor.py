"""`tickler doctor`."""

from collections.abc import Iterable, Iterator

import click

from tickler.app import App
from tickler.app.channels import half_set_up
from tickler.channels.channel import Finding, Registrant
from tickler.cli.opening import open_app
from tickler.cli.output import json_option, show
from tickler.domain.lane import Lane
from tickler.domain.user import User
from tickler.engine.heartbeat import last_beat
from tickler.hosts.stores import database_path
from tickler.integrations import mcp
from tickler.storage.table import StorageError

Checks = Iterator[tuple[str, Finding]]

_NOBODY_ALLOWED = "Nobody may write yet. Set TICKLER_ALLOW, or run `tickler users invite`."
_NO_MODEL = "None. Commands work; set ANTHROPIC_API_KEY for tasks and free text."


@click.command()
@json_option
def doctor() -> None:
    """Check the table, the model and each channel, and say how to mend what is wrong."""
    app = open_app()
    checks = _each_once([*_table(app), *_model(app), *_channels(app), *_mcp_servers(app)])
    data = [{"check": name, "ok": finding.ok, "detail": finding.text} for name, finding in checks]
    lines = (f"{'ok  ' if found.ok else 'FAIL'}  {name}: {found.text}" for name, found in checks)
    show(data, "\n".join(lines))
    if not all(finding.ok for _, finding in checks):
        raise click.exceptions.Exit(1)


def _table(app: App) -> Checks:
    try:
        last_beat(app.store)
        next(app.store.table.due(Lane.WORK, 0, app.clock.now()), None)
        is_closed = _is_closed_to_all(app)
    except StorageError as error:
        mend = "Check TICKLER_DB, or TICKLER_TABLE and your AWS login."
        yield "table", Finding(False, f"{error} {mend}")
        return
    where = app.settings.tickler_table or database_path(app.settings)
    yield "table", Finding(True, f"{where} can be read.")
    if is_closed:
        yield "people", Finding(True, _NOBODY_ALLOWED)


def _is_closed_to_all(app: App) -> bool:
    if app.settings.tickler_allow or set(app.channels) == {"console"}:
        return False
    return not any(user.invited for user in app.store.scan(User))


def _model(app: App) -> Checks:
    if app.assistant is None:
        yield "model", Finding(True, _NO_MODEL)
        return
    for model in (app.assistant.model, app.assistant.rewriter):
        problem = model.check()
        yield "model", Finding(not problem, problem or f"{model.name} answers.")


def _channels(app: App) -> Checks:
    for name, needs in half_set_up(app.settings):
        yield name, Finding(False, f"It is half set up. Set {needs}.")
    for name, channel in app.channels.items():
        if isinstance(channel, Registrant) and app.settings.tickler_public_url:
            yield name, channel.register_webhook()
        for finding in channel.check():
            yield name, finding


def _each_once(checks: Iterable[tuple[str, Finding]]) -> list[tuple[str, Finding]]:
    """Two channels may share an account, and two models a key."""
    names: dict[Finding, str] = {}
    for name, finding in checks:
        names.setdefault(finding, name)
    return [(name, finding) for finding, name in names.items()]


def _mcp_servers(app: App) -> Checks:
    if config := app.settings.tickler_mcp:
        problems = mcp.check(config)
        for problem in problems:
            yield "mcp", Finding(False, problem)
        if not problems:
            yield "mcp", Finding(True, "Every server answers.")
