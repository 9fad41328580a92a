"""A failure that the person can fix is one plain line and exit 1, never a traceback."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import click

from tickler.cli.output import WANTS_JSON


@contextmanager
def plain_failures(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except (click.UsageError, click.Abort, click.exceptions.Exit, BrokenPipeError):
        raise
    except Exception as error:
        message = _explained(error)
        if message is None:
            raise
        if ctx.meta.get(WANTS_JSON):
            click.echo(json.dumps({"error": message}, ensure_ascii=False))
        raise click.ClickException(message) from None


def _explained(error: Exception) -> str | None:
    from tickler.domain.address import AddressError
    from tickler.integrations.errors import IntegrationError
    from tickler.refusal import Refusal
    from tickler.settings import SettingsError
    from tickler.storage.archive import ArchiveError
    from tickler.storage.store import Unreadable
    from tickler.storage.table import Conflict, StorageError

    of_input = (Refusal, AddressError, SettingsError, click.ClickException)
    of_the_world = (IntegrationError, ArchiveError, StorageError, Unreadable)
    if isinstance(error, of_input + of_the_world):
        return str(error)
    if isinstance(error, Conflict):
        return "Others kept changing the same records, so nothing was changed. Try again."
    if type(error).__module__.startswith("botocore"):
        return f"AWS: {error}"
    return None
