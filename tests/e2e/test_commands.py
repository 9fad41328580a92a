"""The conversation with no model: what it can do, and how it refuses the rest."""

import re

import pytest

from tests.fakes.anthropic import all_text, calls, says
from tickler.wording.help import HELP


@pytest.fixture
def keyless(laptop):
    laptop.configure(ANTHROPIC_API_KEY="")
    return laptop


def test_a_job_is_listed_paused_resumed_and_deleted(keyless):
    assert keyless.text("list").startswith("Nothing is scheduled yet.")
    keyless.text("timezone New York")
    keyless.text("Remind me to take my pills daily at 9am")
    keyless.run_until("09:00")

    assert keyless.text("list").splitlines() == [
        f'"take my pills" [{keyless.job().id}]',
        "every day at 9:00am; next tomorrow at 9:00am; last run today at 9:00am (sent)",
        "",
        "Times are America/New_York.",
    ]
    keyless.text("pause pills")
    assert "every day at 9:00am; paused;" in keyless.text("list")
    assert "Next: tomorrow at 9:00am" in keyless.text("resume")
    keyless.text(f"delete [{keyless.job().id.upper()}]")
    assert keyless.text("list").startswith("Nothing is scheduled yet.")


def test_help_offers_no_word_that_belongs_to_the_carrier(keyless):
    assert keyless.text("Help?") == HELP
    assert not re.search(r"\b(stop|cancel|end|quit)\b", HELP, re.IGNORECASE)


def test_thanks_needs_no_answer(keyless):
    assert keyless.text("Thank you!") == ""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("every morning at 7, send me the weather", "needs an AI model"),
        ("remind me every morning what is on my calendar", "needs an AI model"),
        ("remind me every blue moon to stretch", "blue moon"),
        ("remind me to stretch", "When should I remind you?"),
        ("remind me on 1 January 2020 to stretch", "past"),
        ("remind me every 30 February to stretch", "February"),
        ("remind me every 10 seconds to stretch", "minute"),
        ("remind me at 5pm to " + "a" * 4001, "4,001 characters, and the limit is 4,000"),
        ("remind me at 5pm to " + "la " * 3000, "the limit is 4,000"),
        ("timezone Atlantis", 'don\'t know the time zone "Atlantis"'),
        ("delete x7k2mq", 'Nothing matches "x7k2mq"'),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_is_refused_with_its_cause_and_nothing_is_stored(keyless, text, cause):
    assert cause in keyless.text(text)
    assert keyless.jobs() == []
    assert keyless.user().last_change is None


def test_the_longest_text_is_kept_whole(keyless):
    keyless.text("remind me at 5pm to " + "a" * 4000)

    assert keyless.job().prompt == "a" * 4000


def test_a_task_moved_from_private_to_a_room_leaves_its_learnings_behind(laptop):
    def say(text):
        laptop.receive(laptop.telegram.mention(1001, -500, text))

    task = {"prompt": "Suggest a plan", "schedule": "daily at 9am", "delivery_mode": "dm"}
    laptop.model.script(calls("create_scheduled_job", **task), says(""))
    say("suggest a plan each morning, and DM me")
    laptop.model.script(calls("update_learnings", text="Sees the oncologist"), says("Rest."))
    laptop.run_until("09:01")
    assert "oncologist" in laptop.job("telegram:1001").memory.learnings

    say("post plan here")
    laptop.model.script(says("Walk."))
    laptop.run_until("09:00")

    assert "Walk." in laptop.telegram.sent[-1].text
    assert "oncologist" not in all_text(laptop.model.requests[-1])
