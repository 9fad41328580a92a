"""Naming one of a job's times never costs the person another."""

import pytest

from tests.e2e.test_replies import arrivals
from tests.fakes.anthropic import calls, says
from tickler.actions.context import ActionContext

TWICE_A_DAY = "remind me every day at 9am and 8pm to take my pills"


@pytest.fixture
def keyless(laptop):
    laptop.configure(ANTHROPIC_API_KEY="")
    return laptop


@pytest.mark.parametrize(
    "command",
    [
        *("pause the 8pm pills", "mute the 8pm until Friday"),
        *("skip the 9am tomorrow", "move the 8pm to weekdays at 10pm"),
    ],
)
def test_a_command_that_would_touch_the_other_time_is_refused(keyless, command):
    keyless.text(TWICE_A_DAY)

    assert "only part of" in keyless.text(command)
    keyless.run_until("2027-01-05T23:00")

    assert arrivals(keyless) == ["04 09:00", "04 20:00", "05 09:00", "05 20:00"]


@pytest.mark.parametrize(
    ("texts", "sent"),
    [
        (["delete the 8pm"], ["04 09:00", "05 09:00"]),
        (["delete morning pills"], ["04 20:00", "05 20:00"]),
        (["move the 8pm to 10"], ["04 09:00", "04 22:00", "05 09:00", "05 22:00"]),
        (["move the 8pm to every day at 10pm"], ["04 09:00", "04 22:00", "05 09:00", "05 22:00"]),
        (
            ["make the evening pills 10 from now on"],
            ["04 09:00", "04 22:00", "05 09:00", "05 22:00"],
        ),
        (
            ["going out, make tonights pills 10pm just for today", "yes"],
            ["04 09:00", "04 22:00", "05 09:00", "05 20:00"],
        ),
        (["skip the 8pm"], ["04 09:00", "05 09:00", "05 20:00"]),
        (["delete tomorrow's pills"], ["04 09:00", "04 20:00"]),
        (["I don't need the 8pm"], ["04 09:00", "05 09:00", "05 20:00"]),
        (["I don't need the 8pm", "yes"], ["04 09:00", "05 09:00"]),
    ],
)
def test_a_command_touches_only_the_times_that_it_names(keyless, texts, sent):
    for text in (TWICE_A_DAY, *texts):
        keyless.text(text)
    keyless.run_until("2027-01-05T23:00")

    assert arrivals(keyless) == sent
    assert keyless.job().live


@pytest.mark.parametrize(
    ("schedule", "day", "sent"),
    [
        ("every Monday and Thursday at 8pm", "Monday", ["07 20:00", "11 20:00", "14 20:00"]),
        ("on the 5th and 15th of every month", "the 15th", ["05 09:00"]),
    ],
)
def test_deleting_one_day_of_a_series_only_skips_it(keyless, schedule, day, sent):
    keyless.text(f"remind me {schedule} to take my pills")

    assert keyless.text(f"delete {day}").startswith("Skipping")
    keyless.run_until("2027-01-16T00:00")

    assert arrivals(keyless) == sent


@pytest.mark.parametrize("name", ["pills", "the 9am and 8pm pills"])
def test_a_name_for_all_of_its_times_is_the_job(keyless, name):
    keyless.text(TWICE_A_DAY)

    assert keyless.text(f"delete {name}").startswith("Deleted")


def test_the_next_time_can_be_skipped_by_its_clock(keyless):
    keyless.text(TWICE_A_DAY)

    keyless.text("skip the 9am")
    keyless.run_until("23:00")

    assert arrivals(keyless) == ["04 20:00"]


def test_a_late_report_of_the_morning_dose_does_not_skip_the_evening_one(keyless):
    keyless.text(TWICE_A_DAY)
    keyless.run_until("19:30")

    assert "due today at 9:00am" in keyless.text("took my 9am pills")
    keyless.run_until("23:00")

    assert arrivals(keyless) == ["04 09:00", "04 20:00"]


def test_the_evening_dose_can_be_reported_early_by_its_clock(keyless):
    keyless.text(TWICE_A_DAY)
    keyless.run_until("19:30")

    assert keyless.text("took my 8pm pills").startswith("Done early")


def test_a_report_of_the_morning_dose_does_not_end_the_evenings_repeats(keyless):
    keyless.text(f"{TWICE_A_DAY} until I say done")
    keyless.run_until("20:05")

    assert "due today at 9:00am" in keyless.text("took my 9am pills")
    keyless.run_until("20:20")

    assert arrivals(keyless)[-1] == "04 20:15"


def test_the_model_cannot_mute_a_whole_job_by_one_of_its_times(laptop):
    laptop.text(TWICE_A_DAY)
    laptop.model.script(calls("mute_scheduled_jobs", pattern="8pm", until="for today"), says(""))

    assert "only part of" in laptop.text("the 8pm is too much for me")
    assert not laptop.job().mutes


@pytest.mark.parametrize("job_id", ["x2stvq", "6x949q", "ct5p4d", "n87h5w"])
def test_an_id_is_never_read_as_a_time(phone, monkeypatch, job_id):
    monkeypatch.setattr(ActionContext, "new_job_id", lambda _: job_id)
    phone.text("remind me daily at 8:30am and 8pm to swallow the tablets")

    phone.text(f"delete {job_id} 8:30am")
    phone.text(f"move {job_id} to 7pm")
    phone.run_until("23:00")

    assert [each[:11] for each in phone.arrivals()] == ["Mon 4 19:00"]
