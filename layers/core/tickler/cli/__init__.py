"""The `tickler` command."""

import io
import sys
from importlib import import_module
from typing import Any

import click

# Each command's module is imported only when it is asked for.
_COMMANDS = {
    "chat": "talk",
    "say": "talk",
    "serve": "serve",
    "dispatch": "serve",
    "when": "when",
    "jobs": "jobs",
    "users": "users",
    "secrets": "secrets",
    "doctor": "doctor",
    "status": "reports",
    "usage": "reports",
    "export": "transfer",
    "import": "transfer",
}


class _Tickler(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        members = vars(import_module(f"tickler.cli.{_COMMANDS[cmd_name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        from tickler.cli.failures import plain_failures

        with plain_failures(ctx):
            return super().invoke(ctx)


@click.group(cls=_Tickler, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tickler-assistant", prog_name="tickler")
def main() -> None:
    """An assistant that you text to set reminders and recurring agent jobs."""
    # A pipe or an old terminal may claim an encoding that has no alarm clock in it.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")
