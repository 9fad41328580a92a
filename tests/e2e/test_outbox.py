"""The outbox and the worker when news is late, workers overlap, or records are out of step."""

import pytest

from tests.fakes.table import Contested
from tests.world import ALICE, PREFIX
from tickler.app import App
from tickler.channels.events import StatusReport
from tickler.domain.job import Job
from tickler.domain.lane import Lane
from tickler.domain.run import Run
from tickler.storage.store import key_of
from tickler.storage.table import Item, Put, shard_of

TWO_PARTS = " ".join(f"word{number}" for number in range(300))
WARNING = "Possible repeat: you may have had the next part already."
CARRIER_FILTERED, QUEUE_OVERFLOW = 30007, 30001


@pytest.fixture
def due(laptop):
    """A daily reminder whose time has just come."""

    def make(text="take my pills"):
        laptop.text(f"remind me daily at 9am to {text}")
        laptop.twilio.sent.clear()
        laptop.jump_to("09:00")
        return laptop.job()

    return make


def stored(world, job):
    return world.host.app.store.table.get(key_of(Job, job.owner, job.id))


def put_back(world, earlier):
    table = world.host.app.store.table
    table.commit([Put(earlier, table.get(earlier.key).version)])


@pytest.mark.parametrize("order", [("sent", "delivered"), ("delivered", "sent", "delivered")])
def test_callbacks_in_any_order_end_in_delivered(laptop, due, order):
    job = due()
    laptop.tick()

    for status in order:
        laptop.receive(laptop.twilio.status(laptop.twilio.sent[0], status))

    assert laptop.outcomes(job) == ["delivered"]


def test_a_failure_reported_before_the_send_returns_is_not_overwritten(laptop, due):
    job, twilio = due(), laptop.twilio
    twilio.on_accept = lambda sent: laptop.post(twilio.status(sent, code=CARRIER_FILTERED))

    laptop.tick()

    assert laptop.outcomes(job) == ["failed"]


def test_a_failure_reported_after_the_next_time_does_not_bring_the_old_dose(laptop, due):
    job = due()
    laptop.run_until("2027-01-05T09:05")

    laptop.receive(laptop.twilio.status(laptop.twilio.sent[0], code=QUEUE_OVERFLOW))
    laptop.run_until("09:08")

    assert laptop.outcomes(job) == ["failed", "sent"]
    assert len(laptop.twilio.sent) == 2


@pytest.mark.parametrize("reference", ["", "é", "bnVsbA", "WyJhIiwgImIiLCAtMV0", "WzEsIDIsIDNd"])
def test_a_callback_that_names_no_attempt_is_ignored(laptop, due, reference):
    job = due()
    laptop.tick()

    laptop.host.app.accept(StatusReport(reference, "SM1", delivered=True))

    assert laptop.outcomes(job) == ["sent"]


def test_a_delete_that_lands_while_a_retry_is_being_claimed_stops_it(laptop, due):
    job, app = due(), laptop.host.app
    laptop.twilio.fail_next(429, 20429, retry_after=30)
    laptop.tick()
    laptop.jump_to("09:01")
    table = Contested(app.store.table, '"state":"sending"', lambda: laptop.text("delete pills"))
    other = App(app.settings, table, app.store.queue, app.clock, horizon=app.store.horizon)
    [retry] = table.due(Lane.WORK, shard_of(job.owner), laptop.clock.now())

    other.worker.handle(retry)

    assert (laptop.deliveries(), laptop.outcomes(job)) == ([], ["skipped_by_user"])


def test_only_the_part_in_doubt_is_sent_again_and_after_a_warning(laptop, due):
    job = due(TWO_PARTS)
    laptop.twilio.drop_next(accepted=False, after=1)

    laptop.run_until("09:02")

    first, warning, second = laptop.twilio.texts(ALICE)
    assert (first.startswith(PREFIX), warning, "word299" in second) == (True, WARNING, True)
    assert laptop.outcomes(job) == ["sent"]


def test_a_refused_warning_leaves_the_run_unconfirmed_and_not_failed(laptop, due):
    job = due(TWO_PARTS)
    laptop.twilio.drop_next(accepted=False, after=1)
    laptop.twilio.fail_next(400, 21617)

    laptop.run_until("09:02")

    assert laptop.outcomes(job) == ["unconfirmed"]


def test_a_worker_that_wakes_after_its_lease_sends_nothing_and_leaves_no_doubt(laptop, due):
    job = due()

    def stall_once_claimed():
        if laptop.runs(job) and laptop.clock.now() == job.next_run_at:
            laptop.clock.advance(seconds=40)

    laptop.die_when(stall_once_claimed)
    laptop.tick()
    assert laptop.deliveries() == []

    laptop.run_until("09:02")
    assert laptop.deliveries() == ["take my pills"]


def test_a_job_that_is_older_than_its_runs_goes_on_and_repeats_none(laptop, due):
    job = due()
    older = stored(laptop, job)
    laptop.run_until("2027-01-06T09:01")

    put_back(laptop, older)
    laptop.run_until("2027-01-07T09:01")

    assert laptop.deliveries() == ["take my pills"] * 4
    assert laptop.outcomes(job) == ["sent"] * 4


def test_a_one_off_that_is_older_than_its_run_is_finished(laptop):
    laptop.text("remind me in 5 minutes to stretch")
    older = stored(laptop, laptop.job())
    laptop.run_until("08:06")

    put_back(laptop, older)
    laptop.run_until("08:10")

    assert (laptop.deliveries(), laptop.job().status) == (["stretch"], "completed")


def test_a_damaged_record_in_the_place_of_the_next_run_does_not_stop_the_series(laptop, due):
    job = due()
    damaged = Item(key_of(Run, job.owner, Run.id_of(job.id, 1)), "version", "{")
    laptop.host.app.store.table.commit([Put(damaged, None)])

    laptop.tick()

    assert laptop.deliveries() == ["take my pills"]


def test_a_process_without_the_channel_leaves_a_reminder_to_one_that_has_it(laptop, due):
    job = due()
    laptop.configure(TWILIO_ACCOUNT_SID="", TWILIO_AUTH_TOKEN="")
    laptop.tick()
    assert laptop.outcomes(job) == []

    laptop.configure(**laptop.twilio.env)
    laptop.tick()
    assert laptop.deliveries() == ["take my pills"]


def test_erasure_in_the_middle_of_a_send_leaves_nothing_behind(laptop, due):
    due(TWO_PARTS)
    laptop.text("delete my data")
    twilio = laptop.twilio

    def confirm_meanwhile(_sent):
        twilio.on_accept = lambda _sent: None
        laptop.receive(twilio.text(ALICE, "yes"))

    twilio.on_accept = confirm_meanwhile
    laptop.tick()
    laptop.receive(twilio.status(twilio.sent[1]))
    laptop.run_until("2027-01-05T10:00")

    assert not any("word299" in text for text in twilio.texts(ALICE))
    assert list(laptop.host.app.store.table.query(f"sms:{ALICE}", "")) == []


def test_undo_that_waited_out_an_outage_counts_no_time_twice(laptop):
    laptop.text("remind me daily at 9am to stretch")
    laptop.text("move stretch to every weekday at 9am")
    laptop.post(laptop.twilio.text(ALICE, "undo"))

    laptop.jump_to("23:00")
    laptop.work(lanes=[Lane.INBOX])
    laptop.run_until("2027-01-05T09:01")

    assert laptop.outcomes(laptop.job()) == ["skipped_late", "sent"]
