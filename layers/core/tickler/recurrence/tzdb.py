"""Look-ups in the tables of the tz database."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

from tickler.recurrence.places import COUNTRY_NAMES


def plain(name: str) -> str:
    """A name without its case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in ".'’")
    return " ".join(re.findall(r"[^\W_]+", bare)).removeprefix("the ").replace("saint ", "st ")


def _rows(table: str) -> list[list[str]]:
    lines = files("tzdata").joinpath(table).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


@cache
def zone_keys() -> dict[str, str]:
    """Every zone's key, by its lower-case form."""
    return {key.lower(): key for (key,) in _rows("zones")}


@cache
def zone_countries() -> dict[str, str]:
    """The country code of each zone that is a place."""
    return {row[2]: row[0] for row in _rows("zoneinfo/zone.tab")}


@cache
def cities() -> dict[str, str]:
    """Zone keys, by the plain name of the city that they are named for."""
    return {plain(key.rpartition("/")[2]): key for key in zone_countries()}


@cache
def country_names() -> dict[str, str]:
    return {**{row[0]: row[1] for row in _rows("zoneinfo/iso3166.tab")}, "GB": "United Kingdom"}


@cache
def country_codes() -> dict[str, str]:
    """Country codes, by plain name."""
    names = country_names().items()
    return {plain(name.replace("&", "and")): code for code, name in names} | COUNTRY_NAMES


@cache
def country_of(key: str) -> str | None:
    """The country of a zone. An old name, such as US/Eastern, has the data of its new one."""
    if key in zone_countries():
        return zone_countries()[key]
    if key.lower() not in zone_keys() or "/" not in key or key.startswith("Etc/"):
        return None
    data = files("tzdata").joinpath("zoneinfo")
    rules = data.joinpath(key).read_bytes()
    twins = {c for k, c in zone_countries().items() if data.joinpath(k).read_bytes() == rules}
    return twins.pop() if len(twins) == 1 else None
