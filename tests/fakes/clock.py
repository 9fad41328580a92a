from datetime import UTC, datetime, timedelta


class FakeClock:
    """Stands still until a test, or a sleep, moves it."""

    def __init__(self, now="2027-01-04T08:00-05:00"):
        self.set(now)

    def now(self):
        return self._now

    def set(self, moment):
        moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        self._now = moment.astimezone(UTC)

    def advance(self, **amount):
        self._now += timedelta(**amount)

    def sleep(self, seconds):
        self.advance(seconds=seconds)
