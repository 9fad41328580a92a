import pytest

from tests.fakes.open_meteo import FakeOpenMeteo
from tests.integrations.reading import NOW, data, request
from tickler.agent.tool import SourceError, ToolError
from tickler.integrations.sources import Sources


@pytest.fixture
def meteo():
    with FakeOpenMeteo() as meteo:
        yield meteo


def asking(meteo, **fields):
    return request(Sources(weather_url=meteo.url, geocoding_url=meteo.url), **fields)


def forecast(meteo, arguments=None, **fields):
    with asking(meteo, **fields) as run:
        return data(run.call("get_weather", **arguments or {}))


def test_todays_weather_is_for_the_persons_place_and_credited_once(meteo):
    with asking(meteo, place="Leeds") as run:
        assert run.reading.credits == []
        run.call("get_weather")
        assert data(run.call("get_weather")) == [
            "Weather in Leeds, England, United Kingdom:",
            "Now: overcast, 5C",
            "Mon 4 Jan 2027: light rain, low 0C, high 10C, 80% chance of rain or snow, "
            "wind up to 16 km/h",
        ]
        assert run.reading.credits == ["Weather data by Open-Meteo.com (CC BY 4.0)"]


@pytest.mark.parametrize(
    ("place", "units", "high", "wind"),
    [
        ("New York", None, "50F", "10 mph"),
        ("New York", "metric", "10C", "16 km/h"),
        ("Leeds", "imperial", "50F", "10 mph"),
    ],
)
def test_units_are_the_persons_or_else_the_countrys(meteo, place, units, high, wind):
    today = forecast(meteo, place=place, units=units)[-1]
    assert f"high {high}" in today and today.endswith(wind)


@pytest.mark.parametrize(
    ("place", "found"),
    [
        ("Portland", "Portland, Oregon"),
        ("portland, maine", "Portland, Maine"),
        ("Portland ME", "Portland, Maine"),
        ("Portland, ME, USA", "Portland, Maine"),
        ("London, ON", "London, Ontario"),
        (" Leeds, U.K. ", "Leeds, England"),
        ("Paris, Ile de France", "Paris, Île-de-France"),
        ("Paris United States", "Paris, Texas"),
        ("New York City", "New York"),
    ],
)
def test_a_place_is_found_as_people_write_it(meteo, place, found):
    assert forecast(meteo, {"place": place})[0].startswith(f"Weather in {found}")


def test_the_persons_zone_settles_their_own_town_but_no_other(meteo):
    assert "Texas" in forecast(meteo, place="Paris", zone="America/Chicago")[0]
    assert "France" in forecast(meteo, {"place": "Paris"}, zone="America/Chicago")[0]


def test_today_is_the_places_today(meteo):
    evening = NOW.replace(hour=20)
    assert forecast(meteo, {"place": "Tokyo"}, now=evening)[-1].startswith("Tue 5 Jan")


def test_the_forecast_ends_15_days_after_the_day_in_utc(meteo):
    afternoon = NOW.replace(hour=15)
    with pytest.raises(ToolError, match="to 2027-01-19"):
        forecast(meteo, {"place": "Tokyo", "start_date": "2027-01-20"}, now=afternoon)
    assert meteo.forecasts == []
    assert forecast(meteo, {"place": "Tokyo", "start_date": "2027-01-19"}, now=afternoon)


def test_later_days_come_without_the_weather_now_or_missing_values(meteo):
    meteo.daily = dict.fromkeys(meteo.daily) | {"temperature_2m_max": -0.4}
    days = {"start_date": "2027-01-09", "end_date": "2027-01-10"}
    assert forecast(meteo, days, place="Leeds")[1:] == [
        "Sat 9 Jan 2027: high 0C",
        "Sun 10 Jan 2027: high 0C",
    ]


@pytest.mark.parametrize("place", [None, "Atlantis", "Leeds, France", ","])
def test_a_missing_or_unknown_home_says_how_to_set_one(meteo, place):
    with pytest.raises(SourceError, match="I live in Leeds"):
        forecast(meteo, place=place)


@pytest.mark.parametrize(
    "arguments", [{"place": "Atlantis"}, {"start_date": "2027-01-20"}, {"start_date": "2027-01-03"}]
)
def test_a_bad_argument_is_the_models_to_mend(meteo, arguments):
    with pytest.raises(ToolError) as failure:
        forecast(meteo, arguments, place="Leeds")
    assert not isinstance(failure.value, SourceError)


def test_an_outage_earns_no_credit(meteo):
    meteo.status = 503
    with asking(meteo, place="Leeds") as run, pytest.raises(SourceError, match="the weather"):
        run.call("get_weather")
    assert run.reading.credits == []
