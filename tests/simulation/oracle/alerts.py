"""What two linked people have agreed, and what the carer must and must not hear."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.simulation.oracle.calendar import names_of, spoken
from tests.simulation.oracle.runs import MOST_COPIES, WORD, Message
from tests.simulation.oracle.wishes import Person, Reminder, require

# The stated limit on how long an alert waits for a message that is still unread.
LONGEST_WAIT = timedelta(minutes=10)
_ALERT = re.compile("^Not confirmed: |^Not delivered: | had turned off ")
_FOLLOW_UP = " has now confirmed "


@dataclass(eq=False)
class Dose:
    """A due time that a carer may have to hear of."""

    due: datetime
    alert_at: datetime
    done_taken_in: datetime | None = None
    done_read: datetime | None = None
    alert: Message | None = None
    follow_up: Message | None = None

    def owed_since(self):
        """From when the carer has been owed a message that is not yet stored, if they are."""
        if self.alert:
            return None if self.follow_up else self.done_read
        return None if self.done_read else self.alert_at

    def raise_alert(self, message, owner):
        now, taken_in = message.made_at, self.done_taken_in
        in_time = taken_in and taken_in < self.alert_at and now < self.alert_at + LONGEST_WAIT
        is_done = in_time or self.done_read
        require(not is_done, "a confirmed dose raised an alert", self, owner)
        require(now >= self.alert_at, "an alert was early", self, now)
        require(not self.alert, "a dose raised two alerts", self, now)
        self.alert = message

    def follow(self, message):
        require(self.alert and self.done_read, "a follow-up is untrue", self)
        require(not self.follow_up, "an alert was followed up twice", self)
        self.follow_up = message


@dataclass(eq=False)
class Consent:
    delay: timedelta
    given_at: datetime
    doses: dict = field(default_factory=dict)
    """By due time."""

    def dose(self, due):
        """None for a time from before the consent, which is no business of the carer's."""
        if due < self.given_at:
            return None
        return self.doses.setdefault(due, Dose(due, due + self.delay))


@dataclass(eq=False)
class Pair:
    """Whoever sends the invitation is the carer, until the link ends."""

    names: dict[Person, str]
    carer: Person | None = None
    code: str | None = None
    is_linked: bool = False
    asked: tuple[Reminder, timedelta] | None = None
    """The alert that is waiting for a yes or a no."""
    consents: dict[Reminder, Consent] = field(default_factory=dict)

    def other(self, person):
        return next(each for each in self.names if each is not person)

    def dose(self, reminder, due):
        return self.consents[reminder].dose(due) if reminder in self.consents else None

    def owed(self):
        """Each dose about which a message is owed, and since when."""
        doses = (dose for consent in self.consents.values() for dose in consent.doses.values())
        return [(dose, since) for dose in doses if (since := dose.owed_since())]

    def hear(self, message, text, command):
        """Judge a notice that names the other's reminder, and say what kind it is.

        `command` is that which the same commit answered, if any.
        """
        [word] = WORD.findall(text)
        owner = self.other(message.person)
        reminder = next(each for each in owner.reminders if each.word == word)
        if not (_ALERT.search(text) or _FOLLOW_UP in text):
            is_news = command and command.tells_carer_of(reminder)
            require(is_news, "a contact was told what was not theirs to hear", text, command)
            return "news of consent"
        consent = self.consents.get(reminder)
        require(consent, "a carer was told without consent", text, owner)
        doses = [each for each in consent.doses.values() if _names(text, each, owner, message)]
        require(doses, "a carer was told of a time that is not shared", text, consent, owner)
        if _FOLLOW_UP in text:
            doses[-1].follow(message)
            return "follow-ups"
        doses[-1].raise_alert(message, owner)
        return "alerts"


def check_arrival(message, interruptions, now, patience):
    """It gets through soon after its provider works, whatever the carer's quiet hours."""
    copies = message.copies
    lost = [copy for copy in copies if copy.taken and not copy.arrived]
    if len(lost) > 1 or message.doubts >= MOST_COPIES or any(copy.rejected for copy in copies):
        return
    if lost and not lost[0].failure_reported:
        return
    since = lost[0].failure_reported if lost else message.made_at
    arrived_at = next((copy.at for copy in copies if copy.arrived), now)
    clear = interruptions.longest_clear(message.person.channel, since, arrived_at)
    require(clear < patience, "a carer's message was lost or held back", message)


def _names(text, dose, owner, message):
    due, today = (at.astimezone(owner.zone) for at in (dose.due, message.made_at))
    days = names_of(due.date(), today.date())
    return any(f"due {day} at {spoken(due.time())} their time" in text for day in days)
