"""The local host's care of its file: after a wrong clock, and after an erasure."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.world import ALICE, BOB
from tests.world.terminal import tickler, tickler_json
from tickler.hosts.local import LocalHost
from tickler.settings import Settings

NEXT_YEAR = "2028-01-04T10:00"


class Server:
    """The host's own tick, on a world's file. The world's workers do what it finds due."""

    def __init__(self, world):
        self._world = world
        self._host = LocalHost(Settings.read(world.host.env), world.clock)

    def restart(self):
        self.stop()
        self._host = LocalHost(Settings.read(self._world.host.env), self._world.clock)

    def stop(self):
        self._host.app.store.table.close()

    def tick_at(self, when):
        self._world.jump_to(when)
        self._host.tick()
        self._world.tick()

    def run_ahead_and_back(self, ahead=NEXT_YEAR, back="2027-01-04T08:01"):
        self._host.tick()
        self.tick_at(ahead)
        self.tick_at(back)


@pytest.fixture
def server(laptop):
    with_host = Server(laptop)
    yield with_host
    with_host.stop()


def delivered_until(world, when):
    before = len(world.deliveries())
    world.run_until(when)
    return world.deliveries()[before:]


def stored(world, like):
    with closing(sqlite3.connect(world.host.env["TICKLER_DB"])) as db:
        return db.execute("SELECT sk FROM items WHERE sk || body LIKE ?", (like,)).fetchall()


@pytest.mark.parametrize("restarts", [False, True])
def test_doses_resume_and_history_is_whole_after_a_year_ahead(laptop, server, restarts):
    laptop.text("remind me daily at 9am to take my pills")
    laptop.text("remind me on Friday at 3pm to call the dentist")
    server.tick_at("09:00")
    _, pills = laptop.jobs()
    [history] = laptop.runs(pills)

    for when in (NEXT_YEAR, "2028-01-04T22:00", "2027-01-04T21:00"):
        if restarts:
            server.restart()
        server.tick_at(when)

    assert laptop.runs(pills)[0] == history
    assert laptop.outcomes(pills) == ["sent", "sent"]
    assert [job.status for job in laptop.jobs()] == ["active", "active"]
    assert stored(laptop, '%"2028-%') == stored(laptop, "%#2028%") == []
    later = delivered_until(laptop, "2027-01-09T08:00")
    assert later == ["take my pills"] * 4 + ["call the dentist"]


def test_dispatch_recovers_too(laptop):
    laptop.text("remind me at 9am to take my pills")
    for when in (NEXT_YEAR, "2027-01-04T08:01"):
        laptop.jump_to(when)
        tickler(laptop, "dispatch")

    assert delivered_until(laptop, "12:00") == ["take my pills"]
    assert tickler_json(laptop, "status")["problems"] == []


@pytest.mark.parametrize("schedule", ["at 9am", "daily at 9am"])
@pytest.mark.parametrize(
    ("sent", "back"),
    [
        ("09:00", "2027-01-04T08:59:58"),
        ("09:00", "2027-01-04T08:50"),
        ("09:20", "2027-01-04T08:25"),
        ("09:00", "2027-01-04T06:00"),
        ("12:00", "2027-01-04T08:58"),
        ("09:00", "1970-01-01T00:00"),
    ],
)
def test_a_step_back_never_doubles_a_dose(laptop, server, schedule, sent, back):
    laptop.text(f"remind me {schedule} to take my pills")
    server.tick_at(sent)
    assert len(laptop.deliveries()) == 1

    server.tick_at(back)

    assert delivered_until(laptop, "2027-01-05T08:00") == []
    assert len(delivered_until(laptop, "09:00")) == ("daily" in schedule)


def test_a_dose_that_fell_due_while_the_clock_was_wrong_is_sent_late(laptop, server):
    laptop.text("remind me daily at 9am to take my pills")

    server.run_ahead_and_back("2028-01-04T23:00", "2027-01-04T09:30")

    assert laptop.deliveries() == ["This was due today at 9:00am.\n\ntake my pills"]


def test_a_send_that_the_wrong_clock_left_waiting_goes_only_at_its_true_time(laptop, server):
    laptop.text("remind me tomorrow at 9am to take my pills")
    laptop.twilio.fail_next(503)

    server.run_ahead_and_back()

    assert delivered_until(laptop, "2027-01-05T08:59") == laptop.deliveries() == []
    assert delivered_until(laptop, "2028-02-01T00:00") == ["take my pills"]


def test_a_snooze_that_fired_early_is_set_again(laptop, server):
    laptop.text("remind me at 9am to take my pills")
    laptop.run_until("09:00")
    laptop.text("snooze 2 hours")

    server.run_ahead_and_back(back="2027-01-04T09:01")

    assert delivered_until(laptop, "10:59") == []
    assert ["take my pills" in text for text in delivered_until(laptop, "23:00")] == [True]


def test_the_repeats_of_an_early_reminder_come_only_after_its_true_time(laptop, server):
    laptop.text("remind me at 11am to take my pills until done")

    server.run_ahead_and_back()

    assert delivered_until(laptop, "10:59") == []
    assert len(delivered_until(laptop, "2028-02-01T00:00")) == 5


def test_a_paused_job_stays_paused_and_resumes_from_the_true_time(laptop, server):
    laptop.text("remind me daily at 9am to take my pills")
    server.tick_at(NEXT_YEAR)
    laptop.text("pause pills")
    server.tick_at("2027-01-04T08:01")

    assert delivered_until(laptop, "12:00") == []
    laptop.text("resume pills")
    assert delivered_until(laptop, "2027-01-05T12:00") == ["take my pills"]


def test_what_was_said_while_the_clock_was_wrong_holds_nothing_up(laptop, server):
    server.tick_at(NEXT_YEAR)
    laptop.text("remind me daily at 9am to take my pills")
    laptop.post(laptop.twilio.text(ALICE, "remind me daily at 10am to stretch"))
    laptop.clock.set(laptop.moment("2027-01-04T08:01"))

    server.tick_at("08:01")

    assert delivered_until(laptop, "12:00") == ["take my pills", "stretch"]
    assert "stretch" in laptop.text("done")
    assert stored(laptop, '%"2028-%') == stored(laptop, "%#2028%") == []


def test_a_trip_that_ended_early_goes_on(laptop, server):
    laptop.text("remind me daily at 9am to take my pills")
    laptop.text("I'm in Los Angeles until Friday")
    away = laptop.user()

    server.run_ahead_and_back()

    assert (laptop.user().trip, laptop.user().timezone) == (away.trip, "America/Los_Angeles")
    assert delivered_until(laptop, "11:59") == []
    assert delivered_until(laptop, "12:00") == ["take my pills"]
    laptop.run_until("2027-01-10T00:00")
    assert laptop.user().timezone == "America/New_York"


def test_a_damaged_record_does_not_stop_anyone_elses_recovery(laptop, server):
    for person in (ALICE, BOB):
        laptop.text("remind me daily at 9am to take my pills", person)
    server.tick_at(NEXT_YEAR)
    with closing(sqlite3.connect(laptop.host.env["TICKLER_DB"], isolation_level=None)) as db:
        db.execute("UPDATE items SET body = '{' WHERE sk = 'user#' AND pk LIKE ?", (f"%{BOB}",))

    server.tick_at("2027-01-04T08:01")

    assert delivered_until(laptop, "09:00") == ["take my pills"]


def test_old_history_is_still_purged(laptop, server):
    laptop.text("remind me at 9am to feed the zebras")
    server.tick_at("09:00")
    server.tick_at("2027-04-10T09:00")
    assert stored(laptop, "%zebra%")

    server.tick_at("2027-04-11T09:00")

    assert stored(laptop, "%zebra%") == []


def files_holding(world, word):
    database = Path(world.host.env["TICKLER_DB"])
    return [file.name for file in sorted(database.parent.iterdir()) if word in file.read_bytes()]


def erase_alice(world):
    for person, animals in ((ALICE, "zebras"), (BOB, "goats")):
        world.text(f"remind me daily at 9am to feed the {animals}", person)
    assert files_holding(world, b"zebra")
    world.text("delete my data")
    world.text("yes")


def test_deleted_data_is_in_neither_the_file_nor_its_log(laptop, server):
    # Builds of SQLite differ in this, and the promise must hold on all.
    laptop.host.app.store.table.file.run("PRAGMA secure_delete = OFF")

    erase_alice(laptop)

    assert files_holding(laptop, b"zebra") == []
    assert files_holding(laptop, b"goats") == ["tickler.db"]
    laptop.run_until("08:10")
    assert files_holding(laptop, ALICE.encode()) == []


def test_a_reader_delays_the_emptying_of_the_log_but_nothing_else(laptop):
    with closing(sqlite3.connect(laptop.host.env["TICKLER_DB"], isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM items").fetchall()
        erase_alice(laptop)
        assert "goats" in laptop.text("list", BOB)
        assert files_holding(laptop, b"zebra") == ["tickler.db-wal"]

    laptop.host.app.store.table.file.finish_scrub()

    assert files_holding(laptop, b"zebra") == []
