import pytest

from tests.fakes.google import FakeGoogle
from tests.integrations.reading import connection, google_sources, request
from tickler.agent.tool import SourceError, ToolError

DENTIST = {"title": "Dentist", "start": "2027-01-05T15:00"}
GYM = {"title": "Gym", "start": "2027-01-06T18:00"}
RECEIPT = "Added to your calendar (America/New_York): Tue 5 Jan 2027 15:00-16:00: Dentist"


@pytest.fixture
def google():
    with FakeGoogle() as google:
        yield google


def handle(google, *calls, message_id="SM1", **fields):
    """One handling of a message. Returns its receipts."""
    account = connection("google", google.refresh_token)
    sources = google_sources(google)
    with request(sources, connections=[account], message_id=message_id, **fields) as chat:
        for arguments in calls:
            chat.call("create_calendar_event", **arguments)
        return chat.reading.receipts


def titles(google):
    return [event["summary"] for event in google.events]


def test_an_event_is_made_in_the_persons_zone(google):
    assert handle(google, DENTIST) == [RECEIPT]
    assert google.events[0]["start"]["dateTime"] == "2027-01-05T15:00:00-05:00"


def test_an_all_day_event_includes_its_last_day(google):
    trip = {"title": "Trip", "start": "2027-01-08", "end": "2027-01-10"}
    assert handle(google, trip) == [
        "Added to your calendar: Fri 8 Jan 2027 to Sun 10 Jan 2027, all day: Trip"
    ]
    assert google.events[0]["end"] == {"date": "2027-01-11"}


@pytest.mark.parametrize(
    "change", [{}, {"title": "See the dentist"}, {"start": "2027-01-05T03:00"}]
)
def test_handling_a_message_again_adds_nothing_and_reports_what_is_stored(google, change):
    handle(google, DENTIST)
    assert handle(google, DENTIST | change) == [RECEIPT]
    assert titles(google) == ["Dentist"]


def test_a_repeated_call_adds_nothing(google):
    assert handle(google, DENTIST, DENTIST) == [RECEIPT]
    assert titles(google) == ["Dentist"]


def test_an_interrupted_message_gets_its_other_event_in_either_order(google):
    handle(google, DENTIST)
    assert len(handle(google, GYM, DENTIST | {"title": "Teeth"}, GYM)) == 2
    assert titles(google) == ["Dentist", "Gym"]


def test_one_message_may_add_two_events_at_one_time(google):
    both = (DENTIST, DENTIST | {"title": "Parcel due"})
    handle(google, *both)
    handle(google, *reversed(both))
    assert titles(google) == ["Dentist", "Parcel due"]


def test_another_message_may_add_the_same_event(google):
    handle(google, DENTIST)
    handle(google, DENTIST, message_id="SM2")
    assert titles(google) == ["Dentist", "Dentist"]


def test_a_lost_answer_is_settled_by_asking_the_calendar(google):
    google.lose_next_answer = True
    assert handle(google, DENTIST) == [RECEIPT]
    assert titles(google) == ["Dentist"]


def test_a_refusal_says_that_nothing_was_added(google):
    google.refusal = (403, "insufficientPermissions")
    with pytest.raises(SourceError, match="was not added"):
        handle(google, DENTIST)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"title": " "}, "needs a title"),
        ({"start": "3pm"}, "ISO"),
        ({"end": "2027-01-05T14:00"}, "end after"),
        ({"end": "2027-01-06"}, "both"),
        ({"start": "2027-03-14T02:30"}, "clocks skip"),
        ({"location": "https://example.com/?notes=private"}, "Private data"),
    ],
)
def test_a_bad_event_is_refused(google, change, cause):
    with pytest.raises(ToolError, match=cause):
        handle(google, DENTIST | change, holds_private=True)
    assert google.events == []
