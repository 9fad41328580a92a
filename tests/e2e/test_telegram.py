"""What is Telegram's own, from end to end. Groups, as rooms, are in test_rooms.py."""

import json

import pytest

from tests.fakes.anthropic import calls, says
from tests.world import PREFIX

ANN, BEN = 1001, 1002
GROUP, SUPERGROUP = -51, -1000000000051


def test_start_gets_help_and_a_slash_command_works(laptop):
    laptop.receive(laptop.telegram.text(ANN, "/start"))
    laptop.receive(laptop.telegram.text(ANN, "/remind@tickler_bot me at 9am to stretch"))

    greeting, receipt = laptop.telegram.texts(ANN)
    assert "remind me" in greeting and receipt.startswith("Reminder set")


def test_a_rich_message_is_read_as_its_text(laptop):
    words = ["remind me at ", {"type": "bold", "text": ["9", "am"]}, " to take these:"]
    rows = [("lithium", "400 mg"), ("iron", "1 tablet")]
    cells = [[{"text": text, "align": "left", "valign": "top"} for text in row] for row in rows]
    blocks = {"type": "paragraph", "text": words}, ["water"], {"type": "table", "cells": cells}

    laptop.receive(laptop.telegram.rich(ANN, *blocks))
    laptop.run_until("09:00")

    receipt, delivery = laptop.telegram.texts(ANN)
    assert "only text" not in receipt
    assert delivery == f"{PREFIX}take these:\n• water\nlithium | 400 mg\niron | 1 tablet"


def test_a_picture_in_a_rich_message_is_said_to_be_unread(laptop):
    collage = {"type": "collage", "blocks": [{"type": "photo", "photo": []}]}

    laptop.receive(laptop.telegram.rich(ANN, "remind me at 9am to take this", collage))

    [receipt] = laptop.telegram.texts(ANN)
    assert receipt.startswith("Reminder set") and "only text" in receipt


def test_a_rich_message_in_a_group_is_answered_only_if_it_names_the_bot(laptop):
    mention = {"type": "mention", "text": "@tickler_bot", "username": "tickler_bot"}
    asking = {"type": "paragraph", "text": [mention, " remind us at 9am to stretch"]}

    laptop.receive(laptop.telegram.rich(ANN, "remind us at 10am to eat", group=GROUP))
    laptop.receive(laptop.telegram.rich(ANN, asking, group=GROUP))

    assert laptop.job(f"telegram:{ANN}").prompt == "stretch"


@pytest.mark.parametrize("content", ["checklist", "hologram", "rich_message"])
def test_content_that_cannot_be_read_gets_an_answer(laptop, content):
    laptop.receive(laptop.telegram.text(ANN, "", **{content: {"blocks": 7}}))

    [answer] = laptop.telegram.texts(ANN)
    assert answer.startswith("I can read only text, not pictures, files or voice notes.")


def test_a_service_message_gets_no_answer(laptop):
    for service in ("pinned_message", "message_auto_delete_timer_changed", "forum_topic_created"):
        laptop.receive(laptop.telegram.text(ANN, "", **{service: {}}))

    assert laptop.telegram.sent == []


def test_talk_among_a_groups_members_is_left_alone(laptop):
    laptop.receive(laptop.telegram.text(ANN, "remind me at 9am to stretch", group=GROUP))

    assert laptop.telegram.sent == laptop.model.requests == []


def test_a_press_is_acknowledged_so_that_the_button_stops_spinning(laptop):
    laptop.receive(laptop.telegram.text(ANN, "remind me at 9am to stretch"))
    laptop.run_until("09:00")

    answer = laptop.post(laptop.telegram.press(ANN, laptop.telegram.sent[-1], "Done"))

    assert json.loads(answer.text)["method"] == "answerCallbackQuery"


def test_a_made_up_press_cannot_touch_anothers_job(laptop):
    laptop.receive(laptop.telegram.text(ANN, "remind me daily at 9am to take my lithium"))
    laptop.receive(laptop.telegram.text(BEN, "list"))
    before, bens_message = laptop.job(f"telegram:{ANN}"), laptop.telegram.sent[-1]
    bens_message.buttons = {"Mute": f"mute {before.id} for today"}

    laptop.receive(laptop.telegram.press(BEN, bens_message, "Mute"))

    assert laptop.job(f"telegram:{ANN}") == before
    assert "lithium" not in "".join(laptop.telegram.texts(BEN))


@pytest.mark.parametrize("announced", [True, False])
def test_jobs_follow_a_group_that_becomes_a_supergroup(laptop, announced):
    telegram = laptop.telegram
    laptop.receive(telegram.mention(ANN, GROUP, "remind us daily at 9am to hold the stand-up"))
    laptop.receive(telegram.mention(BEN, GROUP, "remind us daily at 10am to water the ferns"))

    announcement = telegram.migrate(GROUP, SUPERGROUP)
    if announced:
        laptop.receive(announcement)
    else:
        laptop.run_until("10:00")
    laptop.receive(telegram.mention(BEN, SUPERGROUP, "list"))
    listing = telegram.sent[-1].text
    laptop.run_until("2027-01-05T10:00")

    assert "stand-up" in listing and "ferns" in listing
    assert sum(text.startswith(PREFIX) for text in telegram.texts(SUPERGROUP)) == 4


def test_a_blocked_bot_costs_no_model_call_and_revives_when_the_person_writes(laptop):
    telegram, model = laptop.telegram, laptop.model
    model.script(
        calls("create_scheduled_job", prompt="Brief me", schedule="daily at 9am"), says("")
    )
    model.always(says("All quiet."))
    laptop.receive(telegram.text(ANN, "brief me every morning"))
    telegram.fail_next(403)
    laptop.run_until("09:30")
    spent = len(model.requests), telegram.attempts

    laptop.run_until("2027-01-07T10:00")
    assert (len(model.requests), telegram.attempts) == spent

    laptop.receive(telegram.text(ANN, "/start"))
    assert "the bot was blocked" in telegram.sent[-1].text
    laptop.run_until("09:00")
    assert telegram.sent[-1].text == f"{PREFIX}All quiet."


def test_flood_waits_are_kept_to_and_lose_nothing(laptop):
    laptop.receive(laptop.telegram.text(ANN, "remind me daily at 9am to stretch"))
    laptop.telegram.fail_next(429, retry_after=40, times=6)

    laptop.run_until("09:00:39")
    assert laptop.telegram.refusals == 1
    laptop.run_until("12:00")

    [_, delivery] = laptop.telegram.texts(ANN)
    assert delivery.endswith("stretch") and "Possible repeat" not in delivery


def test_a_message_that_was_fetched_late_counts_from_when_it_was_written(laptop):
    written = laptop.telegram.text(ANN, "remind me in 30 minutes to stretch")

    laptop.jump_to("08:20")
    laptop.receive(written)

    assert laptop.job(f"telegram:{ANN}").next_run_at == laptop.moment("08:30")
