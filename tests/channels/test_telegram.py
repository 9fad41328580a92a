import json

import pytest

from tests.channels.rigs import content, until
from tickler.channels import errors
from tickler.domain.content import Button

CHANNEL = "telegram"
DONE = (Button(label="Done", command="done a1"),)


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("/list", "list"),
        ("/pause@Tickler_Bot the tram", "pause the tram"),
        ("/start", "help"),
        ("/start K7M2QX", "help"),
        ("@tickler_bot, list", "list"),
        ("hey @tickler_bot list", "hey list"),
        ("/list@other_bot", None),
        ("@other_bot list", None),
        ("@tickler_bot2 list", None),
        ("/etc/hosts is wrong", None),
        ("lunch?", None),
    ],
)
def test_in_a_group_only_what_addresses_the_bot_arrives(rig, typed, text):
    events = rig.post(rig.says(typed, group=-100)).events
    assert [(each.text, each.target) for each in events] == ([(text, rig.room)] if text else [])


def test_a_start_link_opened_in_private_joins_with_its_code(rig):
    assert rig.receive(rig.says("/start K7M2QX")).text == "join K7M2QX"


def test_in_a_group_a_reply_counts_only_if_it_is_to_the_bot(rig):
    (message,) = rig.deliver("Bins", rig.room)
    assert rig.receive(rig.says("done", group=-100, quoting=message)).quoted_id == message.id
    other = {"message_id": 5, "from": {"id": 43}}
    assert not rig.post(rig.says("done", group=-100, reply_to_message=other)).events


def test_a_webhook_registered_without_the_bots_name_still_hears_mentions(rig):
    inbound = rig.fake.mention(42, -100, "list")._replace(path="/telegram/inbound")
    assert rig.receive(inbound).text == "list"


def test_a_topic_is_answered_in_place_and_its_start_is_no_quote(rig):
    topic = {"is_topic_message": True, "message_thread_id": 9}
    event = rig.receive(rig.says("/list", group=-100, reply_to_message={"message_id": 9}, **topic))
    assert event.quoted_id is None
    assert rig.deliver("Nothing yet", event.target)[0].thread == "9"


def test_names_are_set_as_code_but_links_and_email_addresses_are_not(rig):
    (part,) = rig.parts(content("@alice/@bobby ada@example.com https://example.com/@ada"))
    names = "<code>@alice</code>/<code>@bobby</code>"
    assert part.text == f"{names} ada@example.com https://example.com/@ada"


def test_a_message_says_when_it_was_sent(rig):
    inbound, sent_at = rig.says("list"), rig.clock.now()
    rig.clock.advance(hours=3)
    assert rig.receive(inbound).sent_at == sent_at


def test_a_photo_is_media_with_its_caption(rig):
    event = rig.receive(rig.says("", photo=[{"file_id": "x"}], caption="this one"))
    assert (event.text, event.has_media) == ("this one", True)


def test_bots_edits_notices_and_unknown_updates_do_nothing(rig):
    message = json.loads(rig.says("list").body)["message"]
    for inbound in (
        rig.says("list", **{"from": {"id": 5, "is_bot": True}}),
        rig.says("", pinned_message=message),
        rig.fake.update(edited_message=message),
        rig.fake.update(something_new={}),
    ):
        assert not rig.post(inbound).events


def test_a_press_is_from_whoever_pressed_and_is_answered_in_the_response(rig):
    inbound = rig.fake.press(43, *rig.deliver(content("Bins", buttons=DONE), rig.room), "Done")
    result = rig.post(inbound)
    assert (str(result.events[0].sender), result.events[0].target) == ("telegram:43", rig.room)
    assert json.loads(result.body) == {
        "method": "answerCallbackQuery",
        "callback_query_id": json.loads(inbound.body)["callback_query"]["id"],
    }


def test_a_migrated_group_gives_its_new_id(rig):
    rig.fake.migrate(-100, to=-1002003004005006)
    with pytest.raises(errors.Moved) as raised:
        rig.deliver("Bins", rig.room)
    assert raised.value.chat == "-1002003004005006"


@pytest.mark.parametrize(
    ("status", "wording", "kind"),
    [
        (403, "Forbidden: bot was blocked by the user", errors.Unreachable),
        (403, "Forbidden: something new", errors.Unreachable),
        (400, "Bad Request: chat not found", errors.Unreachable),
        (400, "Bad Request: message thread not found", errors.Rejected),
        (400, "Bad Request: can't parse entities", errors.Rejected),
    ],
)
def test_a_refusal_says_what_to_do_next(rig, status, wording, kind):
    rig.fake.fail_next(status, wording)
    with pytest.raises(errors.SendError) as raised:
        rig.deliver("Bins")
    assert type(raised.value) is kind


def test_the_check_passes_once_the_webhook_is_registered_and_until_it_fails(rig):
    channel = rig.build(public_url="https://tickler.example/")
    assert not channel.check()[1].ok
    assert channel.register_webhook().ok
    assert rig.fake.webhook["url"] == "https://tickler.example" + rig.says("list").path
    assert rig.fake.webhook["secret_token"] == rig.fake.webhook_secret
    assert channel.check()[1].ok
    failure = {"last_error_date": rig.clock.now().timestamp(), "last_error_message": "timed out"}
    rig.fake.webhook |= failure | {"pending_update_count": 2}
    assert "timed out" in channel.check()[1].text


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        ({"public_url": None}, "TICKLER_PUBLIC_URL"),
        ({"public_url": "http://tickler.example"}, "TICKLER_PUBLIC_URL"),
        ({"webhook_secret": None}, "TELEGRAM_WEBHOOK_SECRET"),
        ({"webhook_secret": "has space"}, "TELEGRAM_WEBHOOK_SECRET"),
        ({"bot_token": "1:wrong"}, "TELEGRAM_BOT_TOKEN"),
    ],
)
def test_a_webhook_that_cannot_be_registered_names_the_setting(rig, options, setting):
    finding = rig.build(**{"public_url": "https://tickler.example"} | options).register_webhook()
    assert (finding.ok, rig.fake.webhook) == (False, {})
    assert setting in finding.text


def test_with_a_public_url_it_does_not_poll(rig):
    rig.build(public_url="https://tickler.example").listen(pytest.fail, lambda: False)
    assert rig.fake.polls == 0


def test_polling_replaces_a_webhook_and_outlives_errors_with_nothing_lost(rig):
    rig.fake.webhook = {"url": "https://old.example/telegram/inbound"}
    rig.fake.poll_failures = [502, 409, 429]
    press = rig.presses(*rig.deliver(content("Bins", buttons=DONE)), "Done")
    for inbound in (press, rig.fake.update(message={"chat": "odd"}), rig.says("list")):
        rig.fake.push(inbound)
    offered, started = [], rig.clock.now()

    def accept(event):
        offered.append(event.text)
        if len(offered) == 2:
            raise OSError("the disk is full")

    with rig.listening(accept):
        until(lambda: not rig.fake.unconfirmed)
    assert offered == ["done a1", "list", "list"]
    assert len(rig.fake.answered) == 1
    assert (rig.clock.now() - started).total_seconds() == 1 + 2 + 4 + 8


def test_polling_stops_in_the_middle_of_a_poll_and_leaves_later_updates(rig):
    events = []
    with rig.listening(events.append):
        until(lambda: rig.fake.polls)
    rig.fake.push(rig.says("list"))
    with rig.listening(events.append):
        until(lambda: not rig.fake.unconfirmed)
    assert [event.text for event in events] == ["list"]


def test_a_reply_to_ones_own_message_is_no_quote_of_ours(rig):
    own = {"message_id": 5, "from": {"id": int(rig.person.id)}}
    assert rig.receive(rig.says("done", reply_to_message=own)).quoted_id is None
