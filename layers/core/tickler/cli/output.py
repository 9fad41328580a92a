"""Printing for a person or, with --json, one JSON value for a program."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo

import click

WANTS_JSON = "tickler.json"
_CONTROL_CHARACTERS = re.compile(r"(?!\r\n)[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _note_json(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    ctx.meta[WANTS_JSON] = wanted


json_option = click.option(
    "--json",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_note_json,
    help="Print one JSON value.",
)


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get(WANTS_JSON))


def show(data: object, text: str) -> None:
    if wants_json():
        click.echo(json.dumps(data, ensure_ascii=False, indent=2))
    else:
        click.echo(printable(text))


def printable(text: str) -> str:
    """People's words may hold escape sequences, which are not to reach the operator's terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [headings, *([" ".join(str(c or "-").split()) for c in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def iso(moment: datetime | None, zone: tzinfo) -> str | None:
    return moment.astimezone(zone).isoformat(timespec="seconds") if moment else None
