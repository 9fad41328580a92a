"""Countries and their subdivisions, such as "US" or "GB-SCT", and their public holidays."""

from datetime import date
from functools import cache, lru_cache

from tickler.recurrence import tzdb
from tickler.recurrence.places import REGION_NAMES, ZONE_NAMES

REGION_CODE = r"^[A-Z]{2}(-.+)?$"
# Where a subdivision named without its country is looked for, in order.
_FEDERATIONS = ("GB", "US", "CA", "AU", "DE", "CH", "AT", "ES", "IN", "BR")
_LONGEST_NAME = 100


def find_region(text: str) -> str | None:
    """The region of a place such as "Scotland", "US-CA" or "Portland, Oregon"."""
    if len(text) > _LONGEST_NAME:
        return None
    code, _, subdivision = text.strip().upper().partition("-")
    if code in tzdb.country_names():
        if not subdivision:
            return code
        if subdivision in _subdivisions(code).values():
            return f"{code}-{subdivision}"
    *inner, outer = (tzdb.plain(part) for part in text.split(","))
    towns = {_country_of_city(name) for name in inner}
    if outer.upper() in towns:
        country: str | None = outer.upper()
    elif inner and outer in _subdivisions("US") and "GE" not in towns:
        return f"US-{_subdivisions('US')[outer]}"
    else:
        country = tzdb.country_codes().get(outer)
    if country:
        return next(filter(None, (_inside(country, name) for name in reversed(inner))), country)
    countries = [*filter(None, towns), *_FEDERATIONS] if inner or len(outer) > 3 else []
    found = next(filter(None, (_inside(country, outer) for country in countries)), None)
    return found or _country_of_city(outer)


def _inside(country: str, name: str) -> str | None:
    if REGION_NAMES.get(name, "").startswith(country):
        return REGION_NAMES[name]
    code = _subdivisions(country).get(name)
    return f"{country}-{code}" if code else None


def _country_of_city(name: str) -> str | None:
    key = ZONE_NAMES.get(name) or tzdb.cities().get(name)
    return tzdb.country_of(key) if key else None


@cache
def _subdivisions(country: str) -> dict[str, str]:
    """A country's subdivision codes, by plain name and by plain code."""
    import holidays

    try:
        calendar = holidays.country_holidays(country)
    except NotImplementedError:
        return {}
    names = {code: code for code in calendar.subdivisions} | calendar.subdivisions_aliases
    return {tzdb.plain(name): code for name, code in names.items()}


@lru_cache(maxsize=256)
def public_holidays(region: str, year: int) -> frozenset[date]:
    """A region's public holidays, with the days on which they are observed.

    A region that the holidays package has dropped falls back to its country, and then to no
    holidays: a stored schedule must go on firing.
    """
    import holidays

    country, _, subdivision = region.partition("-")
    try:
        return frozenset(holidays.country_holidays(country, subdivision or None, years=year))
    except NotImplementedError:
        return public_holidays(country, year) if subdivision else frozenset()


def say_region(region: str) -> str:
    country, _, subdivision = region.partition("-")
    name = tzdb.country_names().get(country, country)
    return f"{name} ({subdivision})" if subdivision else name
