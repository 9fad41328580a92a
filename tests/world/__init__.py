"""Tickler as people meet it: webhooks in, provider requests out, on a clock that a test moves."""

from contextlib import suppress
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from tickler.domain.address import Address
from tickler.domain.job import Job
from tickler.domain.lane import Lane
from tickler.domain.run import Run
from tickler.domain.user import User

ALICE = "+14155550100"
BOB = "+14155550101"
STRANGER = "+14155550199"
NEW_YORK = ZoneInfo("America/New_York")
PREFIX = "⏰ [Background Job]\n\n"


class Death(BaseException):
    """Stands for `kill -9`: no handler in the product catches it."""


class MortalClock:
    """The product reads the time between any two steps, so this can end it between any two."""

    def __init__(self, clock):
        self._clock = clock
        self.dies_when = None

    def now(self):
        if self.dies_when and self.dies_when():
            self.dies_when = None
            raise Death
        return self._clock.now()

    def sleep(self, seconds):
        self._clock.sleep(seconds)


class World:
    """It starts on Monday 4 January 2027 at 08:00 in New York. Bare times are that zone's."""

    def __init__(self, host, clock, model, twilio, slack, telegram):
        self.host, self.clock, self.model = host, clock, model
        self.twilio, self.slack, self.telegram = twilio, slack, telegram
        self._mortal = MortalClock(clock)
        self._env = {
            **twilio.env,
            **slack.env,
            **telegram.env,
            "ANTHROPIC_API_KEY": model.KEY,
            "ANTHROPIC_BASE_URL": model.url,
            "TICKLER_ALLOW": f"{ALICE},{BOB},slack:{slack.team},telegram:1001,telegram:1002",
            "TICKLER_TIMEZONE": NEW_YORK.key,
            "TICKLER_PUBLIC_URL": twilio.public_url,
        }
        self.configure()

    def configure(self, **settings):
        """Restart with these settings changed. An empty one is unset."""
        self._env |= settings
        self.host.start(self._env, self.clock, self._mortal)

    # What people do

    def post(self, webhook):
        """Deliver a fake's webhook, and do none of the work that follows."""
        return self.host.request("POST", *webhook)

    def receive(self, webhook):
        answer = self.post(webhook)
        assert answer.status == 200, answer
        self.work()

    def text(self, text, sender=ALICE, **options):
        """Write by SMS, or on WhatsApp as `whatsapp:+1...`. Returns all that came back at once."""
        before = len(self.twilio.texts(sender))
        self.receive(self.twilio.text(sender, text, **options))
        return "\n".join(self.twilio.texts(sender)[before:])

    def deliveries(self, to=ALICE):
        """The scheduled messages that reached a phone, without their prefix."""
        texts = self.twilio.texts(to)
        return [text.removeprefix(PREFIX) for text in texts if text.startswith(PREFIX)]

    def arrivals(self, to=ALICE):
        """The same, each after its day and time in New York: "Tue 5 09:00 take pills"."""
        sent = (each for each in self.twilio.sent if each.to == to and each.text.startswith(PREFIX))
        return [
            f"{s.at.astimezone(NEW_YORK):%a %-d %H:%M} {s.text.removeprefix(PREFIX)}" for s in sent
        ]

    # Time

    def moment(self, when):
        """`"09:00"` is the next such time; anything longer is an ISO date and time."""
        if len(when) > len("00:00:00.000000"):
            moment = datetime.fromisoformat(when)
            return moment if moment.tzinfo else moment.replace(tzinfo=NEW_YORK)
        now = self.clock.now().astimezone(NEW_YORK)
        moment = datetime.combine(now.date(), time.fromisoformat(when), NEW_YORK)
        if moment < now:
            moment = moment + timedelta(days=1)
        return moment

    def jump_to(self, when):
        """Time passes with Tickler not running."""
        self.clock.set(self.moment(when))

    def run_until(self, when, or_until=lambda: False):
        """Time passes with Tickler running: it ticks at each moment that anything waits for."""
        end, stuck_at = self.moment(when), None
        while (due := self._soonest()) and due[0] <= end:
            assert due != stuck_at, f"{due} is due, and no worker moves it on"
            stuck_at = due
            self.clock.set(max(due[0], self.clock.now()))
            self.tick()
            if or_until():
                return
        self.clock.set(max(end, self.clock.now()))

    def tick(self):
        self.host.tick()
        self.work()

    def work(self, *, lanes=tuple(Lane), copies=1):
        """Hand out the queued messages, and those that they cause, each `copies` times."""
        while messages := [message for lane in lanes for message in self.host.take(lane)]:
            for handle in messages * copies:
                with suppress(Death):
                    assert handle(), "a step failed; see the log"

    def die_when(self, condition):
        """End the worker, once, as soon as the condition holds."""
        self.host.policed = False
        self._mortal.dies_when = condition

    # What is stored

    def user(self, who=ALICE):
        return self._unit().get(User, Address.parse(who).user_id)

    def jobs(self, who=ALICE):
        found = self._unit().find(Job, Address.parse(who).user_id)
        return sorted(found, key=lambda job: (job.created_at, job.prompt))

    def job(self, who=ALICE):
        [job] = self.jobs(who)
        return job

    def runs(self, job):
        """Oldest first."""
        return self._unit().find(Run, job.owner, f"{job.id}#")

    def outcomes(self, job):
        return [run.outcome.value for run in self.runs(job)]

    def _unit(self):
        return self.host.app.store.begin()

    def _soonest(self):
        items = self.host.app.store.table.scan()
        return min(
            ((i.next_run_at, i.key, i.version) for i in items if i.next_run_at), default=None
        )
