"""Asking to be reminded of a message, in its thread or in a reply to it."""

import pytest

from tests.fakes.anthropic import calls, says
from tests.world import PREFIX
from tests.world.rooms import Slack, Telegram

THREAD = "1799000000.000200"
LINK = "https://slack.com/archives/C1/p1799000000000200"
GROUP = "-1001234"


def in_thread(world, text):
    world.receive(world.slack.mention("U1", "C1", text, thread=THREAD))


def tomorrow(world, fake):
    world.run_until("2027-01-05T12:00")
    return [each for each in fake.sent if each.text.startswith(PREFIX)]


@pytest.mark.parametrize(
    ("said", "text"),
    [
        (["Remind me about this tomorrow"], f"this message: {LINK}"),
        (["remind me tomorrow at 10am"], f"this message: {LINK}"),
        (["remind me about this", "tomorrow at 10am"], f"this message: {LINK}"),
        (["remind me tomorrow to reply to this"], f"reply to this: {LINK}"),
        (["remind me tomorrow to buy milk"], "buy milk"),
    ],
)
def test_in_a_slack_thread_it_carries_a_link(laptop, said, text):
    laptop.configure(ANTHROPIC_API_KEY="")
    for each in said:
        in_thread(laptop, each)
    assert [each.text for each in tomorrow(laptop, laptop.slack)] == [f"{PREFIX}{text}\n@U1"]


@pytest.mark.both_hosts
def test_on_telegram_it_carries_the_text_which_pings_nobody(world):
    telegram = world.telegram
    earlier = telegram.written_by(1002, 'Ask @someone for the "Q4"\n\nfigures', group=GROUP)
    request = "remind me about this tomorrow"
    world.receive(telegram.mention(1001, GROUP, request, reply_to_message=earlier))

    [post] = tomorrow(world, telegram)
    link = f"https://t.me/c/1234/{earlier['message_id']}"
    assert f"\"Ask @someone for the 'Q4' figures\" {link}" in post.text
    assert post.pings == ["1001"]


def test_a_private_messages_text_stays_out_of_rooms(laptop):
    laptop.configure(ANTHROPIC_API_KEY="")
    chat = Telegram(laptop)
    earlier = chat.fake.written_by(chat.ann, "biopsy results")
    chat.hear(chat.fake.text(chat.ann, "remind me about this tomorrow", reply_to_message=earlier))
    chat.say(chat.ann, f"post {chat.job(chat.ann).id} here")
    chat.say(chat.ann, "list")

    assert [each.to for each in tomorrow(laptop, chat.fake)] == [chat.ann]
    assert {each.to for each in chat.fake.sent if "biopsy" in each.text} == {chat.ann}


@pytest.mark.parametrize("kind", [Slack, Telegram])
def test_in_reply_to_a_delivery_it_is_a_snooze(laptop, kind):
    chat = kind(laptop)
    chat.say(chat.ann, "remind me at 9am to stretch")
    laptop.run_until("09:00")
    answer = chat.reply(chat.ann, chat.deliveries()[0], "remind me about this tomorrow")
    assert answer.startswith("Snoozed")


def test_the_model_needs_only_to_point(laptop):
    job = {"prompt": "this message", "schedule": "tomorrow at 9am", "kind": "reminder"}
    laptop.model.script(calls("create_scheduled_job", **job), says(""))
    in_thread(laptop, "erinnere mich morgen daran")
    assert LINK in tomorrow(laptop, laptop.slack)[0].text
