"""The local host when a provider throttles, hangs or is down, and when one person has a backlog.

Name some to run only those: `python -m tests.benchmarks.bad_day hung outage`.
"""

import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from datetime import timedelta
from math import ceil
from pathlib import Path

from tests.benchmarks.laptop import SET_AT, Order, phone, serving, stock
from tests.fakes.telegram import FakeTelegram
from tests.fakes.twilio import FakeTwilio

CROWD, HUNG, BYSTANDERS = 500, 64, 100
OUTAGE_SECONDS = 30


@contextmanager
def running(env, orders, earlier_orders=()):
    """Gives the real time at which it is nine. The earlier orders have missed a week."""
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "jobs.db"
        stock(database, env, earlier_orders, SET_AT - timedelta(days=7))
        stock(database, env, orders)
        with serving(database, env) as nine_at:
            yield nine_at


def wait_until(condition, seconds):
    give_up_at = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up_at, "not all arrived"
        time.sleep(0.2)


def at_nine(count):
    return [Order(phone(person), "take the tablets", "today at 9am") for person in range(count)]


def seconds_to_last(provider, since):
    return max(sent.at for sent in provider.sent).timestamp() - since


def throttled():
    orders = [each._replace(urgent=n % 10 == 9) for n, each in enumerate(at_nine(CROWD))]
    urgent = {order.phone for order in orders if order.urgent}
    with FakeTwilio() as twilio:
        twilio.per_second = 1
        with running(twilio.env, orders) as nine_at:
            wait_until(lambda: len(twilio.sent) == CROWD, 2 * CROWD)
    assert len({sent.to for sent in twilio.sent}) == CROWD, "not each once"
    ratio = seconds_to_last(twilio, nine_at) / (CROWD - 1)
    last_urgent = max(n for n, sent in enumerate(twilio.sent, 1) if sent.to in urgent)
    print(
        f"{CROWD} at one a second: the last at {ratio:.2f}x the provider's limit, "
        f"{twilio.requests / CROWD:.2f} requests a message, "
        f"the {len(urgent)} urgent ones within the first {last_urgent}"
    )


def hung():
    seconds = [1 + number // 10 for number in range(BYSTANDERS)]
    others = [
        Order(f"telegram:{1000 + number}", "stretch", f"in {3600 + second} seconds")
        for number, second in enumerate(seconds)
    ]
    released = threading.Event()
    with FakeTwilio() as twilio, FakeTelegram() as telegram:
        twilio.route = lambda request, answer=twilio.route: released.wait() and answer(request)
        for number in range(BYSTANDERS):
            telegram.text(1000 + number, "hello")  # A bot cannot write first.
        with running(twilio.env | telegram.env, at_nine(HUNG) + others) as nine_at:
            wait_until(lambda: len(telegram.sent) == BYSTANDERS, 120)
            released.set()
    due = {str(1000 + number): nine_at + second for number, second in enumerate(seconds)}
    late = sorted(sent.at.timestamp() - due[sent.to] for sent in telegram.sent)
    p99 = late[ceil(0.99 * len(late)) - 1]
    print(f"Twilio hangs with {HUNG} due: Telegram's p99 lateness is {1000 * p99:.0f} ms")


def outage():
    with FakeTwilio() as twilio:
        twilio.outage = 503
        with running(twilio.env, at_nine(HUNG)) as nine_at:
            time.sleep(nine_at + OUTAGE_SECONDS - time.time())
            twilio.outage = None
            wait_until(lambda: len(twilio.sent) == HUNG, 300)
    after = seconds_to_last(twilio, nine_at + OUTAGE_SECONDS)
    print(f"503 for {OUTAGE_SECONDS} s with {HUNG} due: all arrived {after:.0f} s after it ended")


def backlog():
    """The host starts just before nine, so the catching up is under way at the dose's time."""
    missed = [Order(phone(1), f"blink {number}", "every minute") for number in range(90)]
    with FakeTwilio() as twilio, running(twilio.env, at_nine(1), missed) as nine_at:
        wait_until(lambda: twilio.texts(phone(0)), 120)
    [dose] = (sent for sent in twilio.sent if sent.to == phone(0))
    late = 1000 * (dose.at.timestamp() - nine_at)
    print(f"90 every-minute jobs catch up on a week: another person's dose is {late:.0f} ms late")


CASES = {case.__name__: case for case in (hung, outage, backlog, throttled)}

if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        CASES[name]()
