"""The forecast, for the person's place and in their units."""

from collections.abc import Iterator
from datetime import UTC, date, timedelta
from zoneinfo import ZoneInfo

from tickler.agent.tool import SourceError, ToolError
from tickler.assistant.sources.dates import format_day, read_days
from tickler.assistant.sources.read_log import ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.domain.user import Units
from tickler.integrations.sources import Sources
from tickler.integrations.weather import (
    CREDIT,
    FORECAST_DAYS,
    OpenMeteo,
    Place,
    WeatherForecast,
    describe_code,
)

SOURCE = "the weather"
HOW_TO_SET_PLACE = 'Tell me your town, as in "I live in Leeds".'


class WeatherTools:
    def __init__(self, sources: Sources, scope: ReadScope, read_log: ReadLog) -> None:
        self._service = OpenMeteo(sources, scope.time_left)
        self._scope = scope
        self._read_log = read_log

    def get_weather(
        self, place: str | None = None, start_date: str | None = None, end_date: str | None = None
    ) -> str:
        """Get the weather forecast, in the person's units.

        Leave place out for where the person lives; otherwise give a town, with its region or
        country if that is in doubt ("Portland, Maine"). With no dates, today's and the weather
        now. Dates are ISO (2027-01-04), up to 15 days ahead, and end_date is included.
        """
        self._read_log.current.subject = f"weather {place or self._scope.place}".casefold()
        with self._read_log.reading(SOURCE):
            found = self._elsewhere(place) if place and place.strip() else self._home()
            zone = self._zone_of(found)
            today = self._scope.now.astimezone(zone).date()
            first, last = read_days(start_date, end_date, today, zone)
            # The service counts its days from the one in UTC.
            start = min(today, self._scope.now.astimezone(UTC).date())
            horizon = start + timedelta(days=FORECAST_DAYS - 1)
            # The person's today may be yesterday in a place further east.
            if first < min(today, self._scope.today) or last > horizon:
                raise ToolError(f"The forecast runs from {today} to {horizon}.")
            units = self._scope.units or found.units
            forecast = self._service.forecast(found, first, last, units)
        if CREDIT not in self._read_log.credits:
            self._read_log.credits.append(CREDIT)
        lines = [f"Weather in {found}:", *_describe(forecast, today, units)]
        return self._read_log.wrap_result("\n".join(lines), private=False)

    def _elsewhere(self, name: str) -> Place:
        if name.strip().casefold() == (self._scope.place or "").casefold():
            return self._home()
        if places := self._service.places(name):
            return places[0]
        raise ToolError("No such place was found. Try the nearest town, with its country.")

    def _home(self) -> Place:
        if not self._scope.place:
            raise SourceError(SOURCE, f"I don't know where you are. {HOW_TO_SET_PLACE}")
        places = self._service.places(self._scope.place)
        if not places:
            raise SourceError(SOURCE, f'I can\'t find "{self._scope.place}". {HOW_TO_SET_PLACE}')
        return next((each for each in places if each.timezone == self._scope.zone.key), places[0])

    def _zone_of(self, place: Place) -> ZoneInfo:
        try:
            return ZoneInfo(place.timezone or self._scope.zone.key)
        except (KeyError, ValueError):
            return self._scope.zone


def _describe(forecast: WeatherForecast, today: date, units: Units) -> Iterator[str]:
    # The degree sign is left out, as it would more than double the cost of an SMS.
    degrees, speed = ("F", "mph") if units == "imperial" else ("C", "km/h")
    now, daily = forecast.current, forecast.daily
    if today in daily.time:
        yield _line(
            "Now", describe_code(now.weather_code), _figure("{}" + degrees, now.temperature_2m)
        )
    for day, code, low, high, chance, wind in zip(
        daily.time,
        daily.weather_code,
        daily.temperature_2m_min,
        daily.temperature_2m_max,
        daily.precipitation_probability_max,
        daily.wind_speed_10m_max,
        strict=False,
    ):
        yield _line(
            format_day(day),
            describe_code(code),
            _figure("low {}" + degrees, low),
            _figure("high {}" + degrees, high),
            _figure("{}% chance of rain or snow", chance),
            _figure("wind up to {} " + speed, wind),
        )


def _figure(form: str, value: float | None) -> str | None:
    return None if value is None else form.format(round(value))


def _line(when: str, *facts: str | None) -> str:
    return f"{when}: {', '.join(filter(None, facts)) or 'no data'}"
