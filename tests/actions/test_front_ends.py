"""A request means the same from every front end: what it stores, says and then sends.

Each case starts on Monday 4 January 2027 at 08:00 in New York.
"""

from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from tests.actions.front_ends import FRONT_ENDS, NAME
from tests.world import ALICE, NEW_YORK, PREFIX
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop

DAILY = "remind me daily at 9am to take my pills"
NAGGING = f"{DAILY} until I say done"


class At(NamedTuple):
    """Time passes. Any other step that is a string is texted, whatever the front end."""

    when: str


class Ask:
    """A step that goes through the front end, with what the answer must hold."""

    def __init__(self, request, *arguments, says="", never_says=None):
        self.request, self.arguments = request, arguments
        self.says, self.never_says = says, never_says


@dataclass
class Case:
    steps: list
    sent: list
    """When the pills then come, from the start."""
    until: str = "2027-01-06T12:00"


CASES = {
    "unskip brings back the next time": Case(
        [DAILY, Ask("skip_next", says="today at 9:00am"), Ask("unskip", says="No longer skip")],
        ["Mon 09:00", "Tue 09:00", "Wed 09:00"],
    ),
    "unskip leaves a mute, and unmute a skip": Case(
        [
            DAILY,
            Ask("skip_next"),
            Ask("mute", "on Tuesday"),
            Ask("unskip"),
            At("10:00"),
            "skip pills on Wednesday",
            Ask("unmute"),
        ],
        ["Mon 09:00", "Tue 09:00"],
    ),
    "a bare time keeps a series": Case(
        [DAILY, Ask("reschedule", "10am", says="every day at 10:00am")],
        ["Mon 10:00", "Tue 10:00", "Wed 10:00"],
    ),
    "a bare time keeps the days": Case(
        ["remind me Mondays and Wednesdays at 9am to take my pills", Ask("reschedule", "11:30")],
        ["Mon 11:30", "Wed 11:30"],
    ),
    "bare days keep the time": Case(
        ["remind me daily at 11am to take my pills", Ask("reschedule", "every Tuesday")],
        ["Tue 11:00"],
    ),
    "a bare time keeps a one-off's day": Case(
        ["remind me tomorrow at 9am to take my pills", Ask("reschedule", "10am")], ["Tue 10:00"]
    ),
    "bare days keep several times": Case(
        [
            "remind me daily at 9am and 9pm to take my pills",
            Ask("reschedule", "Tuesdays", says="It was every day at 9:00am and 9:00pm."),
        ],
        ["Tue 09:00", "Tue 21:00"],
    ),
    "one day keeps several times": Case(
        ["remind me daily at 9am and 9pm to take my pills", Ask("reschedule", "tomorrow")],
        ["Tue 09:00", "Tue 21:00"],
    ),
    "bare days keep an interval": Case(
        [
            "remind me every 2 hours from 9am to 1pm to take my pills",
            Ask("reschedule", "every Tuesday"),
        ],
        ["Tue 09:00", "Tue 11:00", "Tue 13:00"],
    ),
    "bare days keep the start and the end": Case(
        [
            "remind me daily at 9am from 5 January until 7 January to take my pills",
            Ask("reschedule", "weekdays"),
        ],
        ["Tue 09:00", "Wed 09:00", "Thu 09:00"],
        until="2027-01-09T12:00",
    ),
    "a bare interval keeps the days and hours": Case(
        [
            "remind me every hour from 9am to 1pm on Tuesdays to take my pills",
            Ask("reschedule", "every 2 hours"),
        ],
        ["Tue 09:00", "Tue 11:00", "Tue 13:00"],
    ),
    "a bare hour stays in the evening": Case(
        ["remind me daily at 9pm to take my pills", Ask("reschedule", "9:30")],
        ["Mon 21:30", "Tue 21:30"],
    ),
    "a move that drops today's time says so": Case(
        [
            DAILY,
            Ask("reschedule", "7am", says="It no longer comes today."),
            At("12:00"),
            Ask("why", says="Its time was changed today at 8:00am."),
        ],
        ["Tue 07:00", "Wed 07:00"],
    ),
    "one bare time does not replace two": Case(
        [
            "remind me daily at 9am and 9pm to take my pills",
            Ask("reschedule", "10am", says="more than one time of day"),
        ],
        ["Mon 09:00", "Mon 21:00", "Tue 09:00"],
        until="2027-01-05T12:00",
    ),
    "a day and a time end a series": Case(
        [DAILY, Ask("reschedule", "tomorrow at 10am", says="(every day at 9:00am) has ended")],
        ["Tue 10:00"],
    ),
    "once ends a series": Case(
        [DAILY, Ask("reschedule", "once at 10am", says="(every day at 9:00am) has ended")],
        ["Mon 10:00"],
    ),
    "a new schedule names the end date that it lifts": Case(
        [
            "remind me daily at 9am until Tuesday to take my pills",
            Ask("reschedule", "every day at 10am", says="no longer has its end date"),
        ],
        ["Mon 10:00", "Tue 10:00", "Wed 10:00"],
    ),
    "a bare time keeps the end date": Case(
        ["remind me daily at 9am until Tuesday to take my pills", Ask("reschedule", "10am")],
        ["Mon 10:00", "Tue 10:00"],
    ),
    "skip stops the repeats and keeps tomorrow": Case(
        [NAGGING, At("09:16"), Ask("skip", says="the repeats")],
        ["Mon 09:00", "Mon 09:15", "Tue 09:00"],
        until="2027-01-05T09:10",
    ),
    "skip next leaves the repeats": Case(
        [NAGGING, At("09:16"), Ask("skip_next", says="tomorrow at 9:00am"), At("09:31"), "done"],
        ["Mon 09:00", "Mon 09:15", "Mon 09:30", "Wed 09:00"],
        until="2027-01-06T09:10",
    ),
    "skip with nothing repeating is the next time": Case(
        [DAILY, Ask("skip", says="today at 9:00am")], ["Tue 09:00", "Wed 09:00"]
    ),
    "skip a day": Case([DAILY, Ask("skip_days", "Tuesday")], ["Mon 09:00", "Wed 09:00"]),
    "resume lifts a pause that has an end": Case(
        [DAILY, "pause pills until Friday", Ask("resume", says="Next: today at 9:00am")],
        ["Mon 09:00", "Tue 09:00", "Wed 09:00"],
    ),
    "why names a pause after an edit": Case(
        [
            DAILY,
            Ask("pause"),
            At("10:00"),
            Ask("resume"),
            Ask("make_urgent"),
            Ask("why", says="paused from today at 8:00am until today at 10:00am"),
        ],
        ["Tue 09:00", "Wed 09:00"],
    ),
    "history names a pause after an edit": Case(
        [
            DAILY,
            Ask("pause"),
            At("10:00"),
            Ask("resume"),
            Ask("make_urgent"),
            Ask("history", says="paused from today at 8:00am until today at 10:00am"),
        ],
        ["Tue 09:00", "Wed 09:00"],
    ),
    "a skip follows its time": Case(
        [DAILY, Ask("skip_next"), Ask("reschedule", "9:30am", says="Still skipping today at 9:30")],
        ["Tue 09:30", "Wed 09:30"],
    ),
    "a dose taken early stays taken through two moves": Case(
        [
            DAILY,
            At("08:50"),
            "took my pills",
            Ask("reschedule", "8:30am"),
            Ask("reschedule", "9:30am", says="Still skipping"),
        ],
        ["Tue 09:30", "Wed 09:30"],
    ),
    "a skip follows its time across midnight": Case(
        [
            "remind me daily at 11:30pm to take my pills",
            Ask("skip_next"),
            Ask("reschedule", "12:15am", says="Still skipping tomorrow at 12:15am"),
        ],
        ["Wed 00:15"],
    ),
    "a skipped day follows its job to another zone": Case(
        [
            "remind me daily at 10pm to take my pills",
            "skip pills tomorrow",
            Ask("reschedule", "10pm Los Angeles time"),
        ],
        ["Tue 01:00"],
    ),
    "a job deleted on a trip is restored on the clock at home": Case(
        [DAILY, "I'm in London until Friday", Ask("delete"), "I'm back home", Ask("restore")],
        ["Mon 09:00", "Tue 09:00", "Wed 09:00"],
    ),
    "a skip that cannot follow is named": Case(
        [DAILY, Ask("skip_next"), Ask("reschedule", "every Tuesday", says="no longer applies")],
        ["Tue 09:00"],
    ),
    "a move out of the hold of quiet hours is named": Case(
        [
            "remind me daily at 11pm to take my pills",
            "quiet hours 10pm to 7am",
            Ask("reschedule", "11:05pm", says="quiet hours no longer hold it"),
        ],
        ["Mon 23:05", "Tue 23:05"],
    ),
    "new text leaves the hold of quiet hours": Case(
        [
            "remind me daily at 11pm to take my pills",
            "quiet hours 10pm to 7am",
            Ask("reword", "take the blue pills", never_says="no longer"),
        ],
        ["Tue 07:00", "Wed 07:00"],
    ),
    "a new schedule keeps a pinned zone": Case(
        [
            "remind me every weekday at 9am Tokyo time to take my pills",
            Ask("reschedule", "every weekday at 10am", says="Tokyo"),
        ],
        ["Mon 20:00", "Tue 20:00"],
    ),
    "my time lifts a pinned zone, and is named": Case(
        [
            "remind me every weekday at 9am Tokyo time to take my pills",
            Ask("reschedule", "10am my time", says="no longer on"),
        ],
        ["Mon 10:00", "Tue 10:00", "Wed 10:00"],
    ),
    "a deleted job is restored after other changes": Case(
        [
            DAILY,
            "remind me at 8:30am to stretch",
            Ask("delete"),
            At("08:31"),
            "done",
            At("10:00"),
            Ask("restore", says="Next: tomorrow at 9:00am"),
        ],
        ["Tue 09:00", "Wed 09:00"],
    ),
    "a deleted job is restored on its ninetieth day": Case(
        [DAILY, Ask("delete"), At("2027-04-04T07:00"), Ask("restore", says="Restored")],
        ["Sun 09:00"],
        until="2027-04-04T12:00",
    ),
    "a job that was paused is restored paused": Case(
        [DAILY, Ask("pause"), Ask("delete"), Ask("restore", says="It is paused")], []
    ),
    "run now leaves the schedule": Case(
        [DAILY, Ask("run_now")], ["Mon 08:00", "Mon 09:00", "Tue 09:00", "Wed 09:00"]
    ),
}


class Outcome(NamedTuple):
    told: list
    stored: dict
    sent: list


@pytest.fixture
def new_world(tmp_path_factory):
    @contextmanager
    def new_world():
        with world_on(Laptop(tmp_path_factory.mktemp("world"))) as world:
            world.text("timezone New York")
            yield world

    return new_world


def play(case, front_end):
    world, told = front_end.world, []
    for step in case.steps:
        if isinstance(step, At):
            world.run_until(step.when)
        elif isinstance(step, str):
            world.text(step)
        else:
            job_id = front_end.job_id
            answer = getattr(front_end, step.request)(*step.arguments)
            assert step.says in answer
            assert not (step.never_says and step.never_says in answer)
            # The model's turn says so when its one call was refused.
            answer = answer.removeprefix("Nothing was set or changed. ")
            told.append(" ".join(answer.replace(job_id, "ID").split()))
    [job] = (job for job in world.jobs() if job.id == front_end.job_id)
    world.run_until(case.until)
    sent = [
        f"{message.at.astimezone(NEW_YORK):%a %H:%M}"
        for message in world.twilio.sent
        if message.to == ALICE and message.text.startswith(PREFIX) and NAME in message.text
    ]
    return Outcome(told, job.model_dump(exclude={"id", "changed_by"}), sent)


def as_on_the_page(receipt):
    """The page has buttons where chat has words to say."""
    without_undo = receipt.replace(' Say "undo" if that was a mistake.', "")
    return without_undo.replace('you say "resume"', "you resume")


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_every_front_end_that_can_ask_gets_the_same(case, new_world):
    requests = {step.request for step in case.steps if isinstance(step, Ask)}
    able = [each for each in FRONT_ENDS if all(hasattr(each, name) for name in requests)]
    outcomes = {}
    for front_end in able:
        with new_world() as world:
            outcomes[front_end.__name__] = play(case, front_end(world))

    first, *others = outcomes.values()
    assert others, "a case is for two front ends or more"
    assert first.sent == case.sent
    expected = dict.fromkeys(outcomes, first)
    if "WebPage" in expected:
        expected["WebPage"] = first._replace(told=[as_on_the_page(each) for each in first.told])
    assert outcomes == expected
