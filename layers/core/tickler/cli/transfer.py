"""`tickler export` and `tickler import`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console

from tickler.cli.opening import open_app
from tickler.cli.output import json_option, show
from tickler.storage.archive import export_table, import_table

_file_argument = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
_LOGGED_EVERY = 1000


@click.command()
@_file_argument
@json_option
def export(file: Path) -> None:
    """Write everything to FILE. It holds people's messages and connection secrets."""
    table = open_app().store.table
    with _progress("Exporting") as progress:
        count = export_table(table, file, progress)
    show({"exported": count}, f"Exported {count:,} records to {file}.")


@click.command("import")
@_file_argument
@json_option
def import_(file: Path) -> None:
    """Add what FILE holds. A record that is already here is never overwritten."""
    table = open_app().store.table
    with _progress("Importing") as progress:
        result = import_table(table, file, progress)
    data = {"added": result.added, "unchanged": result.unchanged, "kept": result.kept}
    kept = (
        f" {result.kept:,} differ from the file, and were kept as they are." if result.kept else ""
    )
    show(data, f"Added {result.added:,} records; {result.unchanged:,} were already here.{kept}")


@contextmanager
def _progress(verb: str) -> Iterator[Callable[[int], None]]:
    """A live count on a terminal, and a line now and then anywhere else."""
    console, logged = Console(stderr=True), -_LOGGED_EVERY

    with console.status(verb) as status:

        def report(count: int) -> None:
            nonlocal logged
            status.update(f"{verb}: {count:,} records")
            if not console.is_terminal and count - logged >= _LOGGED_EVERY:
                logged = count
                click.echo(f"{verb}: at record {count:,}", err=True)

        yield report
