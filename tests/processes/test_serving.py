"""`tickler serve` killed, stopped, doubled, and out of disk."""

import os
import subprocess
import threading
from collections import Counter
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
from werkzeug.test import Client

from tests.fakes.aws import ministack
from tests.fakes.clock import FakeClock
from tests.processes import kills
from tests.processes.rig import PATIENCE, PEOPLE, Rig, errand_word, wait_for
from tickler.domain.job import Job
from tickler.domain.run import Run
from tickler.hosts.local import LocalHost
from tickler.settings import Settings

pytestmark = pytest.mark.slow

ALICE = PEOPLE[0]
WORKERS_IN_A_SERVER = 16


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as made:
        yield made


@pytest.fixture
def rig_on_dynamodb(tmp_path, monkeypatch):
    with ministack() as stack:
        aws = {
            "AWS_ENDPOINT_URL": stack.client("dynamodb").meta.endpoint_url,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_DEFAULT_REGION": "us-east-1",
        }
        monkeypatch.setenv("AWS_ENDPOINT_URL", aws["AWS_ENDPOINT_URL"])
        with Rig(tmp_path, aws | {"TICKLER_TABLE": stack.table_name}) as made:
            yield made


def make_due(rig, errands):
    rig.clock.shift = timedelta(minutes=-1)
    for number, errand in enumerate(errands):
        rig.say(PEOPLE[number % 10], f"remind me in 1 minute to {errand}")
    rig.clock.shift = timedelta()


def outcomes(rig):
    return Counter(run.outcome.value for run in rig.app.store.scan(Run))


@contextmanager
def unable_to_grow(database, pid):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit another process's files")
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    log_size = database.with_name(f"{database.name}-wal").stat().st_size
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (log_size, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


def test_being_killed_under_load_loses_nothing_and_repeats_nothing_unmarked(rig):
    crowd = kills.kill_repeatedly(rig, 3)
    left_in_hand = [item for item in kills.unfinished(rig) if '"state":"sending"' in item.body]
    server = rig.serve().ready()
    crowd.resend(server)
    server.process.terminate()
    server.process.wait(PATIENCE)

    for _ in range(5):
        rig.work_later(160)

    assert left_in_hand
    assert kills.unfinished(rig) == []
    assert kills.check(rig, crowd)["texts"] >= 3


@pytest.mark.parametrize("table", ["rig", "rig_on_dynamodb"])
def test_two_servers_on_one_table_share_the_work_and_send_each_reminder_once(table, request):
    rig = request.getfixturevalue(table)
    errands = [errand_word(number) for number in range(60)]
    make_due(rig, errands)
    both_at_work = threading.Event()

    def until_both_are_at_work(_message):
        if len(rig.deliveries()) > WORKERS_IN_A_SERVER:
            both_at_work.set()
        both_at_work.wait(PATIENCE)

    rig.twilio.on_accept = until_both_are_at_work
    servers = [rig.serve(), rig.serve()]
    wait_for(lambda: outcomes(rig) == {"sent": len(errands)})

    assert sorted(sent.text.split("\n\n", 1)[1] for sent in rig.deliveries()) == sorted(errands)
    wait_for(lambda: all(server.logged("job_execution_success") for server in servers))


def test_sigterm_finishes_the_send_in_hand(rig):
    make_due(rig, ["stretch"])
    answer = threading.Event()
    rig.twilio.on_accept = lambda _message: answer.wait(PATIENCE)
    server = rig.serve().ready()
    wait_for(rig.deliveries)

    server.process.terminate()
    with pytest.raises(subprocess.TimeoutExpired):
        server.process.wait(1)
    answer.set()

    assert server.process.wait(PATIENCE) == 0
    assert outcomes(rig) == {"sent": 1}
    assert kills.unfinished(rig) == []


def test_a_database_that_cannot_grow_confirms_nothing_and_recovers_without_a_restart(rig):
    server = rig.serve().ready()
    webhook = rig.twilio.text(ALICE, "remind me tomorrow at 9am to call Mum")

    with unable_to_grow(rig.database, server.process.pid):
        make_due(rig, ["stretch"])
        assert server.post(webhook) == 503
        wait_for(lambda: len(server.logged("step_failed")) >= 3)
        assert len(rig.twilio.sent) == 1, "only the receipt from before"

    assert server.post(webhook) == 200
    wait_for(lambda: len(rig.twilio.sent) == 3 and outcomes(rig) == {"sent": 1})
    assert [sent.text for sent in rig.deliveries()] == ["⏰ [Background Job]\n\nstretch"]
    assert sorted(job.prompt for job in rig.app.store.scan(Job)) == ["call Mum", "stretch"]


def test_deleted_data_is_gone_from_the_files_of_a_running_server(rig, tmp_path):
    def in_files():
        # Another process reads them: closing one here would drop this process's locks on it.
        files = [str(file) for file in tmp_path.glob("*.db*")]
        return b"zebras" in subprocess.run(["cat", *files], capture_output=True, check=True).stdout

    server = rig.serve().ready()
    for number, text in enumerate(("remind me at 9am to feed the zebras", "delete my data"), 1):
        assert server.post(rig.twilio.text(ALICE, text)) == 200
        wait_for(lambda number=number: len(rig.twilio.sent) == number)
    assert in_files()

    assert server.post(rig.twilio.text(ALICE, "yes")) == 200

    wait_for(lambda: not in_files())


def test_health_fails_within_a_minute_of_the_database_refusing_writes_and_recovers(tmp_path):
    database, clock = tmp_path / "tickler.db", FakeClock()
    settings = Settings.read({"TICKLER_DB": str(database), "TICKLER_CRON_TOKEN": "s3cret"})
    host = LocalHost(settings, clock)
    browser = Client(host.app.site(tick=host.tick, trouble=host.trouble))

    def health_after_ticking_for(seconds):
        for _ in range(seconds):
            clock.advance(seconds=1)
            browser.post("/cron/run", headers={"Authorization": "Bearer s3cret"})
        return browser.get("/health").status_code

    with closing(host.app.store.table):
        assert health_after_ticking_for(61) == 200
        with unable_to_grow(database, os.getpid()):
            statuses = [health_after_ticking_for(60), health_after_ticking_for(15)]
        assert statuses == [503, 503]
        assert health_after_ticking_for(1) == 200
