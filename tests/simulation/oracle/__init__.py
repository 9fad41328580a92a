"""The judge. It imports nothing of the product's, and works out every due time for itself.

It sees what people say, the JSON of each commit, and each request to a provider.
"""

import json
from collections import Counter
from datetime import datetime, timedelta

from tests.simulation.oracle.alerts import check_arrival
from tests.simulation.oracle.commands import Answer, Create
from tests.simulation.oracle.contact_commands import SetForOther
from tests.simulation.oracle.interruptions import Interruptions
from tests.simulation.oracle.runs import LONG, WORD, Message, Run
from tests.simulation.oracle.wishes import require

ON_TIME = timedelta(minutes=5)
# However the faults fall, what is due is taken up within this much time of being able to run.
GRACE = timedelta(minutes=45)
# By then every hold, retry, outage and callback is over.
SETTLED = timedelta(days=3)
REPEATS, REPEAT_GAP = 4, timedelta(minutes=15)
# A snooze is of a recent delivery.
OCCURRENCES_KEPT = 200
_instant = datetime.fromisoformat


class Oracle:
    def __init__(self, people, now):
        self.people = {person.address: person for person in people}
        self.reminders = {}
        """By address and job id."""
        self.up_since = now()
        """None during an outage."""
        self.interruptions = Interruptions()
        self.due_times = 0
        self.kinds = Counter()
        """The due times of each kind of schedule."""
        self.near_clock_changes = Counter()
        """Those of them that were within a day of one."""
        self.outcomes = Counter()
        self.seen = Counter()
        self._now = now
        self._runs = {}
        self._messages = {}
        self._judged_notices = {}
        self._for_carers = []

    def committed(self, written):
        """`written` holds the sort key, the JSON and whether it is new, of each record."""

        def records(kind):
            return [(json.loads(body), new) for key, body, new in written if key.startswith(kind)]

        runs, messages, command = records("run#"), records("out#"), None
        for stored, new in records("inbox#"):
            waiting = self.people[stored["owner"]].waiting_for
            if new and waiting:
                waiting.taken_in(self._now())
        for stored, new in messages:
            if new and stored["purpose"] == "reply":
                jobs = [job for job, _ in records("job#")]
                command = self._answered(stored, [run for run, _ in runs], jobs)
        for stored, new in runs:
            if new:
                self._opened(self.people[stored["owner"]], stored)
        for stored, _ in runs:
            self._recorded(stored["owner"], stored, runs)
        for stored, new in messages:
            self._claimed(self.people[stored["owner"]], stored, new)
            if new and self.people[stored["owner"]].pair:
                self._written_to_contact(stored, command)

    def offered(self, message_id, attempt, copy):
        message = copy.message = self._messages.get(message_id)
        require(message, "a message was sent before it was stored", copy)
        require(attempt in message.objections, "a send was made before it was stored", copy)
        message.copies.append(copy)
        person, run = message.person, message.run
        words = WORD.findall(copy.text)
        theirs = set(_others_words(copy.text, person)) <= set(message.may_name)
        require(theirs and copy.to == person.address, "a message went astray", copy, person)
        if run:
            require(copy.at >= run.due, "a reminder was early", run)
            require(not message.objections[attempt], message.objections[attempt], run)
            if copy.part == "first":
                run.check_not_too_late(copy)
                require(words == [run.reminder.word], "the wrong text was sent", run)
                stale = copy.at - run.due > ON_TIME + timedelta(minutes=1)
                begun = LONG in run.reminder.word and len(message.copies) > 1
                require(not stale or begun or "was due" in copy.text, "lateness was hidden", run)
                run.check_words(copy)

    def taken(self, copy):
        if copy.arrived and len(copy.message.copies) > 1:
            copy.message.check_marked(copy)
            self.seen["marked repeats"] += "Possible repeat" in copy.text

    def audit(self):
        """No series has stopped, no command is unanswered, and settled runs are recorded truly."""
        now = self._now()
        for person in self.people.values():
            if command := person.waiting_for:
                self._require_prompt(command.said_at, "a command was never answered", command)
            self._audit_alerts(person)
            for reminder in person.reminders:
                if due := reminder.oldest_unaccounted():
                    since = max(due, person.changed_at)
                    self._require_prompt(since, "a series stopped", due, reminder, person)
        for key in [key for key, run in self._runs.items() if now - run.opened_at > SETTLED]:
            run = self._runs.pop(key)
            run.check_outcome(now)
            run.check_tried_enough(self.interruptions)
            self.outcomes[run.outcome] += 1
        while self._for_carers and now - self._for_carers[0].made_at > SETTLED:
            check_arrival(self._for_carers.pop(0), self.interruptions, now, GRACE)
        self._messages = {
            key: each for key, each in self._messages.items() if now - each.made_at <= SETTLED
        }

    def _require_prompt(self, since, complaint, *evidence):
        in_time = not self.up_since or self._now() - max(since, self.up_since) <= GRACE
        require(in_time, complaint, *evidence)

    def _audit_alerts(self, person):
        for dose, since in person.pair.owed() if person.pair else ():
            self._require_prompt(since, "a carer was never told", dose, person)

    def _written_to_contact(self, stored, command):
        message, text = self._messages[stored["id"]], _text(stored)
        if not (words := _others_words(text, message.person)):
            return
        if stored["purpose"] == "reply":
            message.may_name = [command.reminder.word] if command.reminder else []
            return
        kind, message.may_name = message.person.pair.hear(message, text, command), words
        self._judged_notices[stored["id"]] = words
        self.seen[kind] += 1
        if kind != "news of consent":
            self._for_carers.append(message)

    def _answered(self, reply, runs, jobs):
        person, text = self.people[reply["owner"]], _text(reply)
        command, person.waiting_for = person.waiting_for, None
        require(command and command.text() == reply["answers"], "a text was answered twice", reply)
        person.said.append((f"{self._now():%F %T}", reply["answers"], text))
        # What is owed by now must not be excused by a withdrawal or a late "done".
        self._audit_alerts(person)
        command.answered(Answer(text, _instant(reply["created_at"]), runs, jobs))
        person.changed_at = self._now()
        if isinstance(command, Create | SetForOther) and command.accepted(text):
            require(len(jobs) == 1, "a reminder was confirmed and not stored", command)
            self.reminders[jobs[0]["owner"], jobs[0]["id"]] = command.reminder
        self.seen[type(command).__name__] += command.accepted(text)
        return command

    def _opened(self, person, stored):
        reminder = self.reminders.get((person.address, stored["job_id"]))
        require(reminder, "a job that nobody was told of has run", stored)
        due, opened_at = _instant(stored["due_at"]), _instant(stored["opened_at"])
        following = stored["following_at"] and _instant(stored["following_at"])
        if stored["cause"] == "schedule":
            self._account(person, reminder, stored, due, opened_at)
        elif stored["cause"] == "repeat":
            allowed = reminder.until_done and stored["repeat"] <= REPEATS
            require(allowed, "a reminder nagged more than was asked", stored, reminder)
        reminder.last_opened = max(reminder.last_opened, stored["sequence"])
        run = self._runs[person.address, stored["job_id"], stored["sequence"]] = Run(
            *(person, reminder, stored["sequence"], stored["cause"], stored["original"]),
            *(due, opened_at, following),
            reminder.occurrences[stored["original"] or stored["sequence"]],
        )
        if run.cause == "snooze":
            reminder.snoozes[run.sequence] = run
        elif run.cause == "schedule" and not stored["missed"]:
            reminder.last_due = due

    def _account(self, person, reminder, stored, due, opened_at):
        """Each due time belongs to exactly one run, in order."""
        occurrences = [reminder.account_for_next() for _ in range(stored["missed"] or 1)]
        times = [each and each.due for each in occurrences]
        reminder.occurrences[stored["sequence"]] = occurrences[0]
        if len(reminder.occurrences) > OCCURRENCES_KEPT:
            del reminder.occurrences[min(reminder.occurrences)]
        self.due_times += len(times)
        evidence = times, stored, reminder, person
        require(times[0] == due, "a due time was lost, repeated or invented", *evidence)
        require(times[-1] and times[-1] <= opened_at, "a run was opened early", *evidence)
        self._count_kind(occurrences)
        if person.pair:
            # Times that were missed together are reported once, at the first.
            person.pair.dose(reminder, due)
        if stored["missed"]:
            require(opened_at - times[-1] > ON_TIME, "a punctual run was dropped", *evidence)
            require(not reminder.one_off, "a one-off was dropped for lateness", *evidence)
        if opened_at - due > GRACE:
            self._require_prompt(max(due, person.changed_at), "a series stalled", *evidence)

    def _count_kind(self, occurrences):
        for each in occurrences:
            kind, day = type(each.schedule).__name__, timedelta(days=1)
            offsets = {(each.due + n * day).astimezone(each.zone).utcoffset() for n in (-1, 1)}
            self.kinds[kind] += 1
            self.near_clock_changes[kind] += len(offsets) > 1

    def _recorded(self, address, stored, together):
        run = self._runs.get((address, stored["job_id"], stored["sequence"]))
        if run and stored["held"] and stored["stage"] == "decide" and stored["next_run_at"]:
            run.check_hold(_instant(stored["next_run_at"]), self._now())
        if run is None or run.outcome == stored["outcome"]:
            return
        first_end = run.recorded_at is None
        run.outcome, run.recorded_at = stored["outcome"], self._now()
        run.cut_short = run.may_be_cut_short(run.recorded_at, stored["held"])
        if run.outcome.startswith("skipped") and not stored["missed"]:
            # A run that is ended a second time keeps the time of the first.
            decided_at = _instant(stored["ended_at"]) if first_end else run.recorded_at
            run.check_skip(run.outcome, decided_at)
        elif first_end and run.reminder.until_done and run.outcome in ("sent", "delivered"):
            repeated = any(new and each["cause"] == "repeat" for each, new in together)
            require(repeated or not self._must_nag(run, stored), "the nagging stopped", run)

    def _must_nag(self, run, stored):
        reminder, now = run.reminder, self._now()
        upcoming = reminder.oldest_unaccounted()
        return (
            stored["repeat"] < REPEATS
            and reminder.terms.status == "active"
            and reminder.terms.done < (run.original or run.sequence)
            and reminder.last_opened == run.sequence
            and run.person.changed_at < run.opened_at
            and (not upcoming or upcoming > now + REPEAT_GAP)
        )

    def _claimed(self, person, stored, new):
        if new:
            key = person.address, stored["job_id"], stored["run"]
            run = self._runs[key] if stored["purpose"] == "run" else None
            message = self._messages[stored["id"]] = Message(person, run, self._now())
            if run:
                require(run.message is None, "a run has two messages", run)
                run.message = message
        message = self._messages.get(stored["id"])
        if message is None:
            # A notice that was parked until the person wrote.
            require(stored["purpose"] == "notice", "a settled message was reopened", stored)
            message = self._messages[stored["id"]] = Message(person, None, self._now())
            message.may_name = self._judged_notices.get(stored["id"], [])
        run = message.run
        message.first_try = stored["first_try_at"] and _instant(stored["first_try_at"])
        # A refused attempt's place is taken by the next, so each is known by its time as well.
        for number, attempt in enumerate(stored["attempts"]):
            if message.claimed_at.get(number) != attempt["at"]:
                message.claimed_at[number] = attempt["at"]
                message.objections[number] = run and run.objection(_instant(attempt["at"]))
        # A stalled worker may settle a doubt after the message has been given up for it.
        doubts = sum(each["progress"] == "unknown" for each in stored["attempts"])
        message.doubts = max(message.doubts, doubts)


def _text(message):
    return "\n".join(block["text"] for block in message["content"]["blocks"])


def _others_words(text, person):
    return [word for word in WORD.findall(text) if not word.startswith(f"p{person.address[-3:]}r")]
