"""Time zones, by the names that people give them."""

import re
from functools import cache
from zoneinfo import ZoneInfo

from tickler.recurrence import tzdb
from tickler.recurrence.errors import ZoneError
from tickler.recurrence.formatting import quote, say_list
from tickler.recurrence.places import ODD_OFFSETS, SHARED_NAMES, US_STATES, ZONE_NAMES

_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d{1,2})(?::?(\d\d))?")
_SUFFIX = re.compile(r"( (standard|daylight|daylight savings?))?( (time zone|timezone|time))?$")
_MAX_OPTIONS = 6
_LONGEST_NAME = 100
# The tz database lists a country's zones by geography, which would offer Noronha before São Paulo.
_MAIN_CITIES = {
    "US": ("New York", "Chicago", "Denver", "Los Angeles"),
    "CA": ("Toronto", "Winnipeg", "Edmonton", "Vancouver", "Halifax"),
    "AU": ("Sydney", "Brisbane", "Adelaide", "Perth"),
    "BR": ("Sao Paulo", "Manaus"),
    "RU": ("Moscow", "Yekaterinburg", "Novosibirsk", "Vladivostok"),
}


def find_zone(text: str) -> ZoneInfo:
    """The zone of an IANA name, city, country, abbreviation or offset."""
    options = zone_options(text)
    if not options:
        raise ZoneError(
            f"I don't know the time zone {quote(text)}. Give a big city near you, such as "
            '"Berlin", or a name such as "America/New_York".'
        )
    if len(options) > 1:
        labels = [quote(label) for label in options][:_MAX_OPTIONS]
        raise ZoneError(
            f"{quote(text)} could be more than one time zone. "
            f"Which do you mean: {say_list(labels, 'or')}?"
        )
    return ZoneInfo(*options.values())


def zone_options(text: str) -> dict[str, str]:
    """The keys of the zones that a name could mean, by a label for each."""
    typed = " ".join(text.lower().replace("−", "-").replace("–", "-").split()).strip("\"'“”‘’.!? ")
    # As Windows and calendars write it: "Pacific Time (US & Canada)".
    typed = typed.removesuffix(" (us & canada)")
    if len(typed) > _LONGEST_NAME:
        return {}
    if offset := _OFFSET.fullmatch(typed):
        key = _offset_zone(offset[1], int(offset[2]), int(offset[3] or 0))
        return {key: key} if key else {}
    if "/" in typed:
        key = tzdb.zone_keys().get(re.sub(" ?/ ?", "/", typed).replace(" ", "_"))
        return {key: key} if key else {}
    place, comma, area = typed.rpartition(",")
    return _named(typed) or (_within(place, area) if comma else _qualified(typed))


def may_begin_zone(word: str) -> bool:
    """A quick test that spares most words a full look-up."""
    return word in ("the", "saint") or tzdb.plain(word).partition(" ")[0] in _first_words()


@cache
def _first_words() -> set[str]:
    names = (*SHARED_NAMES, *ZONE_NAMES, *tzdb.cities(), *tzdb.country_codes())
    return {name.partition(" ")[0] for name in names}


def _offset_zone(sign: str, hours: int, minutes: int) -> str | None:
    if minutes:
        return ODD_OFFSETS.get(f"{sign}{hours}:{minutes:02}")
    # The Etc zones carry the POSIX sign, which is the opposite of the usual one.
    key = f"etc/gmt{'-' if sign == '+' else '+'}{hours}"
    return tzdb.zone_keys().get(key) if hours else "UTC"


def _named(text: str) -> dict[str, str]:
    name = _SUFFIX.sub("", tzdb.plain(text), count=1)
    if name in SHARED_NAMES:
        return SHARED_NAMES[name]
    if key := ZONE_NAMES.get(name) or tzdb.cities().get(name):
        return {key: key}
    country = tzdb.country_codes().get(name)
    if country in _MAIN_CITIES:
        return {city: tzdb.cities()[city.lower()] for city in _MAIN_CITIES[country]}
    return {_city(key): key for key, code in tzdb.zone_countries().items() if code == country}


def _qualified(text: str) -> dict[str, str]:
    """A known city and its state or country with no comma between, as in "portland oregon"."""
    words = text.split()
    for cut in range(1, len(words)):
        place, area = " ".join(words[:cut]), " ".join(words[cut:])
        areas = {*_named(area).values(), US_STATES.get(area)}
        if areas.intersection(_named(place).values()):
            return _within(place, area)
    return {}


def _within(place: str, area: str) -> dict[str, str]:
    """The area decides between namesakes: "Paris, Texas" is not in France."""
    places, areas = _named(place), _named(area)
    code = tzdb.plain(area)
    if code.upper() in {tzdb.country_of(key) for key in places.values()}:
        return places
    if state := US_STATES.get(code):
        areas = {state: state}
    countries = {tzdb.country_of(key) for key in areas.values()}
    same_zone = {label: key for label, key in places.items() if key in areas.values()}
    same_country = {
        label: key for label, key in places.items() if tzdb.country_of(key) in countries
    }
    return same_zone or same_country or areas


def _city(key: str) -> str:
    return key.rpartition("/")[2].replace("_", " ")


def say_zone(zone: ZoneInfo) -> str:
    """A name for a zone that `find_zone` reads back, such as "New York time"."""
    key = zone.key
    if offset := re.fullmatch(r"Etc/GMT([+-])([1-9]\d?)", key):
        return f"UTC{'-' if offset[1] == '+' else '+'}{offset[2]}"
    # "Christmas time" would be read as a date.
    by_city = (
        "/" in key and key != "Indian/Christmas" and list(_named(_city(key)).values()) == [key]
    )
    return f"{_city(key)} time" if by_city else key


def zone_of_phone(e164: str) -> ZoneInfo | None:
    """The likeliest zone of a phone number, or None if the number says too little."""
    import phonenumbers
    from phonenumbers.timezone import time_zones_for_number

    try:
        number = phonenumbers.parse(e164)
    except phonenumbers.NumberParseException:
        return None
    keys = [key for key in time_zones_for_number(number) if key.lower() in tzdb.zone_keys()]
    if len(keys) > 1:
        country = phonenumbers.region_code_for_number(number)
        local = [key for key in keys if tzdb.country_of(key) == country]
        main = _named(tzdb.country_names().get(country or "", "")).values()
        keys = [key for key in main if key in keys] or local
    return ZoneInfo(keys[0]) if keys else None
