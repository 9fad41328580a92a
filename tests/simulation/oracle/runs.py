"""What really happened to each run and message, to hold against what the engine recorded."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.simulation.oracle.calendar import names_of, spoken
from tests.simulation.oracle.wishes import Occurrence, Person, Reminder, require, within

LONG = "long"
"""A reminder whose word ends in this is sent in three parts."""
WORD = re.compile(r"\bp\d+r\d+[a-z]*")
MARK = "Possible repeat"
LAST = "This is the last one."
MOST_COPIES = 3
# With a provider working for this long, a message gets through in spite of the other faults.
LONG_ENOUGH = timedelta(minutes=14)
SENDING_TIME = timedelta(minutes=1)
TOGETHER = timedelta(minutes=5)


@dataclass(slots=True)
class Copy:
    """One request to the provider."""

    to: str
    text: str
    at: datetime
    taken: bool = False
    arrived: bool = False
    rejected: bool = False
    failure_reported: datetime | None = None
    message: "Message | None" = field(default=None, repr=False)

    @property
    def part(self):
        if self.text.startswith("(part "):
            return self.text
        return "marker" if "the next part" in self.text else "first"


@dataclass(slots=True)
class Message:
    person: Person = field(repr=False)
    run: "Run | None" = field(repr=False)
    made_at: datetime
    first_try: datetime | None = None
    claimed_at: dict = field(default_factory=dict)
    doubts: int = 0
    objections: dict = field(default_factory=dict)
    """For each attempt that was claimed, why it should not have been, if there is a reason."""
    copies: list[Copy] = field(default_factory=list)
    may_name: list[str] = field(default_factory=list)
    """Another person's reminders that it has been found to have the right to speak of."""

    def check_marked(self, copy):
        """What the person has already had may come again only with a warning."""
        had = [each.part for each in self.copies if each.arrived and each is not copy]
        warned = MARK in copy.text or any(e.taken and e.part == "marker" for e in self.copies)
        require(warned or copy.part not in had, "a repeat was not marked", self, self.run)


@dataclass(slots=True)
class Run:
    person: Person
    reminder: Reminder
    sequence: int
    cause: str
    original: int | None
    due: datetime
    opened_at: datetime
    following: datetime | None
    occurrence: Occurrence
    outcome: str = "pending"
    recorded_at: datetime | None = None
    message: Message | None = None
    cut_short: bool = False
    """Something else had a reason to end it before its deadline."""

    def objection(self, now):
        """Why the person does not want this now; None if they do."""
        terms = self.reminder.terms
        if terms.status == "deleted" or (terms.status == "paused" and self.cause != "snooze"):
            return f"a {terms.status} reminder was sent"
        if terms.mutes:
            mutes = within(terms.mutes, self.due) + within(terms.mutes, now)
            # A snooze is a wish to hear of it again, so only a later mute stops one.
            if any(self.cause != "snooze" or mute.asked_at > self.opened_at for mute in mutes):
                return "a muted reminder was sent"
        if terms.skips and self.cause != "snooze" and within(terms.skips, self.due):
            return "a skipped reminder was sent"
        if terms.done >= (self.original or self.sequence) or terms.is_done_already(self.due):
            return "a reminder that was done was sent again"
        if self._was_counted_from():
            return "a reminder was sent after the done that it counts from"
        if self.cause == "snooze" and terms.snooze != self.sequence:
            return "a snooze that was replaced or undone was sent"
        # Quiet hours are read but not locked, so a change in the same instant may be missed.
        delayed = self.message and self.message.first_try and self.message.first_try < now
        only_just = delayed and now - self.due < timedelta(hours=1)
        if self._in_quiet_hours(now) and self.person.changed_at < now and not only_just:
            return "a reminder was sent in quiet hours"
        return None

    def _was_counted_from(self):
        """A snooze takes a done back."""
        done_at = self.reminder.terms.counted_from
        snooze = self.reminder.snoozes.get(self.reminder.terms.snooze)
        taken_back = done_at and snooze and snooze.opened_at >= done_at
        return done_at and done_at >= self.occurrence.due and not taken_back

    def check_words(self, copy):
        """It has the amount and the place of its own date, or says when its event is."""
        occurrence = self.occurrence
        due, schedule, zone = occurrence.due, occurrence.schedule, occurrence.zone
        for words in schedule.words(due, zone):
            require(words in copy.text, f"a message does not say {words!r}", copy, self)
        # A new time zone moves an event, and may change which time is the last.
        if self.person.travelled_at >= due:
            return
        if event := occurrence.event:
            local = event.astimezone(self.person.zone)
            days = (at.astimezone(self.person.zone).date() for at in (self.opened_at, copy.at))
            names = "|".join(name for today in days for name in names_of(local.date(), today))
            said = re.search(rf"That (is|was) ({names}) at {spoken(local.time())}\.", copy.text)
            require(said, "a warning does not say when its event is", event, copy, self)
        elif not self.reminder.one_off:
            is_last = schedule.after(due, zone) is None
            require(is_last == (LAST in copy.text), "the last is not the one called so", copy, self)

    def check_hold(self, until, now):
        event = self.occurrence.event
        too_long = event and now < event <= until and self.person.travelled_at < self.due
        require(not too_long, "a warning was held until its event", event, until, self)

    def check_skip(self, outcome, now):
        """Nothing is dropped that the person did not ask to have dropped."""
        person, reminder = self.person, self.reminder
        terms = reminder.terms
        if outcome == "skipped_muted":
            asked = within(terms.mutes, self.due) or within(terms.mutes, now)
        elif outcome == "skipped_overlap" and self.cause == "repeat":
            asked = reminder.last_opened > self.sequence or reminder.owed
        elif outcome == "skipped_overlap" and self.cause == "snooze":
            asked = self._doubles_a_due_time()
        elif outcome == "skipped_overlap":
            overtaken = reminder.counted_to > self.due or (reminder.upcoming or now) <= now
            asked = overtaken and self._could_have_been_held()
        else:
            was_done = terms.counted_from and terms.counted_from >= self.due
            asked = outcome == "skipped_by_user" and (
                self.objection(now) or was_done or terms.status != "active"
            )
        require(asked or person.changed_at >= now, f"a run was {outcome} for no reason", self, now)

    def check_outcome(self, now):
        """Called once all news of it is in."""
        copies = self.message.copies if self.message else []
        parts = {"first", "(part 2)", "(part 3)"} if LONG in self.reminder.word else {"first"}
        arrived = parts <= {copy.part for copy in copies if copy.arrived}
        match self.outcome:
            case "pending":
                true = False
            case "delivered":
                true = arrived
            case "sent":
                true = parts <= {c.part for c in copies if c.taken and not c.failure_reported}
            case "unconfirmed":
                true = self.message is not None
            case "failed":
                true = not arrived and self.message is not None
            case _:
                true = not arrived
        require(true, f"a run is recorded as {self.outcome}, which is untrue", self, now)

    def lands_on(self, due):
        return due > self.opened_at and abs(due - self.due) <= TOGETHER

    def _doubles_a_due_time(self):
        """A snooze may give way only to a time that is itself wanted."""
        reminder, terms = self.reminder, self.reminder.terms
        upcoming = reminder.upcoming
        while upcoming and upcoming < self.due - TOGETHER:
            upcoming = reminder.following(upcoming)
        times = filter(None, (reminder.last_due, *(each.due for each in reminder.owed), upcoming))
        return any(self.lands_on(t) and not within(terms.mutes + terms.skips, t) for t in times)

    def deadline(self):
        """Halfway to the next time or, with none, a day."""
        if not self.following:
            return self.due + timedelta(hours=24)
        return self.due + (self.following - self.due) / 2

    def check_not_too_late(self, copy):
        """One that is first free to go past halfway, as after a hold, has half of what is left."""
        first_try = self.message.first_try
        if self.following and first_try <= self.deadline():
            limit = self.deadline()
        elif self.following:
            limit = max(first_try, first_try + (self.following - first_try) / 2)
        else:
            limit = first_try + timedelta(hours=24)
        require(copy.at <= limit + SENDING_TIME, "a dose came after its deadline", self)
        event = self.occurrence.event
        if event and event > first_try and self.person.travelled_at < self.occurrence.due:
            require(copy.at <= event + SENDING_TIME, "a warning was tried after its event", self)

    def may_be_cut_short(self, now, held):
        """A change can bring the next time nearer. One in doubt that is dropped is unconfirmed."""
        replaced = self.cause != "schedule" and self.reminder.last_opened > self.sequence
        dropped = replaced or self.objection(now)
        return (
            held
            or self.person.changed_at >= self.opened_at
            or (self.outcome == "unconfirmed" and dropped)
        )

    def check_tried_enough(self, interruptions):
        """A message arrives whenever its provider recovers before the deadline."""
        message = self.message
        if self.outcome not in ("failed", "unconfirmed"):
            return
        lost = sum(copy.taken and not copy.arrived for copy in message.copies)
        if lost > 1 or message.doubts >= MOST_COPIES or any(c.rejected for c in message.copies):
            return
        # A failure that is reported late leaves no time for its retry.
        since = self.recorded_at if lost else message.made_at
        deadline, event = self.deadline(), self.occurrence.event
        if event and event > (message.first_try or message.made_at):
            deadline = min(deadline, event)
        clear = interruptions.longest_clear(self.person.channel, since, deadline)
        require(
            clear < LONG_ENOUGH or self.cut_short,
            "a message that could have arrived was lost",
            self,
        )

    def _could_have_been_held(self):
        return self.person.quiet or self.person.changed_at >= self.opened_at

    def _in_quiet_hours(self, now):
        person = self.person
        has_moved = self.occurrence.event and person.travelled_at >= self.due
        is_held = self.cause == "schedule" and person.hold_ends(self.reminder, self.occurrence, now)
        return is_held and not has_moved
