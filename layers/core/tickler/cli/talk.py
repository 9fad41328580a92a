"""`tickler chat` and `tickler say`."""

import getpass
import re
import secrets
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress

import click

from tickler.app import App
from tickler.channels.events import Received
from tickler.cli.opening import checked_settings, open_app
from tickler.clock import SystemClock
from tickler.domain.address import Address
from tickler.domain.incoming import Incoming
from tickler.domain.outgoing import Outgoing
from tickler.hosts.local import LocalHost
from tickler.hosts.stores import finish_work
from tickler.storage.table import StorageError

_POLL_SECONDS = 0.05


@click.command()
@click.option("--as", "name", help="Whose jobs these are. The default is your login name.")
def chat(name: str | None) -> None:
    """Talk in the terminal, with the scheduler running."""
    settings = checked_settings(log_level=None)
    me = Address.parse(f"console:{name or _login()}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with LocalHost(settings, SystemClock(), lambda text: print(f"{text}\n", flush=True)) as host:
        mode = (
            ""
            if settings.anthropic_api_key
            else " With no ANTHROPIC_API_KEY, I take commands only."
        )
        click.echo(f'Tickler.{mode} Try "remind me in 1 minute to stretch", "help" or "quit".\n')
        with suppress(KeyboardInterrupt, EOFError):
            for line in _lines():
                if line.strip().lower() in ("quit", "exit"):
                    break
                try:
                    if line.strip():
                        _hand_over(host.app, me, line)
                except StorageError as error:
                    click.echo(f"That could not be stored: {error}", err=True)
    click.echo("Goodbye. Your reminders are saved, and wait until Tickler runs again.")


@click.command()
@click.option("--from", "sender", required=True, metavar="ADDRESS", help="Such as console:me.")
@click.argument("text", nargs=-1, required=True)
def say(sender: str, text: tuple[str, ...]) -> None:
    """Handle one incoming message to the end, and answer on its channel."""
    app, person = open_app("WARNING"), Address.parse(sender)
    if person.channel not in app.channels:
        raise click.ClickException(f"{person.channel} is not set up, so there could be no answer.")
    began = app.clock.now()
    _hand_over(app, person, " ".join(text))
    finish_work(app)
    chat_prefix = Outgoing.chat_prefix(person.private_chat)
    for reply in app.store.begin().find(
        Outgoing, app.owner_of(person), chat_prefix, newest_first=True, limit=1
    ):
        if reply.purpose == "reply" and reply.created_at >= began and not reply.arrived:
            reason = reply.reason or "it waits for another try"
            raise click.ClickException(
                f"The message was handled, but its answer was not sent: {reason}."
            )


def _hand_over(app: App, sender: Address, text: str) -> None:
    """Return once the message has been answered, here or by another worker."""
    # Loaded first, or a server on the same table takes the message, and prints a console answer.
    inbox = app.inbox
    if not app.accept(Received(secrets.token_hex(8), sender, sender.private_chat, text)):
        raise click.ClickException(
            f"{sender} is not allowed. Add it to TICKLER_ALLOW, or run `tickler users invite`."
        )
    owner = app.owner_of(sender)
    inbox.drain(owner)
    while app.store.begin().find(Incoming, owner):
        app.clock.sleep(_POLL_SECONDS)
        inbox.drain(owner)


def _lines() -> Iterator[str]:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        yield from sys.stdin
        return
    from prompt_toolkit import PromptSession
    from prompt_toolkit.patch_stdout import patch_stdout

    session: PromptSession[str] = PromptSession("> ")
    while True:
        # This lets a reminder arrive above a half-typed line.
        with patch_stdout():
            line = session.prompt()
        yield line


def _login() -> str:
    try:
        return re.sub(r"[\s#|]", "_", getpass.getuser())[:64]
    except (KeyError, OSError):
        return "me"
