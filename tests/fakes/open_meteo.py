"""Open-Meteo's forecast and geocoding APIs, on one port."""

from datetime import date, timedelta

from tests.fakes.server import FakeServer, json_response

_FIELDS = ("name", "admin1", "country", "country_code", "timezone", "latitude", "longitude")
_PLACES = [
    ("Leeds", "England", "United Kingdom", "GB", "Europe/London", 53.8, -1.5),
    ("London", "England", "United Kingdom", "GB", "Europe/London", 51.5, -0.1),
    ("London", "Ontario", "Canada", "CA", "America/Toronto", 43.0, -81.2),
    ("New York", "New York", "United States", "US", "America/New_York", 40.7, -74.0),
    ("Paris", "Île-de-France", "France", "FR", "Europe/Paris", 48.9, 2.3),
    ("Paris", "Texas", "United States", "US", "America/Chicago", 33.7, -95.6),
    ("Portland", "Oregon", "United States", "US", "America/Los_Angeles", 45.5, -122.7),
    ("Portland", "Maine", "United States", "US", "America/New_York", 43.7, -70.3),
    ("Tokyo", "Tokyo", "Japan", "JP", "Asia/Tokyo", 35.7, 139.7),
]


class FakeOpenMeteo(FakeServer):
    """Every place and day has the `daily` weather. Set `status` to make it fail."""

    def __init__(self):
        self.places = [dict(zip(_FIELDS, place, strict=True)) for place in _PLACES]
        self.current = {"temperature_2m": 5.0, "weather_code": 3}
        self.daily = {
            "weather_code": 61,
            "temperature_2m_min": 0.0,
            "temperature_2m_max": 10.0,
            "precipitation_probability_max": 80,
            "wind_speed_10m_max": 16.1,
        }
        self.status = 200
        self.forecasts = []

    def handle(self, request):
        if self.status != 200:
            return _error("Unavailable", self.status)
        if request.path == "/v1/search":
            name = request.args.get("name", "").lower()
            found = [each for each in self.places if each["name"].lower().startswith(name)]
            return json_response({"results": found} if found and len(name) > 1 else {})
        if request.path != "/v1/forecast":
            return _error("Not Found", 404)
        try:
            return json_response(self._forecast(request.args))
        except (KeyError, ValueError) as error:
            return _error(f"Invalid value {error}", 400)

    def _forecast(self, query):
        first, last = (date.fromisoformat(query[name]) for name in ("start_date", "end_date"))
        days = [str(first + timedelta(days=n)) for n in range((last - first).days + 1)]
        if not days:
            raise ValueError("end_date")
        self.forecasts.append(query.to_dict())
        daily = _convert(self.daily, query["daily"], query)
        return {
            "latitude": float(query["latitude"]),
            "longitude": float(query["longitude"]),
            "current": _convert(self.current, query["current"], query),
            "daily": {"time": days} | {name: [value] * len(days) for name, value in daily.items()},
        }


def _convert(weather, variables, query):
    values = {name: weather[name] for name in variables.split(",")}
    for name, value in values.items():
        if value is None:
            continue
        if "temperature" in name and query.get("temperature_unit") == "fahrenheit":
            values[name] = value * 9 / 5 + 32
        if "wind" in name and query.get("wind_speed_unit") == "mph":
            values[name] = value / 1.609
    return values


def _error(reason, status):
    return json_response({"error": True, "reason": reason}, status)
