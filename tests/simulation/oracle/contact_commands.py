"""What linked people say to and about each other, and what each command must mean."""

import re
from dataclasses import replace

from tests.simulation.oracle.alerts import Consent
from tests.simulation.oracle.calendar import MINUTE
from tests.simulation.oracle.commands import Command, Done
from tests.simulation.oracle.wishes import require


class ContactCommand(Command):
    """It may be refused only if the other ended the link before it was read."""

    @property
    def pair(self):
        return self.person.pair

    def text(self):
        names, word = self.pair.names, self.reminder and self.reminder.word
        own, other = names[self.person], names[self.pair.other(self.person)]
        return self.WORDS.format(word=word, value=self.value, own=own, other=other)

    def may_be_refused(self, answer):
        return not self.pair.is_linked


class GiveName(ContactCommand):
    WORDS, RECEIPT = "my name is {own}", "call you"

    def may_be_refused(self, answer):
        return False

    def apply(self, answer):
        self.person.is_named = True


class Invite(ContactCommand):
    WORDS, RECEIPT = "add {other}", r"\njoin (\w{10})"

    def may_be_refused(self, answer):
        return False

    def apply(self, answer):
        self.pair.carer, self.pair.code = self.person, re.search(self.RECEIPT, answer.text)[1]


class Join(ContactCommand):
    WORDS, RECEIPT = "join {value}", "^You are now linked"

    def may_be_refused(self, answer):
        return False

    def apply(self, answer):
        self.pair.is_linked, self.pair.code = True, None


class Remove(ContactCommand):
    WORDS, RECEIPT = "remove {other}", "is no longer your contact, and has been told"

    def apply(self, answer):
        pair = self.pair
        pair.is_linked, pair.carer, pair.asked = False, None, None
        pair.consents.clear()


class SetForOther(ContactCommand):
    """Its value, like that of `Share`, is the alert's delay in minutes."""

    RECEIPT = "^Reminder set for"

    def text(self):
        other = self.pair.names[self.pair.other(self.person)]
        request = f"remind {other} {self.reminder.terms.schedule} to {self.reminder.word}"
        return f"{request}, and tell me if they don't within {self.value} minutes"

    def apply(self, answer):
        require(self.pair.is_linked, "a reminder was set for someone who had left", self)
        owner, reminder = self.pair.other(self.person), self.reminder
        reminder.terms = replace(reminder.terms, zone=owner.zone)
        reminder.upcoming = reminder.following(self.said_at)
        owner.reminders.append(reminder)
        owner.changed_at = answer.at
        self.pair.asked = reminder, self.value * MINUTE


class Agree(ContactCommand):
    WORDS, RECEIPT = "yes", "I will tell"

    def answered(self, answer):
        if 'Which is "yes" for?' in answer.text:
            self.pair.asked = None  # They will say it in full instead.
        else:
            super().answered(answer)

    def tells_carer_of(self, reminder):
        return reminder is self.reminder

    def apply(self, answer):
        require(self.pair.asked, "a yes was taken for a question that had gone", self)
        (reminder, delay), self.pair.asked = self.pair.asked, None
        self.pair.consents[reminder] = Consent(delay, answer.at)


class Decline(Agree):
    WORDS, RECEIPT = "no", "will hear nothing of"

    def apply(self, answer):
        self.pair.asked = None


class Share(Agree):
    WORDS = "tell {other} if I miss {word} within {value} minutes"

    def apply(self, answer):
        self.pair.consents[self.reminder] = Consent(self.value * MINUTE, answer.at)


class StopTelling(Decline):
    WORDS = "stop telling {other} about {word}"

    def apply(self, answer):
        del self.pair.consents[self.reminder]


class Confirm(Done):
    """Its value is the due time that is meant: here that is not left to the product."""

    MAY_BE_REFUSED = False

    def taken_in(self, now):
        if dose := self.person.pair.dose(self.reminder, self.value):
            dose.done_taken_in = now

    def answered(self, answer):
        """After an apology they know that it was not recorded, so an alert is right."""
        super().answered(answer)
        if dose := self.person.pair.dose(self.reminder, self.value):
            dose.done_taken_in = None
            dose.done_read = answer.at if self.accepted(answer.text) else None
