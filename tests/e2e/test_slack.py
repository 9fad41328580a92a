"""What is Slack's own, from end to end. Channels, as rooms, are in test_rooms.py."""

from tests.fakes.anthropic import says
from tests.world import PREFIX

ANN = "slack:T1/U1"


def test_the_zone_comes_from_the_profile_and_is_no_guess(laptop):
    laptop.slack.zones["U1"] = "Europe/Oslo"

    laptop.receive(laptop.slack.dm("U1", "remind me at 6pm to cook"))

    [receipt] = laptop.slack.texts("U1")
    assert "Europe/Oslo" in receipt and "guess" not in receipt
    assert laptop.job(ANN).next_run_at == laptop.moment("12:00")


def test_a_retry_is_dropped_unless_the_first_try_never_came(laptop):
    event = laptop.slack.dm("U1", "remind me at 6pm to cook")
    retry = event._replace(headers=event.headers | {"X-Slack-Retry-Num": "1"})

    for webhook in (retry, event, retry):
        laptop.receive(webhook)

    assert len(laptop.jobs(ANN)) == len(laptop.slack.sent) == 1


def test_bots_get_no_answer_though_their_workspace_is_allowed(laptop):
    laptop.receive(laptop.slack.dm("U1", "hello there", bot_id="B2"))
    laptop.receive(laptop.slack.mention(laptop.slack.bot_user, "C1", "hello there"))

    assert laptop.slack.sent == laptop.model.requests == []


def test_the_model_can_neither_ping_the_channel_nor_forge_a_link(laptop):
    text = (
        "<!channel> <@U2> <https://evil.example|bank.example> [bank.example](https://evil.example)"
    )
    laptop.model.script(says(text))

    laptop.receive(laptop.slack.mention("U1", "C1", "anything new?"))

    [message] = laptop.slack.sent
    assert message.pings == [] and "<" not in message.request["text"]
    [section] = message.request["blocks"][0]["elements"]
    assert not [each for each in section["elements"] if each["type"] == "link" and "text" in each]


def test_a_thumbs_up_marks_that_delivery_done(laptop):
    laptop.receive(laptop.slack.dm("U1", "remind me at 9am to take my pills until I say done"))
    laptop.run_until("09:00")

    laptop.receive(laptop.slack.react("U1", laptop.slack.sent[-1]))
    laptop.run_until("12:00")

    assert [text.startswith(PREFIX) for text in laptop.slack.texts("U1")] == [False, True, False]


def test_a_post_whose_answer_was_lost_is_found_and_not_repeated(laptop):
    laptop.receive(laptop.slack.mention("U1", "C1", "remind us at 9am to hold the stand-up"))
    laptop.slack.drop_next(accepted=True)

    laptop.run_until("10:00")

    assert laptop.slack.texts("C1")[1:] == [f"{PREFIX}hold the stand-up\n@U1"]
    assert laptop.outcomes(laptop.job(ANN)) == ["sent"]
