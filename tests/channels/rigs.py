"""Each channel wired to its fake, behind one interface. To test a new channel, add it to RIGS."""

import threading
import time
from contextlib import contextmanager
from datetime import timedelta

from tests.fakes.provider import FakeProvider, Sent
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.fakes.twilio import FakeTwilio
from tickler.channels.console import ConsoleChannel
from tickler.channels.events import WebhookRequest
from tickler.channels.slack import SlackChannel
from tickler.channels.telegram import TelegramChannel
from tickler.channels.twilio import SmsChannel, TwilioAccount, WhatsAppChannel
from tickler.domain.address import Address, Target
from tickler.domain.content import Block, Content

PHONE = "+14155550100"
HOUR = timedelta(hours=1)


def content(text, style="verbatim", **options):
    return Content(blocks=(Block(text=text, style=style),), **options)


def until(condition):
    for _ in range(2000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it did not happen")


class Rig:
    room = None

    def __init__(self, clock):
        self.clock = clock
        self.fake = self.fake_type(clock)

    def __enter__(self):
        self.fake.__enter__()
        self.channel = self.build()
        return self

    def __exit__(self, *details):
        self.fake.__exit__(*details)

    @property
    def target(self):
        return self.person.private_chat

    def parts(self, message, target=None):
        return self.channel.prepare(message, target or self.target, timedelta(0)).parts

    def send(self, part, target=None, reference="ref-1", valid_for=HOUR):
        target = target or self.target
        return self.channel.send(target, part, reference=reference, valid_for=valid_for)

    def deliver(self, message, target=None):
        """Send every part, and return the provider's records of them."""
        message = content(message) if isinstance(message, str) else message
        earlier = len(self.fake.sent)
        for part in self.parts(message, target):
            self.send(part, target)
        return self.fake.sent[earlier:]

    def post(self, inbound):
        headers = {name.lower(): value for name, value in inbound.headers.items()}
        url = self.fake.public_url + inbound.path
        handler = self.channel.webhooks()[inbound.path.partition("?")[0]]
        return handler(WebhookRequest(url, headers, inbound.body, self.clock.now()))

    def receive(self, inbound):
        (event,) = self.post(inbound).events
        return event

    @contextmanager
    def listening(self, accept):
        stop = threading.Event()
        thread = threading.Thread(target=self.channel.listen, args=(accept, stop.is_set))
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(15)
        assert not thread.is_alive()


class Terminal(FakeProvider):
    def write(self, text):
        self.sent.append(Sent(str(self.serial()), "ada", text, {}, self.clock.now()))


class ConsoleRig(Rig):
    fake_type = Terminal
    person = Address.parse("console:ada")

    def build(self):
        return ConsoleChannel(write=self.fake.write)


class SmsRig(Rig):
    fake_type = FakeTwilio
    person = Address.parse(PHONE)
    token_option = secret_option = "auth_token"

    def account(self, **changes):
        fake = self.fake
        options = {"sid": fake.sid, "auth_token": fake.auth_token, "base_url": fake.url}
        return TwilioAccount(**options | {"public_url": fake.public_url} | changes)

    def build(self, sender=FakeTwilio.sms_from, **changes):
        return SmsChannel(account=self.account(**changes), sender=sender)

    def says(self, text, **options):
        return self.fake.text(self.person, text, **options)


class WhatsAppRig(SmsRig):
    person = Address.parse(f"whatsapp:{PHONE}")

    def build(
        self, sender=FakeTwilio.whatsapp_from, template=FakeTwilio.template_sid, sms=None, **changes
    ):
        self.says("This opens the window.")
        account = self.account(**changes)
        return WhatsAppChannel(account=account, sender=sender, template_sid=template, sms=sms)


class SlackRig(Rig):
    fake_type = FakeSlack
    person = Address.parse("slack:T1/U1")
    room = Target(channel="slack", chat="T1/C1", shared=True)
    token_option, secret_option = "bot_token", "signing_secret"

    def build(self, **changes):
        fake = self.fake
        options = {"bot_token": fake.bot_token, "signing_secret": fake.signing_secret}
        return SlackChannel(**options | {"base_url": fake.url} | changes)

    def says(self, text, quoting=None, **options):
        return self.fake.dm("U1", text, thread=quoting and quoting.id, **options)

    def presses(self, message, label):
        return self.fake.press("U1", message, label)


class TelegramRig(Rig):
    fake_type = FakeTelegram
    person = Address.parse("telegram:42")
    room = Target(channel="telegram", chat="-100", shared=True)
    token_option, secret_option = "bot_token", "webhook_secret"

    def build(self, **changes):
        fake = self.fake
        options = {"bot_token": fake.bot_token, "webhook_secret": fake.webhook_secret}
        return TelegramChannel(**options | {"base_url": fake.url, "clock": self.clock} | changes)

    def says(self, text, **options):
        return self.fake.text(42, text, **options)

    def presses(self, message, label):
        return self.fake.press(42, message, label)


RIGS = {
    "console": ConsoleRig,
    "sms": SmsRig,
    "whatsapp": WhatsAppRig,
    "slack": SlackRig,
    "telegram": TelegramRig,
}
