import json

import pytest

from tests.channels.rigs import content, until
from tickler.channels import errors
from tickler.channels.events import BadSignature, Malformed
from tickler.domain.content import Block, Button, Content

CHANNEL = "slack"
DONE = (Button(label="Done", command="done a1"),)


def test_marks_in_verbatim_text_are_not_formatting_in_the_notification_either(rig):
    request = rig.deliver("<!channel> a < b & c_d *e*")[0].request
    assert request["text"] == "&lt;!channel&gt; a &lt; b &amp; c_d *e*"
    assert request["mrkdwn"] is request["unfurl_links"] is request["unfurl_media"] is False


@pytest.mark.parametrize(
    ("markdown", "text", "is_mrkdwn"),
    [
        ("**Rain** <!here>", "*Rain* &lt;!here&gt;", True),
        ("**Sum** is \\*2\\* and `a_b`", "Sum is *2* and a_b", False),
        ("[PR](https://example.com/1_2)", "<https://example.com/1_2|PR> (example.com)", False),
    ],
)
def test_the_text_field_is_the_whole_message_with_its_mention(rig, markdown, text, is_mrkdwn):
    blocks = (Block(text="⏰ [Background Job]"), Block(text=markdown, style="markdown"))
    (message,) = rig.deliver(Content(blocks=blocks, mention=rig.person), rig.room)
    assert message.request["text"] == f"⏰ [Background Job]\n\n{text}\n<@U1>"
    assert (message.request["mrkdwn"], message.pings) == (is_mrkdwn, ["U1"])


def test_markdown_is_styled_and_links_can_be_clicked(rig):
    text = "**a_b** [PR](https://example.com/1_2) (https://example.com/x_(y)).\n```\n*z*\n```"
    words, code = rig.deliver(content(text, "markdown"))[0].request["blocks"][0]["elements"]
    assert words["elements"] == [
        {"type": "text", "text": "a_b", "style": {"bold": True}},
        {"type": "text", "text": " "},
        {"type": "link", "url": "https://example.com/1_2", "text": "PR"},
        {"type": "text", "text": " (example.com) ("},
        {"type": "link", "url": "https://example.com/x_(y)"},
        {"type": "text", "text": ")."},
    ]
    assert code == {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": "*z*"}]}


def test_the_mention_and_here_come_last(rig):
    (message,) = rig.deliver(content("Stand-up", mention=rig.person, notify_here=True), rig.room)
    assert (message.text, message.pings) == ("Stand-up\n@U1 @here", ["U1", "here"])


def test_a_mention_is_answered_in_its_thread_and_can_be_found_there(rig):
    inbound = rig.fake.mention("U1", "C1", "list")
    event = rig.receive(inbound)
    assert (event.text, event.quoted_id) == ("list", None)
    assert event.sent_at.replace(microsecond=0) == rig.clock.now()
    assert (event.target.chat, event.target.shared) == ("T1/C1", True)
    (part,) = rig.parts(content("Nothing yet"), event.target)
    sent = rig.send(part, event.target)
    assert rig.fake.sent[0].thread == json.loads(inbound.body)["event"]["ts"]
    assert rig.channel.find_sent(event.target, part, rig.clock.now()) == [sent]


def test_a_reply_in_a_thread_stays_there_and_quotes_its_parent(rig):
    ours = {"thread": "17.5", "parent_user_id": rig.fake.bot_user}
    mention = rig.fake.mention("U1", "C1", "done", **ours)
    for event in map(rig.receive, [mention, rig.fake.dm("U1", "done", **ours)]):
        assert (event.target.thread, event.quoted_id) == ("17.5", "17.5")


def test_a_thread_that_a_person_began_is_no_quote_of_ours(rig):
    event = rig.receive(rig.fake.mention("U1", "C1", "done", thread="17.5", parent_user_id="U1"))
    assert (event.target.thread, event.quoted_id) == ("17.5", None)


@pytest.mark.parametrize(
    ("markup", "typed"),
    [
        ("<@UBOT>: list", "list"),
        ("hey <@UBOT|tickler> ask <@U2>", "hey ask @U2"),
        ("<#C1|general> <#C2|> <#C3>", "#general #C2 #C3"),
        ("<!here> <!subteam^S1|@ops>", "@here @ops"),
        ("<https://example.com/?a&amp;b>", "https://example.com/?a&b"),
        (
            "<http://example.com|example.com> <mailto:a@b.example|a@b.example>",
            "example.com a@b.example",
        ),
        ("<https://example.com|the plan>", "the plan (https://example.com)"),
        ("&lt;@UBOT&gt; &amp;lt;", "<@UBOT> &lt;"),
    ],
)
def test_slacks_markup_is_undone(rig, markup, typed):
    assert rig.receive(rig.fake.mention("U1", "C1", "", text=markup)).text == typed


def test_emoji_names_become_the_emoji(rig):
    emoji = [
        {"type": "emoji", "name": "+1", "unicode": "1f44d-1f3fd", "skin_tone": 4},
        {"type": "emoji", "name": "pill", "unicode": "1f48a"},
        {"type": "emoji", "name": "our-logo"},
    ]
    blocks = [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": emoji}]}]
    inbound = rig.says(":+1::skin-tone-4: 8:30:pill: :our-logo:", blocks=blocks)
    assert rig.receive(inbound).text == "👍🏽 8:30💊 :our-logo:"


def test_someone_from_another_workspace_keeps_their_own_team(rig):
    event = rig.receive(rig.fake.mention("U9", "C1", "list", user_team="T9"))
    assert (str(event.sender), event.target.chat) == ("slack:T9/U9", "T1/C1")


@pytest.mark.parametrize(
    "fields",
    [
        {"bot_id": "B2"},
        {"user": "UBOT"},
        {"user": "USLACKBOT"},
        {"subtype": "message_changed"},
        {"channel": "C1", "channel_type": "channel"},
        {"type": "app_mention"},
        {"type": "team_join", "user": {"id": "U5"}},
    ],
)
def test_bots_edits_and_other_events_do_nothing(rig, fields):
    event = json.loads(rig.says("list").body)["event"]
    assert not rig.post(rig.fake.event(event | fields)).events


def test_a_message_with_no_channel_id_is_malformed(rig):
    with pytest.raises(Malformed, match="channel"):
        rig.post(rig.says("list", channel=None))


def test_a_shared_file_is_media(rig):
    assert rig.receive(rig.says("", subtype="file_share", files=[{"id": "F1"}])).has_media


def test_only_a_thumbs_up_to_the_bot_in_private_counts(rig):
    (private,), (public,) = rig.deliver("Bins"), rig.deliver("Bins", rig.room)
    event = rig.receive(rig.fake.react("U1", private, "+1::skin-tone-3"))
    assert (event.text, event.quoted_id, event.target) == ("👍", private.id, rig.target)
    assert not rig.post(rig.fake.react("U1", private, "eyes")).events
    assert not rig.post(rig.fake.react("U1", private, item_user="U1")).events
    assert not rig.post(rig.fake.react("U1", public)).events


def test_a_press_in_a_room_is_from_whoever_pressed_and_answered_in_a_thread(rig):
    (message,) = rig.deliver(content("Bins", buttons=DONE), rig.room)
    event = rig.receive(rig.fake.press("U2", message, "Done"))
    assert str(event.sender) == "slack:T1/U2"
    assert event.target == rig.room.model_copy(update={"thread": message.id})


def test_url_verification_is_answered(rig):
    body = b'{"type": "url_verification", "challenge": "abc"}'
    assert json.loads(rig.post(rig.fake.signed("/slack/events", body)).body) == {"challenge": "abc"}


def test_a_signature_lasts_five_minutes_and_covers_the_body(rig):
    inbound = rig.says("list")
    rig.clock.advance(seconds=300)
    assert rig.receive(inbound).text == "list"
    with pytest.raises(BadSignature):
        rig.post(inbound._replace(body=inbound.body.replace(b"list", b"undo")))
    rig.clock.advance(seconds=1)
    with pytest.raises(BadSignature):
        rig.post(inbound)


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("not_in_channel", errors.Unreachable),
        ("is_archived", errors.Unreachable),
        ("token_revoked", errors.Misconfigured),
        ("ratelimited", errors.Throttled),
        ("service_unavailable", errors.TryLater),
        ("fatal_error", errors.OutcomeUnknown),
        ("invalid_blocks", errors.Rejected),
        ("never_heard_of", errors.Rejected),
    ],
)
def test_a_refusal_says_what_to_do_next(rig, code, kind):
    rig.fake.fail_next(200, code)
    with pytest.raises(errors.SendError) as raised:
        rig.deliver("Bins")
    assert type(raised.value) is kind


def test_the_zone_comes_from_the_profile(rig):
    assert rig.channel.zone_of(rig.person) is None
    rig.fake.zones["U1"] = "Europe/Oslo"
    assert rig.channel.zone_of(rig.person) == "Europe/Oslo"


def test_sends_go_through_the_sdk(rig):
    rig.deliver("Bins")
    assert "slackclient/" in rig.fake.user_agent


def test_the_check_fails_when_no_event_could_arrive(rig):
    assert "SLACK_SIGNING_SECRET" in rig.build(signing_secret=None).check()[1].text
    assert not rig.build(app_token="xapp-wrong").check()[1].ok
    assert rig.build(signing_secret=None, app_token=rig.fake.app_token).check()[1].ok


def test_with_no_app_token_there_is_nothing_to_listen_to(rig):
    rig.channel.listen(pytest.fail, lambda: False)
    assert rig.fake.socket.connections == 0


@pytest.mark.slow
def test_socket_mode_acknowledges_only_what_was_accepted_and_reconnects(rig):
    rig.channel = rig.build(app_token=rig.fake.app_token)
    (message,) = rig.deliver(content("Bins", buttons=DONE))
    socket, offered = rig.fake.socket, []

    def accept(event):
        offered.append(event.text)
        if len(offered) == 1:
            raise OSError("the disk is full")

    first = socket.push(rig.says("list"))
    others = [socket.push(rig.says("odd", ts=None)), socket.push(rig.presses(message, "Done"))]
    with rig.listening(accept):
        until(lambda: socket.acknowledged == others)
        socket.ask_to_reconnect()
        until(lambda: first in socket.acknowledged)
    assert (offered, socket.connections) == (["list", "done a1", "list"], 2)


@pytest.mark.slow
def test_socket_mode_keeps_trying_until_it_can_connect(rig):
    rig.channel = rig.build(app_token="xapp-new")
    events = []
    rig.fake.socket.push(rig.says("list"))
    with rig.listening(events.append):
        until(lambda: rig.fake.refusals)
        rig.fake.app_token = "xapp-new"
        until(lambda: events)
    assert events[0].text == "list"
