"""Calendars as Outlook, Google and event sites write them, which is often not by the standard."""

import pytest
from werkzeug import Response

from tests.fakes.site import FakeSite, ical, vevent
from tests.integrations.reading import connection, data, request
from tickler.agent.tool import SourceError
from tickler.integrations.sources import Sources

JANUARY = {"start_date": "2027-01-04", "end_date": "2027-01-31"}


@pytest.fixture
def site():
    with FakeSite() as site:
        yield site


def times(site, *components, zone="America/New_York", days=JANUARY):
    feeds = [connection("ical", site.calendar("/feed", *components))]
    with request(Sources(fetch_allow=(site.host,)), connections=feeds, zone=zone) as run:
        lines = data(run.call("get_calendar_events", **days))[1:]
        assert run.reading.unread == []
    return [line[4:].replace(" Jan 2027", "").removesuffix(": (no title)") for line in lines]


@pytest.mark.parametrize("uid", ["UID:same", "UID:", "X-NO-UID:1"])
def test_events_that_share_a_uid_are_all_read(site, uid):
    events = (vevent(uid, "SUMMARY:Gig", f"DTSTART:2027010{day}T170000Z") for day in "456")
    assert times(site, *events) == ["4 12:00: Gig", "5 12:00: Gig", "6 12:00: Gig"]


def test_a_later_revision_replaces_an_earlier_one(site):
    old, new = (vevent("UID:1", f"SEQUENCE:{n}", f"DTSTART:2027010{n}T170000Z") for n in "45")
    assert times(site, new, old) == ["5 12:00"]


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York"])
@pytest.mark.parametrize(
    ("until", "last"),
    [
        ("20270118T230000Z", 19),
        ("20270119T050000Z", 19),
        ("20270119", 19),
        ("20270119T000000", 19),
        ("20270119T235959Z", 19),
        ("20270118T235959Z", 12),
        ("20270119T045959Z", 12),
        ("20270118", 12),
        ("99991231T235959Z", 26),
    ],
)
def test_an_all_day_series_ends_on_the_day_that_was_meant(site, zone, until, last):
    series = vevent("DTSTART;VALUE=DATE:20270105", f"RRULE:FREQ=WEEKLY;UNTIL={until}")
    assert times(site, series, zone=zone) == [f"{day}, all day" for day in range(5, last + 1, 7)]


@pytest.mark.parametrize("start", [";TZID=America/New_York:20270104T140000", ":20270104T140000"])
@pytest.mark.parametrize(
    ("until", "last"),
    [("20270106T140000", 6), ("20270106", 6), ("20270106T190000Z", 6), ("20270106T185959Z", 5)],
)
def test_a_series_includes_the_time_at_which_it_ends(site, start, until, last):
    series = vevent(f"DTSTART{start}", f"RRULE:FREQ=DAILY;UNTIL={until}")
    assert times(site, series) == [f"{day} 14:00" for day in range(4, last + 1)]


@pytest.mark.parametrize(
    "lines",
    [
        [
            "DTSTART;TZID=Europe/Berlin;VALUE=DATE:20270105",
            "DTEND;TZID=Europe/Berlin;VALUE=DATE:20270106",
        ],
        ["DTSTART;TZID=Nowhere:20270105"],
        ["DTSTART;VALUE=DATE:20270105T000000"],
        ["DTSTART;VALUE=DATE:20270105", "DTEND:20270105T235959"],
        ["DTSTART:2027-01-05", "DTEND:"],
        [
            "DTSTART;TZID=Tokyo Standard Time:20270105T000000",
            "DTEND;TZID=Tokyo Standard Time:20270106T000000",
            "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE",
        ],
        ["DTSTART:20270104T230000Z", "DTEND:20270105T230000Z", "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"],
    ],
)
def test_an_all_day_event_keeps_its_day_however_it_is_written(site, lines):
    assert times(site, vevent(*lines)) == ["5, all day"]


@pytest.mark.parametrize(
    ("name", "hour"),
    [
        ('"(UTC-05:00) Eastern Time (US & Canada)"', "09:00"),
        ("(UTC-05:00) Eastern Time (US & Canada)", "09:00"),
        ('"(GMT-08.00) Pacific Time (US & Canada)"', "12:00"),
        ('"(UTC+01:00) Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna"', "03:00"),
        ('"(UTC) Dublin, Edinburgh, Lisbon, London"', "04:00"),
        ("/mozilla.org/20050126_1/Europe/Berlin", "03:00"),
        ("america/chicago", "10:00"),
        ("EST", "09:00"),
        ("UTC+2", "03:00"),
        ("UTC+02:00", "03:00"),
        ("UTC", "05:00"),
    ],
)
def test_a_zone_is_read_by_any_of_its_names_with_its_summer_time(site, name, hour):
    event = vevent(f"DTSTART;TZID={name}:20270705T090000")
    assert times(site, event, days={"start_date": "2027-07-05"}) == [f"5 Jul 2027 {hour}"]


@pytest.mark.parametrize(
    ("start", "exclusion", "shown"),
    [
        (":20270104T170000Z", "EXRULE:FREQ=WEEKLY;BYDAY=MO,WE", ["5 12:00"]),
        (";VALUE=DATE:20270104", "EXRULE:FREQ=WEEKLY;BYDAY=MO,WE", ["5, all day"]),
        (":20270104T120000", "EXDATE;VALUE=DATE:20270104,20270106", ["5 12:00"]),
        (
            ";TZID=Europe/Berlin:20270104T180000",
            "EXDATE:20270104T180000,20270106T180000",
            ["5 12:00"],
        ),
        (";VALUE=DATE:20270104", "EXDATE:20270103T230000Z,20270105T230000Z", ["5, all day"]),
        (
            ";VALUE=DATE:20270104",
            "EXDATE;TZID=Tokyo Standard Time:20270104T000000,20270106T000000",
            ["5, all day"],
        ),
    ],
)
def test_excluded_times_are_left_out(site, start, exclusion, shown):
    assert times(site, vevent(f"DTSTART{start}", "RRULE:FREQ=DAILY;COUNT=3;", exclusion)) == shown


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["DTSTART:2027-01-05T18:00:00+01:00"], "5 12:00"),
        (["DTSTART:20270105T1200"], "5 12:00"),
        (["DTSTART:20270105T220000", "DTEND:20270105T020000"], "5 22:00 to Wed 6 02:00"),
        (["DTSTART:20270105T120000", "DESCRIPTION:one", "two, with no colon"], "5 12:00"),
        (["DTSTART:20270105T120000", "RRULE:"], "5 12:00"),
        (["DTSTART:20200105T120000", "RDATE;VALUE=PERIOD:20270105T170000Z/PT1H"], "5 12:00-13:00"),
        (
            [
                "BEGIN:VALARM",
                "SUMMARY:Alarm",
                "DURATION:PT5M",
                "END:VALARM",
                "DTSTART:20270105T1200",
            ],
            "5 12:00",
        ),
    ],
)
def test_an_event_sites_times_are_read(site, lines, shown):
    assert times(site, vevent(*lines)) == [shown]


@pytest.mark.parametrize(
    ("start", "rule"),
    [
        ("19501231", "FREQ=YEARLY"),
        ("19500615", "FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=31"),
        ("19500331", "FREQ=YEARLY;BYMONTHDAY=31"),
        ("19500615", "FREQ=YEARLY;BYYEARDAY=-1"),
    ],
)
def test_a_yearly_event_is_found_at_the_turn_of_the_year(site, start, rule):
    event = vevent(f"DTSTART;VALUE=DATE:{start}", f"RRULE:{rule}")
    assert times(site, event, days={"start_date": "2027-12-31"}) == ["31 Dec 2027, all day"]


@pytest.mark.parametrize(
    "line",
    [
        "EXDATE:next week",
        "EXRULE:FREQ=SOMETIMES",
        "DTEND;TZID=Nowhere Time:20270104T100000",
        'DTEND;TZID="(UTC+09:00) Berlin":20270104T100000',
    ],
)
def test_what_cannot_be_understood_is_counted(site, line):
    events = (vevent("UID:same", f"DTSTART:20270104T0{hour}0000", line) for hour in "89")
    feeds = [connection("ical", site.calendar("/feed", *events))]
    with request(Sources(fetch_allow=(site.host,)), connections=feeds) as run:
        assert "2 of its entries could not be understood" in run.call("get_calendar_events")


def test_outlooks_refusal_names_the_setting_that_mends_it(site):
    def outlook(asked):
        if "Chrome/" in asked.headers["User-Agent"]:
            return Response(ical(vevent("SUMMARY:Sync", "DTSTART:20270104T170000Z")))
        error = "Microsoft.Exchange.Clients.Owa2.Server.Core.OwaBasicUnsupportedException"
        return Response("", 500, {"X-OWA-Error": error})

    feeds, allowed = [connection("ical", site.route("/feed", outlook))], (site.host,)
    with (
        request(Sources(fetch_allow=allowed), connections=feeds) as run,
        pytest.raises(SourceError, match=r"Outlook .* TICKLER_USER_AGENT"),
    ):
        run.call("get_calendar_events")
    browser = Sources(fetch_allow=allowed, user_agent="Mozilla/5.0 Chrome/140.0")
    with request(browser, connections=feeds) as run:
        assert "Sync" in run.call("get_calendar_events")
