"""Telling a carer what is not confirmed. Dan is Alice's phone, and Mum is Bob's."""

import re
from itertools import count

import pytest

from tests.e2e.test_contacts import PILLS, heard, link
from tests.world import ALICE, BOB
from tickler.domain.lane import Lane

ASK = f"{PILLS}, and tell me if she doesn't"
NOT_CONFIRMED = 'Not confirmed: Mum\'s "take your pills", due today at 9:00am their time.'


def agreed(world, request=ASK):
    link(world).text(request)
    world.text("yes", BOB)
    world.start = len(world.arrivals())
    return world


def alerts(world):
    return world.arrivals()[world.start :]


@pytest.fixture
def cared_for(phone):
    return agreed(phone)


@pytest.mark.both_hosts
def test_the_carer_is_told_once_and_then_that_she_confirmed(no_model):
    agreed(no_model).run_until("12:00")
    no_model.text("took them", BOB)
    no_model.run_until("23:00")

    first, second = alerts(no_model)
    assert first.startswith(f"Mon 4 10:00 {NOT_CONFIRMED} It may have been done")
    assert second.startswith("Mon 4 12:00 Mum has now confirmed")


@pytest.mark.parametrize("at", ["08:50", "09:00", "09:59:59"])
def test_a_dose_confirmed_in_time_raises_nothing(cared_for, at):
    cared_for.run_until(at)
    cared_for.text("took my pills", BOB)
    cared_for.run_until("23:00")

    assert alerts(cared_for) == []


def test_nor_does_one_whose_confirmation_is_still_to_be_read(cared_for):
    cared_for.run_until("09:59")
    cared_for.post(cared_for.twilio.text(BOB, "done"))
    cared_for.jump_to("10:00")
    cared_for.host.tick()

    cared_for.work(lanes=[Lane.WORK])
    cared_for.run_until("23:00")

    assert alerts(cared_for) == []


def test_a_done_that_an_outage_held_up_is_not_taken_for_the_next_dose(phone):
    agreed(phone, ASK.replace("9am", "9am and 1pm")).run_until("09:30")
    phone.post(phone.twilio.text(BOB, "done pills"))
    phone.jump_to("13:01")
    phone.host.tick()

    phone.work(lanes=[Lane.WORK])
    phone.run_until("23:00")

    [told] = alerts(phone)
    assert told.startswith("Mon 4 14:00 Not confirmed") and "1:00pm" in told


@pytest.mark.parametrize("words", ["not done", "undo"])
def test_a_done_that_is_taken_back_raises_it_after_all(cared_for, words):
    cared_for.run_until("09:30")
    cared_for.text("done", BOB)
    cared_for.run_until("11:00")

    assert NOT_CONFIRMED in heard(cared_for, ALICE, lambda: cared_for.text(words, BOB))


@pytest.mark.parametrize("answer", [None, "ok", "no"])
def test_without_her_yes_he_hears_nothing(phone, answer):
    link(phone).text(ASK)
    if answer:
        phone.text(answer, BOB)

    assert heard(phone, ALICE, lambda: phone.run_until("12:00")) == ""
    assert "has not agreed" in phone.text("did Mum take her pills?")


def test_her_yes_can_come_hours_later_and_after_other_messages(phone):
    link(phone).text(
        "remind Mum at 9pm to take her pills and let me know if she doesn't within 20 minutes"
    )
    phone.run_until("15:00")
    phone.text("quiet hours 11pm to 6am", BOB)

    assert "Mum has agreed" in heard(
        phone, ALICE, lambda: phone.text("Yes, I suppose so, if it stops him worrying.", BOB)
    )
    assert "Dan hears if it is not confirmed" in phone.text("list", BOB)
    phone.run_until("23:00")
    assert phone.arrivals()[-1].startswith("Mon 4 21:20 Not confirmed")


def test_she_can_ask_for_it_herself_and_he_may_then_only_look(phone):
    link(phone).text("remind me daily at 9am to take my pills and text my son if I don't", BOB)
    phone.text("yes", BOB)
    phone.run_until("10:00")

    assert phone.arrivals()[-1].startswith("Mon 4 10:00 Not confirmed")
    assert "not confirmed" in phone.text("has Mum taken her pills?")
    assert "only they can" in phone.text("delete Mum's pills")


@pytest.mark.parametrize(
    "words", ["mute pills", "skip pills", "pause pills", "delete pills", "STOP"]
)
def test_he_is_told_that_she_had_turned_it_off(cared_for, words):
    assert ("Dan will be told" in cared_for.text(words, BOB)) == (words != "STOP")
    cared_for.run_until("23:00")

    assert alerts(cared_for)[-1].startswith("Mon 4 10:00 Mum had turned off")


def test_he_is_told_when_it_did_not_reach_her(cared_for):
    cared_for.text("quiet hours 8:30am to noon", BOB)
    cared_for.run_until("10:00")

    assert alerts(cared_for)[-1].startswith("Mon 4 10:00 Not delivered")


def test_he_is_told_after_an_outage_that_lost_the_dose(cared_for):
    cared_for.jump_to("2027-01-05T07:00")
    cared_for.run_until("07:05")

    assert "Not delivered" in alerts(cared_for)[-1]


def test_an_alert_ignores_his_quiet_hours(cared_for):
    cared_for.text("quiet hours 9am to 5pm")
    cared_for.run_until("10:00")

    assert len(alerts(cared_for)) == 1


@pytest.mark.parametrize(
    "words", ["I would prefer that you stop telling Dan about my pills.", "remove Dan", "undo"]
)
def test_once_she_withdraws_he_hears_that_and_nothing_more(cared_for, words):
    cared_for.run_until("09:59")
    cared_for.text(words, BOB)
    cared_for.run_until("2027-01-06T00:00")

    [told] = alerts(cared_for)
    assert "no longer" in told


def test_a_new_consent_does_not_cover_a_time_from_before_it(cared_for):
    cared_for.run_until("09:10")
    cared_for.text("stop telling Dan about my pills", BOB)
    cared_for.text("tell Dan if I miss my pills", BOB)

    assert heard(cared_for, ALICE, lambda: cared_for.run_until("23:00")) == ""


def test_a_longer_delay_holds_for_a_time_that_is_already_due(cared_for):
    cared_for.run_until("09:10")
    cared_for.text("tell Dan if I miss my pills within 2 hours", BOB)
    cared_for.run_until("23:00")

    assert alerts(cared_for)[-1].startswith(f"Mon 4 11:00 {NOT_CONFIRMED}")


def test_a_delay_after_a_comma_is_not_a_second_reminder(phone):
    agreed(phone, f"{ASK} within 20 minutes").run_until("23:00")

    [told] = alerts(phone)
    assert told.startswith(f"Mon 4 09:20 {NOT_CONFIRMED}")


def test_one_that_his_phone_did_not_get_is_tried_again_within_minutes(cared_for):
    cared_for.run_until("10:00")
    twilio = cared_for.twilio
    cared_for.receive(twilio.status(twilio.sent[-1], "undelivered", 30003))

    assert NOT_CONFIRMED in heard(cared_for, ALICE, lambda: cared_for.run_until("10:05"))


def test_one_that_could_not_reach_him_is_refused(phone):
    phone.configure(TWILIO_SMS_FROM="")
    dan, mum = f"whatsapp:{ALICE}", f"whatsapp:{BOB}"
    phone.text("my name is Dan", dan)
    phone.text(re.search(r"join \w+", phone.text("add Mum", dan))[0], mum)

    assert "might not reach you" in phone.text(ASK, dan)
    assert phone.jobs(BOB) == []


@pytest.mark.parametrize("step", range(8))
def test_a_crash_at_any_step_never_loses_it(cared_for, step):
    cared_for.run_until("09:59")
    cared_for.jump_to("10:00")
    cared_for.host.tick()
    steps = count()
    cared_for.die_when(lambda: next(steps) == step)
    cared_for.work()
    cared_for.die_when(None)

    cared_for.run_until("11:00")

    assert [NOT_CONFIRMED in each for each in alerts(cared_for)] in ([True], [True, True])
    assert all("Possible repeat" in each for each in alerts(cared_for)[1:])


@pytest.mark.parametrize("question", ["did Mum take her pills", "when did Mum last take her pills"])
def test_what_she_did_before_she_agreed_stays_hers(phone, question):
    link(phone).text("remind Mum daily at 9am to take her pills")
    phone.run_until("09:05")
    phone.text("done", BOB)
    phone.run_until("14:17")
    phone.text("took an extra pill", BOB)
    phone.text("yes", BOB)
    assert "2:17pm" in phone.text("did I take my pills", BOB)
    phone.run_until("15:00")
    phone.text("tell me if Mum misses her pills")
    phone.text("yes", BOB)

    told = phone.text(question)

    assert told.startswith("For Mum")
    assert not re.search("2:17|9:05", told)


def test_consent_can_be_given_withdrawn_and_given_again_among_remarks(phone):
    link(phone).text(ASK)

    for day, texts, is_told in (
        (4, ["Yes that's fine dear, he does worry so. Thank you"], True),
        (5, ["It makes me feel like a child. Please stop telling him", "yes"], False),
        (6, ["I've had a think and you can start telling Dan again", "yes"], True),
    ):
        for text in texts:
            phone.text(text, BOB)
        phone.start = len(phone.arrivals())
        phone.run_until(f"2027-01-0{day}T10:30")
        assert bool(alerts(phone)) == is_told


def test_one_yes_can_be_for_both_the_question_and_the_dose(phone):
    link(phone).text(ASK)
    phone.run_until("09:05")
    phone.text("yes", BOB)

    told = phone.text("both", BOB)

    assert "Done:" in told and "I will tell Dan" in told
    assert "only since they agreed, today at 9:05am" in phone.text("did Mum take her pills")


def test_asking_again_repeats_a_question_only_if_it_has_lapsed(phone):
    link(phone).text(ASK)

    def asked_again():
        return heard(phone, BOB, lambda: phone.text("tell me if Mum misses her pills"))

    assert not asked_again()
    phone.run_until("2027-01-08T08:00")
    assert "May I tell Dan" in str(asked_again())
    assert "I will tell Dan" in phone.text("yes", BOB)


def test_the_carer_is_told_which_time_was_moved(cared_for):
    cared_for.text("move today's pills to 11am", BOB)

    assert "from today at 9:00am to today at 11:00am" in cared_for.twilio.texts(ALICE)[-1]


def test_a_change_that_names_no_job_of_his_own_is_asked_about_for_her(cared_for):
    assert "for Mum?" in cared_for.text("move the 9am to 11am")
    cared_for.text("yes")
    cared_for.run_until("11:01")

    assert cared_for.arrivals(BOB)[-1].startswith("Mon 4 11:00")


def test_an_alert_is_for_each_reminder_of_the_message(phone):
    link(phone).text(
        "Remind Mum to take her morning tablets at 8:30am and her evening tablets at 7pm "
        "every day, and tell me if she doesn't"
    )
    phone.text("yes")
    for _ in range(2):
        phone.text("yes", BOB)
    phone.start = len(phone.arrivals())
    phone.run_until("21:00")

    assert len(alerts(phone)) == 2
    for question in ("Did Mum take her tablets?", "Show me all of Mum's reminders"):
        answer = phone.text(question)
        assert "morning" in answer and "evening" in answer


@pytest.mark.parametrize(
    ("who", "text"),
    [
        (BOB, "Please wait 2 hours before you tell Dan"),
        (ALICE, "Give Mum 2 hours before you alert me"),
    ],
)
def test_either_can_lengthen_the_wait(cared_for, who, text):
    cared_for.text(text, who)
    cared_for.start = len(cared_for.arrivals())
    cared_for.run_until("11:30")

    assert [each[:11] for each in alerts(cared_for)] == ["Mon 4 11:00"]


def test_she_is_told_that_a_long_snooze_does_not_put_off_the_alert(cared_for):
    cared_for.run_until("09:05")

    assert "still be told" not in cared_for.text("snooze 10m", BOB)
    assert "Dan will still be told today at 10:00am" in cared_for.text("snooze until noon", BOB)


def test_a_consent_given_in_other_words_is_not_asked_for_again(phone):
    link(phone).text(ASK)
    phone.text("tell Dan if I miss my pills", BOB)
    phone.text("remind Mum daily at 3pm to walk, and tell me if she doesn't")

    assert "pills" not in phone.twilio.texts(BOB)[-1]
    assert phone.text("no", BOB) == 'Dan will hear nothing of "walk".'
