"""What every channel's webhooks have in common: whom they let in, and what they give away."""

import json
import logging

import pytest

from tests.fakes.anthropic import fails
from tests.world import ALICE, PREFIX, STRANGER

CHANNELS = ["sms", "whatsapp", "slack", "telegram"]
SIGNATURES = ("X-Twilio-Signature", "X-Slack-Signature", "X-Telegram-Bot-Api-Secret-Token")


def writes(world, channel, text, *, known=True):
    match channel:
        case "slack":
            return world.slack.dm("U1", text, **({} if known else {"user_team": "T9"}))
        case "telegram":
            return world.telegram.text(1001 if known else 1009, text)
    prefix = "whatsapp:" if channel == "whatsapp" else ""
    return world.twilio.text(prefix + (ALICE if known else STRANGER), text)


def fakes(world):
    return world.twilio, world.slack, world.telegram


def assert_nothing_happened(world):
    world.work()
    assert [fake.attempts for fake in fakes(world)] == [0, 0, 0]
    assert world.model.requests == list(world.host.app.store.table.scan()) == []


def test_markup_in_a_reminder_arrives_as_typed_on_every_channel_and_pings_nobody(world):
    text = "<!channel> a < b & c_d *e*"
    for channel in CHANNELS:
        world.receive(writes(world, channel, f"remind me at 9am: {text}"))

    world.run_until("09:00")

    sent = [message for fake in fakes(world) for message in fake.sent]
    assert [m.text for m in sent if m.text.startswith(PREFIX)] == [PREFIX + text] * len(CHANNELS)
    assert not any(message.pings for message in sent)


@pytest.mark.both_hosts
def test_strangers_cost_no_model_call_no_message_and_no_record(world):
    for channel in CHANNELS:
        for text in ("hello, who is this?", "STOP", "START"):
            assert world.post(writes(world, channel, text, known=False)).status == 200

    assert_nothing_happened(world)


@pytest.mark.both_hosts
def test_a_wrong_missing_or_stale_signature_is_a_403(world):
    for channel in CHANNELS:
        webhook = writes(world, channel, "list")
        unsigned = {k: v for k, v in webhook.headers.items() if k not in SIGNATURES}
        for headers in (unsigned, unsigned | dict.fromkeys(SIGNATURES, "v0=wrong")):
            assert world.post(webhook._replace(headers=headers)).status == 403
    stale = writes(world, "slack", "list")
    world.clock.advance(minutes=6)

    assert world.post(stale).status == 403
    assert_nothing_happened(world)


@pytest.mark.both_hosts
def test_a_malformed_body_is_a_400(world):
    twilio, slack, telegram = fakes(world)
    webhooks = [
        twilio.signed(path, {"Body": "list"}) for path in ("/twilio/inbound", "/twilio/status")
    ]
    for body in (b"", b"{", b"[]", b"\x00", b'{"type": "event_callback"}', b"[" * 100_000):
        webhooks += [slack.signed(path, body) for path in ("/slack/events", "/slack/interactions")]
        webhooks.append(telegram.signed("/telegram/inbound", body))

    assert {world.post(webhook).status for webhook in webhooks} == {400}
    assert_nothing_happened(world)


@pytest.mark.both_hosts
def test_a_body_over_256_kb_is_refused_with_the_limit(world):
    for channel in CHANNELS:
        answer = world.post(writes(world, channel, "x" * 256 * 1024))
        assert (answer.status, "256 KB" in answer.text) == (413, True)

    assert_nothing_happened(world)


@pytest.mark.both_hosts
def test_an_unknown_event_is_a_200_that_does_nothing(world):
    twilio, slack, telegram = fakes(world)
    status = {"MessageSid": "SM1", "MessageStatus": "delivered"}
    webhooks = [
        twilio.signed("/twilio/status?ref=x", status | {"MessageStatus": "teleported"}),
        *(twilio.signed(f"/twilio/status?ref={ref}", status) for ref in ("", "x", "WzEsMiwzXQ")),
        slack.event({"type": "channel_created", "channel": {"id": "C1"}}),
        slack.signed("/slack/events", b'{"type": "app_rate_limited"}'),
        telegram.update(my_chat_member={"chat": {"id": 1001}}),
        telegram.update(edited_message={"text": "list"}),
    ]

    assert [world.post(webhook).status for webhook in webhooks] == [200] * len(webhooks)
    assert_nothing_happened(world)


@pytest.mark.parametrize(
    ("channel", "setting"),
    [
        ("sms", "TWILIO_AUTH_TOKEN"),
        ("slack", "SLACK_SIGNING_SECRET"),
        ("slack", "SLACK_BOT_TOKEN"),
        ("telegram", "TELEGRAM_WEBHOOK_SECRET"),
        ("telegram", "TELEGRAM_BOT_TOKEN"),
    ],
)
def test_a_channel_without_its_secret_accepts_nothing(laptop, channel, setting):
    laptop.configure(**{setting: ""})
    assert laptop.post(writes(laptop, channel, "list")).status == 403

    laptop.twilio.auth_token = laptop.slack.signing_secret = laptop.telegram.webhook_secret = ""
    assert laptop.post(writes(laptop, channel, "list")).status == 403
    assert_nothing_happened(laptop)


@pytest.mark.parametrize("channel", ["sms", "whatsapp"])
def test_a_text_that_there_is_no_sender_to_answer_is_not_acted_on(laptop, channel):
    laptop.configure(**{f"TWILIO_{channel.upper()}_FROM": ""})

    laptop.receive(writes(laptop, channel, "remind me at 9am to stretch"))

    assert_nothing_happened(laptop)


def test_no_secret_number_or_text_reaches_a_log_or_a_response(laptop, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("tickler"), "propagate", True)
    caplog.set_level(logging.DEBUG, "tickler")
    laptop.model.always(fails(400, "cannot read: my lithium"))
    answers = []
    for channel in CHANNELS:
        for known in (True, False):
            for text in ("remind me every hour to take my lithium", "what about my lithium?"):
                webhook = writes(laptop, channel, text, known=known)
                answers += [laptop.post(webhook), laptop.post(webhook._replace(headers={}))]
                laptop.work()
    for fake in fakes(laptop):
        fake.drop_next(accepted=False)
        fake.fail_next(401, times=2)
    laptop.run_until("11:00")

    logged = json.dumps([vars(record) for record in caplog.records], default=str)
    assert "send_failed" in logged and "sender_not_allowed" in logged
    twilio, slack, telegram = fakes(laptop)
    secrets = [twilio.auth_token, slack.bot_token, telegram.bot_token, laptop.model.KEY]
    for private in ("lithium", ALICE[2:], STRANGER[2:], "Traceback", *secrets):
        assert private not in logged + str(answers)
