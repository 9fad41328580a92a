from datetime import timedelta

import pytest

from tests.channels.rigs import PHONE, content
from tickler.channels import errors
from tickler.channels.events import BadSignature, ConsentChanged, Malformed, Received, StatusReport
from tickler.domain.content import Part

CHANNEL = "sms"


def failures(channel):
    return " ".join(finding.text for finding in channel.check() if not finding.ok)


@pytest.mark.parametrize("style", ["own", "markdown"])
def test_lookalike_punctuation_is_swapped_for_the_sms_alphabet(rig, style):
    (message,) = rig.deliver(content("“It’s” 8\u202fam – soon… café", style))
    assert message.text == '"It\'s" 8 am - soon... café'


def test_a_messaging_service_sends_and_leaves_verbatim_text_alone(rig):
    rig.channel = rig.build(sender=rig.fake.service_sid)
    (message,) = rig.deliver("Mum’s – pills")
    assert message.text == "Mum’s – pills"
    assert "From" not in message.request


def test_a_sender_may_be_written_as_people_paste_it(rig):
    rig.channel = rig.build(sender=" +1 (500) 555-0006 ")
    assert rig.deliver("Bins")[0].request["From"] == "+15005550006"


def test_sends_go_through_the_sdk_to_the_base_url_whatever_region_is_set(rig, monkeypatch):
    monkeypatch.setenv("TWILIO_REGION", "ie1")
    rig.deliver("Bins")
    assert rig.fake.user_agent.startswith("twilio-python/")


def test_with_no_sender_the_operator_and_the_person_are_told(rig):
    rig.channel = rig.build(sender=None)
    with pytest.raises(errors.Misconfigured, match="TWILIO_SMS_FROM"):
        rig.deliver("Bins")
    assert "No SMS sender" in rig.channel.warning()


@pytest.mark.parametrize(("seconds", "sent"), [(900, "900"), (-5, "1"), (86_400, "36000")])
def test_the_validity_period_stays_within_twilios_range(rig, seconds, sent):
    rig.send(Part(text="Bins"), valid_for=timedelta(seconds=seconds))
    assert rig.fake.sent[0].request["ValidityPeriod"] == sent


@pytest.mark.parametrize(
    ("text", "segments"),
    [("a" * 160, 1), ("a" * 161, 2), ("€" * 81, 2), ("ж" * 70, 1), ("💊" + "a" * 133, 3)],
)
def test_the_cost_follows_the_segments(rig, text, segments):
    assert rig.channel.cost(Part(text=text)) == segments * rig.channel.cost(Part(text="a")) > 0


@pytest.mark.parametrize(
    ("status", "code", "kind"),
    [
        (400, 21610, errors.OptedOut),
        (400, 21211, errors.Unreachable),
        (400, 21614, errors.Unreachable),
        (400, 21617, errors.Rejected),
        (400, 21408, errors.Misconfigured),
        (400, 21608, errors.Misconfigured),
        (400, 99999, errors.Rejected),
        (403, 99999, errors.Misconfigured),
    ],
)
def test_a_refusal_says_what_to_do_next(rig, status, code, kind):
    rig.fake.fail_next(status, code)
    with pytest.raises(errors.SendError) as raised:
        rig.deliver("Bins")
    assert type(raised.value) is kind


@pytest.mark.parametrize(
    ("status", "delivered"),
    [("queued", False), ("sent", False), ("delivered", True), ("read", True)],
)
def test_a_status_callback_brings_back_the_reference(rig, status, delivered):
    reference = "aZ0-_.~" * 56 + "%2F=+&#"
    sid = rig.send(Part(text="Bins"), reference=reference)
    report = rig.receive(rig.fake.status(rig.fake.sent[0], status))
    assert report == StatusReport(reference, sid, delivered)
    assert rig.fake.sent[0].request["StatusCallback"].endswith("#rc=3&rp=ct,rt,5xx")


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        (21610, errors.OptedOut),
        (30001, errors.TryLater),
        (30003, errors.Undelivered),
        (30005, errors.Undelivered),
        (30006, errors.Undelivered),
        (63049, errors.TemplateRefused),
        (30007, errors.Rejected),
        (30034, errors.Misconfigured),
        (99999, errors.Rejected),
        (None, errors.Rejected),
    ],
)
def test_a_failed_status_says_what_to_do_next(rig, code, kind):
    report = rig.receive(rig.fake.status(*rig.deliver("Bins"), "failed", code))
    assert (type(report.error), report.delivered) == (kind, False)


def test_an_unknown_status_does_nothing(rig):
    assert not rig.post(rig.fake.status(*rig.deliver("Bins"), "teleported")).events


def test_a_message_that_failed_is_not_found_as_sent(rig):
    rig.fake.status(*rig.deliver("Bins"), "undelivered", 30003)
    assert not rig.channel.find_sent(rig.target, Part(text="Bins"), rig.clock.now())


def test_with_no_public_url_no_status_is_asked_for(rig):
    assert "StatusCallback" in rig.deliver("Milk")[0].request
    rig.channel = rig.build(public_url=None)
    assert "StatusCallback" not in rig.deliver("Bins")[0].request
    assert "TICKLER_PUBLIC_URL" in failures(rig.channel)


@pytest.mark.parametrize("rig", ["sms", "whatsapp"], indirect=True)
@pytest.mark.parametrize(
    ("text", "fields", "opted_out"),
    [
        (" stop ", {}, True),
        ("Stop.", {}, True),
        ("ARRET", {"OptOutType": "STOP"}, True),
        ("unstop", {}, False),
        ("weiter", {"OptOutType": "START"}, False),
    ],
)
def test_opt_out_words_change_consent(rig, text, fields, opted_out):
    event = rig.receive(rig.says(text, **fields))
    assert event == ConsentChanged(event.id, rig.person, opted_out)


@pytest.mark.parametrize(
    ("rig", "opts_out"), [("sms", True), ("whatsapp", False)], indirect=["rig"]
)
def test_cancel_opts_out_only_where_the_carrier_acts_on_it(rig, opts_out):
    assert isinstance(rig.receive(rig.says("Cancel")), ConsentChanged) == opts_out


@pytest.mark.parametrize(
    ("text", "fields"),
    [("stop the bins", {}), ("Yes", {"OptOutType": "START"}), ("HELP", {"OptOutType": "HELP"})],
)
def test_yes_help_and_longer_texts_are_ordinary(rig, text, fields):
    event = rig.receive(rig.says(text, **fields))
    assert (type(event), event.text) == (Received, text)


def test_a_picture_with_no_words_arrives_and_twilio_is_given_no_reply(rig):
    result = rig.post(rig.says("", media=True))
    assert (result.events[0].text, result.events[0].has_media) == ("", True)
    assert (result.body, result.content_type) == ("<Response/>", "text/xml")


@pytest.mark.parametrize("sender", ["12345", "MyBank", "messenger:1", "console:ada"])
def test_a_sender_that_is_not_a_phone_is_ignored(rig, sender):
    assert not rig.post(rig.fake.text(sender, "hello")).events


def test_a_changed_body_or_reference_is_refused(rig):
    text, status = rig.says("list"), rig.fake.status(*rig.deliver("Bins"))
    with pytest.raises(BadSignature):
        rig.post(text._replace(body=text.body.replace(b"list", b"undo")))
    with pytest.raises(BadSignature):
        rig.post(status._replace(path=status.path + "2"))


@pytest.mark.parametrize("path", ["/twilio/inbound", "/twilio/status"])
def test_a_signed_form_with_no_message_is_malformed(rig, path):
    with pytest.raises(Malformed):
        rig.post(rig.fake.signed(path, {"Body": "list"}))


def test_a_shared_key_is_accepted_only_once_it_is_configured(rig):
    rig.fake.signing_key = "shared-secret"
    with pytest.raises(BadSignature):
        rig.post(rig.says("list"))
    rig.channel = rig.build(signing_key="shared-secret")
    assert rig.receive(rig.says("list")).text == "list"


def test_the_check_finds_a_wrong_number_webhook_host_or_account(rig):
    assert "one of your numbers" in failures(rig.build(sender=PHONE))
    assert "Write TWILIO_SMS_FROM" in failures(rig.build(sender="500 555 0006"))
    assert "host with _" in failures(rig.build(public_url="https://my_host.example"))
    rig.fake.sms_url = "https://old.example/sms"
    assert "https://tickler.example/twilio/inbound#rc=3" in failures(rig.channel)
    rig.fake.account["status"] = "suspended"
    assert "suspended" in failures(rig.channel)
