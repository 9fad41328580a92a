"""What a task's use of the model will roughly cost."""

from datetime import timedelta
from itertools import takewhile

from tickler.domain.job import Job

_MONTH = timedelta(days=30)
_MICRODOLLARS_A_CENT = 10_000


def model_cost(job: Job, a_run: int) -> str | None:
    """From its times in the 30 days after its next. `a_run` is in millionths of a dollar."""
    if (first := job.next_run_at) is None:
        return None
    times = [first, *takewhile(lambda due: due < first + _MONTH, job.due_times(first))]
    period = "a month" if job.schedule.next_after(times[-1]) else "in all"
    if len(times) == 1:
        return f"AI cost: about {_money(a_run)}{' a run' if job.schedule.repeats else ''}."
    every_time = _money(a_run * len(times))
    days = {due.astimezone(job.schedule.zone).date() for due in times}
    daily = _money(a_run * len(days))
    if not job.watch or daily == every_time:
        return f"AI cost: about {every_time} {period}."
    busy = "if every check finds a change or searches the web"
    return f"AI cost: about {daily} {period}, or {every_time} {busy}."


def _money(microdollars: int) -> str:
    """No finer than the estimate deserves."""
    cents = max(1, round(microdollars / _MICRODOLLARS_A_CENT))
    if cents >= 950:
        return f"${round(cents / 100):,}"
    return f"${(cents if cents < 20 else round(cents, -1)) / 100:.2f}"
