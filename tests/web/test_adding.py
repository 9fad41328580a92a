"""Adding a reminder by typing on the page."""

import pytest

from tests.web.visitor import stored, week_of


@pytest.fixture
def page(laptop):
    return week_of(laptop)


@pytest.mark.parametrize(
    "text", ["remind me every day at 9am to take my pills", "take my pills every day at 9am"]
)
def test_it_is_previewed_and_then_set_once_with_no_model(laptop, page, text):
    before = stored(laptop)

    preview = page.press("Preview", text=text)

    assert preview.texts(".preview .text") == ["take my pills"]
    assert preview.texts(".preview li")[:2] == ["Today at 9:00am", "Tomorrow at 9:00am"]
    assert stored(laptop) == before
    preview.press("Save")
    assert preview.press("Save").notice.startswith('Reminder set: "take my pills"')
    laptop.run_until("09:00")
    assert laptop.deliveries() == ["take my pills"]
    assert laptop.model.requests == []


def test_a_question_is_answered_in_place_and_an_unclear_answer_is_kept(laptop, page):
    asked = page.press("Preview", text="call Mum")
    assert asked.texts(".question") == ['When should I remind you? ("call Mum")']

    again = asked.press("Answer", answer="purple")
    assert again.status == 422 and again.soup.select_one("#answer")["value"] == "purple"
    again.press("Answer", answer="tomorrow at 5pm").press("Save")

    assert laptop.job().next_run_at == laptop.moment("2027-01-05T17:00")


def test_a_choice_is_a_button(laptop, page):
    asked = page.press("Preview", text="remind me today at 7am to call Mum")

    asked.press(asked.texts(".draft .buttons button")[0]).press("Save")

    assert laptop.job().next_run_at == laptop.moment("2027-01-05T07:00")


def test_it_leaves_a_question_in_chat_open(laptop, page):
    laptop.text("remind me to call Mum")

    page.press("Preview", text="stretch").press("Answer", answer="at 3pm").press("Save")
    laptop.text("5pm")

    assert sorted(job.prompt for job in laptop.jobs()) == ["call Mum", "stretch"]


def test_what_is_saved_is_what_was_previewed_unless_that_is_old(laptop, page):
    first, second = (page.press("Preview", text=f"{each} in 20 minutes") for each in ("eat", "nap"))
    laptop.jump_to("08:05")
    first.press("Save")
    assert laptop.job().next_run_at == laptop.moment("08:20")

    laptop.jump_to("09:00")
    shown = second.press("Save")

    assert "nothing is set yet" in shown.notice and len(laptop.jobs()) == 1
    assert shown.texts(".preview li") == ["Today at 9:20am"]


def test_the_preview_gives_a_held_time_as_it_will_come(laptop, page):
    laptop.text("quiet hours 10pm to 7am")

    preview = page.press("Preview", text="drink water every 8 hours")

    assert preview.texts(".preview li")[1] == "Tomorrow at 7:00am, after your quiet hours"


@pytest.mark.parametrize("text", ["delete pills", "delete my data", "x" * 20_000, '"><b> at 25pm'])
def test_other_words_change_nothing_and_are_kept(laptop, page, text):
    laptop.text("remind me daily at 9am to take my pills")
    before = stored(laptop)

    shown = page.press("Preview", text=text)

    assert shown.soup.select_one("#text")["value"] == text
    assert shown.soup.select(".question, .refused") and not shown.soup.select("b")
    assert stored(laptop) == before
