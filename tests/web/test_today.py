"""Today, and the buttons that answer a reminder."""

import pytest

from tests.web.crowd import add_reminders, add_twenty, counted_visit, live_through
from tests.web.visitor import act, link_in, stored, week_of
from tests.world import ALICE
from tests.world.past import finish_chores
from tickler.domain import intents

PILLS = "remind me daily at 9am to take my pills"
NAGGING = f"{PILLS} until I say done"


def test_a_held_one_off_is_shown_everywhere_at_the_time_that_it_then_comes(laptop):
    laptop.text("remind me at 11pm to lock up")
    laptop.text("quiet hours 10pm to 7am")
    assert week_of(laptop).click("Edit").texts(".preview li") == [
        "Tomorrow at 7:00am, after your quiet hours"
    ]
    laptop.run_until("2027-01-05T00:00")

    page = week_of(laptop)

    assert page.items("next") == [
        "lock up Today at 7:00am, after your quiet hours Held from yesterday at 11:00pm."
    ]
    assert page.agenda["Today"] == ["7:00am lock up held from 11:00pm"]
    assert "Still to come: today at 7:00am, after your quiet hours" in page.texts(".more p")
    assert page.click("Edit").texts(".preview li") == ["Today at 7:00am, after your quiet hours"]
    laptop.run_until("08:00")
    assert [each[:11] for each in laptop.arrivals()] == ["Tue 5 07:00"]


@pytest.mark.both_hosts
def test_a_repeating_reminder_waits_with_its_repeats_and_done_ends_them(world):
    world.text(NAGGING)
    world.run_until("09:20")

    page = week_of(world)
    assert page.items("waiting") == [
        "take my pills Due today at 9:00am Comes again today at 9:30am, 9:45am and 10:00am."
    ]
    assert page.items("next") == ["take my pills Tomorrow at 9:00am"]
    done = page.press("Done")
    world.run_until("12:00")

    assert done.items("waiting") == []
    assert done.items("earlier") == ["take my pills Today at 9:00am: done at 9:20am"]
    assert len(world.deliveries()) == 2


def test_after_a_snooze_and_done_nothing_is_on_its_way(laptop):
    laptop.text(NAGGING)
    laptop.run_until("09:00")
    laptop.text("snooze 30m")
    assert week_of(laptop).items("waiting")[0].endswith("Snoozed until today at 9:30am.")

    laptop.text("done")

    page = week_of(laptop)
    assert page.texts(".runs li") == ["Today at 9:00am: done at 9:00am"]
    assert "9:30am" not in page.html and "on its way" not in page.html


def test_each_dose_has_one_mark_however_often_it_repeated(laptop):
    laptop.text(NAGGING)
    laptop.run_until("09:20")
    laptop.text("done")
    laptop.run_until("2027-01-05T11:00")

    marks = week_of(laptop).soup.select(".strip i")

    assert [mark["class"][1] for mark in marks] == ["done", "unconfirmed"]


def test_an_old_one_off_is_overdue_and_a_double_tap_snoozes_it_once(laptop):
    laptop.text("remind me at 9am to send the report")
    laptop.run_until("2027-01-06T12:00")
    page = week_of(laptop)
    assert page.items("overdue") == ["send the report Due Mon 4 Jan at 9:00am"]

    page.press("Snooze 10 min")
    shown = page.press("Snooze 10 min")
    laptop.run_until("13:00")

    assert shown.items("overdue") == [] and "12:10pm" in shown.items("waiting")[0]
    assert [each[:11] for each in laptop.arrivals()] == ["Mon 4 09:00", "Wed 6 12:10"]


def test_done_on_an_old_page_marks_the_dose_that_it_showed(laptop):
    laptop.text("remind me daily at 9am and 9pm to take my pills")
    laptop.run_until("09:00")
    page = week_of(laptop)
    laptop.run_until("21:00")

    shown = page.press("Done")

    assert shown.notice.startswith('Done: "take my pills", due today at 9:00am.')
    assert shown.items("waiting") == ["take my pills Due today at 9:00pm"]


@pytest.mark.parametrize(("said", "cause"), [("done", "Already done"), ("ok", "is over")])
def test_snooze_on_an_old_page_brings_back_no_dose(laptop, said, cause):
    laptop.text("remind me daily at 9am and 9pm to take my pills")
    laptop.run_until("09:00")
    page = week_of(laptop)
    laptop.text(said)
    laptop.run_until("21:00")

    refused = page.press("Snooze 10 min", within="#waiting")
    laptop.run_until("23:00")

    assert refused.status == 422 and cause in refused.notice
    assert len(laptop.deliveries()) == 2


@pytest.mark.parametrize("button", ["Done early", "Snooze 10 min", "Skip next"])
def test_a_button_for_a_time_that_has_been_moved_says_so(laptop, button):
    laptop.text(PILLS)
    page = week_of(laptop)
    laptop.text("move pills to 11am")
    before = stored(laptop)

    refused = page.press(button)

    assert "no longer today at 9:00am" in refused.notice and "11:00am" in refused.notice
    assert stored(laptop) == before


@pytest.mark.parametrize(
    ("request_", "button", "sent"),
    [
        (PILLS, "Done early", ["Tue 5 09:00"]),
        (PILLS, "Snooze 10 min", ["Mon 4 09:10", "Tue 5 09:00"]),
        ("remind me at 9am to call Al", "Done early", []),
        ("remind me at 9am to call Al", "Snooze 10 min", ["Mon 4 09:10"]),
    ],
)
def test_the_next_time_can_be_answered_before_it_comes(laptop, request_, button, sent):
    laptop.text(request_)

    week_of(laptop).press(button)
    laptop.run_until("2027-01-05T12:00")

    assert [each[:11] for each in laptop.arrivals()] == sent


def test_snoozing_the_next_time_lifts_no_hold_from_another(laptop):
    laptop.text("remind me daily at 9am and 11pm to stretch")
    laptop.text("quiet hours 10pm to 7am")

    week_of(laptop).press("Snooze 10 min")
    laptop.run_until("2027-01-05T08:00")

    assert [each[:11] for each in laptop.arrivals()] == ["Mon 4 09:10", "Tue 5 07:00"]


def test_tomorrows_dose_has_no_button_and_todays_can_be_taken_back(laptop):
    laptop.text(PILLS)
    laptop.run_until("09:00")

    done = week_of(laptop).press("Done")

    assert done.items("next") == ["take my pills Tomorrow at 9:00am"]
    assert done.texts("#next button") == []
    assert done.press("Mark not done").items("waiting") == ["take my pills Due today at 9:00am"]


def test_what_was_done_early_or_as_an_extra_is_shown_today(laptop):
    add_reminders(laptop, {"methotrexate": "every Monday at 9am"})
    laptop.run_until("09:00")
    laptop.text("done")
    laptop.run_until("2027-01-07T08:00")
    add_reminders(laptop, {"iron": "daily at 9am"})
    laptop.text("took my methotrexate")

    assert week_of(laptop).press("Done early").items("earlier") == [
        "methotrexate Today at 8:00am: done when none was due",
        "iron Today at 9:00am: done early",
    ]


def test_a_warning_names_its_event_and_a_trip_its_clock(laptop):
    laptop.text("dentist today 2:30pm, remind me an hour before")
    laptop.text(PILLS)
    laptop.text("I'll be in London from Wednesday to Sunday")

    page = week_of(laptop)

    assert page.items("next")[1] == "dentist Today at 1:30pm For today at 2:30pm."
    assert page.agenda["Tue 5"] == ["9:00am take my pills"]
    assert page.agenda["Wed 6"] == ["9:00am take my pills (Europe/London)"]


@pytest.mark.parametrize("due", ["soon", "2027-01-04T09:00", "0001-01-01T00:00+14:00"])
def test_a_button_with_no_real_time_is_a_bad_request(laptop, due):
    add_reminders(laptop, {"pills": "daily at 9am"})

    assert week_of(laptop).press("Done early", due=due).status == 400


def test_the_first_page_reads_no_more_as_history_grows(laptop):
    def reads():
        link = link_in(act(laptop, intents.SendWeekLink()).text)
        _, table = counted_visit(laptop, link)
        return table.requests, table.items

    finish_chores(laptop, 100, ALICE)
    add_twenty(laptop)
    live_through(laptop, days=35)
    sooner = reads()
    live_through(laptop, days=35)

    assert reads() == sooner
