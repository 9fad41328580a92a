"""A provider behind the Channel port, which tells the oracle what really became of each send."""

import itertools
import random
from collections import defaultdict, deque
from datetime import timedelta

from tests.simulation.oracle.runs import LONG, Copy
from tickler.channels import errors
from tickler.channels.defaults import ChannelDefaults
from tickler.channels.events import StatusReport
from tickler.delivery.reference import Reference
from tickler.domain.content import Parcel, Part

SLOW_SECONDS = (1, 5, 14)
RETRY_AFTER = (None, timedelta(seconds=1), timedelta(seconds=20))


class Carrier(ChannelDefaults):
    """With `reports_status` it calls back and can be asked what it took, as Twilio can."""

    def __init__(self, name, faults, oracle, webhook, phone, *, reports_status):
        self.name, self.reports_status = name, reports_status
        self.down = None
        """During an outage, the kind of error that every request gets."""
        self._faults, self._timeline = faults, faults.timeline
        self._oracle, self._webhook, self._phone = oracle, webhook, phone
        self._serials = itertools.count()
        self._taken = defaultdict(lambda: deque(maxlen=50))

    def prepare(self, content, target, silence):
        text = content.text
        long = content.buttons and LONG in text
        texts = [text, "(part 2)", "(part 3)"] if long else [text]
        return Parcel(target=target, parts=tuple(Part(text=each) for each in texts))

    def send(self, target, part, *, reference, valid_for):
        faults, owner = self._faults, str(target)
        faults.may_die("death before a send", owner)
        _, message_id, attempt = Reference.read(reference)
        copy = Copy(owner, part.text, self._timeline.now())
        self._oracle.offered(message_id, attempt, copy)
        self._maybe_refuse(owner, copy)
        provider_id = self._take(copy, reference)
        faults.may_stall("slow send", owner, lengths=SLOW_SECONDS)
        faults.may_die("death after a send", owner)
        if faults.strikes("time-out, taken", owner):
            raise errors.OutcomeUnknown("it did not answer")
        return provider_id

    def find_sent(self, target, part, since):
        if self.down or not self.reports_status:
            return None
        taken = self._taken[str(target)]
        return [sid for sid, copy in taken if copy.text == part.text and copy.at >= since]

    def probe(self):
        if self.down:
            raise self.down("it is down")

    def _maybe_refuse(self, owner, copy):
        faults = self._faults
        if self.down:
            raise self.down("it is down")
        if faults.strikes("provider error", owner):
            raise errors.TryLater("it is down")
        if faults.strikes("provider throttling", owner):
            raise errors.Throttled("it is busy", random.choice(RETRY_AFTER))
        if faults.strikes("provider rejection", owner):
            copy.rejected = True
            raise errors.Rejected("it was filtered")
        if faults.strikes("time-out, not taken", owner):
            raise errors.OutcomeUnknown("it did not answer")

    def _take(self, copy, reference):
        provider_id = f"{self.name}-{next(self._serials)}"
        error = None
        if self.reports_status:
            self._taken[copy.to].append((provider_id, copy))
            if self._faults.strikes("failure after acceptance", copy.to):
                copy.rejected = random.random() < 0.3
                error = (errors.Rejected if copy.rejected else errors.Undelivered)("it was lost")
            if self._faults.strikes("callback for acceptance"):
                self._call_back(StatusReport(reference, provider_id), copy)
            self._call_back(StatusReport(reference, provider_id, not error, error), copy)
        copy.taken, copy.arrived = True, not error
        self._oracle.taken(copy)
        if copy.arrived:
            self._phone(copy.message)
        return provider_id

    def _call_back(self, report, copy):
        def heard():
            if report.error and not copy.failure_reported:
                copy.failure_reported = self._timeline.now()

        faults = self._faults
        if faults.strikes("lost callback", copy.to):
            return
        for _ in range(1 + faults.strikes("repeated callback")):
            late = faults.strikes("late callback", copy.to)
            seconds = random.choice((30, 100, 400, 7200)) if late else 4
            self._timeline.after(random.uniform(0, seconds), self._webhook, report, heard)
