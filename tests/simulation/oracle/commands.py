"""What people say, and what each command must mean once its receipt is stored."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from tests.simulation.oracle.calendar import MINUTE, Once, first_showing, spoken, times_on
from tests.simulation.oracle.wishes import (
    Again,
    Person,
    Reminder,
    Stretch,
    Terms,
    after,
    before,
    require,
)

SPANS_REMEMBERED = timedelta(days=4)
SAME_DOSE = timedelta(hours=3)


@dataclass
class Answer:
    """The commit that answered a command."""

    text: str
    at: datetime
    runs: list
    """Those that it wrote, as stored; and so for `jobs`."""
    jobs: list


@dataclass
class Command:
    person: Person = field(repr=False)
    said_at: datetime
    reminder: Reminder | None = None
    value: object = None

    WORDS = ""
    RECEIPT = ""
    MAY_BE_REFUSED = False

    def text(self):
        return self.WORDS.format(word=self.reminder and self.reminder.word, value=self.value)

    def accepted(self, reply):
        return bool(re.search(self.RECEIPT, reply))

    def answered(self, answer):
        """A refusal or an apology changes nothing here, so any change behind it is caught."""
        person = self.person
        earlier = person.snapshot()
        if self.accepted(answer.text):
            self.apply(answer)
        else:
            excused = self.may_be_refused(answer) or answer.text.startswith("Sorry")
            require(excused, "a command was refused", self.text(), answer.text)
        changed = person.snapshot() != earlier and not isinstance(self, Undo)
        person.undoable = earlier if changed else None
        if person.zone != earlier[0] or isinstance(self, Travel):
            person.travelled_at = answer.at

    def apply(self, answer):
        raise NotImplementedError

    def may_be_refused(self, answer):
        reminder = self.reminder
        may_be_over = reminder and (reminder.one_off or reminder.has_ended(answer.at))
        return self.MAY_BE_REFUSED or may_be_over

    def taken_in(self, now):
        """It has been stored, to be read."""

    def tells_carer_of(self, reminder):
        return False

    def _stop(self, answer, status):
        """A carer must hear of the first time that this drops."""
        pair, reminder = self.person.pair, self.reminder
        if pair and (due := reminder.next_delivery()):
            pair.dose(reminder, due)
        reminder.retime(answer.at, status=status)

    def _check_names(self, moment, answer, ending=""):
        said = spoken(moment.astimezone(self.person.zone).time())
        exact = rf"at {said}(?: \({self.person.zone.key}\))?{ending}\."
        exact += rf"|I will remind you (?:(?! at ).)* at {said}"
        require(re.search(exact, answer.text), "a receipt is untrue", said, self, answer.text)

    def _check_next_time(self, answer):
        upcoming = self.reminder.next_delivery()
        if upcoming and upcoming > answer.at:
            self._check_arrival(answer)

    def _check_arrival(self, answer):
        """A time that quiet hours will hold is given with when it will really come."""
        upcoming = self.reminder.next_delivery()
        due, arrives = self.person.next_arrival(self.reminder)
        if "That is in your quiet hours" in answer.text:
            require(arrives != upcoming, "a receipt tells of a hold that is not", self, answer.text)
            self._check_names(upcoming, answer)
        elif due:
            self._check_names(arrives, answer, ", after your quiet hours" * (arrives > due))


class Create(Command):
    RECEIPT = "^Reminder set"

    def text(self):
        nagging = " until I say done" * self.reminder.until_done
        return self.reminder.terms.schedule.request(self.reminder.word) + nagging

    def apply(self, answer):
        person, reminder = self.person, self.reminder
        reminder.terms = Terms(reminder.terms.schedule, person.zone, despite=person.quiet)
        reminder.upcoming = reminder.following(self.said_at)
        person.reminders.append(reminder)
        require(f'"{reminder.word}"' in answer.text, "a request was misread", self, answer.text)
        self._check_arrival(answer)


class Move(Command):
    WORDS, RECEIPT = "move {word} to {value}", "^Updated|^Nothing changed"

    def apply(self, answer):
        former = self.reminder.terms
        self.reminder.retime(
            answer.at, schedule=self.value, zone=self.person.zone, despite=self.person.quiet
        )
        changed = self.reminder.terms != former
        require(changed == answer.text.startswith("Updated"), "a receipt is untrue", self, answer)
        recent = after(former.skips, answer.at - timedelta(days=1))
        moved = (
            _just(due, answer.at) for skip in recent if (due := self._moved(skip.start, former))
        )
        if former.schedule != self.value:
            self.reminder.change(skips=(*before(former.skips, answer.at), *moved))
            self.reminder.change(again=self._again(former, *answer.jobs))
        self._check_next_time(answer)

    def _again(self, former, job):
        """The time that came last is followed too, but not on to one that was due anyway."""
        if not job["last_run_at"] or isinstance(former.schedule, Once):
            return None
        last, sequence = datetime.fromisoformat(job["last_run_at"]), job["latest_occurrence"]
        was = former.again
        if not (was and (was.last_sequence == sequence or was.due == last)):
            was = Again(sequence, last, last, sequence)
        due = self._moved(was.due, former)
        day = due and times_on(due.astimezone(former.zone).date(), former.schedule, former.zone)
        is_followed = due and (due == was.due or due not in day)
        return replace(was, due=due, last_sequence=sequence) if is_followed else None

    def _moved(self, due, former):
        """A skipped time follows across midnight, or in its day by place or nearness."""
        day = due.astimezone(former.zone).date()
        were, are = (times_on(day, each, former.zone) for each in (former.schedule, self.value))
        close = self.value.after(due - timedelta(hours=4), former.zone)
        if were == [due] and close < due + timedelta(hours=4) and close not in are:
            return close
        if len(were) == len(are):
            return dict(zip(were, are, strict=True)).get(due)
        for new in are if were else ():
            if _nearest(are, due) == new and _nearest(were, new) == due:
                return new
        return None


class Pause(Command):
    WORDS, RECEIPT = "pause {word}", "^Paused"

    def apply(self, answer):
        self._stop(answer, "paused")


class Resume(Command):
    WORDS, RECEIPT = "resume {word}", "^Resumed"

    def apply(self, answer):
        self.reminder.retime(answer.at, since=self.said_at, status="active")
        self._check_next_time(answer)


class Delete(Command):
    WORDS, RECEIPT = "delete {word}", "^Deleted"

    def apply(self, answer):
        self._stop(answer, "deleted")


class Mute(Command):
    WORDS, RECEIPT = "mute {word} for {value} minutes", "^Muted"
    MAY_BE_REFUSED = True  # An outage may outlast it.

    def apply(self, answer):
        mute = Stretch(self.said_at, self.said_at + self.value * MINUTE, answer.at)
        earlier = after(before(self.reminder.terms.mutes, answer.at), answer.at - SPANS_REMEMBERED)
        self.reminder.change(mutes=(*earlier, mute))
        self._check_names(mute.end, answer)


class Unmute(Command):
    WORDS, RECEIPT = "unmute {word}", "^Unmuted"
    MAY_BE_REFUSED = True

    def apply(self, answer):
        self.reminder.change(mutes=before(self.reminder.terms.mutes, self.said_at))
        self._check_next_time(answer)


class Skip(Command):
    WORDS, RECEIPT = "skip the next {word}", "^Skipping"
    MAY_BE_REFUSED = True

    def apply(self, answer):
        due = self.reminder.next_delivery()
        require(due, "a time that is not coming was skipped", self, answer.text)
        earlier = after(self.reminder.terms.skips, answer.at - SPANS_REMEMBERED)
        self.reminder.change(skips=(*earlier, _just(due, answer.at)))
        snooze = self.reminder.snoozes.get(self.reminder.terms.snooze)
        if snooze and snooze.lands_on(due):
            self.reminder.change(snooze=None)
        self._check_next_time(answer)


class Snooze(Command):
    WORDS, RECEIPT = "snooze {word} for {value} minutes", "^Snoozed"
    MAY_BE_REFUSED = True

    def apply(self, answer):
        until = self.said_at + self.value * MINUTE
        made = [run for run in answer.runs if run["cause"] == "snooze" and not run["started_at"]]
        dues = [datetime.fromisoformat(run["due_at"]) for run in made]
        require(dues == [until], "a snooze was not stored as asked", self, dues)
        done = min(self.reminder.terms.done, made[0]["original"] - 1)
        self.reminder.change(snooze=made[0]["sequence"], done=done)
        self._check_names(until, answer)


class Done(Skip):
    WORDS, RECEIPT = "done {word}", "^Done"

    def apply(self, answer):
        if answer.text.startswith("Done early"):
            self._early(answer)
            return
        # Which delivery was meant is the product's to say; that it then stops is checked here.
        [job] = answer.jobs or [{"done": self.reminder.terms.done}]
        require(job["done"] >= max(1, self.reminder.terms.done), "nothing was marked done", self)
        self.reminder.change(done=job["done"])

    def _early(self, answer):
        """It is the event that is done, so none of its warnings is wanted."""
        terms, due = self.reminder.terms, self.reminder.next_delivery()
        if event := due and terms.schedule.event(due, terms.zone):
            every_warning = replace(_just(event, answer.at), start=due)
            self.reminder.change(skips=(*terms.skips, every_warning))
            self._check_next_time(answer)
        else:
            super().apply(answer)


class DoneAndCount(Command):
    """Of a reminder that counts from completion, as is the next."""

    WORDS, RECEIPT = "done {word}", "^Done|^Already"

    def apply(self, answer):
        terms = self.reminder.terms
        if answer.text.startswith("Already"):
            again = terms.counted_from and self.said_at - terms.counted_from <= SAME_DOSE
            require(again, "a done was not counted", self, answer.text)
            return
        schedule = terms.schedule.done_at(self.said_at, terms.zone)
        [job] = answer.jobs
        self.reminder.retime(
            answer.at, schedule=schedule, counted_from=self.said_at, done=job["done"]
        )
        self._check_next_time(answer)


class SkipAndCount(Command):
    WORDS, RECEIPT = "skip the next {word}", "^Updated|^Skipp"

    def apply(self, answer):
        terms = self.reminder.terms
        since = max(terms.schedule.due(terms.zone), answer.at)
        self.reminder.retime(answer.at, schedule=terms.schedule.done_at(since, terms.zone))
        self._check_next_time(answer)


class QuietHours(Command):
    RECEIPT = "^Quiet hours"

    def text(self):
        hours = self.value
        return f"quiet hours {f'{spoken(hours.start)} to {spoken(hours.end)}' if hours else 'off'}"

    def may_be_refused(self, answer):
        """The same hours again change nothing, but may let go of a run whose hold is over."""
        return self.value == self.person.quiet and answer.text.startswith("Sending what was held")

    def apply(self, answer):
        self.person.quiet = self.value


class Travel(Command):
    WORDS, RECEIPT = "timezone {value.key}", "^Your time zone is now"

    def apply(self, answer):
        self.person.zone = self.value
        for reminder in self.person.live():
            if not reminder.one_off and reminder.terms.zone != self.value:
                self._move(reminder, answer.at)

    def _move(self, reminder, now):
        """A skipped time moves with its reminder. One that would have nothing left stays."""
        former, would_be = reminder.terms, reminder.following(now)
        if former.status == "active" and not (would_be and former.schedule.after(now, self.value)):
            return
        reminder.retime(now, zone=self.value)
        if reminder.following(now) != would_be:
            moved = (self._moved(skip, former.zone, now) for skip in after(former.skips, now))
            reminder.change(skips=(*before(former.skips, now), *moved))

    def _moved(self, skip, former_zone, now):
        """One for an event that was done early runs from its first warning to the event."""
        last = skip.end - timedelta(microseconds=1)
        walls = (each.astimezone(former_zone) for each in (skip.start, last))
        first, last = (first_showing(wall.date(), wall.time(), self.value) for wall in walls)
        return replace(_just(last, now), start=first)


class Undo(Command):
    WORDS, RECEIPT = "undo", "^Undone"

    def apply(self, answer):
        person = self.person
        person.zone, person.quiet, earlier = person.undoable
        for reminder in person.reminders:
            former = earlier.get(reminder) or replace(reminder.terms, status="deleted")
            if former != reminder.terms:
                self._revert(reminder, former, answer.at)

    def _revert(self, reminder, former, now):
        """Only what is to come changes, from the moment of asking."""
        current, asked = reminder.terms, self.said_at
        reminder.owe_until(now)
        reminder.terms = replace(
            former,
            mutes=before(current.mutes, asked) + after(former.mutes, asked),
            skips=before(current.skips, asked) + after(former.skips, asked),
        )
        if former.timing != current.timing:
            reminder.retime(now, since=asked)


def _nearest(times, moment):
    return min(times, key=lambda each: abs(each - moment))


def _just(moment, asked_at):
    return Stretch(moment, moment + timedelta(microseconds=1), asked_at)
