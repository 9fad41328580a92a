"""Telling apart medicines that one message set. It is Monday 4 January 2027 at 08:00."""

import json

import pytest

from tests.e2e.test_record import log

THREE = (
    "lisinopril 10mg every morning at 9, metformin 500 twice a day 9am and 6pm, "
    "and vitamin d on mondays at 11am"
)


def done(world):
    rows = json.loads(log(world, "--json"))
    return sorted(row["text"].split()[0] for row in rows if row["state"] == "done")


@pytest.fixture
def three(phone):
    phone.text(THREE)
    phone.text("yes")
    phone.run_until("09:05")
    return phone


@pytest.mark.parametrize(
    "texts",
    [
        ["took lisinopril and metformin"],
        ["took the lisinopril and the metformin"],
        ["took both pills"],
        ["All taken x"],
        ["done", "all 2"],
        ["opening the shop so took my lisinopril and metformin just now"],
        ["took my morning pills", "both"],
        ["forgot to tell you i took my metformin", "lisinopril was taken too"],
    ],
)
def test_two_that_are_named_or_meant_are_both_marked(three, texts):
    for text in texts:
        three.text(text)

    assert done(three) == ["lisinopril", "metformin"]


@pytest.mark.parametrize("change", ["move the 6pm metformin to 7pm", "delete metformin"])
def test_one_medicines_name_never_marks_another(three, change):
    three.text(change)
    three.run_until("11:05")

    three.text("took metformin at 9:15 this morning")

    assert done(three) == ([] if "delete" in change else ["metformin"])


def test_a_question_about_the_pills_covers_them_all(three):
    answer = three.text("did i take my pills this morning")

    assert "lisinopril" in answer and "metformin" in answer


def test_a_dose_from_before_the_job_was_set_does_not_put_off_the_first(phone):
    phone.text("remind me daily at 6am and 6pm to take metformin")

    assert "replace" not in phone.text("took metformin at 6am")
    phone.run_until("18:01")

    assert phone.deliveries() == ["take metformin"]


@pytest.mark.parametrize(
    "words",
    [
        *("move tablets to 9.30 tonight", "Move my tablets to 9.30 tonight only"),
        "can you do my tablets at 9.30 just for tonight",
    ],
)
def test_moving_it_tonight_keeps_the_series(phone, words):
    phone.text("remind me daily at 6:30pm to take tablets")

    phone.text(words)
    phone.run_until("2027-01-05T23:00")

    assert [each[:11] for each in phone.arrivals()] == ["Mon 4 21:30", "Tue 5 18:30"]


def test_moving_a_series_to_tomorrow_asks_before_it_ends_it(phone):
    phone.text("remind me every Monday at 6pm to take methotrexate")

    phone.text("move methotrexate to tomorrow at 6pm")
    phone.text("just this once")
    phone.run_until("2027-01-11T23:00")

    assert [each.split()[:2] for each in phone.arrivals()] == [["Tue", "5"], ["Mon", "11"]]


def test_a_tally_says_from_when_it_counts(three):
    assert three.text("did i miss any").startswith("From 4 January:")
