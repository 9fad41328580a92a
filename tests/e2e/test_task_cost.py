"""A task's receipt says roughly what the model will cost. A run is 1.8 cents on the default one."""

import pytest

from tests.fakes.anthropic import says
from tests.fakes.scripts import creates, set_task

BUSY = "if every check finds a change or searches the web"


@pytest.mark.parametrize(
    ("schedule", "watch", "cost"),
    [
        ("daily at 9am", False, "$0.50 a month"),
        ("daily at 9am", True, "$0.50 a month"),
        ("every hour", False, "$13 a month"),
        ("every 15 minutes", True, f"$0.50 a month, or $52 {BUSY}"),
        ("daily at 9am until Friday", False, "$0.09 in all"),
        ("every friday at 9am", False, "$0.08 a month"),
        ("every month on the 1st at 9am", False, "$0.02 a run"),
        ("tomorrow at 9am", False, "$0.02"),
    ],
)
def test_the_cost_follows_the_schedule(laptop, schedule, watch, cost):
    laptop.model.script(creates("Look at the tides", schedule, watch=watch), says(""))

    assert f"AI cost: about {cost}." in laptop.text("could you sort something out for me")


def test_an_edit_gives_the_new_cost_at_the_models_own_price(laptop):
    job = set_task(laptop, "Look at the tides")
    laptop.configure(TICKLER_MODEL="claude-haiku-5-5")

    assert "AI cost: about $0.70 a month." in laptop.text(f"move {job.id} to every hour")


def test_a_reminder_or_an_edit_that_keeps_the_times_gives_no_cost(laptop):
    job = set_task(laptop, "Look at the tides")

    assert "$" not in laptop.text(f"urgent {job.id}")
    assert "$" not in laptop.text("remind me daily at 9am to stretch")
