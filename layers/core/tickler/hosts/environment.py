"""The settings of a laptop: the environment, then `.env` in the working folder."""

import codecs
import difflib
import io
import os
from pathlib import Path

from tickler.hosts.stores import with_secrets
from tickler.settings import Settings, SettingsError


def local_settings() -> Settings:
    return with_secrets(os.environ, saved_settings())


def saved_settings() -> dict[str, str]:
    """What `.env` holds. Its AWS variables go into the environment, where boto3 looks."""
    saved = _read_dotenv(Path(".env"))
    for name, value in saved.items():
        if name.startswith("AWS_"):
            os.environ.setdefault(name, value)
        elif name.startswith("TICKLER_") and name not in Settings.names():
            [nearest] = difflib.get_close_matches(name, Settings.names(), n=1, cutoff=0)
            raise SettingsError(f".env: {name} is not a setting. Is it {nearest}?")
    return saved


def _read_dotenv(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    from dotenv.parser import parse_stream

    try:
        data = path.read_bytes()
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}") from None
    values = {}
    for line in parse_stream(io.StringIO(_decoded(data), newline=None)):
        if line.error or (line.key and line.value is None):
            text = line.original.string
            number = line.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            raise SettingsError(f"{path}, line {number}: write it as NAME=value")
        if line.key and line.value is not None:
            values[line.key.upper()] = line.value.strip().strip("“”‘’")
    return values


def _decoded(data: bytes) -> str:
    """Notepad adds a byte-order mark, and PowerShell's `>` writes UTF-16."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
