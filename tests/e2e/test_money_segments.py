"""The limit on the paid segments that a person's jobs send in a day."""

import pytest

from tests.fakes.anthropic import says
from tests.fakes.scripts import creates
from tests.web.visitor import week_of
from tests.world import ALICE
from tests.world.terminal import tickler_json
from tickler.channels.twilio import gsm

WATER = "remind me every minute to drink water"


def by_operator(world, schedule="every minute", prompt="drink water", user=ALICE):
    options = "--user", user, "--schedule", schedule, "--prompt", prompt
    tickler_json(world, "jobs", "create", *options)


@pytest.mark.both_hosts
def test_every_minute_by_sms_is_refused_with_the_figure(world):
    reply = world.text(WATER)

    assert "1,440 paid message segments in a day, and the limit is 200" in reply
    assert world.jobs() == []


def test_the_operator_sets_the_limit(laptop):
    laptop.configure(TICKLER_DAILY_SEGMENTS="1440")

    assert laptop.text(WATER).startswith("Reminder set")
    assert "1,441" in laptop.text("remind me at 5pm to stretch")


def test_adding_words_cannot_pass_the_limit(phone):
    phone.text("remind me every 10 minutes to drink water")

    reply = phone.text(f"add {'a tall cold glass, ' * 9}slowly to my water reminder")

    assert "576 paid" in reply
    assert phone.job().prompt == "drink water"


def test_the_model_is_refused_too_and_the_person_hears_the_figure(laptop):
    laptop.model.script(creates("drink water", "every minute", "reminder"), says(""))

    assert "1,440 paid" in laptop.text("keep me hydrated, constantly")
    assert laptop.jobs() == []


def test_the_page_refuses_an_edit_with_the_figure(laptop):
    laptop.text("remind me every hour to drink water")
    before = laptop.job().schedule

    page = week_of(laptop).click("Edit").press("Preview", schedule="every minute")

    assert (page.status, laptop.job().schedule) == (422, before)
    assert "1,440 paid" in page.html


@pytest.mark.parametrize(
    "message",
    [
        "remind me daily at 9am to take the pills until done",
        "remind me daily at 9am and 9:20am to take the pills until done",
        f"remind me daily at 9am to {'stretch well ' * 12}",
    ],
)
def test_the_figure_is_what_a_day_really_sends(laptop, message):
    laptop.configure(TICKLER_DAILY_SEGMENTS="0")
    refusal = laptop.text(message)
    laptop.configure(TICKLER_DAILY_SEGMENTS="200")
    laptop.text(message)
    replies = len(laptop.twilio.texts(ALICE))

    laptop.run_until("23:00")

    sent = sum(map(gsm.segments, laptop.twilio.texts(ALICE)[replies:]))
    assert sent > 2
    assert f" {sent} paid" in refusal


def test_a_plain_prefix_makes_room_and_cannot_then_be_swapped_for_an_emoji(laptop):
    message = f"remind me every 10 minutes to {'stretch well ' * 6}"
    assert "288 paid" in laptop.text(message)

    laptop.text("set prefix to Tickler")

    assert laptop.text(message).startswith("Reminder set")
    assert "288 paid" in laptop.text("set prefix to ⏰")


def test_jobs_add_up_only_on_the_days_that_they_share(laptop):
    assert laptop.text("remind me every 10 minutes on mondays to sip").startswith("Reminder set")
    assert laptop.text("remind me every 10 minutes on tuesdays to nod").startswith("Reminder set")
    assert "288 paid" in laptop.text("remind me every 10 minutes to blink")


def test_a_job_that_starts_months_from_now_is_counted(laptop):
    assert "1,440 paid" in laptop.text("remind me every minute starting June 1 to drink water")


@pytest.mark.parametrize(("stop", "back"), [("pause", "resume"), ("delete", "restore")])
def test_bringing_a_job_back_is_refused_if_its_room_has_been_taken(laptop, stop, back):
    laptop.text("remind me every 10 minutes to drink water")
    laptop.text(f"{stop} water")
    laptop.text("remind me every 10 minutes to blink")

    assert "288 paid" in laptop.text(f"{back} water")


def test_the_operators_job_runs_and_can_be_changed_in_any_way_that_adds_nothing(laptop):
    by_operator(laptop, "every 2 minutes")
    laptop.run_until("08:04")
    assert laptop.deliveries() == ["drink water"] * 2

    assert "1,440 paid" in laptop.text("move water to every minute")
    assert laptop.text("move water to every 3 minutes").startswith("Updated")
    assert laptop.text("make water urgent").startswith("Updated")
    laptop.text("delete water")
    laptop.text("undo")
    assert laptop.job().status == "active"


def test_whatsapp_is_limited_and_a_free_channel_is_not(laptop):
    assert "1,440 paid" in laptop.text(WATER, f"whatsapp:{ALICE}")

    laptop.receive(laptop.telegram.text(1001, WATER))

    assert laptop.job("telegram:1001").prompt == "drink water"
