"""From a request for a reminder to its job, or to the one question that it leaves open."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from tickler.domain.intents import Ask, Choice, CreateJob, Intent
from tickler.domain.view import View
from tickler.english.amending import clauses_of, read_amended
from tickler.english.grammar.clauses import At, Joint, Offset, PartOfDay, Step, Timestamp
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.relative import PastWarning
from tickler.english.medicines import may_be_a_dose
from tickler.english.request import leftovers
from tickler.english.request.text_clues import halves_of_day, with_clues
from tickler.recurrence.description import say_warnings
from tickler.recurrence.errors import CourseError, PastTime, ScheduleError
from tickler.recurrence.formatting import quote, say_moment, say_time
from tickler.recurrence.reading import Reading

_OR_ANOTHER = 'Say "yes", or give another time.'
_OR_NO_TEXT = 'Or say "yes" to set it with no text.'


def settle(
    view: View,
    job: CreateJob,
    times: Sequence[str],
    *,
    said_at: datetime | None = None,
    is_doubt: bool = False,
    half_day: str | None = None,
) -> Intent:
    """The job, once it has a text and a time that leave no doubt. Until then, a question.

    `times` is all that has been said of its time. It is read unless the job has its reading.
    """
    partial, times = replace(job, when=""), tuple(filter(None, times))
    if not times:
        return ask_when(view, partial, is_doubt=is_doubt)
    context = context_of(view, said_at, half_day)
    clauses = [clause for phrase in times for clause in clauses_of(phrase)]
    try:
        reading = job.when if isinstance(job.when, Reading) else None
        reading = reading or read_amended(times, with_clues(context, job.prompt, clauses))
    except PastTime as error:
        return _ask_for_later(view, partial, times, error)
    except PastWarning as error:
        rest = replace(job, when=error.rest)
        question = f'{error.sentence} Set {describe(view, rest)}? Say "yes" or "no".'
        return Ask(question, (Choice("Yes", (rest,)),))
    except CourseError:
        raise
    except ScheduleError as error:
        question = str(error) if "?" in str(error) else f"{error} When should it come?"
        readable = tuple(phrase for phrase in times if clauses_of(phrase))
        return Ask(question, blank="when", partial=partial, times=readable, is_doubt=True)
    job = replace(job, when=reading)
    if not job.prompt:
        whom = job.recipient or view.whom
        question = f"What should I remind {whom} about {_say(view, reading)}? {_OR_NO_TEXT}"
        plain = Choice("Just remind me", (replace(job, prompt="Reminder"),), "nothing anything")
        return Ask(question, (plain,), "what", partial, times, is_doubt)
    unused = leftovers.unused_words(job.prompt, repeats=reading.schedule.repeats)
    if not unused and (how_often := _ask_how_often(view, job, times, context)):
        return replace(how_often, is_doubt=is_doubt)
    if unused or is_doubt:
        return confirm(view, [job], unused=unused, times=times)
    return _ask_half_day(view, job, times) or job


def _ask_how_often(
    view: View, job: CreateJob, times: Sequence[str], context: PhraseContext
) -> Ask | None:
    """A dose at several times and on no day, as "morning and night" is, is most likely daily."""
    clauses = [clause for phrase in times for clause in clauses_of(phrase)]
    is_dayless = all(isinstance(clause, At | PartOfDay | Joint) for clause in clauses)
    is_several = isinstance(job.when, Reading) and len(job.when.schedule.moments) > 1
    if not (clauses and is_dayless and is_several and may_be_a_dose(job.prompt)):
        return None
    with suppress(ScheduleError):
        reading = read_amended([*times, "every day"], with_clues(context, job.prompt, clauses))
        daily = replace(job, when=reading)
        choices = (
            Choice("Every day", (daily,), "daily always each everyday"),
            Choice("Just once", (job,), "only today this"),
        )
        return Ask(f"Is {quote(job.prompt)} for every day, or just once?", choices)
    return None


def context_of(view: View, said_at: datetime | None, half_day: str | None) -> PhraseContext:
    user = view.user
    return PhraseContext(user.zone, said_at or view.said_at, user.holiday_region, half_day=half_day)


def ask_when(
    view: View, partial: CreateJob, times: Sequence[str] = (), *, is_doubt: bool = False
) -> Ask:
    whom = partial.recipient or view.whom
    if not partial.prompt:
        return Ask(
            f"What should I remind {whom} about?",
            blank="what",
            partial=partial,
        )
    opening = "At what time" if times else "When"
    question = f"{opening} should I remind {whom}? ({quote(partial.prompt)})"
    return Ask(question, blank="when", partial=partial, times=tuple(times), is_doubt=is_doubt)


def confirm(
    view: View, jobs: Sequence[CreateJob], *, unused: str | None = None, times: Sequence[str] = ()
) -> Ask:
    """Offer the likeliest reading. One job's time can be put right in the answer."""
    offers = " and ".join(describe(view, job) for job in jobs)
    yes = (Choice("Yes", tuple(jobs)),)
    if unused:
        question = f'I can\'t act on {quote(unused)}. Set {offers} anyway? Say "yes" or "no".'
        return Ask(question, yes, is_doubt=True)
    if len(jobs) > 1:
        return Ask(f'Shall I set {offers}? Say "yes" or "no".', yes, is_doubt=True)
    partial = replace(jobs[0], when="")
    return Ask(
        f"Shall I set {offers}? {_OR_ANOTHER}", yes, "when", partial, tuple(times), is_doubt=True
    )


def describe(view: View, job: CreateJob) -> str:
    when = _say(view, job.when) if isinstance(job.when, Reading) else job.when
    return f"{quote(job.prompt)} {f'for {job.recipient} ' if job.recipient else ''}{when}"


def has_time_of_day(phrase: str) -> bool:
    return any(
        isinstance(each, At | PartOfDay | Step | Timestamp)
        or (isinstance(each, Offset) and each.length.seconds)
        for each in clauses_of(phrase)
    )


def _say(view: View, reading: Reading) -> str:
    schedule = reading.schedule
    if schedule.repeats:
        return schedule.describe()
    warnings = f", warning {say_warnings(schedule.warnings)}" if schedule.warnings else ""
    return say_moment(reading.moment, view.user.zone, view.now) + warnings


def _ask_for_later(view: View, partial: CreateJob, times: tuple[str, ...], error: PastTime) -> Ask:
    """A time that has gone today is offered for tomorrow. A default that has gone is not named."""
    zone = view.user.zone
    is_today = error.moment.astimezone(zone).date() == view.said_at.astimezone(zone).date()
    if is_today and not any(map(has_time_of_day, times)):
        return ask_when(view, replace(partial, prompt=partial.prompt or "Reminder"), times)
    with suppress(ScheduleError):
        if is_today and partial.prompt:
            reading = read_amended((*times, "tomorrow"), context_of(view, None, None))
            question = f"{error.sentence} Do you mean {_say(view, reading)}? {_OR_ANOTHER}"
            yes = Choice("Yes", (replace(partial, when=reading),))
            return Ask(question, (yes,), "when", partial, times, is_doubt=True)
    clock = say_time(error.moment.astimezone(zone).time())
    question = (
        f"{error.sentence} When should {quote(partial.prompt) if partial.prompt else 'it'} come?"
    )
    return Ask(question, blank="when", partial=partial, times=(clock,), is_doubt=True)


def _ask_half_day(view: View, job: CreateJob, times: tuple[str, ...]) -> Ask | None:
    """Ask about a bare hour that the text's clues do not settle, as in "wake me at 3"."""
    clauses = [clause for phrase in times for clause in clauses_of(phrase)]
    clocks = [clock for each in clauses if isinstance(each, At) for clock in each.clocks]
    halves = halves_of_day(job.prompt)
    if len(clocks) != 1 or clocks[0].clue or clocks[0].part or not halves:
        return None
    is_clear = len(halves) == 1 and (halves == ["pm"] or 4 <= clocks[0].hour < 12)
    if is_clear or {"am", "pm"} & set(times) or any(isinstance(c, PartOfDay) for c in clauses):
        return None
    choices = []
    for half in ("am", "pm"):
        with suppress(ScheduleError):
            reading = read_amended((*times, half), context_of(view, None, None))
            label = f"{clocks[0].hour}:{clocks[0].minute:02}{half}"
            choices.append(Choice(label, (replace(job, when=reading),), half))
    if len(choices) < 2:
        return None
    question = f"Is that {choices[0].label} or {choices[1].label}?"
    return Ask(question, tuple(choices), "when", replace(job, when=""), times)
