"""What a task's use of the model will roughly cost."""

from datetime import timedelta
from itertools import takewhile

from tickler.domain.job import Job

# Whole weeks, so that the weekday on which a job starts does not change its cost.
_DAYS_COUNTED = 28
_DAYS_A_MONTH = 30
_MICRODOLLARS_A_CENT = 10_000


def model_cost(job: Job, a_run: int) -> str | None:
    """From its times in the next weeks. `a_run` is in millionths of a dollar."""
    if (first := job.next_run_at) is None:
        return None
    end = first + timedelta(days=_DAYS_COUNTED, hours=-1)  # The clocks may go forward.
    times = [first, *takewhile(lambda due: due < end, job.due_times(first))]
    if len(times) == 1:
        return f"AI cost: about {_money(a_run)}{' a run' if job.schedule.repeats else ''}."
    goes_on = job.schedule.next_after(times[-1]) is not None
    period, scale = ("a month", _DAYS_A_MONTH / _DAYS_COUNTED) if goes_on else ("in all", 1)
    days = {due.astimezone(job.schedule.zone).date() for due in times}
    every_time = _money(a_run * len(times) * scale)
    daily = _money(a_run * min(len(days), _DAYS_COUNTED) * scale)
    if not job.watch or daily == every_time:
        return f"AI cost: about {every_time} {period}."
    busy = "if every check finds a change or searches the web"
    return f"AI cost: about {daily} {period}, or {every_time} {busy}."


def _money(microdollars: float) -> str:
    """No finer than the estimate deserves."""
    cents = max(1, round(microdollars / _MICRODOLLARS_A_CENT))
    if cents >= 950:
        return f"${round(cents / 100):,}"
    return f"${(cents if cents < 20 else round(cents, -1)) / 100:.2f}"
