"""`tickler doctor`."""

from collections.abc import Iterator

import click

from tickler.app import App
from tickler.channels.channel import Finding
from tickler.channels.telegram import TelegramChannel
from tickler.cli.opening import open_app
from tickler.cli.output import json_option, show
from tickler.domain.lane import Lane
from tickler.domain.user import User
from tickler.engine.heartbeat import last_beat
from tickler.hosts.stores import database_path
from tickler.integrations import mcp
from tickler.storage.table import StorageError

Checks = Iterator[tuple[str, Finding]]


@click.command()
@json_option
def doctor() -> None:
    """Check the table, the model and each channel, and say how to mend what is wrong."""
    app = open_app()
    checks = [*_table(app), *_model(app), *_channels(app), *_mcp_servers(app)]
    data = [{"check": name, "ok": finding.ok, "detail": finding.text} for name, finding in checks]
    lines = (f"{'ok  ' if found.ok else 'FAIL'}  {name}: {found.text}" for name, found in checks)
    show(data, "\n".join(lines))
    if not all(finding.ok for _, finding in checks):
        raise click.exceptions.Exit(1)


def _table(app: App) -> Checks:
    settings = app.settings
    where = settings.tickler_table or database_path(settings)
    try:
        last_beat(app.store)
        next(app.store.table.due(Lane.WORK, 0, app.clock.now()), None)
        remote = set(app.channels) - {"console"}
        closed = (
            remote
            and not settings.tickler_allow
            and not any(u.invited for u in app.store.scan(User))
        )
    except StorageError as error:
        yield (
            "table",
            Finding(False, f"{error} Check TICKLER_DB, or TICKLER_TABLE and your AWS login."),
        )
        return
    yield "table", Finding(True, f"{where} can be read.")
    if closed:
        yield (
            "people",
            Finding(
                True, "Nobody may write yet. Set TICKLER_ALLOW, or run `tickler users invite`."
            ),
        )


def _model(app: App) -> Checks:
    if app.assistant is None:
        yield (
            "model",
            Finding(True, "None. Commands work; set ANTHROPIC_API_KEY for tasks and free text."),
        )
        return
    for model in (app.assistant.model, app.assistant.rewriter):
        problem = model.check()
        yield "model", Finding(not problem, problem or f"{model.name} answers.")


def _channels(app: App) -> Checks:
    settings = app.settings
    twilio = (settings.twilio_account_sid, settings.twilio_auth_token)
    senders = (settings.twilio_sms_from, settings.twilio_whatsapp_from)
    if any(twilio + senders) and not (all(twilio) and any(senders)):
        needs = "TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN, and TWILIO_SMS_FROM or TWILIO_WHATSAPP_FROM"
        yield "twilio", Finding(False, f"It is half set up. Set {needs}.")
    if (settings.slack_signing_secret or settings.slack_app_token) and not settings.slack_bot_token:
        yield "slack", Finding(False, "It is half set up. Set SLACK_BOT_TOKEN.")
    for name, channel in app.channels.items():
        if isinstance(channel, TelegramChannel) and settings.tickler_public_url:
            yield name, channel.register_webhook()
        for finding in channel.check():
            yield name, finding


def _mcp_servers(app: App) -> Checks:
    if config := app.settings.tickler_mcp:
        problems = mcp.check(config)
        for problem in problems:
            yield "mcp", Finding(False, problem)
        if not problems:
            yield "mcp", Finding(True, "Every server answers.")
