"""Months of finished jobs slow nothing down, and each can still be found."""

from dataclasses import replace

import pytest

from tests.fakes.anthropic import calls, says
from tests.fakes.scripts import run_once, set_task
from tests.world import ALICE, BOB
from tests.world.past import chore_id, counted, finish_chores
from tests.world.terminal import tickler_json
from tickler.domain.job import Job
from tickler.hosts.stores import keep_time
from tickler.storage.store import key_of
from tickler.storage.table import Delete, Put

PILLS = "remind me daily at 9am to take my pills"
WHY = "why didn't I get it?"


@pytest.fixture
def veteran(laptop):
    finish_chores(laptop, 30, ALICE)
    laptop.text(PILLS)
    assert laptop.user().job_index
    return laptop


def finish_more(world, count=6):
    """Enough to push whatever ended before them out of the latest few that arrived."""
    for number in range(count):
        world.text(f"remind me in 1 minute to do errand {number}")
        world.run_until(world.jobs()[-1].next_run_at.isoformat())
    world.text("remind me at 11pm to lock up")


@pytest.mark.parametrize("many", [100, pytest.param(2700, marks=pytest.mark.slow)])
def test_a_message_reads_no_more_as_finished_jobs_pile_up(laptop, many):
    laptop.model.always(says("Fine, thanks."))
    for who, count in ((ALICE, 30), (BOB, many)):
        finish_chores(laptop, count, who)
        laptop.text(PILLS, who)
    laptop.run_until("09:00")

    texts = "snooze 10 minutes", "done", "list", WHY, "history pills", "how are you?"
    for text in (*texts, "mute pills until 5pm", "remind me at 6pm to stretch", "undo"):
        (_, few), (answer, most) = counted(laptop, text, ALICE), counted(laptop, text, BOB)
        # The model's answer and its check each reserve, charge and release.
        limit = 55 if text == "how are you?" else 40
        assert answer and most == few and most["requests"] < limit, text


def test_an_old_job_is_found_by_name_and_by_id(veteran):
    for question in ("history chore 29", f"history {chore_id(29)}", "why didn't I get chore 29?"):
        answer = veteran.text(question)
        assert "chore 29" in answer and "sent" in answer, question


def test_a_job_deleted_long_ago_is_explained_restored_and_listed(veteran):
    veteran.text("delete pills")
    for number in range(6):
        veteran.run_until(f"08:{10 + number}")
        veteran.text(f"remind me at 5pm to do errand {number}")
        veteran.text(f"delete errand {number}")
    veteran.text("remind me at 6pm to stretch")

    assert "was deleted" in veteran.text("why didn't I get my pills?")
    veteran.text("restore pills")
    veteran.text("remind me at 7pm to cook")

    assert "take my pills" in veteran.text("list")


def test_an_old_job_that_is_given_a_new_time_is_listed(veteran):
    veteran.text(f"move {chore_id(29)} to 5pm")
    veteran.text("remind me at 6pm to stretch")

    assert "chore 29" in veteran.text("list")


def test_undo_brings_back_more_jobs_than_count_as_recent(veteran):
    for number in range(7):
        veteran.text(f"remind me at 5pm to do errand {number}")
    veteran.text("delete all")
    veteran.text("list")

    veteran.text("undo")

    assert veteran.text("list").count("errand") == 7


def test_why_finds_a_lost_message_behind_later_ones_that_arrived(veteran):
    veteran.text("remind me at 8:05am to take my insulin")
    veteran.twilio.fail_next(400, 21617)
    veteran.run_until("08:15")
    finish_more(veteran)

    assert "insulin" in veteran.text(WHY)


def test_a_watch_whose_last_message_proves_lost_is_listed_again(laptop):
    set_task(laptop, "Watch the price", watch=True)
    run_once(laptop, calls("finish_job", reason="it dropped"), says("It is $30 now."))
    last = laptop.twilio.sent[-1]
    finish_chores(laptop, 30, ALICE)
    finish_more(laptop)

    laptop.receive(laptop.twilio.status(last, "undelivered", 30007))

    assert "price" in laptop.text("list")


def test_a_damaged_job_is_still_reported_and_is_listed_once_mended(veteran):
    table, job = veteran.host.app.store.table, veteran.jobs()[-1]
    item = table.get(key_of(Job, job.owner, job.id))
    table.commit([Put(replace(item, body="{", version="damaged"), item.version)])

    assert "1 stored job could not be read" in veteran.text("list")
    table.commit([Put(item, "damaged")])
    assert "take my pills" in veteran.text("list")


def test_a_job_that_an_import_adds_is_listed(veteran, tmp_path):
    job = veteran.jobs()[-1]
    tickler_json(veteran, "export", tmp_path / "backup.jsonl")
    veteran.host.app.store.table.commit([Delete(key_of(Job, job.owner, job.id))])
    assert "pills" not in veteran.text("list")

    tickler_json(veteran, "import", tmp_path / "backup.jsonl")

    assert "take my pills" in veteran.text("list")


def test_one_offs_that_a_wrong_clock_fired_are_listed_again_once_it_is_put_right(veteran):
    for number in range(7):
        veteran.text(f"remind me on Friday at 5pm to do errand {number}")
    veteran.text("remind me daily at 6pm to stretch")
    veteran.jump_to("2027-02-04T08:00")
    keep_time(veteran.host.app)
    veteran.tick()
    assert "errand" not in veteran.text("list")

    veteran.jump_to("2027-01-04T08:10")
    keep_time(veteran.host.app)

    assert veteran.text("list").count("errand") == 7
