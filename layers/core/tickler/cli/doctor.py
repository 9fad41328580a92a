"""`tickler doctor`."""

from collections.abc import Iterable, Iterator

import click

from tickler.agent.errors import ModelError, ToolRefused
from tickler.agent.response import WEB_SEARCH
from tickler.app import App
from tickler.app.channels import configured_channels, half_set_up
from tickler.app.models import configured_model
from tickler.app.sources import configured_sources
from tickler.channels.channel import Finding, WebhookRegistrar
from tickler.cli.opening import checked_settings, open_app, table_name
from tickler.cli.output import json_option, show
from tickler.cli.problems import find_problems
from tickler.clock import SystemClock
from tickler.domain.user import User
from tickler.integrations import mcp
from tickler.settings import Settings
from tickler.storage.table import StorageError
from tickler.wording.text import sentences

Checks = Iterator[tuple[str, Finding]]

_NOBODY_ALLOWED = "Nobody may write yet. Set TICKLER_ALLOW, or run `tickler users invite`."
_NO_MODEL = "None. Commands work; set ANTHROPIC_API_KEY for tasks and free text."
_SEARCH_IS_OFF = "Turn it on in the Anthropic Console, or set TICKLER_WEB_SEARCH=false."
_BAD_TOOL = "Leave an MCP tool out of chatTools and scheduledTools; for any other, upgrade Tickler."


@click.command()
@json_option
def doctor() -> None:
    """Check the table, the model and each channel, and say how to fix what is wrong."""
    settings = checked_settings(None)
    parts = (_table, _model, _channels, _mcp_servers)
    checks = _each_once(check for part in parts for check in part(settings))
    data = [{"check": name, "ok": finding.ok, "detail": finding.text} for name, finding in checks]
    lines = (f"{'ok  ' if found.ok else 'FAIL'}  {name}: {found.text}" for name, found in checks)
    show(data, "\n".join(lines))
    if not all(finding.ok for _, finding in checks):
        raise click.exceptions.Exit(1)


def _table(settings: Settings) -> Checks:
    try:
        app = open_app(create=False)
        problems = find_problems(app)
        is_closed = _is_closed_to_all(app)
    except StorageError as error:
        fix = "Check TICKLER_DB, or TICKLER_TABLE and your AWS login."
        yield "table", Finding(False, f"{error} {fix}")
        return
    if all(problem.check != "table" for problem in problems):
        yield "table", Finding(True, f"{table_name(settings)} can be read.")
    for problem in problems:
        yield problem.check, Finding(problem.until_started, problem.detail)
    if is_closed:
        yield "people", Finding(True, _NOBODY_ALLOWED)


def _is_closed_to_all(app: App) -> bool:
    if app.settings.tickler_allow or set(app.channels) == {"console"}:
        return False
    return not any(user.invited for user in app.store.scan(User))


def _model(settings: Settings) -> Checks:
    if not settings.anthropic_api_key:
        yield "model", Finding(True, _NO_MODEL)
        return
    from tickler.assistant.declarations import declared_tools

    clock = SystemClock()
    channels = {each.name: each for each in configured_channels(settings, clock, click.echo)}
    sources = configured_sources(settings, channels)
    tools = declared_tools(sources, clock.now(), web_search=settings.tickler_web_search)
    for name, offered in ((settings.tickler_model, tools), (settings.tickler_fast_model, [])):
        errors = configured_model(settings, name).check(offered)
        for error in errors:
            yield "model", Finding(False, f"{name}: {_explained(error)}")
        if not errors:
            taken = f", and accepts all {len(offered)} tools" if offered else ""
            yield "model", Finding(True, f"{name} answers{taken}.")


def _explained(error: ModelError) -> str:
    if not isinstance(error, ToolRefused):
        return sentences(f"{error.reason}.", error.remedy)
    fix = _SEARCH_IS_OFF if error.tool == WEB_SEARCH else _BAD_TOOL
    return f"{error.reason}, so Tickler goes on without it. {fix} {error.remedy}"


def _channels(settings: Settings) -> Checks:
    for name, needs in half_set_up(settings):
        yield name, Finding(False, f"It is half set up. Set {needs}.")
    for channel in configured_channels(settings, SystemClock(), click.echo):
        if isinstance(channel, WebhookRegistrar) and settings.tickler_public_url:
            yield channel.name, (registration := channel.register_webhook())
            if not registration.ok:
                continue
        for finding in channel.check():
            yield channel.name, finding


def _each_once(checks: Iterable[tuple[str, Finding]]) -> list[tuple[str, Finding]]:
    """SMS and WhatsApp share an account, and so its findings."""
    names: dict[Finding, str] = {}
    for name, finding in checks:
        names.setdefault(finding, name)
    return [(name, finding) for finding, name in names.items()]


def _mcp_servers(settings: Settings) -> Checks:
    if config := settings.tickler_mcp:
        problems = mcp.check(config)
        for problem in problems:
            yield "mcp", Finding(False, problem)
        if not problems:
            yield "mcp", Finding(True, "Every server answers.")
