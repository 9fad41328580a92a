"""Each format's database and export are opened, and the work that was in flight is finished."""

import json
import shutil
from base64 import urlsafe_b64encode
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.fakes.provider import Sent
from tests.formats import in_flight as story
from tests.formats.fields import lost_fields
from tests.world import NEW_YORK, PREFIX
from tests.world.fixtures import ON_AWS_TOO
from tests.world.terminal import tickler_json
from tickler.storage.table import FORMAT

FOLDER = Path(__file__).parent
SAMPLES = sorted(path.stem for path in FOLDER.glob(story.sample_name("*") + ".jsonl"))
SOURCES = [
    pytest.param((f"{name}{kind}", host), id=f"{name}{kind}-{host}", marks=marks)
    for name in SAMPLES
    for kind, host, marks in [
        (".db", "laptop", ()),
        (".jsonl", "laptop", pytest.mark.slow),
        (".jsonl", "cloud", ON_AWS_TOO),
    ]
]

WARNING = "Possible repeat: you may have had the next part already."
SECOND_PART = story.TWO_PARTS[story.TWO_PARTS.index("word211") :]
MAYBE_AGAIN = "Possible repeat: you may have had this already.\n\n"
PILLS = "take my pills 💊\n\n"
AGAIN = f"{PILLS}This is a repeat, not a new reminder. "
ASKS = 'Reply "done" when it is done.'
GIVES_UP = 'I have not heard "done". This is the last reminder for it; I am giving up.'
SKIPS = [
    ("19:11", "skipped_by_user", "the job was deleted"),
    ("18:11", "skipped_by_user", "the job was paused"),
    ("16:00", "skipped_overlap", "it fell in quiet hours, and a later one replaced it"),
    ("13:00", "skipped_late", "Tickler was not running, and missed 2 times"),
    ("12:00", "skipped_by_user", "it was done early, on 4 Jan at 11:55am"),
    ("11:31", "skipped_by_user", "it was marked done"),
    ("11:21", "skipped_by_user", "it was marked done"),
    ("10:00", "skipped_by_user", "you asked to skip it"),
    ("09:00", "skipped_muted", "it was muted"),
]


@pytest.fixture(params=SOURCES)
def source(request):
    name, host = request.param
    return FOLDER / name, host


@pytest.fixture
def restored(source, request):
    sample, host = source
    world = request.getfixturevalue(host)
    world.jump_to(story.STOPPED_AT)
    if sample.suffix == ".db":
        world.host.stop()
        shutil.copyfile(sample, world.host.env["TICKLER_DB"])
    else:
        tickler_json(world, "import", sample)
    story.let_everyone_in(world)
    world.twilio.skip_serials(10_000)
    return world


def received(world, person):
    """Each message since the restart, with its time in New York."""
    return [
        (
            f"{sent.at.astimezone(NEW_YORK):%a %H:%M:%S}".removesuffix(":00"),
            sent.text.removeprefix(PREFIX),
        )
        for sent in world.twilio.sent
        if sent.to == person
    ]


def say(world, person, text):
    """Leaves the reply out of what they have received, as its wording may change."""
    sent, before = world.twilio.sent, len(world.twilio.sent)
    world.text(text, person)
    [reply] = (
        each for each in sent[before:] if each.to == person and not each.text.startswith(PREFIX)
    )
    sent.remove(reply)
    return reply.text


def jobs(world, person):
    return tickler_json(world, "jobs", "list", "--all", "--user", person)


def runs(world, person):
    [job] = jobs(world, person)
    return tickler_json(world, "jobs", "runs", "--id", job["id"], "--user", person)


def zone_of(world, person):
    people = tickler_json(world, "users", "list")
    return next(each["timezone"] for each in people if each["user"] == f"sms:{person}")


def test_every_format_up_to_this_codes_has_a_database_and_an_export():
    names = {story.sample_name(number) for number in range(1, FORMAT + 1)}
    files = {path.name for path in FOLDER.glob(story.sample_name("*"))}

    assert files == {f"{name}{kind}" for name in names for kind in (".db", ".jsonl")}, (
        "write the new format's with: python -m tests.formats.in_flight tests/formats"
    )


@pytest.mark.both_hosts
def test_every_stored_field_is_still_there(restored, source):
    sample, _ = source

    assert lost_fields(restored, sample.with_suffix(".jsonl")) == []


def test_left_alone_everyone_gets_exactly_what_they_were_waiting_for(restored):
    assert zone_of(restored, story.TRAVELLING) == "Europe/London"

    restored.run_until("2027-01-06T09:30")

    got = {person: received(restored, person) for person in story.PEOPLE}
    back_at, note = got[story.TRAVELLING].pop()
    assert (back_at, "America/New_York" in note) == ("Wed 04:00", True)
    assert {person: messages for person, messages in got.items() if messages} == {
        story.REPEATING: [
            ("Tue 08:15", AGAIN + ASKS),
            ("Tue 08:30", AGAIN + ASKS),
            ("Tue 08:45", AGAIN + GIVES_UP),
            ("Wed 07:45", PILLS + ASKS),
            ("Wed 08:00", AGAIN + ASKS),
            ("Wed 08:15", AGAIN + ASKS),
            ("Wed 08:30", AGAIN + ASKS),
            ("Wed 08:45", AGAIN + GIVES_UP),
        ],
        story.SNOOZING: [("Tue 08:26", "stretch"), ("Wed 07:55", "stretch")],
        story.QUIET: [
            ("Tue 09:00", "This was due today at 7:30am.\n\nput the bins out"),
            ("Wed 09:00", "This was due today at 7:30am.\n\nput the bins out"),
        ],
        story.MUTED: [("Wed 08:15", "catch the tram")],
        story.SKIPPING: [("Wed 09:30", "join the stand-up")],
        story.IN_DOUBT: [("Tue 08:06:10", f"{MAYBE_AGAIN}feed the cat")],
        story.CUT_OFF: [("Tue 08:06:15", f"{MAYBE_AGAIN}lock the door")],
        story.RETRYING: [("Tue 08:13", "This was due today at 8:03am.\n\ncall home")],
        story.TO_BE_WARNED: [("Tue 08:11:10", WARNING), ("Tue 08:11:10", SECOND_PART)],
        story.WARNED: [("Tue 08:12:10", SECOND_PART)],
        story.TRAVELLING: [("Tue 14:00", "write")],
        story.MOVED: [("Tue 11:00", "walk")],
        story.RESUMED: [("Wed 07:20", "practise")],
    }
    assert zone_of(restored, story.TRAVELLING) == "America/New_York"
    assert jobs(restored, story.TRAVELLING)[0]["nextRunAt"] == "2027-01-06T19:00:00-05:00"
    status = tickler_json(restored, "status")
    assert (status["overdue"], status["failureCount"]) == (0, 0)


def test_what_twilio_turns_out_to_have_is_not_sent_again(restored):
    taken = {
        story.IN_DOUBT: ("08:06:00", f"{PREFIX}feed the cat"),
        story.CUT_OFF: ("08:05:30", f"{PREFIX}lock the door"),
        story.WARNED: ("08:02:00", SECOND_PART),
    }
    for person, (time, text) in taken.items():
        at = restored.moment(f"2027-01-05T{time}").astimezone(UTC)
        restored.twilio.sent.append(Sent(f"SM{person[1:]:0>32}", person, text, {}, at))

    restored.run_until("08:14")

    for person, (_, text) in taken.items():
        assert restored.twilio.texts(person) == [text]
        assert [run["outcome"] for run in runs(restored, person)] == ["sent"]


def test_late_word_that_the_part_in_doubt_arrived_calls_off_its_warning_too(restored, source):
    sample, _ = source
    owner = f"sms:{story.TO_BE_WARNED}"
    lines = map(json.loads, sample.with_suffix(".jsonl").read_text().splitlines())
    [waiting] = (
        line["sort"].removeprefix("out#")
        for line in lines
        if line.get("partition") == owner and "next_run_at" in line
    )
    # The address that Twilio was given with the message's second attempt.
    reference = urlsafe_b64encode(json.dumps([owner, waiting, 1]).encode()).decode().rstrip("=")
    form = {"MessageSid": "SM1", "MessageStatus": "delivered", "To": story.TO_BE_WARNED}

    restored.receive(restored.twilio.signed(f"/twilio/status?ref={reference}", form))
    restored.run_until("08:14")

    assert received(restored, story.TO_BE_WARNED) == []
    assert [run["outcome"] for run in runs(restored, story.TO_BE_WARNED)] == ["sent"]


def test_a_reply_still_answers_what_was_delivered_before(restored):
    say(restored, story.REPEATING, "done")
    say(restored, story.SNOOZING, "snooze 5m")

    restored.run_until("08:50")

    assert received(restored, story.REPEATING) == []
    assert received(restored, story.SNOOZING) == [("Tue 08:11", "stretch")]


def test_each_persons_last_change_can_be_undone(restored):
    expected = {
        story.SNOOZING: [],
        story.QUIET: [("Tue 08:06", "This was due today at 7:30am.\n\nput the bins out")],
        story.MUTED: [("Tue 08:15", "catch the tram")],
        story.SKIPPING: [("Tue 09:30", "join the stand-up")],
        story.TRAVELLING: [("Tue 19:00", "write")],
        story.MOVED: [("Tue 10:00", "walk")],
        story.PAUSED: [("Wed 07:20", "water the plants")],
        story.RESUMED: [],
        story.DELETED: [("Tue 12:00", "go running")],
        story.DELETED_PAUSED: [],
    }
    for person in expected:
        say(restored, person, "undo")

    restored.run_until("2027-01-06T07:25")

    assert {person: received(restored, person) for person in expected} == expected
    for person in (story.RESUMED, story.DELETED_PAUSED):
        assert [job["status"] for job in jobs(restored, person)] == ["paused"]


def test_what_was_stopped_starts_again_with_no_backlog(restored):
    say(restored, story.PAUSED, "resume plants")
    say(restored, story.DELETED_PAUSED, "undo")
    say(restored, story.DELETED_PAUSED, "resume swim")

    restored.run_until("2027-01-06T07:25")

    assert received(restored, story.PAUSED) == [("Wed 07:20", "water the plants")]
    assert received(restored, story.DELETED_PAUSED) == [("Tue 12:00", "swim")]


def test_a_stopped_job_keeps_its_status_and_is_the_reason_that_nothing_came(restored):
    for person, statuses, reason in [
        (story.PAUSED, ["paused"], "paused"),
        (story.RESUMED, ["active"], "paused"),
        (story.DELETED, [], "deleted"),
        (story.DELETED_PAUSED, [], "deleted"),
    ]:
        assert [job["status"] for job in jobs(restored, person)] == statuses
        assert reason in say(restored, person, "why didn't I get my reminder?")


def test_the_reasons_for_old_skips_are_still_given(restored):
    listed = runs(restored, story.WITH_HISTORY)
    history = say(restored, story.WITH_HISTORY, "history water")

    assert [
        (f"{datetime.fromisoformat(run['dueAt']):%H:%M}", run["outcome"], run["reason"])
        for run in listed
        if run["outcome"] != "sent"
    ] == SKIPS
    # The rest are older than the ten runs that it shows.
    assert [reason for *_, reason in SKIPS[:5] if reason not in history] == []


def test_alerts_courses_trips_and_questions_go_on(restored, source):
    if source[0].stem == story.sample_name(1):
        pytest.skip("format 1 had none of these")

    restored.text("5pm", story.ASKED)
    assert "done at 7:58am" in restored.text("did I take my pred", story.TAPERING)
    restored.run_until("2027-01-06T08:57")

    assert restored.arrivals(story.CARER)[0].startswith("Tue 5 08:58 Not confirmed")
    assert restored.arrivals(story.ASKED) == ["Tue 5 17:00 call the plumber"]
    assert restored.arrivals(story.TAPERING)[-1].startswith("Wed 6 08:57 take pred: 30mg")
