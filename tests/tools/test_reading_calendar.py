import pytest

from tests.fakes.google import FakeGoogle
from tests.fakes.site import FakeSite, ical, vevent
from tests.integrations.reading import connection, data, google_sources, request
from tickler.agent.tool import SourceError, ToolError
from tickler.integrations.sources import Sources

DENTIST = vevent("UID:d", "SUMMARY:Dentist", "DTSTART:20270104T140000Z", "DTEND:20270104T143000Z")
DENTIST_LINE = "Mon 4 Jan 2027 09:00-09:30: Dentist"
WEEKLY = (
    "UID:sync",
    "SUMMARY:Sync",
    "DTSTART;TZID=Europe/Berlin:20260105T160000",
    "DTEND;TZID=Europe/Berlin:20260105T170000",
    "RRULE:FREQ=WEEKLY",
)
THIS_WEEKS = ("UID:sync", "SUMMARY:Sync", "RECURRENCE-ID;TZID=Europe/Berlin:20270104T160000")


@pytest.fixture
def site():
    with FakeSite() as site:
        yield site


def reading_feed(site, body, status=200, content_type="text/calendar", **fields):
    feed = connection("ical", site.page("/secret.ics", body, status, content_type))
    return request(Sources(fetch_allow=(site.host,)), connections=[feed], **fields)


def events(site, body, zone="America/New_York", **dates):
    with reading_feed(site, body, zone=zone) as run:
        lines = data(run.call("get_calendar_events", **dates))[1:]
        assert run.reading.unread == []
        return lines


def test_a_meeting_made_in_another_zone_and_moved_shows_only_its_new_time(site):
    moved = vevent(
        *THIS_WEEKS,
        "DTSTART;TZID=Europe/Berlin:20270105T180000",
        "DTEND;TZID=Europe/Berlin:20270105T190000",
    )
    assert events(site, ical(vevent(*WEEKLY), moved), end_date="2027-01-11") == [
        "Tue 5 Jan 2027 12:00-13:00: Sync",
        "Mon 11 Jan 2027 10:00-11:00: Sync",
    ]


def test_a_series_keeps_its_own_zones_hour_when_only_the_persons_clocks_have_changed(site):
    assert events(site, ical(vevent(*WEEKLY)), start_date="2027-03-15") == [
        "Mon 15 Mar 2027 11:00-12:00: Sync"
    ]


@pytest.mark.parametrize(
    "entries",
    [
        [(*WEEKLY, "EXDATE;TZID=Europe/Berlin:20270104T160000")],
        [(*WEEKLY, "STATUS:CANCELLED")],
        [WEEKLY, (*THIS_WEEKS, "DTSTART:20270104T150000Z", "STATUS:CANCELLED")],
        [WEEKLY, (*THIS_WEEKS, "DTSTART:20270601T150000Z")],
        [(*WEEKLY[:-1], "RRULE:FREQ=WEEKLY;UNTIL=20270104T145959Z")],
        [("DTSTART;VALUE=DATE:20270103", "DTEND;VALUE=DATE:20270104")],
        [("DTSTART;VALUE=DATE:20270105",)],
        [("DTSTART:20270104T040000Z", "DTEND:20270104T050000Z")],
    ],
)
def test_what_does_not_happen_today_is_left_out(site, entries):
    assert events(site, ical(*(vevent(*entry) for entry in entries))) == ["No events."]


@pytest.mark.parametrize(
    ("lines", "when"),
    [
        (["DTSTART;VALUE=DATE:20270104"], "Mon 4 Jan 2027, all day"),
        (["DTSTART;VALUE=DATE:19800104", "RRULE:FREQ=YEARLY"], "Mon 4 Jan 2027, all day"),
        (
            ["DTSTART;VALUE=DATE:20261220", "DTEND;VALUE=DATE:20270109"],
            "Sun 20 Dec 2026 to Fri 8 Jan 2027, all day",
        ),
        (
            ["DTSTART;VALUE=DATE:20261222", "DURATION:P2W"],
            "Tue 22 Dec 2026 to Mon 4 Jan 2027, all day",
        ),
        (["DTSTART:20270104T233000"], "Mon 4 Jan 2027 23:30"),
        (["DTSTART:20200101T120000Z", "RDATE:20270104T120000Z"], "Mon 4 Jan 2027 07:00"),
        (["DTSTART;TZID=Pacific Standard Time:20270104T090000"], "Mon 4 Jan 2027 12:00"),
        (['DTSTART;TZID="Asia/Tokyo":20270105T090000'], "Mon 4 Jan 2027 19:00"),
        (
            ["DTSTART:20270104T030000Z", "DURATION:PT8H"],
            "Sun 3 Jan 2027 22:00 to Mon 4 Jan 2027 06:00",
        ),
    ],
)
def test_each_kind_of_time_is_shown_in_the_persons_zone(site, lines, when):
    assert events(site, ical(vevent("UID:1", *lines))) == [f"{when}: (no title)"]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_an_all_day_event_keeps_its_date_in_every_zone(site, zone):
    feed = ical(*(vevent(f"SUMMARY:{day}", f"DTSTART;VALUE=DATE:2027010{day}") for day in "345"))
    assert events(site, feed, zone, start_date="2027-01-04") == ["Mon 4 Jan 2027, all day: 4"]


def test_two_feeds_that_give_one_name_to_different_zones_do_not_mix(site):
    def outlook(offset):
        rule = f"DTSTART:16010101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}"
        zone = f"TZID:Customized Time Zone\nBEGIN:STANDARD\n{rule}\nEND:STANDARD"
        call = vevent("SUMMARY:Call", "DTSTART;TZID=Customized Time Zone:20270104T120000")
        return ical(f"BEGIN:VTIMEZONE\n{zone}\nEND:VTIMEZONE", call)

    assert events(site, outlook("+0100")) == ["Mon 4 Jan 2027 06:00: Call"]
    assert events(site, outlook("-0800")) == ["Mon 4 Jan 2027 15:00: Call"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\r\n", "\r\r\n"),
        lambda text: text.replace("\r\n", "\n    "),
        lambda text: "Warning: cannot modify header information\n" + text,
        lambda text: "\n" + text.replace("\r\n", "\n"),
        lambda text: text.encode().replace(b"\xc3\xa9", b"\xc3\r\n \xa9"),
        lambda text: text.replace("END:VEVENT\r\n", "", 1),
    ],
)
def test_a_feed_reads_the_same_however_it_was_saved(site, save):
    cafe = vevent("SUMMARY:Café", r"LOCATION:1 High St\, Leeds", "DTSTART:20270104T170000Z")
    assert events(site, save(ical(DENTIST, cafe))) == [
        DENTIST_LINE,
        "Mon 4 Jan 2027 12:00: Café (at 1 High St, Leeds)",
    ]


def test_a_stray_byte_does_not_garble_a_feed_that_names_its_charset(site):
    feed = ical(vevent("SUMMARY:Café", "DTSTART:20270104T170000Z")).encode()
    damaged = feed.replace(b"Personal", b"Person\xe9l")
    with reading_feed(site, damaged, content_type="text/calendar; charset=utf-8") as run:
        assert data(run.call("get_calendar_events"))[1:] == ["Mon 4 Jan 2027 12:00: Café"]


def test_a_ten_megabyte_feed_is_read(site):
    notes = f"DESCRIPTION:{'x' * 400}"
    past = (vevent(f"UID:{n}", "DTSTART:20200101T120000Z", notes) for n in range(22_000))
    feed = ical(*past, DENTIST)
    assert len(feed) > 10_000_000
    assert events(site, feed) == [DENTIST_LINE]


@pytest.mark.parametrize(
    "lines",
    [
        ["DTSTART:soon"],
        ["SUMMARY:No start"],
        ["DTSTART;TZID=Nowhere Time:20270104T090000"],
        ["DTSTART:20200101T000000Z", "RRULE:FREQ=SECONDLY"],
        ["DTSTART:20200101T000000Z", "RRULE:FREQ=SOMETIMES"],
    ],
)
def test_a_damaged_entry_is_reported_and_the_rest_is_read(site, lines):
    with reading_feed(site, ical(vevent(*lines), DENTIST)) as run:
        assert data(run.call("get_calendar_events"))[1:] == [DENTIST_LINE]
        [unread] = run.reading.unread
    assert "1 of its entries" in unread.reason


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("", 401, r"refused \(HTTP 401\). Connect it again"),
        ("", 503, "having trouble"),
        ("<!doctype html><title>Sign in</title>", 200, "login page"),
        (ical(DENTIST)[:-30], 200, "cut short"),
    ],
)
def test_a_feed_that_fails_names_the_cause_and_not_the_link(site, body, status, cause):
    with (
        reading_feed(site, body, status) as run,
        pytest.raises(SourceError, match=cause) as failure,
    ):
        run.call("get_calendar_events")
    assert failure.value.source == "your calendar"
    assert "secret.ics" not in str(failure.value)


def test_calendars_are_merged_and_one_failure_does_not_lose_the_others(site):
    feeds = [
        connection("ical", site.calendar("/a", DENTIST)),
        connection("ical", site.calendar("/b", DENTIST, vevent(*WEEKLY))),
        connection("ical", site.page("/c", "", 404), "Work"),
    ]
    with request(Sources(fetch_allow=(site.host,)), connections=feeds) as run:
        run.call("get_calendar_events")
        result = run.call("get_calendar_events")
    assert data(result)[1:] == [DENTIST_LINE, "Mon 4 Jan 2027 10:00-11:00: Sync"]
    assert 'Could not read your calendar "Work"' in result
    assert [each.source for each in run.reading.unread] == ['your calendar "Work"']


def test_a_feed_that_quotes_its_own_link_does_not_show_it(site):
    entry = vevent(f"SUMMARY:{site.url}/secret.ics", "DTSTART:20270104T170000Z")
    assert events(site, ical(entry)) == ["Mon 4 Jan 2027 12:00: [hidden]"]


@pytest.mark.parametrize(
    "dates",
    [{"start_date": "tomorrow"}, {"end_date": "2027-01-03"}, {"end_date": "2028-01-01"}],
)
def test_bad_dates_are_the_models_to_mend(site, dates):
    with pytest.raises(ToolError) as failure:
        events(site, ical(), **dates)
    assert not isinstance(failure.value, SourceError)


def google_events(google):
    account = connection("google", "1//refresh-token-for-tests")
    with request(google_sources(google), connections=[account]) as run:
        return data(run.call("get_calendar_events"))[1:]


def test_google_is_read_page_by_page_without_what_the_person_will_not_attend():
    hour = ("2027-01-04T16:00:00+01:00", "2027-01-04T17:00:00+01:00")
    with FakeGoogle() as google:
        google.page_size = 2
        google.event("Declined", *hour, attendees=[{"self": True, "responseStatus": "declined"}])
        google.event("Cancelled", *hour, status="cancelled")
        google.event("Home", "2027-01-04", "2027-01-05", eventType="workingLocation")
        google.event("Tomorrow", "2027-01-05", "2027-01-06")
        google.event("Sync", *hour, attendees=[{"responseStatus": "declined"}])
        google.event("Holiday", "2027-01-04", "2027-01-05")
        assert google_events(google) == [
            "Mon 4 Jan 2027, all day: Holiday",
            "Mon 4 Jan 2027 10:00-11:00: Sync",
        ]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"refresh_token": "another"}, "expired or was withdrawn"),
        ({"refusal": (401, "authError")}, "sign in to Google again"),
        ({"refusal": (403, "rateLimitExceeded")}, "limiting requests"),
        ({"refusal": (403, "accessNotConfigured")}, "enable the Calendar API"),
    ],
)
def test_googles_refusals_say_what_to_do(fault, cause):
    with FakeGoogle() as google, pytest.raises(SourceError, match=cause):
        vars(google).update(fault)
        google_events(google)
