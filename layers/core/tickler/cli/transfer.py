"""`tickler export` and `tickler import`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console

from tickler.cli.opening import missing_database, open_app, table_name
from tickler.cli.output import json_option, show
from tickler.storage.archive import export_table, import_table

_file_argument = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
_LOGGED_EVERY = 1000


@click.command()
@_file_argument
@json_option
def export(file: Path) -> None:
    """Write everything to FILE. It holds people's messages and connection secrets."""
    app = open_app(create=False)
    if missing := missing_database(app):
        raise click.ClickException(f"{missing} Nothing was exported. Check TICKLER_DB.")
    with _progress("Exporting") as progress:
        count = export_table(app.store.table, file, progress)
    text = f"Exported {count:,} records from {table_name(app.settings)} to {file}."
    show({"exported": count}, text)


@click.command("import")
@_file_argument
@json_option
def import_(file: Path) -> None:
    """Add what FILE holds. A record that is already here is never overwritten."""
    app = open_app()
    with _progress("Importing") as progress:
        result = import_table(app.store.table, file, progress)
    data = {"added": result.added, "unchanged": result.unchanged, "kept": result.kept}
    kept = (
        f" {result.kept:,} differ from the file, and were kept as they are." if result.kept else ""
    )
    added = f"Added {result.added:,} records to {table_name(app.settings)}"
    show(data, f"{added}; {result.unchanged:,} were already there.{kept}")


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
