"""Answering a reminder in ordinary words. It is Monday 4 January 2027 at 08:00."""

import pytest

from tests.english.test_requests import stored


@pytest.fixture
def antibiotic(phone):
    """It has just come, and so has nothing else."""
    phone.text("remind me every day at 9am for 7 days to give Ada the antibiotic")
    phone.run_until("09:05")
    return phone


@pytest.mark.parametrize(
    "words",
    [
        *("tookk it", "done w the antibiotic", "yes she took it", "Ada took the antibiotic"),
        "Taken, thank you. Good night.",
        *("medicine done", "Just took it with my soup. Thankyou", "gave it", "given!!"),
        "Now I have taken the 250 mg of antibiotic, because the doctor said so",
    ],
)
def test_ways_to_say_done(antibiotic, words):
    assert antibiotic.text(words).startswith('Done: "give Ada the antibiotic"')


@pytest.mark.parametrize(
    ("words", "again"),
    [
        ("driving. 20 min", "Mon 4 09:25"),
        ("nooo not now. in an hr", "Mon 4 10:05"),
        ("Remind me again in 90 minutes, please, I have company.", "Mon 4 10:35"),
        ("antibiotic 30 more minutes", "Mon 4 09:35"),
        ("Not just yet, remind me again in half an hour please.", "Mon 4 09:35"),
    ],
)
def test_ways_to_snooze(antibiotic, words, again):
    antibiotic.text(words)
    antibiotic.run_until("23:00")

    assert antibiotic.arrivals()[1:] == [f"{again} give Ada the antibiotic"]


@pytest.mark.parametrize(
    "words",
    ["Oh no, I haven't actually taken it, I was confused.", "I forgot the antibiotic today"],
)
def test_ways_to_take_it_back(antibiotic, words):
    antibiotic.text("done")

    assert antibiotic.text(words).startswith("Not done")


@pytest.mark.parametrize(
    "words",
    [
        *("extend the antibiotic 3 days", "antibiotic 3 more days"),
        *("change antibiotic until january 13", "change the antibiotic to end january 13"),
    ],
)
def test_a_course_is_made_longer_and_loses_no_dose(antibiotic, words):
    antibiotic.text(words)
    antibiotic.run_until("2027-01-20T00:00")

    assert len(antibiotic.arrivals()) == 10


def test_other_words_after_a_reminder_are_told_how_to_answer_it(antibiotic):
    assert antibiotic.text("omw").endswith('say "done" or "snooze 20m".')


def test_asking_to_be_kept_at_makes_it_repeat(antibiotic):
    assert "repeats every 10 minutes" in antibiotic.text(
        "if i dont answer the antibiotic remind me again every 10 min"
    )


def test_both_never_marks_one_of_three_and_names_mark_each(phone):
    for clock, text in (("8:05", "iron"), ("8:05", "zinc"), ("9", "prednisone")):
        phone.text(f"remind me daily at {clock}am to take {text}")
    phone.run_until("09:05")

    assert phone.text("I took both").startswith("Which one is done?")
    phone.text("I took the iron and the zinc")

    assert phone.text("today").count("not confirmed\n") == 1


def test_a_bare_verb_finishes_nothing_early(phone):
    phone.text("remind me on Friday to send the essay")

    phone.text("sent")

    assert stored(phone) == {"send the essay": "Fri 8 09:00"}
    assert "skipping" not in phone.text("list")


@pytest.mark.parametrize("then", ["yes", "list"])
def test_an_offer_that_was_never_answered_is_said_not_to_be_set(phone, then):
    phone.text("laundry in 45 min")
    phone.run_until("08:40")

    assert phone.text(then).endswith('about "laundry" had no answer, so it is not set.')


def test_a_change_that_cannot_be_read_is_not_offered_as_a_new_reminder(phone):
    phone.text("remind me daily at 8:30am to take my pill")

    assert "could not read that change" in phone.text("make my pill 10am on weekends i sleep in")
