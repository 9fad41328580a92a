"""Getting a deleted job back."""

import pytest

from tests.world import BOB
from tests.world.terminal import tickler_json

PILLS = "remind me daily at 9am to take my pills"


@pytest.fixture
def keyless(laptop):
    laptop.configure(ANTHROPIC_API_KEY="")
    return laptop


@pytest.mark.parametrize(
    "words",
    ["restore pills", "Undelete my pills reminder", "bring back the pills", "put my pills back"],
)
def test_it_comes_back_from_now_on_with_no_backlog(keyless, words):
    keyless.text(PILLS)
    keyless.text("delete pills")
    keyless.run_until("2027-01-07T10:00")

    assert keyless.text(words).startswith('Restored: "take my pills", every day at 9:00am.')
    keyless.run_until("2027-01-08T10:00")

    assert keyless.deliveries() == ["take my pills"]


@pytest.mark.both_hosts
def test_it_is_gone_after_ninety_days(world):
    world.configure(ANTHROPIC_API_KEY="")
    world.text(PILLS)
    world.text("delete pills")
    world.jump_to("2027-04-04T09:01")

    assert "Nothing has been deleted in the last 90 days." in world.text("restore pills")


def test_deleted_jobs_are_listed_apart_in_chat_and_for_the_operator(keyless):
    keyless.text(PILLS)
    keyless.text("remind me daily at 5pm to stretch")
    keyless.text("delete pills")

    assert "pills" not in keyless.text("list")
    assert '"take my pills", every day at 9:00am' in keyless.text("deleted jobs")
    assert [job["prompt"] for job in tickler_json(keyless, "jobs", "list", "--all")] == ["stretch"]
    [job] = tickler_json(keyless, "jobs", "list", "--deleted")
    assert job["stops"] == [
        {"status": "deleted", "from": "2027-01-04T08:00:00-05:00", "until": None}
    ]


def test_why_names_the_deletion_and_the_way_back(keyless):
    keyless.text(PILLS)
    keyless.text("delete pills")
    keyless.run_until("10:00")

    assert keyless.text("why didn't I get my pills?") == (
        f'"take my pills" was deleted today at 8:00am. To bring it back, say "restore '
        f'{keyless.job().id}".'
    )


def test_it_warns_if_the_same_job_has_been_set_again(keyless):
    keyless.text(PILLS)
    keyless.text("delete pills")
    keyless.text(PILLS)

    assert "it will come twice" in keyless.text("restore pills")


def test_two_that_fit_are_asked_about(keyless):
    keyless.text(PILLS)
    keyless.text("remind me daily at 9pm to take my pills")
    keyless.text("delete all")

    assert keyless.text("restore pills").startswith("Which one?")
    assert not any(job.live for job in keyless.jobs())


def test_a_one_off_whose_time_has_passed_is_not_sent(keyless):
    keyless.text("remind me at 9am to call Jo")
    keyless.text("delete call Jo")
    keyless.run_until("10:00")

    assert "no more times to come" in keyless.text("restore call Jo")
    keyless.run_until("2027-01-06T10:00")
    assert keyless.deliveries() == []


def test_nobody_restores_another_persons_job(keyless):
    keyless.text(PILLS)
    keyless.text("delete pills")

    assert keyless.text(f"restore {keyless.job().id}", BOB).startswith("No deleted job matches")


@pytest.mark.parametrize("words", ["resume pills", "history pills", "move pills to 10am"])
def test_naming_a_deleted_job_gives_the_way_back(keyless, words):
    keyless.text(PILLS)
    keyless.text("delete pills")

    assert f'say "restore {keyless.job().id}"' in keyless.text(words)
