"""The same two rooms on Slack and on Telegram."""

from tests.world import PREFIX


class Chat:
    """Ann and Ben, who are allowed, and a stranger, in two rooms of one provider."""

    def __init__(self, world):
        self.world = world

    def hear(self, webhook):
        """All that was sent in answer, wherever it went."""
        before = len(self.fake.sent)
        self.world.receive(webhook)
        return "\n".join(message.text for message in self.fake.sent[before:])

    def say(self, who, text, room=None):
        return self.hear(self.mention(who, room or self.room, text))

    def whisper(self, who, text):
        return self.hear(self.direct(who, text))

    def press(self, who, message, label):
        return self.hear(self.fake.press(who, message, label))

    def deliveries(self):
        return [message for message in self.fake.sent if message.text.startswith(PREFIX)]

    def job(self, who):
        return self.world.job(self.address.format(who))


class Slack(Chat):
    ann, ben, stranger, room, other_room = "U1", "U2", "U9", "C1", "C2"
    address = "slack:T1/{}"

    def __init__(self, world):
        super().__init__(world)
        world.configure(TICKLER_ALLOW="slack:T1/U1,slack:T1/U2")
        self.fake = world.slack
        self.mention, self.direct = self.fake.mention, self.fake.dm

    def reply(self, who, message, text):
        return self.hear(self.mention(who, message.to, text, thread=message.id))

    def remove_bot(self):
        self.fake.fail_next(200, "not_in_channel")


class Telegram(Chat):
    ann, ben, stranger, room, other_room = "1001", "1002", "1009", "-51", "-52"
    address = "telegram:{}"

    def __init__(self, world):
        super().__init__(world)
        self.fake = world.telegram
        self.mention, self.direct = self.fake.mention, self.fake.text

    def reply(self, who, message, text):
        return self.hear(self.fake.text(who, text, group=message.to, quoting=message))

    def remove_bot(self):
        self.fake.fail_next(403, "Forbidden: bot was kicked from the supergroup chat")
