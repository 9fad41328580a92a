"""What was done, as it is recorded and asked about. It is Monday 4 January 2027 at 08:00."""

import csv
import io
import json

import pytest

from tests.fakes.anthropic import calls, says, tool_results
from tests.world import ALICE
from tests.world.terminal import tickler

METFORMIN = "remind me daily at 9am to take metformin"
UNSURE = "may have been done without telling me"


def log(world, *options):
    return tickler(world, "jobs", "log", "--user", ALICE, *options).stdout


def record(world):
    """Each row's day and time, state and time done."""
    rows = json.loads(log(world, "--json"))
    return [((r["dueAt"] or "")[8:16], r["state"], (r["doneAt"] or "")[8:16]) for r in rows]


@pytest.fixture
def two_doses(no_model):
    no_model.text("remind me daily at 6pm to take iron until I say done")
    no_model.text("remind me daily at 7pm to inject insulin")
    no_model.run_until("19:00")
    return no_model


@pytest.fixture
def three_days(phone):
    """Monday's dose was confirmed, and it is Wednesday at 11:00."""
    phone.text(METFORMIN)
    phone.text("remind me on the 20th to refill metformin")
    phone.run_until("09:10")
    phone.text("done")
    phone.run_until("2027-01-06T11:00")
    return phone


@pytest.fixture
def extra_dose(phone):
    phone.text("remind me every Friday at 9am to take methotrexate")
    phone.run_until("2027-01-08T09:05")
    phone.text("done")
    phone.run_until("2027-01-13T09:00")
    phone.answer = phone.text("took my methotrexate")
    return phone


@pytest.mark.both_hosts
def test_done_never_guesses_between_two(two_doses):
    assert two_doses.text("took it").startswith("Which one is done?")

    assert two_doses.text("insulin").startswith('Done: "inject insulin", due today at 7:00pm.')

    assert two_doses.text("today").splitlines()[1:3] == [
        '- 6:00pm "take iron": not confirmed',
        '- 7:00pm "inject insulin": done at 7:00pm',
    ]


@pytest.mark.parametrize("replies", [["took them"], ["all done"], ["took it", "both"]])
def test_a_plural_marks_both(two_doses, replies):
    for reply in replies:
        two_doses.text(reply)

    assert two_doses.text("today").count("done at 7:00pm") == 2


def test_once_one_is_done_the_other_needs_no_name(two_doses):
    two_doses.text("took the insulin")

    assert two_doses.text("done").startswith('Done: "take iron"')


def test_hours_later_two_open_doses_are_asked_about(phone):
    phone.text(METFORMIN)
    phone.text("remind me daily at 1pm to take iron")
    phone.run_until("16:00")

    assert phone.text("done").startswith("Which one is done?")


def test_a_dose_confirmed_after_midnight_is_yesterdays(phone):
    phone.text("remind me daily at 11pm to take my statin")
    phone.run_until("00:20")

    assert phone.text("done").startswith('Done: "take my statin", due yesterday at 11:00pm.')


def test_history_has_each_dose_though_another_job_shares_the_name(three_days):
    lines = three_days.text("history metformin").splitlines()[1:]

    assert [line.rpartition("; ")[2] for line in lines] == [
        *("not confirmed", "not confirmed", "done Mon 4 Jan at 9:10am")
    ]


def test_what_is_not_confirmed_is_never_called_missed(three_days):
    answer = three_days.text("did I take my metformin today?")

    assert "not confirmed" in answer
    assert UNSURE in answer
    assert "Last confirmed Mon 4 Jan at 9:10am" in answer
    assert "refill" not in answer


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("did I take my metformin on Monday", "done at 9:10am"),
        ("have i had my metformin yesterday?", "yesterday at 9:00am: not confirmed"),
        ("when did I last take metformin?", "Last confirmed Mon 4 Jan at 9:10am"),
        ("how did I do this month?", "1 of 3 confirmed"),
        ("how many times did I take metformin in the last 2 days", "0 of 2 confirmed"),
        ("what's overdue", '"take metformin", due today at 9:00am'),
    ],
)
def test_questions_are_answered_from_the_record(three_days, question, words):
    assert words in three_days.text(question)


@pytest.mark.parametrize(
    ("said", "tuesday", "wednesday"),
    [
        ("took it at 8", "", "06T08:00"),
        ("took my metformin half an hour ago", "", "06T10:30"),
        ("did it yesterday", "05", ""),
        ("took my metformin yesterday at 10", "05T10:00", ""),
        ("took yesterday's metformin", "05", ""),
    ],
)
def test_done_can_be_said_late(three_days, said, tuesday, wednesday):
    three_days.text(said)

    assert [row[2] for row in record(three_days)] == ["04T09:10", tuesday, wednesday]


@pytest.mark.parametrize("clock", ["25", "7:75", "14pm"])
def test_a_time_that_no_clock_shows_is_refused(three_days, clock):
    assert "no such time" in three_days.text(f"took my metformin at {clock}")
    assert record(three_days)[-1][1] == "not confirmed"


def test_today_has_a_time_that_was_done_early(phone):
    phone.text(METFORMIN)
    phone.text("took my metformin")

    assert phone.text("today") == 'Today:\n- 9:00am "take metformin": done early'


def test_a_time_to_come_is_refused(three_days):
    assert "still to come" in three_days.text("took it today at 5pm")
    assert record(three_days)[-1][1] == "not confirmed"


@pytest.mark.parametrize("words", ["undo", "not done", "oops I didn't take the metformin"])
def test_done_can_be_taken_back(three_days, words):
    three_days.text("done")

    three_days.text(words)

    assert [row[1] for row in record(three_days)] == ["done", "not confirmed", "not confirmed"]
    assert "Last confirmed Mon 4 Jan" in three_days.text("when did I last take metformin")


def test_what_time_was_asked_for_is_not_a_question_about_the_record(phone):
    phone.text("remind me at 5pm to call Mum")

    assert phone.text("what time did I say for Mum?") == '"call Mum", today at 5:00pm.'


def test_saying_that_todays_is_not_done_leaves_an_earlier_one_done(three_days):
    assert 'Not done: "take metformin", due today' in three_days.text(
        "I haven't taken my metformin"
    )
    assert record(three_days)[0][1] == "done"


def test_an_undone_done_does_not_come_back_with_the_next(three_days):
    three_days.text("done")
    three_days.text("undo")
    three_days.run_until("09:05")
    three_days.text("done")

    assert [row[1] for row in record(three_days)][2:] == ["not confirmed", "done"]


def test_an_extra_dose_is_recorded_and_the_next_opens_with_it(extra_dose):
    assert "last done Fri 8 Jan at 9:05am" in extra_dose.answer
    assert "replace the one due Friday" in extra_dose.answer

    extra_dose.run_until("2027-01-22T09:00")

    assert extra_dose.deliveries()[1:] == [
        "Note: you recorded this as done Wed 13 Jan at 9:00am.\n\ntake methotrexate",
        "take methotrexate",
    ]
    assert record(extra_dose)[1] == ("", "done", "13T09:00")


def test_an_extra_dose_that_replaces_the_next_is_counted_once(extra_dose):
    extra_dose.text("yes")
    extra_dose.run_until("2027-01-16T09:00")

    assert len(extra_dose.deliveries()) == 1
    assert record(extra_dose) == [
        ("08T09:00", "done", "08T09:05"),
        ("15T09:00", "done", "13T09:00"),
    ]


def test_saying_it_twice_records_one_dose(phone):
    phone.text(METFORMIN)
    phone.run_until("09:10")
    phone.text("done")
    phone.run_until("09:40")

    assert phone.text("took my metformin").startswith("Already done")
    assert record(phone) == [("04T09:00", "done", "04T09:10")]


def test_after_a_very_late_dose_the_next_says_when_that_was(phone):
    phone.text(METFORMIN)
    phone.run_until("23:00")
    phone.text("done")
    phone.run_until("09:00")

    assert phone.deliveries()[1].startswith("Note: you recorded this as done yesterday at 11:00pm.")


@pytest.mark.parametrize(
    ("words", "comes"),
    [
        ("move the report to tomorrow", ["Thu 7 10:00 send the report"]),
        ("snooze the report for an hour", ["Wed 6 12:00 send the report"]),
        ("sent the report", []),
        ("delete the report", []),
        ("clear overdue", []),
    ],
)
def test_an_unanswered_one_off_can_still_be_dealt_with(no_model, words, comes):
    no_model.text("remind me at 10am to send the report")
    no_model.run_until("2027-01-06T11:00")
    assert "send the report" in no_model.text("what's overdue")

    no_model.text(words)

    assert no_model.text("overdue") == "Nothing is overdue."
    no_model.run_until("2027-01-08T00:00")
    assert no_model.arrivals()[1:] == comes


def test_nobody_is_buried_in_overdue_items(phone):
    phone.text(METFORMIN)
    phone.text("remind me at 10am to send the report")

    phone.run_until("2027-01-11T09:59")
    assert phone.text("overdue").count("\n- ") == 2
    phone.run_until("10:01")
    assert phone.text("overdue").count("\n- ") == 1


def test_an_overdue_one_off_is_found_among_many_that_have_finished(phone):
    phone.text("remind me at 8:01am to send the report")
    for number in range(25):
        phone.text(f"remind me in 2 minutes to do chore {number}")
        phone.run_until(f"08:{2 * number + 2:02}")
        phone.text(f"done chore {number}")

    assert phone.user().job_index
    assert phone.text("overdue").count("\n- ") == 1
    assert phone.text("move the report to 5pm").startswith("Updated")


@pytest.mark.parametrize(
    ("request_", "receipt", "count"),
    [
        ("nag me about my taxes every day until I say done", "ends it for good", 1),
        ("remind me to take my pills every day until I say done", "again at its next time", 2),
        ("nag me about my pills every day until I say done", "again at its next time", 2),
    ],
)
def test_done_ends_an_errand_for_good_but_never_a_medicine(phone, request_, receipt, count):
    assert receipt in phone.text(request_)
    phone.run_until("09:01")
    phone.text("done")
    phone.run_until("2027-01-05T09:01")

    assert len(phone.deliveries()) == count


def test_a_persons_text_stays_text_in_a_spreadsheet(phone):
    phone.text('remind me at 9am: =HYPERLINK("x"), é')
    phone.run_until("09:00")

    text = log(phone, "--csv")

    [row] = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    assert row["text"] == '\'=HYPERLINK("x"), é'
    assert "not confirmed" in log(phone)


def test_the_command_line_marks_and_takes_back(three_days):
    job = next(job.id for job in three_days.jobs() if job.schedule.repeats)

    tickler(three_days, "jobs", "done", "--id", job, "--when", "at 8am")
    assert record(three_days)[-1] == ("06T09:00", "done", "06T08:00")
    assert "done at 8:00am" in tickler(three_days, "jobs", "today", "--user", ALICE).stdout

    tickler(three_days, "jobs", "done", "--id", job, "--take-back")
    assert record(three_days)[-1][1] == "not confirmed"


def test_the_model_marks_late_and_reads_the_record(laptop):
    laptop.text("timezone New York")
    laptop.text(METFORMIN)
    laptop.run_until("11:00")
    steps = calls("mark_done", job_id=laptop.job().id, when="at 8"), calls("get_done_record")
    laptop.model.script(*steps, says(""))

    laptop.text("la tomé a las ocho")

    assert "done at 8:00am" in tool_results(laptop.model.requests[-1])[-1]
    assert record(laptop) == [("04T09:00", "done", "04T08:00")]


@pytest.fixture
def evening_dose(phone):
    phone.text("remind me daily at 6pm to take metformin")
    phone.run_until("18:05")
    return phone


@pytest.mark.parametrize(
    "texts",
    [
        ["done", "move metformin to 7pm"],
        ["move metformin to 7pm", "took it"],
        ["done", "move metformin to 5pm", "move metformin to 9pm"],
    ],
)
def test_a_dose_that_is_done_does_not_come_again_when_it_moves(evening_dose, texts):
    receipts = [evening_dose.text(text) for text in texts]
    evening_dose.run_until("23:00")

    assert "Next: tomorrow" in receipts[-1]
    assert evening_dose.deliveries() == ["take metformin"]
    assert evening_dose.text("i already took that one").startswith("Already done")
    assert record(evening_dose) == [("04T18:00", "done", "04T18:05")]


@pytest.mark.parametrize("before", [[], ["done"]])
def test_a_dose_that_is_not_done_comes_at_its_new_time_and_stays_one(evening_dose, before):
    for text in (*before, "move metformin to 7pm", "i haven't taken it"):
        evening_dose.text(text)
    evening_dose.run_until("19:10")
    evening_dose.text("done")

    assert evening_dose.deliveries()[1] == "take metformin\n\nThis was first due today at 6:00pm."
    assert record(evening_dose) == [("04T18:00", "done", "04T19:10")]
