"""The operator stops one person, and keeps their data."""

import pytest

from tests.fakes.anthropic import fails, says
from tests.fakes.scripts import creates, learns, set_task
from tests.web.visitor import week_of
from tests.world import ALICE, BOB
from tests.world.terminal import tickler, tickler_json
from tickler.domain.address import Address
from tickler.domain.intents import SuspendUser

PILLS = "remind me daily at 9am to take the pills"


def users(world, command):
    return tickler_json(world, "users", command, "--user", ALICE)


def suspends_then(world, reply):
    """A turn of the model during which the suspension begins."""

    def turn(_request):
        world.host.app.runner.perform(Address.parse(ALICE), SuspendUser())
        return reply

    return turn


@pytest.mark.both_hosts
def test_a_suspended_person_gets_nothing_and_no_backlog_when_resumed(world):
    world.text(f"{PILLS} until done")
    world.text(PILLS, BOB)
    sent = world.twilio.texts(ALICE)
    assert users(world, "suspend")["suspended"]

    world.run_until("09:05")
    listed = tickler_json(world, "users", "list")
    assert not users(world, "resume")["suspended"]
    world.run_until("08:00")

    assert [each["suspended"] for each in listed] == [True, False]
    assert (world.twilio.texts(ALICE), world.deliveries(BOB)) == (sent, ["take the pills"])
    assert "the operator had suspended your account" in world.text("why didn't I get it")
    world.run_until("09:00")
    assert world.deliveries() == ['take the pills\n\nReply "done" when it is done.']


def test_their_messages_and_tasks_change_nothing_and_cost_nothing(world):
    job = set_task(world, "Check the news")
    users(world, "suspend")
    asked = len(world.model.requests)

    for text in (PILLS, "delete news", "undo", "what do you make of that", "help", "yes"):
        assert world.text(text) == ""
    world.run_until("09:00")

    assert (world.job().status, world.outcomes(job)) == ("active", ["skipped_by_user"])
    assert len(world.model.requests) == asked


def test_a_notice_that_was_waiting_is_never_sent(laptop):
    set_task(laptop, "Check the news", "daily at 9am")
    laptop.model.always(fails(401))
    laptop.text("quiet hours 8:30am to 10am")
    laptop.text("move news to daily at 9:15am")
    laptop.run_until("09:30")
    assert laptop.outcomes(laptop.job()) == ["failed"]

    users(laptop, "suspend")
    laptop.run_until("11:00")
    users(laptop, "resume")
    laptop.text("list")

    assert laptop.deliveries() == []


def test_a_task_under_way_makes_no_further_call(laptop):
    job = set_task(laptop, "Check the news")
    laptop.model.always(suspends_then(laptop, learns("x")))
    asked = len(laptop.model.requests)

    laptop.run_until("09:00")

    assert laptop.runs(job)[0].reason.code == "suspended"
    assert len(laptop.model.requests) == asked + 1


def test_an_answer_under_way_is_neither_stored_nor_sent(laptop):
    laptop.model.script(creates("Check the news"), suspends_then(laptop, says("Will do.")))

    assert laptop.text("could you sort something out for me") == ""
    assert laptop.jobs() == []


def test_their_link_works_again_only_once_they_are_resumed(laptop):
    laptop.text(PILLS)
    page = week_of(laptop)
    users(laptop, "suspend")

    assert (page.press("Pause").status, page.reload().status) == (404, 404)
    users(laptop, "resume")
    assert (laptop.job().status, page.reload().status) == ("active", 200)


def test_stop_is_honoured_and_start_does_not_end_a_suspension(laptop):
    laptop.text(PILLS)
    users(laptop, "suspend")

    laptop.text("STOP")
    laptop.text("START")
    assert laptop.text("list") == ""
    laptop.text("STOP")

    assert users(laptop, "resume")["optedOut"]


def test_they_can_erase_their_data_but_not_their_suspension(world):
    world.text(PILLS)
    users(world, "suspend")

    assert "To confirm" in world.text("delete my data")
    assert "being deleted" in world.text("yes")
    world.run_until("08:30")

    assert [item.key.kind for item in world.host.app.store.table.query(f"sms:{ALICE}", "")] == [
        "user"
    ]
    assert world.text(PILLS) == ""
    users(world, "resume")
    assert "Next: today at 9:00am" in world.text(PILLS)


def test_writing_straight_after_erasing_does_not_end_a_suspension(laptop):
    laptop.text(PILLS)
    users(laptop, "suspend")
    laptop.text("delete my data")
    laptop.text("yes")

    assert (laptop.text(PILLS), laptop.jobs()) == ("", [])


def test_the_operators_delete_leaves_nothing_of_a_suspended_person(laptop):
    laptop.text(PILLS)
    users(laptop, "suspend")

    assert tickler(laptop, "users", "delete", "--user", ALICE, "--yes").exit_code == 0
    laptop.run_until("08:30")

    assert laptop.user() is None
