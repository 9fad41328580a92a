from zoneinfo import ZoneInfo

import pytest

from tests.schedule.moments import NEW_YORK, NOW, table
from tickler.recurrence import tzdb
from tickler.recurrence.places import SHARED_NAMES, ZONE_NAMES
from tickler.schedule import ZoneError, find_region, find_zone, parse, zone_of_phone


@pytest.mark.parametrize(
    ("name", "key"),
    table("""
    Eastern               | America/New_York
    new york              | America/New_York
    EUROPE/berlin         | Europe/Berlin
    São Paulo             | America/Sao_Paulo
    Mumbai                | Asia/Kolkata
    Japan                 | Asia/Tokyo
    the UK                | Europe/London
    pacific daylight time | America/Los_Angeles
    UTC+2                 | Etc/GMT-2
    gmt +5:30             | Asia/Kolkata
    Paris, Texas          | America/Chicago
    Berlin, DE            | Europe/Berlin
    portland oregon       | America/Los_Angeles
    Portland, ME          | America/New_York
    """),
)
def test_a_zone_is_found_by_its_usual_names(name, key):
    assert find_zone(name).key == key


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("IST", "India"),
        ("Portland", "Maine"),
        ("USA", "Chicago"),
        ("Mars/Olympus", "don't know"),
        ("", "don't know"),
    ],
)
def test_a_shared_name_is_asked_about_and_an_unknown_one_refused(name, message):
    with pytest.raises(ZoneError, match=message):
        find_zone(name)


def test_every_listed_name_and_every_offered_option_resolves():
    options = [option for shared in SHARED_NAMES.values() for option in shared.items()]
    for name, key in [*ZONE_NAMES.items(), *options]:
        assert find_zone(name) is ZoneInfo(key), name


def test_a_schedule_pinned_to_any_place_names_it_in_words_that_parse_back():
    for key in tzdb.zone_countries():
        words = parse(f"daily at 9am {key}", NEW_YORK, NOW).describe()
        assert parse(words, NEW_YORK, NOW).timezone == key, words


@pytest.mark.parametrize(
    ("number", "key"),
    [
        ("+14155550100", "America/Los_Angeles"),
        ("+447400123456", "Europe/London"),
        ("+61412345678", "Australia/Sydney"),
        ("+999", None),
        ("bob", None),
    ],
)
def test_a_phone_number_suggests_a_zone(number, key):
    assert zone_of_phone(number) == (key and ZoneInfo(key))


@pytest.mark.parametrize(
    ("place", "region"),
    table("""
    Scotland         | GB-SCT
    Bavaria, Germany | DE-BY
    us-ca            | US-CA
    Portland, Oregon | US-OR
    Austin, TX       | US-TX
    Toronto, Ontario | CA-ON
    Tbilisi, Georgia | GE
    France           | FR
    Tokyo            | JP
    Narnia           |
    """),
)
def test_a_place_has_a_holiday_region(place, region):
    assert find_region(place) == (region or None)
