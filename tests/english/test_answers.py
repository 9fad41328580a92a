"""Tickler's own questions, and the answers to them. It is Monday 4 January 2027 at 08:00."""

import pytest

from tests.english.test_requests import stored
from tests.world import ALICE

ANSWERED = [
    (["remind me to call the plumber", "tomorrow at 5pm"], {"call the plumber": "Tue 5 17:00"}),
    (["remind me to call the plumber", "erm maybe 5"], {"call the plumber": "Mon 4 17:00"}),
    (
        ["remind me to take my pills twice a day", "8am and 8pm"],
        {"take my pills": "Mon 4 20:00, Tue 5 08:00"},
    ),
    (["remind me at 4:40pm", "call the bank"], {"call the bank": "Mon 4 16:40"}),
    (["remind me six tomorrow morning", "swim"], {"swim": "Tue 5 06:00"}),
    (["set a timer", "25"], {"Your timer is up": "Mon 4 08:25"}),
    (["wake me at 3", "am"], {"Wake up": "Tue 5 03:00"}),
    (["vet thursday 3pm", "no, 4pm"], {"vet": "Thu 7 16:00"}),
    (["remind me to call the plumber", "never mind", "5pm"], {}),
    (["remind me to call the plumber", "remind me at noon to eat", "list"], {"eat": "Mon 4 12:00"}),
    (["remind me to call the plumber", "list", "at 2"], {"call the plumber": "Mon 4 14:00"}),
]


@pytest.mark.parametrize(
    ("messages", "expected"), ANSWERED, ids=[" / ".join(c[0]) for c in ANSWERED]
)
def test_the_next_message_answers_the_question(phone, messages, expected):
    for message in messages:
        phone.text(message)

    assert stored(phone) == expected


@pytest.mark.both_hosts
def test_a_question_survives_a_restart(no_model):
    no_model.text("remind me to call the plumber")
    no_model.configure()

    no_model.text("5pm")
    no_model.run_until("17:00")

    assert no_model.deliveries() == ["call the plumber"]


def test_a_question_closes_after_half_an_hour(phone):
    phone.text("remind me to call the plumber")
    phone.run_until("08:31")

    assert "Nothing changed" in phone.text("5pm")
    assert stored(phone) == {}


@pytest.mark.parametrize("answer", ["2", "brown", "the second one"])
def test_a_job_is_chosen_by_its_number_or_a_word(no_model, answer):
    no_model.text("remind me daily at 9am to use the blue inhaler")
    no_model.run_until("08:01")
    no_model.text("remind me daily at 9pm to use the brown inhaler")

    assert '2. "use the brown inhaler"' in no_model.text("delete inhaler")
    no_model.text(answer)

    assert list(stored(no_model)) == ["use the blue inhaler"]


@pytest.mark.parametrize(("answer", "later"), [("yes", 0), ("ok", 1), ("just today", 1), (None, 1)])
def test_stop_mutes_for_today_and_only_a_yes_makes_it_for_good(phone, answer, later):
    phone.text("remind me daily at 9am to take amoxicillin")

    assert "for good?" in phone.text("stop reminding me to take amoxicillin")
    if answer:
        phone.text(answer)
    phone.run_until("2027-01-05T10:00")

    assert len(phone.deliveries()) == later


def test_a_reply_that_fits_both_the_question_and_a_delivery_changes_nothing(phone):
    phone.text("remind me at 8:05am to take my pills")
    phone.text("remind me to call the plumber")
    phone.run_until("08:06")

    assert phone.text("20 min").startswith("Nothing changed yet")
    phone.text("1")
    phone.run_until("09:00")

    assert phone.deliveries() == ["take my pills", "call the plumber"]


def test_choices_are_buttons_and_an_old_one_does_nothing(no_model):
    telegram, who = no_model.telegram, "telegram:1001"
    for text in ("timezone New York", "vet thursday 3pm"):
        no_model.receive(telegram.text(1001, text))
    question = telegram.sent[-1]

    no_model.receive(telegram.press(1001, question, "Yes"))
    no_model.receive(telegram.press(1001, question, "Yes"))

    assert no_model.job(who).prompt == "vet"
    assert "has closed" in telegram.sent[-1].text


def test_one_persons_question_is_not_answered_from_another_chat(phone):
    phone.text("remind me to call the plumber")

    phone.text("5pm", sender=f"whatsapp:{ALICE}")

    assert stored(phone) == {}


def test_an_apology_is_not_taken_for_the_missing_text(phone):
    phone.text("remind me at 5pm")

    assert phone.text("sorry wrong chat") == "OK, I will leave that."
    assert stored(phone) == {}
