"""What every channel must do."""

import socket
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.channels.rigs import RIGS, content
from tickler.channels.errors import Misconfigured, OutcomeUnknown, Throttled, TryLater
from tickler.channels.events import BadSignature, Malformed
from tickler.domain.content import Block, Button, Content

every_channel = pytest.mark.parametrize("rig", RIGS, indirect=True)
every_provider = pytest.mark.parametrize("rig", sorted(set(RIGS) - {"console"}), indirect=True)
with_rooms = pytest.mark.parametrize("rig", [n for n in RIGS if RIGS[n].room], indirect=True)

FAMILY = "👨‍👩‍👧‍👦"
BUTTONS = (Button(label="Done", command="done a1"), Button(label="Snooze", command="snooze a1"))


@every_channel
@pytest.mark.parametrize(
    "text",
    [
        "<!channel> a < b & c_d *e*",
        "<@U2> @somebody <b>x</b> &amp; &#42; &copy `code` ```x``` ~y~ [a](https://example.com/a_b)",
        f"“Mum’s” – 20° … {FAMILY}\n\n  # second\tline",
    ],
)
def test_verbatim_text_arrives_letter_for_letter_and_pings_nobody(rig, text):
    (message,) = rig.deliver(text, rig.room)
    assert (message.text, message.pings) == (text, [])


@every_channel
@pytest.mark.parametrize("style", ["own", "markdown"])
def test_other_text_pings_nobody(rig, style):
    text = "<!here> <@U2> @somebody &lt;!channel&gt; [hi](tg://user?id=5) [hi](!channel) [x](@U2)"
    (message,) = rig.deliver(content(text, style), rig.room)
    assert message.pings == []
    assert "@somebody" in message.text


@every_channel
def test_a_message_begins_with_its_first_block(rig):
    blocks = (Block(text="⏰ [Background Job]"), Block(text="All well.", style="markdown"))
    message = Content(blocks=blocks, mention=rig.person, notify_here=True)
    assert rig.deliver(message, rig.room)[0].text.startswith("⏰ [Background Job]\n\nAll well.")


@every_channel
@pytest.mark.parametrize(
    "label", ["the report", "https://bank.example", "bank.example", "bank\u202eelpmaxe"]
)
def test_a_link_shows_where_it_leads(rig, label):
    (message,) = rig.deliver(content(f"[{label}](https://other.example/a)", "markdown"))
    shown = "other.example" if rig.room and label == "the report" else "https://other.example/a"
    assert message.text == f"{label} ({shown})"


@every_channel
def test_long_text_arrives_whole_and_in_order_with_no_emoji_cut(rig):
    text = " ".join(f"{number} <&> 🇳🇴" for number in range(600)) + FAMILY * 500
    shown = [message.text for message in rig.deliver(text)]
    assert "".join("".join(shown).split()) == "".join(text.split())
    assert sum(part.count(FAMILY) for part in shown) == 500
    assert sum(part.count("🇳🇴") for part in shown) == 600


@every_channel
def test_blank_content_has_no_parts(rig):
    assert rig.parts(content(" \n")) == ()


@every_channel
def test_sixteen_threads_each_get_the_id_of_their_own_message(rig):
    parts = [rig.parts(content(f"number {number}"))[0] for number in range(48)]
    with ThreadPoolExecutor(16) as pool:
        ids = list(pool.map(rig.send, parts))
    assert len(set(ids)) == len(rig.fake.sent) == 48
    if rig.channel.name != "console":
        texts = {message.id: message.text for message in rig.fake.sent}
        assert [texts[each] for each in ids] == [part.text for part in parts]


@every_channel
def test_a_sound_set_up_passes_its_check_without_messaging_anyone(rig):
    findings = rig.channel.check()
    assert findings
    assert [finding.text for finding in findings if not finding.ok] == []
    assert (rig.channel.warning(), rig.fake.attempts, rig.fake.sent) == (None, 0, [])


@every_provider
def test_a_429_says_how_long_to_wait_and_is_not_retried(rig):
    rig.fake.fail_next(429, retry_after=7)
    with pytest.raises(Throttled) as raised:
        rig.deliver("Bins")
    assert (raised.value.retry_after, rig.fake.attempts) == (timedelta(seconds=7), 1)


@every_provider
@pytest.mark.parametrize("accepted", [True, False])
def test_a_dropped_connection_is_an_unknown_outcome_and_is_not_retried(rig, accepted):
    rig.deliver("First")
    rig.fake.drop_next(accepted=accepted)
    with pytest.raises(OutcomeUnknown):
        rig.deliver("Bins")
    assert (rig.fake.attempts, rig.fake.texts().count("Bins")) == (2, int(accepted))
    assert rig.deliver("Next")[0].text == "Next"


@every_provider
def test_a_server_error_is_an_unknown_outcome(rig):
    rig.fake.fail_next(502)
    with pytest.raises(OutcomeUnknown):
        rig.deliver("Bins")


@every_provider
def test_with_the_provider_out_of_reach_nothing_was_sent_and_no_secret_is_shown(rig):
    secret = getattr(rig.fake, rig.token_option)
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        rig.channel = rig.build(base_url=f"http://127.0.0.1:{not_listening.getsockname()[1]}")
        (part,) = rig.parts(content("Bins"))
        with pytest.raises(TryLater) as raised:
            rig.send(part)
        assert not rig.channel.find_sent(rig.target, part, rig.clock.now())
        assert rig.channel.zone_of(rig.person) is None
        findings = rig.channel.check()
    assert not findings[0].ok
    assert secret not in "".join(traceback.format_exception(raised.value)) + repr(findings)


@every_provider
def test_a_wrong_token_is_for_the_operator_and_the_check_names_the_setting(rig):
    rig.channel = rig.build(**{rig.token_option: "wrong"})
    with pytest.raises(Misconfigured):
        rig.deliver("Bins")
    finding = rig.channel.check()[0]
    assert not finding.ok
    assert "_TOKEN" in finding.text


@every_provider
def test_a_token_pasted_with_a_line_break_works(rig):
    rig.channel = rig.build(**{rig.token_option: getattr(rig.fake, rig.token_option) + "\r\n"})
    assert rig.deliver("Bins")[0].text == "Bins"


@pytest.mark.parametrize("rig", ["sms", "whatsapp", "slack"], indirect=True)
def test_only_this_text_sent_since_then_is_found(rig):
    text = "⏰ Bins & *boxes*"
    rig.deliver(text)
    rig.clock.advance(minutes=5, microseconds=300)
    since = rig.clock.now()
    (part,) = rig.parts(content(text))
    rig.deliver(f"Not {text}")
    assert not rig.channel.find_sent(rig.target, part, since)
    sent = rig.send(part)
    assert list(rig.channel.find_sent(rig.target, part, since)) == [sent]


@every_provider
def test_a_message_arrives_as_typed_with_an_id_that_survives_a_repeat(rig):
    text = "a < b & “c” + 100% 💊\nnext"
    inbound = rig.says(text)
    event = rig.receive(inbound)
    assert (event.sender, event.target, event.text) == (rig.person, rig.target, text)
    assert (event.quoted_id, event.has_media) == (None, False)
    assert event.id == rig.receive(inbound).id != rig.receive(rig.says(text)).id


@every_provider
def test_a_quote_names_the_id_that_send_returned(rig):
    sent = rig.send(*rig.parts(content("Bins")))
    assert rig.receive(rig.says("done", quoting=rig.fake.sent[0])).quoted_id == sent


@every_provider
@pytest.mark.parametrize("signature", [None, "", "wrong", "é"])
def test_a_bad_signature_is_refused_on_every_path(rig, signature):
    inbound = rig.says("list")
    (name,) = (name for name in inbound.headers if name.endswith(("Signature", "Token")))
    headers = {key: value for key, value in (inbound.headers | {name: signature}).items() if value}
    for path in rig.channel.webhooks():
        with pytest.raises(BadSignature):
            rig.post(inbound._replace(path=path, headers=headers))


@every_provider
def test_with_no_secret_nothing_is_accepted(rig):
    rig.channel = rig.build(**{rig.secret_option: ""})
    setattr(rig.fake, rig.secret_option, "")
    with pytest.raises(BadSignature):
        rig.post(rig.says("list"))


@with_rooms
@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"{}", b"\xff\xfe", b"[" * 5000])
def test_a_signed_body_that_cannot_be_read_is_malformed(rig, body):
    for path in rig.channel.webhooks():
        with pytest.raises(Malformed):
            rig.post(rig.fake.signed(path, body))


@with_rooms
def test_the_first_part_has_the_mention_and_the_last_the_buttons(rig):
    message = content("x" * 9000, buttons=BUTTONS, mention=rig.person)
    first, *_, last = parts = rig.deliver(message, rig.room)
    assert [each for each in parts if each.pings] == [first]
    assert [each for each in parts if each.buttons] == [last]
    assert first.pings == [rig.person.id.rpartition("/")[2]]
    assert last.buttons == {"Done": "done a1", "Snooze": "snooze a1"}


@with_rooms
def test_a_private_message_mentions_nobody(rig):
    (message,) = rig.deliver(content("Bins", mention=rig.person, notify_here=True))
    assert (message.text, message.pings) == ("Bins", [])


@with_rooms
def test_a_press_is_the_command_quoting_the_message(rig):
    (message,) = rig.deliver(content("Bins", buttons=BUTTONS))
    event = rig.receive(rig.presses(message, "Snooze"))
    assert (event.sender, event.target) == (rig.person, rig.target)
    assert (event.text, event.quoted_id) == ("snooze a1", message.id)
    assert rig.receive(rig.presses(message, "Snooze")).id != event.id


def test_reading_a_twilio_webhook_does_not_import_its_rest_client():
    script = """
import sys
from tests.channels.rigs import SmsRig
with SmsRig(None) as rig:
    rig.clock = rig.fake.clock
    print(rig.receive(rig.says("list")).text, "twilio.rest" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "list False\n"


def test_making_the_channels_imports_no_heavy_library():
    script = """
import sys
from tickler.channels import console, slack, telegram, twilio
from tickler.clock import SystemClock
slack.SlackChannel(bot_token="x").webhooks()
telegram.TelegramChannel(bot_token="x", clock=SystemClock()).webhooks()
twilio.SmsChannel(account=twilio.TwilioAccount(sid="x", auth_token="x"), sender=None).webhooks()
print(*{"twilio", "slack_sdk", "markdown_it", "urllib3", "wcwidth"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
