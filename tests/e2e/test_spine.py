"""From a text to a reminder on time, on both hosts, whatever goes wrong on the way."""

import json
from dataclasses import replace

import pytest

from tests.fakes.anthropic import all_text, calls, fails, says, together, tool_results
from tests.fakes.scripts import insists
from tests.world import ALICE, BOB, PREFIX
from tickler.domain.job import Job
from tickler.domain.lane import Lane
from tickler.storage.store import key_of
from tickler.storage.table import Put


def create(prompt, schedule, kind="reminder", **more):
    return calls("create_scheduled_job", prompt=prompt, schedule=schedule, kind=kind, **more)


@pytest.mark.both_hosts
def test_a_reminder_gets_a_receipt_and_arrives_on_time_with_no_model(world):
    receipt = world.text("remind me in 1 minute to stretch")

    assert receipt.startswith('Reminder set: "stretch", today at 8:01am (America/New_York).')
    world.run_until("08:00:59")
    assert world.deliveries() == []
    world.run_until("08:01")
    assert world.twilio.texts(ALICE) == [receipt, "⏰ [Background Job]\n\nstretch"]
    assert world.job().status == "completed"
    assert world.model.requests == []


@pytest.mark.both_hosts
def test_two_ticks_and_repeated_queue_messages_send_one_reminder(world):
    world.text("remind me daily at 9am to take my pills")
    world.jump_to("09:00")

    world.host.tick()
    world.host.tick()
    world.work(copies=2)

    assert world.deliveries() == ["take my pills"]
    assert world.outcomes(world.job()) == ["sent"]


@pytest.mark.both_hosts
def test_a_webhook_that_arrives_three_times_makes_one_job_and_one_reply(world):
    webhook = world.twilio.text(ALICE, "the bins, you know when")

    def meanwhile(_request):
        world.receive(webhook)
        return create("Bins out", "today at 7pm")

    world.host.policed = False
    world.model.script(meanwhile, says(""))
    world.receive(webhook)
    world.receive(webhook)

    assert world.job().prompt == "Bins out"
    assert len(world.twilio.texts(ALICE)) == 1


@pytest.mark.both_hosts
def test_death_after_the_tool_call_leaves_one_job_and_one_reply(world):
    turn = (create("Bins out", "today at 7pm"), says(""))
    world.model.script(*turn, *turn)
    world.die_when(lambda: len(world.model.requests) == 2)

    assert world.text("the bins, you know when") == ""
    assert world.jobs() == []
    world.run_until("08:05")

    assert world.job().prompt == "Bins out"
    [reply] = world.twilio.texts(ALICE)
    assert "today at 7:00pm" in reply


@pytest.mark.both_hosts
def test_death_between_opening_and_sending_delivers_once_after_recovery(world):
    world.text("remind me daily at 9am to take my pills")
    job = world.job()
    world.jump_to("09:00")
    world.host.tick()
    world.die_when(lambda: world.runs(job))

    world.work()
    assert world.deliveries() == []
    world.run_until("09:30")

    [delivery] = world.deliveries()
    assert delivery.endswith("take my pills")
    assert world.outcomes(job) == ["sent"]


@pytest.mark.both_hosts
def test_a_queue_message_that_comes_a_little_early_is_sent_on_the_second(world):
    world.text("remind me at 9am to stretch")
    world.jump_to("08:59:59.700")

    world.tick()

    assert world.deliveries() == ["stretch"]
    assert world.twilio.sent[-1].at == world.moment("2027-01-04T09:00")


@pytest.mark.parametrize(
    ("accepted", "expected"),
    [
        (True, ["stretch"]),
        (False, ["Possible repeat: you may have had this already.\n\nstretch"]),
    ],
)
@pytest.mark.both_hosts
def test_a_dropped_connection_is_neither_a_loss_nor_an_unmarked_copy(world, accepted, expected):
    world.text("remind me at 9am to stretch")
    world.twilio.drop_next(accepted=accepted)

    world.run_until("10:00")

    assert world.deliveries() == expected
    assert world.outcomes(world.job()) == ["sent"]


@pytest.mark.both_hosts
def test_a_due_job_still_fires_after_being_listed_and_edited(world):
    world.text("remind me daily at 9am to take my pills")
    job = world.job()
    world.jump_to("09:00")

    world.text("list")
    world.model.script(calls("update_scheduled_job", job_id=job.id, prompt="blue pill"), says(""))
    world.text("make it say blue pill")
    world.tick()

    assert world.deliveries() == ["blue pill"]


def test_a_due_time_survives_a_change_of_schedule(world):
    world.text("remind me daily at 9am to take my pills")
    world.jump_to("09:00")

    world.text("move pills to every day at 10am")
    world.run_until("10:00")

    again = "take my pills\n\nThis was first due today at 9:00am."
    assert world.deliveries() == ["take my pills", again]


def test_neither_the_model_nor_twilio_failing_stops_a_series(world):
    world.model.script(create("Write a haiku", "daily at 9am", "task"), says(""))
    world.text("a haiku each morning please")
    job = world.job()

    world.model.always(fails(529))
    world.run_until("12:00")
    world.model.always(says("Frost on the window."))
    world.twilio.fail_next(400, 21617)
    world.run_until("2027-01-06T09:00")

    assert [(run.outcome, run.stage) for run in world.runs(job)] == [
        ("failed", "generate"),
        ("failed", "deliver"),
        ("sent", "deliver"),
    ]
    assert world.deliveries()[-1] == "Frost on the window."


def test_a_task_that_fails_three_days_running_is_reported_once(world):
    world.model.script(create("Write a haiku", "daily at 9am", "task"), says(""))
    world.text("a haiku each morning please")
    world.model.always(fails(401))

    world.run_until("2027-01-06T12:00")

    assert world.outcomes(world.job()) == ["failed"] * 3
    [notice] = world.deliveries()
    assert notice.startswith('I could not run "Write a haiku", due Mon 4 Jan at 9:00am')


@pytest.mark.both_hosts
def test_after_an_outage_an_hourly_job_sends_its_latest_time_and_counts_the_rest(world):
    world.text("remind me every hour to drink water")
    world.run_until("09:30")

    world.jump_to("15:10")
    world.tick()

    assert world.deliveries() == [
        "drink water",
        "This was due today at 3:00pm.\n\ndrink water\n\n"
        "I missed 5 earlier times while I was not running.",
    ]
    job = world.job()
    assert [(run.outcome, run.missed) for run in world.runs(job)] == [
        ("sent", 0),
        ("skipped_late", 5),
        ("sent", 0),
    ]
    assert job.next_run_at == world.moment("16:00")
    world.run_until("16:00")
    assert world.deliveries()[-1] == "drink water"


def test_a_time_that_is_nearer_the_next_is_dropped_and_the_next_mentions_it(world):
    world.text("remind me daily at 9am to take my pills")

    world.jump_to("23:00")
    world.run_until("09:00")

    assert world.deliveries() == [
        "take my pills\n\nI missed 1 earlier time while I was not running."
    ]


def test_a_late_one_off_says_when_it_was_due(world):
    world.text("remind me at 10am to take my pills")

    world.jump_to("13:00")
    world.tick()

    assert world.deliveries() == ["This was due today at 10:00am.\n\ntake my pills"]


@pytest.mark.both_hosts
def test_a_restart_sends_nothing_early(world):
    world.text("remind me daily at 6pm to cook")
    world.jump_to("14:00")

    world.configure()
    world.tick()
    world.run_until("17:59:50")
    assert world.deliveries() == []
    world.run_until("18:00")
    assert world.deliveries() == ["cook"]


def test_resuming_after_a_week_brings_no_backlog(world):
    world.text("remind me daily at 9am to take my pills")
    world.text("pause pills")
    world.run_until("2027-01-11T12:00")

    receipt = world.text("resume pills")
    world.tick()

    assert "Next: tomorrow at 9:00am" in receipt
    assert world.deliveries() == []
    assert world.job().next_run_at == world.moment("09:00")


def test_a_promise_with_no_job_behind_it_is_not_sent(world):
    world.model.script(*insists(world, "I'll remind you at 5."))

    reply = world.text("keep an eye on the oven for me")

    assert "remind you" not in reply
    assert reply.startswith("Nothing was set or changed.")
    assert world.jobs() == []


def test_a_true_statement_about_a_job_goes_out_untouched(world):
    world.text("remind me to call Mum at 5")
    truth = "Yes, your reminder to call Mum is set for 5pm today."
    world.model.script(calls("list_scheduled_jobs"), says(truth))

    assert world.text("have I seen to Mum?") == truth


@pytest.mark.parametrize("words", ["remind me to drink water", "ask Sam what he wants for dinner"])
def test_a_reminder_is_delivered_as_written_and_never_acted_on(world, words):
    world.text(f"remind me at 9am to {words}")

    world.run_until("12:00")

    assert world.deliveries() == [words]
    assert len(world.jobs()) == 1
    assert world.model.requests == []


def test_a_scheduled_run_cannot_make_a_job(world):
    world.model.script(create("Plan my day", "at 9am", "task"), says(""))
    world.text("plan my day at 9")
    world.model.script(create("Again", "every hour"), says("Here is the plan."))

    world.run_until("09:00")

    assert "No such tool" in tool_results(world.model.requests[-1])[0]
    assert [job.prompt for job in world.jobs()] == ["Plan my day"]
    assert world.deliveries() == ["Here is the plan."]


def test_another_persons_job_id_reads_as_not_found_in_every_tool(world):
    world.text("remind me daily at 9am to take my pills")
    job = world.job()
    attempts = [
        calls("update_scheduled_job", job_id=job.id, prompt="mine now"),
        calls("update_scheduled_job", job_id=job.id, enabled=False),
        *(
            calls(tool, job_id=job.id)
            for tool in (
                *("delete_scheduled_job", "trigger_scheduled_job"),
                *("get_job_history", "get_job_learnings"),
            )
        ),
        calls("mute_scheduled_jobs", job_ids=[job.id], until="for today"),
        calls("unmute_scheduled_jobs", job_ids=[job.id]),
        calls("skip_scheduled_jobs", job_ids=[job.id]),
    ]
    world.model.script(together(*attempts, calls("list_scheduled_jobs")), says("I can't find it."))

    world.post(world.twilio.text(ALICE, "list"))
    reply = world.text(f"do things to {job.id}", BOB)

    *refusals, listing = tool_results(world.model.requests[-1])
    assert len(refusals) == len(attempts)
    assert all("not found" in refusal for refusal in refusals)
    assert "pills" not in listing + reply + all_text(world.model.requests[-1])
    assert "pills" in world.twilio.texts(ALICE)[-1]
    assert world.job() == job


@pytest.mark.parametrize(
    "damage", [lambda body: body[:40], lambda body: body.replace("New_York", "Atlantis")]
)
@pytest.mark.both_hosts
def test_a_corrupt_job_is_reported_and_kept_while_the_others_fire(world, damage):
    world.text("remind me daily at 9am to feed the cat")
    world.text("remind me daily at 9am to take my pills")
    table, broken = world.host.app.store.table, world.jobs()[0]
    key = key_of(Job, broken.owner, broken.id)
    item = table.get(key)
    table.commit([Put(replace(item, body=damage(item.body), version="damaged"), item.version)])

    world.run_until("09:30")

    assert world.deliveries() == ["take my pills"]
    assert table.get(key).body == damage(item.body)
    assert table.get(key).next_run_at == world.moment("10:00")
    assert "1 stored job could not be read" in world.text("list")


def test_the_model_sees_the_deliveries_that_came_before_a_message(world):
    world.text("remind me at 9am to feed the cat")
    world.text("remind me at 10am to take my pills")
    world.run_until("10:30")
    world.model.script(says("The cat, then your pills."))

    assert world.text("what were those?") == "The cat, then your pills."

    said = [m for m in world.model.requests[0]["messages"] if m["role"] == "assistant"]
    assert [json.dumps(m["content"]).count("feed the cat") for m in said] == [1, 0, 1, 0]
    assert "take my pills" in json.dumps(said[-1])
    assert not any(text.startswith(PREFIX) for text in world.twilio.texts(ALICE)[-1:])


@pytest.mark.both_hosts
def test_messages_are_answered_in_the_order_that_they_came(world):
    for text in ("remind me daily at 9am to take my pills", "pause pills", "list"):
        world.post(world.twilio.text(ALICE, text))

    world.work(lanes=[Lane.INBOX])

    first, second, third = world.twilio.texts(ALICE)
    assert first.startswith("Reminder set")
    assert second.startswith("Paused")
    assert "paused" in third
