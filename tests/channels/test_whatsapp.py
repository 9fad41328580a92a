from datetime import timedelta

import pytest

from tests.channels.rigs import PHONE, content
from tickler.channels.errors import WindowClosed
from tickler.channels.twilio import SmsChannel
from tickler.domain.address import Target
from tickler.domain.content import Block, Content

CHANNEL = "whatsapp"
LATE = timedelta(hours=25)


def with_sms(rig, sender="+15005550006", template=None):
    return rig.build(template=template, sms=SmsChannel(account=rig.account(), sender=sender))


@pytest.mark.parametrize(
    ("silence", "template"),
    [(timedelta(hours=23), False), (timedelta(hours=23, minutes=59), True), (None, True)],
)
def test_the_template_takes_over_shortly_before_the_window_closes(rig, silence, template):
    channel = with_sms(rig, template=rig.fake.template_sid)
    parcel = channel.prepare(content("Bins"), rig.target, silence)
    assert [part.template for part in parcel.parts] == [template]
    assert (parcel.target, parcel.abridged) == (rig.target, False)


@pytest.mark.parametrize(
    ("text", "start", "abridged"),
    [
        ('Bins  "out"', 'Bins  "out" Reply', False),
        ("Bins\tout\xa0      now\n", "Bins out now Reply", False),
        ("Bins\n\nout", "Bins out Reply", True),
        ("💊 word " * 900, "💊 word 💊", True),
    ],
    ids=["whole", "respaced", "flattened", "cut"],
)
def test_a_template_arrives_outside_the_window(rig, text, start, abridged):
    rig.clock.advance(hours=25)
    parcel = rig.channel.prepare(content(text), rig.target, LATE)
    (part,) = parcel.parts
    sid = rig.send(part)
    assert rig.fake.texts()[0].startswith(f"Here is what you scheduled: {start}")
    assert parcel.abridged is abridged
    assert rig.channel.find_sent(rig.target, part, rig.clock.now()) == [sid]


def test_line_breaks_that_are_not_the_persons_own_do_not_abridge_a_template(rig):
    blocks = (
        Block(text="⏰ [Background Job]", style="verbatim"),
        Block(text="Bins", style="verbatim"),
        Block(text="- dry\n- mild", style="markdown"),
    )
    parcel = rig.channel.prepare(Content(blocks=blocks), rig.target, LATE)
    assert (parcel.parts[0].text, parcel.abridged) == (
        "⏰ [Background Job] Bins • dry • mild",
        False,
    )


def test_with_no_template_it_goes_by_sms_in_plain_text(rig):
    channel = with_sms(rig)
    parcel = channel.prepare(content("**Bins**", "markdown"), rig.target, LATE)
    assert (parcel.target, parcel.parts[0].text) == (Target(channel="sms", chat=PHONE), "Bins")
    assert channel.warning() is None


def test_with_neither_the_window_is_closed_and_everyone_is_warned(rig):
    channel = with_sms(rig, sender=None)
    with pytest.raises(WindowClosed):
        channel.prepare(content("Bins"), rig.target, LATE)
    assert "24 hours" in channel.warning()
    (failure,) = (finding for finding in channel.check() if not finding.ok)
    assert "TWILIO_WHATSAPP_TEMPLATE" in failure.text


def test_someone_with_no_number_is_answered_but_cannot_fall_back_to_sms(rig):
    target = rig.receive(rig.fake.text("whatsapp:US.123abc", "hello")).target
    rig.deliver("Hello", target)
    assert rig.fake.texts("whatsapp:US.123abc") == ["Hello"]
    with pytest.raises(WindowClosed):
        with_sms(rig).prepare(content("Bins"), target, LATE)


def test_late_free_text_is_reported_as_a_closed_window(rig):
    rig.clock.advance(hours=25)
    report = rig.receive(rig.fake.status(*rig.deliver("Bins")))
    assert (type(report.error), rig.fake.texts()) == (WindowClosed, [])


@pytest.mark.parametrize("sender", ["whatsapp:+15005550007", "MG" + "0" * 32])
def test_the_sender_may_have_its_prefix_or_be_a_messaging_service(rig, sender):
    rig.channel = rig.build(sender=sender)
    rig.deliver("Bins")
    assert rig.fake.texts(rig.person) == ["Bins"]
