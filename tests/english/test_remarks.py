"""Replies that come among other words. It is Monday 4 January 2027 at 08:00."""

import pytest

from tests.e2e.test_record import record

TWICE = "remind me daily at 9am and 7pm to take metformin"


@pytest.fixture
def reminded(phone):
    phone.text("remind me daily at 9am to take pills")
    phone.run_until("09:05")
    return phone


@pytest.mark.parametrize(
    "words",
    [
        *("had it with supper", "took it, feeling better", "got it done", "tok it", "dun"),
        *("All done now dear", "They were still in the box. I have taken them now"),
        *(
            "took that forgot to tell you",
            "oh shoot. taking the pills now",
            "took my pils too",
            "last one done!",
        ),
    ],
)
def test_a_dose_is_confirmed_among_remarks(reminded, words):
    reminded.text(words)

    assert record(reminded) == [("04T09:00", "done", "04T09:05")]


@pytest.mark.parametrize(
    "words",
    [
        *("took it, only half though", "I think so. took it", "took it, no I didn't"),
        *("Took it? I can't say", "done, just kidding", "he asked me. took them, he said"),
    ],
)
def test_a_remark_that_could_change_the_sense_confirms_nothing(reminded, words):
    reminded.text(words)

    assert record(reminded) == [("04T09:00", "not confirmed", "")]


@pytest.mark.parametrize(
    "words",
    [
        "not home yet remind me in 45 min",
        "remind me at 9:50 instead",
        "eating late, remind me in 45 min",
        "Im at Joans, remind me at 9.50 when I get home",
        "remind me about the pills at 9:50",
    ],
)
def test_an_excuse_is_not_the_text_of_a_new_reminder(reminded, words):
    reminded.text(words)
    reminded.run_until("10:00")

    assert reminded.arrivals()[-1].startswith("Mon 4 09:50")
    assert [job.prompt for job in reminded.jobs()] == ["take pills"]


def test_it_is_the_job_that_another_clause_names(reminded):
    reminded.text("9 is too late for the pills, change it to 8 from now on")
    reminded.text("yes")
    reminded.run_until("08:30")

    assert reminded.arrivals()[-1].startswith("Tue 5 08:00")


@pytest.mark.parametrize(
    ("words", "due", "done_at"),
    [
        ("took last nights metformin", "05T19:00", "05"),
        ("i took monday nights metformin at 6:15", "04T19:00", "04T18:15"),
        ("took tuesday mornings metformin at 9", "05T09:00", "05T09:00"),
        ("had last nights metformin at 7:15", "05T19:00", "05T19:15"),
        ("i took yesterdays metformin at 9", "05T09:00", "05T09:00"),
        ("yesterday i took the metformin at 8:45am", "05T09:00", "05T08:45"),
        ("took my evening metformin early", "06T19:00", "06T18:30"),
        ("took last night's metformin at 7am", "05T19:00", "06T07:00"),
    ],
)
def test_a_dose_named_by_its_day_is_timed_on_that_day(phone, words, due, done_at):
    phone.text(TWICE)
    phone.run_until("2027-01-06T18:30")

    phone.text(words)

    assert [row for row in record(phone) if row[1] == "done"] == [(due, "done", done_at)]


@pytest.mark.parametrize(("verb", "is_noted"), [("took", False), ("just took", True)])
def test_last_nights_dose_was_had_this_morning_only_if_they_say_so(phone, verb, is_noted):
    phone.text(TWICE)
    phone.run_until("2027-01-05T07:50")

    phone.text(f"{verb} last nights metformin")
    phone.run_until("09:01")

    assert ("you recorded this as done" in phone.twilio.sent[-1].text) == is_noted


def test_an_extra_before_the_last_dose_does_not_stand_for_the_next(phone):
    phone.text("remind me daily at 9am to take lisinopril")
    for day in (4, 5):
        phone.run_until(f"2027-01-0{day}T09:05")
        phone.text("done")

    assert "replace" not in phone.text("took lisinopril yesterday at 4pm")
    phone.run_until("09:01")

    assert phone.deliveries()[-1] == "take lisinopril"


@pytest.mark.parametrize(("answer", "count"), [("every day", 4), ("daily", 4), ("just once", 2)])
def test_a_dose_morning_and_night_is_not_taken_to_be_for_one_day(phone, answer, count):
    assert "every day, or just once?" in phone.text(
        "remind me to take my tablets morning and night"
    )
    phone.text(answer)
    phone.run_until("2027-01-05T23:00")

    assert len(phone.deliveries()) == count


def test_how_much_is_answered_from_the_step(phone):
    phone.text("remind me at 9am prednisone 40mg for 1 day then 20mg for 3 days")

    assert "20mg" in phone.text("how much prednisone do i take tomorrow")


def test_a_timer_is_a_reminder_that_was_set_for_soon(phone):
    phone.text("remind me in 20 minutes to check the oven")
    phone.text("remind me on Friday at 3pm to call the vet")

    assert "8:20am" in phone.text("when does my timer go off")
    phone.text("cancel the timer")

    assert [job.prompt for job in phone.jobs() if job.live] == ["call the vet"]
