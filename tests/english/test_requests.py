"""Requests in ordinary words, with no model. It is Monday 4 January 2027 at 08:00."""

from itertools import islice

import pytest

from tests.world import NEW_YORK


def stored(world):
    """Each live job's text, and its first times."""
    return {
        job.prompt: ", ".join(
            f"{due.astimezone(NEW_YORK):%a %-d %H:%M}"
            for due in islice(job.due_times(world.clock.now()), 2)
        )
        for job in world.jobs()
        if job.live
    }


SET = {
    "set reminder to pay rent Friday": {"pay rent": "Fri 8 09:00"},
    "wake me up at 7": {"Wake up": "Tue 5 07:00"},
    "don't let me forget the oven in 20 min": {"the oven": "Mon 4 08:20"},
    "remnid me to call Mum at 5pm": {"call Mum": "Mon 4 17:00"},
    "I have a call at 10 tomorrow, please remind me": {"I have a call": "Tue 5 10:00"},
    "start an 11 minute timer": {"Your timer for 11 minutes is up": "Mon 4 08:11"},
    "timer for the rice for 12 minutes": {
        "Your timer for 12 minutes is up: the rice": "Mon 4 08:12"
    },
    "have the alarm go off at 6:10am": {"Alarm": "Tue 5 06:10"},
    "set a reminder for me to ring the garage at 4 pm": {"ring the garage": "Mon 4 16:00"},
    "are you able to remind me at 5pm to ring Al": {"ring Al": "Mon 4 17:00"},
    "remind me about the lecture mon n wed at 11am": {"the lecture": "Mon 4 11:00, Wed 6 11:00"},
    "essay due fri 11:59pm pls dont let me forget 😭": {"essay due": "Fri 8 23:59"},
    "remind me to ring Al sat afternoon and buy soap sun morning": {
        "ring Al": "Sat 9 15:00",
        "buy soap": "Sun 10 09:00",
    },
    "remind me in 10 mins to ring Al... actually 15": {"ring Al": "Mon 4 08:15"},
    "would you be so kind as to remind me at 5pm to ring Al": {"ring Al": "Mon 4 17:00"},
    "remind my of choir at 5pm": {"choir": "Mon 4 17:00"},
    "remind me in an hour and 10 to drain the beans": {"drain the beans": "Mon 4 09:10"},
    "remind me to take my pills every day with food. Thank you": {
        "take my pills with food": "Mon 4 09:00, Tue 5 09:00"
    },
    "remind me to send the rent on the 1st and to ring the bank at 4": {
        "send the rent": "Mon 1 09:00",
        "ring the bank": "Mon 4 16:00",
    },
    "remind me to take my night pills every day": {
        "take my night pills": "Mon 4 20:00, Tue 5 20:00"
    },
    "remind me to get up at 630 tomorrow": {"get up": "Tue 5 06:30"},
    "remind me to watch the match ever Monday at 8pm": {
        "watch the match": "Mon 4 20:00, Mon 11 20:00"
    },
    "remind me to ring Al at 10am. Make it 11am": {"ring Al": "Mon 4 11:00"},
    "remind me saturday 9am to ring Al oh wait its sunday": {"ring Al": "Sun 10 09:00"},
    "the loaf is proving, remind me to bake it in 50 minutes": {
        "the loaf is proving: bake it": "Mon 4 08:50"
    },
}


@pytest.mark.parametrize("message", SET)
def test_a_request_is_set_in_one_message(phone, message):
    phone.text(message)

    assert stored(phone) == SET[message]


OFFERED = {
    "laundry 45 min": {"laundry": "Mon 4 08:45"},
    "dentist thursday 3pm": {"dentist": "Thu 7 15:00"},
    "friday 3 optician": {"optician": "Fri 8 15:00"},
    "tmrw 9.15 ring the surgery": {"ring the surgery": "Tue 5 09:15"},
    "tomorrow 2 pills": {"2 pills": "Tue 5 09:00"},
    "check oven in 35": {"check oven": "Mon 4 08:35"},
    "Parents evening thursday 6pm": {"Parents evening": "Thu 7 18:00"},
    "smoke alarm test every sunday 10am": {"smoke alarm test": "Sun 10 10:00, Sun 17 10:00"},
    "remind me about choir on Friday from 6 to 7pm": {"choir": "Fri 8 18:00"},
    "remind me tonight to pay the fine by midnight": {"pay the fine by midnight": "Mon 4 20:00"},
}


@pytest.mark.parametrize("message", OFFERED)
def test_a_likely_reading_is_offered_and_set_only_by_a_yes(phone, message):
    assert '"yes"' in phone.text(message)
    assert stored(phone) == {}

    phone.text("yes")

    assert stored(phone) == OFFERED[message]


@pytest.mark.parametrize(
    "words",
    [
        "every day to stretch at a random time",
        "at 9 with the open PRs in acme/api",
        "every day at 7am to run unless it rains",
        "to ring the vet after work",
        "at 5pm to ring Al, actually never mind",
    ],
)
def test_words_that_could_change_the_request_are_never_just_kept_as_text(phone, words):
    assert phone.text(f"remind me {words}")
    assert stored(phone) == {}


def test_and_again_is_one_more_day_and_not_a_series(phone):
    phone.text("remind me that i have class wednesday morning and again friday morning at 8am")
    phone.text("yes")
    phone.run_until("2027-01-31T00:00")

    days = [sent.at.astimezone(NEW_YORK).day for sent in phone.twilio.sent if "⏰" in sent.text]
    assert days == [6, 8]


@pytest.mark.parametrize(
    "chat", ["busy day today", "that 6am alarm was rough", "see you tomorrow", "qwerty"]
)
def test_chat_gets_two_sentences_that_name_no_setting(phone, chat):
    assert phone.text(chat) == (
        "I did not understand that, so nothing changed. "
        'Try "remind me at 5pm to call Mum", or "help".'
    )


def test_a_receipt_is_one_segment_and_does_not_name_their_own_zone(phone):
    receipt = phone.text("remind me every weekday at 8:30am to take my blood pressure tablets")

    assert len(receipt) <= 160
    assert receipt.isascii()
    assert "York" not in receipt


BINS = "to put the bins out every Thursday at 7pm"
EGGS = "to buy eggs and ham on Friday at 10am"
VET = "to see the vet Wednesday at 3pm"
CHANGED = [
    (
        ["every day at 8pm to take pills"],
        "change pills to 9",
        {"take pills": "Mon 4 21:00, Tue 5 21:00"},
    ),
    (
        ["every day at 8pm to take pills"],
        "change pills to say take 2 with food",
        {"take 2 with food": "Mon 4 20:00, Tue 5 20:00"},
    ),
    (
        ["on the 11th at 7pm about the party"],
        "move the party reminder from the 11th to the 31st",
        {"the party": "Sun 31 19:00"},
    ),
    ([VET], "no, thursday", {"see the vet": "Thu 7 15:00"}),
    ([VET], "push back the vet to 4pm", {"see the vet": "Wed 6 16:00"}),
    ([VET], "move the vet to Friday from Wednesday", {"see the vet": "Fri 8 15:00"}),
    ([VET], "move the vet to next week", {"see the vet": "Wed 13 15:00"}),
    ([VET], "add 15 more minutes to the vet reminder", {"see the vet": "Wed 6 15:15"}),
    (
        [VET],
        "remind me about the vet on Friday instead of Wednesday",
        {"see the vet": "Fri 8 15:00"},
    ),
    ([VET], "set the vet reminder to repeat weekly", {"see the vet": "Wed 6 15:00, Wed 13 15:00"}),
    ([BINS], "change the bins to 6pm weekly", {"put the bins out": "Thu 7 18:00, Thu 14 18:00"}),
    ([VET], "vet moved to friday same time", {"see the vet": "Fri 8 15:00"}),
    (
        ["every Monday and Thursday at 7pm about the bins"],
        "change the bins to only Thursday",
        {"the bins": "Thu 7 19:00, Thu 14 19:00"},
    ),
    ([EGGS], "update the eggs reminder to add milk", {"buy eggs and ham, milk": "Fri 8 10:00"}),
    ([EGGS], "take ham off the eggs reminder, we have some", {"buy eggs": "Fri 8 10:00"}),
    ([EGGS], "I don't need a reminder about eggs anymore", {}),
    ([EGGS, VET], "delete all active reminders", {}),
    (
        [VET, EGGS],
        "I don't need to see the vet, cancel my reminder",
        {"buy eggs and ham": "Fri 8 10:00"},
    ),
]


@pytest.mark.parametrize(("given", "message", "expected"), CHANGED, ids=[c[1] for c in CHANGED])
def test_a_job_is_changed_in_ordinary_words(phone, given, message, expected):
    for request in given:
        phone.text(f"remind me {request}")

    phone.text(message)

    assert stored(phone) == expected


def test_moving_several_jobs_asks_first(phone):
    phone.text(f"remind me {VET}")
    phone.text(f"remind me {EGGS}")

    assert phone.text("move all my reminders to Sunday").startswith("Do you mean")
    phone.text("yes")

    assert stored(phone) == {"see the vet": "Sun 10 15:00", "buy eggs and ham": "Sun 10 10:00"}


def test_a_day_in_a_name_is_a_date_and_not_a_word_of_the_old_request(phone):
    phone.text("remind me tomorrow at 5pm to call the bank")
    phone.text("remind me Wednesday at 5pm to pay rent")
    phone.run_until("2027-01-05T08:00")

    phone.text("delete tomorrow's reminder")

    assert stored(phone) == {"call the bank": "Tue 5 17:00"}


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("which reminders do I have on Friday?", ["eggs"]),
        ("what do I have set up", ["vet", "eggs"]),
        ("give me a list of reminders", ["vet", "eggs"]),
        ("when is my next reminder", ["vet"]),
        ("any reminders after 2pm this week?", ["vet"]),
        ("what reminders are there before noon on Friday", ["eggs"]),
        ("did I set a reminder for the vet on Wednesday", ["vet"]),
        ("anything on Sunday?", []),
    ],
)
def test_a_question_is_answered_with_just_the_jobs_that_fit(phone, question, named):
    phone.text(f"remind me {VET}")
    phone.text(f"remind me {EGGS}")

    answer = phone.text(question)

    assert [word for word in ("vet", "eggs") if word in answer] == named
    assert "understand" not in answer


@pytest.mark.parametrize(
    ("replies", "again"),
    [
        (["20 min"], "09:20"),
        (["give me half an hour"], "09:30"),
        (["snooze that alarm for 40 minutes"], "09:40"),
        (["hang on", "remind me in 10 minutes"], "09:10"),
    ],
)
def test_a_length_of_time_after_a_delivery_snoozes_it(phone, replies, again):
    phone.text("remind me at 9am to ring the bank")
    phone.run_until("09:00")
    expected = phone.moment(again)

    for reply in replies:
        phone.text(reply)
    phone.run_until("12:00")

    assert phone.deliveries() == ["ring the bank"] * 2
    assert phone.twilio.sent[-1].at == expected


def test_a_guessed_topic_never_costs_a_one_off(phone):
    phone.text("remind me at 3pm to call the school about the bus")
    phone.text("im on the bus")
    phone.run_until("16:00")

    assert phone.deliveries() == ["call the school about the bus"]


@pytest.mark.parametrize(
    "message", ["I'm off work next week so mute the tram", "mute tram for next week"]
)
def test_muting_next_week_leaves_this_one(phone, message):
    phone.text("remind me every weekday at 8:30am to catch the tram")
    phone.text(message)
    phone.run_until("2027-01-18T09:00")

    days = [sent.at.astimezone(NEW_YORK).day for sent in phone.twilio.sent if "⏰" in sent.text]
    assert days == [4, 5, 6, 7, 8, 18]
