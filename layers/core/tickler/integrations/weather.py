"""Places and forecasts from Open-Meteo."""

import unicodedata
from collections.abc import Iterator
from datetime import date

from tickler.domain.user import Units
from tickler.domain.value import Value
from tickler.integrations.http import call_api
from tickler.integrations.sources import Sources
from tickler.integrations.timeouts import TimeLeft

FORECAST_URL = "https://api.open-meteo.com"
GEOCODING_URL = "https://geocoding-api.open-meteo.com"
CREDIT = "Weather data by Open-Meteo.com (CC BY 4.0)"
FORECAST_DAYS = 16

_FAHRENHEIT_COUNTRIES = {
    *("US", "PR", "GU", "VI", "AS", "MP"),
    *("BS", "BZ", "KY", "LR", "PW", "FM", "MH"),
}
_COUNTRY_NICKNAMES = {"GB": ("uk", "britain", "great britain"), "US": ("usa",), "AE": ("uae",)}
_NO_REGION = ("", "city", "town", "area")
_IMPERIAL = {"temperature_unit": "fahrenheit", "wind_speed_unit": "mph"}
_CONDITIONS = {
    "clear": (0,),
    "mostly clear": (1,),
    "partly cloudy": (2,),
    "overcast": (3,),
    "fog": (45, 48),
    "drizzle": (51, 53, 55),
    "freezing drizzle": (56, 57),
    "light rain": (61,),
    "rain": (63,),
    "heavy rain": (65,),
    "freezing rain": (66, 67),
    "light snow": (71, 77),
    "snow": (73,),
    "heavy snow": (75,),
    "showers": (80, 81),
    "heavy showers": (82,),
    "snow showers": (85, 86),
    "thunderstorms": (95,),
    "thunderstorms with hail": (96, 99),
}


class Place(Value):
    name: str
    latitude: float
    longitude: float
    timezone: str | None = None
    country: str = ""
    country_code: str = ""
    admin1: str = ""
    admin2: str = ""

    @property
    def units(self) -> Units:
        return "imperial" if self.country_code in _FAHRENHEIT_COUNTRIES else "metric"

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.name, self.admin1, self.country))))


class _Places(Value):
    results: tuple[Place, ...] = ()


class Current(Value):
    temperature_2m: float | None = None
    weather_code: int | None = None


class Daily(Value):
    """Parallel lists with one value a day, any of which may be null."""

    time: tuple[date, ...]
    weather_code: tuple[int | None, ...]
    temperature_2m_min: tuple[float | None, ...]
    temperature_2m_max: tuple[float | None, ...]
    precipitation_probability_max: tuple[float | None, ...]
    wind_speed_10m_max: tuple[float | None, ...]


class WeatherForecast(Value):
    current: Current
    daily: Daily


def describe_code(code: int | None) -> str | None:
    """A WMO weather code in words."""
    return next((words for words, codes in _CONDITIONS.items() if code in codes), None)


class OpenMeteo:
    def __init__(self, sources: Sources, time_left: TimeLeft) -> None:
        self._forecast_url = f"{(sources.weather_url or FORECAST_URL).rstrip('/')}/v1/forecast"
        self._search_url = f"{(sources.geocoding_url or GEOCODING_URL).rstrip('/')}/v1/search"
        self._time_left = time_left

    def places(self, text: str) -> list[Place]:
        """What "Leeds", "Portland, ME" or "Paris France" may mean, likeliest first."""
        for town, regions in _town_and_regions(text):
            query = {"name": town, "count": 50}
            found = call_api("GET", self._search_url, self._time_left, params=query).parse(_Places)
            places = [each for each in found.results if all(_is_in(each, r) for r in regions)]
            if places:
                # The search also returns longer names that start the same way.
                return [each for each in places if _plain(each.name) == _plain(town)] or places
        return []

    def forecast(self, place: Place, first: date, last: date, units: Units) -> WeatherForecast:
        query = {
            "latitude": place.latitude,
            "longitude": place.longitude,
            "timezone": "auto",
            "start_date": first.isoformat(),
            "end_date": last.isoformat(),
            "current": ",".join(Current.model_fields),
            "daily": ",".join(name for name in Daily.model_fields if name != "time"),
            **(_IMPERIAL if units == "imperial" else {}),
        }
        response = call_api("GET", self._forecast_url, self._time_left, params=query)
        return response.parse(WeatherForecast)


def _town_and_regions(text: str) -> Iterator[tuple[str, list[str]]]:
    """Ways to split a place into a bare town, which is all the search takes, and its regions."""
    town, *regions = [part for part in text.strip(" .!\"'").split(",") if part.strip()] or [""]
    words = town.split()
    for kept in range(len(words), max(0, len(words) - 4), -1):
        rest = " ".join(words[kept:])
        yield " ".join(words[:kept]), regions if rest.lower() in _NO_REGION else [rest, *regions]


def _is_in(place: Place, region: str) -> bool:
    nicknames = _COUNTRY_NICKNAMES.get(place.country_code, ())
    names = (place.admin1, place.admin2, place.country, place.country_code, *nicknames)
    wanted = _plain(region)
    if any(f" {wanted} " in f" {_plain(name)} " for name in names):
        return True
    return len(wanted) <= 3 and wanted.upper() == _state_code(place)


def _state_code(place: Place) -> str | None:
    """Where people write a state by its code: ME, ON, NSW."""
    if place.country_code not in ("US", "CA", "AU"):
        return None
    import holidays

    codes = holidays.country_holidays(place.country_code).subdivisions_aliases
    return next((codes[name] for name in codes if _plain(name) == _plain(place.admin1)), None)


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().replace(".", "").replace("-", " "))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(bare.split()).removeprefix("the ")
