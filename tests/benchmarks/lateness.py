"""From a reminder's due time to its arrival at the carrier, with and without slow tasks running."""

import tempfile
import time
from math import ceil
from pathlib import Path

from tests.benchmarks.carrier import running_carrier
from tests.benchmarks.laptop import Order, in_new_process, phone, serving, stock

SECONDS = 30
EACH_SECOND = 10
SLOW_TASKS = 50
# The tasks start and end while reminders are falling due, since those are their busy moments.
TASKS_START = 2
MODEL_SECONDS = 20


def order(person, second, kind):
    return Order(phone(person), "say good morning", f"in {3600 + second} seconds", kind)


def serve(database, carrier, env, count):
    with serving(database, env) as nine_at:
        carrier.wait_for(count)
    return nine_at


def measure(carrier, tasks):
    """Each reminder's lateness in seconds, least first."""
    from tests.fakes.anthropic import FakeAnthropic, says

    seconds = [second for second in range(SECONDS) for _ in range(EACH_SECOND)]
    orders = [order(person, second, "reminder") for person, second in enumerate(seconds)]
    orders += [order(len(seconds) + task, TASKS_START, "task") for task in range(tasks)]
    asked_at = []

    def slowly(_request):
        asked_at.append(time.time())
        time.sleep(MODEL_SECONDS)
        return says("Good morning.")

    with FakeAnthropic() as model, tempfile.TemporaryDirectory() as folder:
        model.always(slowly)
        env = carrier.env | {"ANTHROPIC_API_KEY": model.KEY, "ANTHROPIC_BASE_URL": model.url}
        database = Path(folder) / "jobs.db"
        stock(database, env, orders)
        nine_at = in_new_process(serve, database, carrier, env, len(orders))
    arrivals = carrier.collect()
    assert sorted(each.to for each in arrivals) == [each.phone for each in orders], "not each once"
    at_once = sum(at - asked_at[0] < MODEL_SECONDS for at in asked_at)
    assert at_once == tasks, f"{at_once} tasks ran at once, not {tasks}"
    arrived = {each.to: each.at - nine_at for each in arrivals}
    return sorted(arrived[phone(person)] - second for person, second in enumerate(seconds))


def main():
    print(f"{EACH_SECOND} reminders each second for {SECONDS} s; lateness in ms")
    with running_carrier() as carrier:
        for tasks in (0, SLOW_TASKS):
            late = [1000 * seconds for seconds in measure(carrier, tasks)]
            p50, p99 = (late[ceil(share * len(late)) - 1] for share in (0.5, 0.99))
            print(
                f"  {tasks:2} slow tasks: least {late[0]:.1f}, median {p50:.0f}, "
                f"p99 {p99:.0f}, most {late[-1]:.0f}"
            )
            assert late[0] >= 0, "one was early"


if __name__ == "__main__":
    main()
