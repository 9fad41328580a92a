"""Send, hold or skip: the whole policy as a table."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from tickler.domain.address import Address, Target
from tickler.domain.job import Job, Status, UntilDone
from tickler.domain.policy import Drop, Hold, Send, decide, quiet_until
from tickler.domain.run import Run
from tickler.domain.spans import Span
from tickler.domain.user import QuietHours, User
from tickler.schedule import parse

ZONE = ZoneInfo("America/New_York")
ALICE = Address.parse("+14155550100")
ROOM = Target(channel="slack", chat="T1/C1", shared=True)
NIGHT = QuietHours(start=time(22), end=time(6, 30))


def at(clock, day=4):
    return datetime.combine(date(2027, 1, day), time.fromisoformat(clock), ZONE)


def span(start, end, **more):
    return (Span(start=at(start), end=at(end), **more),)


def person(**values):
    return User(owner=ALICE.user_id, address=ALICE, timezone=ZONE.key, **values)


def verdict(user=None, job=None, run=None, now="23:00"):
    """By default, a daily 23:00 reminder that is being handled on time."""
    job_values = {
        "schedule": parse("daily at 11pm", ZONE, at("08:00")),
        "asked_in": ALICE.private_chat,
        "next_run_at": at("23:00", day=5),
        "latest_occurrence": 5,
        "latest_run": 5,
    }
    made = {"created_at": at("08:00"), "updated_at": at("08:00"), "requester": ALICE}
    words = {"user_request": "pills", "prompt": "pills", "kind": "reminder"}
    run_values = {"sequence": 5, "cause": "schedule", "due_at": at("23:00")}
    result = decide(
        person(**user or {}),
        Job(owner=ALICE.user_id, id="j", **made, **words, **job_values | (job or {})),
        Run(owner="o", id="r", job_id="j", opened_at=at("23:00"), **run_values | (run or {})),
        at(now),
    )
    return result.outcome if isinstance(result, Drop) else result


SEND, MUTED, BY_USER, REPLACED = Send(), "skipped_muted", "skipped_by_user", "skipped_overlap"
QUIET = {"quiet_hours": NIGHT}
MORNING = Hold(at("06:30", day=5))
MUTE = span("22:00", "23:30")
SNOOZE = {"cause": "snooze", "original": 4}
REPEAT = {"cause": "repeat", "original": 4}
NAGS = {"until_done": UntilDone()}
HOURLY = {"schedule": parse("every hour", ZONE, at("08:00")), "next_run_at": at("00:00", day=5)}

CASES = {
    "nothing in the way": ({}, SEND),
    "opted out": ({"user": {"opted_out": True}}, BY_USER),
    "unreachable": ({"user": {"unreachable": {str(ALICE): "no such number"}}}, "failed"),
    "deleted": ({"job": {"status": Status.DELETED}}, BY_USER),
    "paused": ({"job": {"status": Status.PAUSED}}, BY_USER),
    "run now while paused": (
        {"job": {"status": Status.PAUSED}, "run": {"cause": "trigger", "overrides_pause": True}},
        SEND,
    ),
    "muted": ({"job": {"mutes": MUTE}}, MUTED),
    "muted from the due time": ({"job": {"mutes": span("23:00", "23:30")}}, MUTED),
    "muted until the due time": ({"job": {"mutes": span("22:00", "23:00")}}, SEND),
    "a mute still to come": ({"job": {"mutes": span("23:10", "23:30")}}, SEND),
    "due in a mute, handled after it": ({"job": {"mutes": MUTE}, "now": "23:45"}, MUTED),
    "muted while late": ({"job": {"mutes": span("23:10", "23:30")}, "now": "23:20"}, MUTED),
    "urgent, muted by name": ({"job": {"mutes": MUTE, "urgent": True}}, MUTED),
    "skipped": ({"job": {"skips": MUTE}}, BY_USER),
    "done early": ({"job": {"skips": span("23:00", "23:01", done_at=at("22:00"))}}, BY_USER),
    "a snooze": ({"job": {"snooze": 5}, "run": SNOOZE}, SEND),
    "a snooze into a skip": ({"job": {"snooze": 5, "skips": MUTE}, "run": SNOOZE}, SEND),
    "a snooze into a mute": (
        {"job": {"snooze": 5, "mutes": MUTE}, "run": SNOOZE | {"overrides_mutes": MUTE}},
        SEND,
    ),
    "a mute over a snooze": ({"job": {"snooze": 5, "mutes": MUTE}, "run": SNOOZE}, MUTED),
    "a snooze that was replaced": ({"job": {"snooze": 6}, "run": SNOOZE}, BY_USER),
    "a snooze, since done": ({"job": {"snooze": 5, "done": 4}, "run": SNOOZE}, BY_USER),
    "a repeat": ({"job": NAGS, "run": REPEAT}, SEND),
    "a repeat, since done": ({"job": NAGS | {"done": 4}, "run": REPEAT}, BY_USER),
    "a repeat, yesterday's done": ({"job": NAGS | {"done": 3}, "run": REPEAT}, SEND),
    "a repeat, no longer wanted": ({"run": REPEAT}, BY_USER),
    "a repeat, overtaken": ({"job": NAGS | {"latest_run": 6}, "run": REPEAT}, REPLACED),
    "quiet hours": ({"user": QUIET}, MORNING),
    "quiet hours, muted": ({"user": QUIET, "job": {"mutes": MUTE}}, MUTED),
    "quiet hours, urgent": ({"user": QUIET, "job": {"urgent": True}}, SEND),
    "quiet hours, until done": ({"user": QUIET, "job": NAGS}, SEND),
    "quiet hours, a shared room": ({"user": QUIET, "job": {"asked_in": ROOM}}, SEND),
    "quiet hours, set inside them": ({"user": QUIET, "job": {"set_despite": NIGHT}}, SEND),
    "quiet hours, a snooze": ({"user": QUIET, "job": {"snooze": 5}, "run": SNOOZE}, SEND),
    "quiet hours, run now": ({"user": QUIET, "run": {"cause": "trigger"}}, SEND),
    "quiet hours, hourly": (
        {"user": QUIET, "job": HOURLY | {"set_despite": NIGHT}},
        Hold(at("00:00", day=5)),
    ),
    "held, and the hours are lifted": ({"run": {"held": True}}, SEND),
    "held, and done meanwhile": ({"job": {"done": 5}, "run": {"held": True}}, BY_USER),
    "held, and a later one has opened": (
        {"job": {"latest_occurrence": 6}, "run": {"held": True}},
        REPLACED,
    ),
    "held, and a later one is due": (
        {"job": {"next_run_at": at("23:30")}, "run": {"held": True}, "now": "23:30"},
        REPLACED,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_verdict(case):
    given, expected = CASES[case]

    assert verdict(**given) == expected


@pytest.mark.parametrize(
    ("hours", "now", "until"),
    [
        ("22:00-06:30", "2027-01-04T21:59-05:00", None),
        ("22:00-06:30", "2027-01-04T22:00-05:00", "2027-01-05T06:30-05:00"),
        ("22:00-06:30", "2027-01-05T06:29-05:00", "2027-01-05T06:30-05:00"),
        ("22:00-06:30", "2027-01-05T06:30-05:00", None),
        ("13:00-15:00", "2027-01-05T14:00-05:00", "2027-01-05T15:00-05:00"),
        ("22:00-06:30", "2027-03-13T23:00-05:00", "2027-03-14T06:30-04:00"),
        ("22:00-02:30", "2027-03-13T23:00-05:00", "2027-03-14T03:00-04:00"),
        ("22:00-06:30", "2027-11-06T23:00-04:00", "2027-11-07T06:30-05:00"),
        ("22:00-01:30", "2027-11-07T01:10-05:00", None),
        ("01:30-07:00", "2027-11-07T01:10-05:00", "2027-11-07T07:00-05:00"),
    ],
)
def test_quiet_hours_follow_the_wall_clock_and_begin_and_end_once(hours, now, until):
    start, end = map(time.fromisoformat, hours.split("-"))
    user = person(quiet_hours=QuietHours(start=start, end=end))

    found = quiet_until(user, datetime.fromisoformat(now))

    assert found == (until and datetime.fromisoformat(until))
