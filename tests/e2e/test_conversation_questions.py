"""What a tool lacks, code asks for as the grammar would, and the answer needs no model."""

import pytest

from tests.fakes.anthropic import all_text, calls, fails, says, together, tool_results
from tests.fakes.scripts import creates, insists
from tests.world import ALICE

ASK = "could you sort something out for me"
UNREAD = "I can read only text, not pictures, files or voice notes."
WHEN = 'When should I remind you? ("pay the bill")'


@pytest.fixture
def home(laptop):
    laptop.text("timezone New York")
    return laptop


def reminder(text, schedule, **options):
    return creates(text, schedule, "reminder", **options)


def chat(world, *steps, ending="", text=ASK, **options):
    world.model.script(*steps, says(ending))
    return world.text(text, **options)


def answer(world, text):
    calls_before = len(world.model.requests)
    reply = world.text(text)
    assert len(world.model.requests) == calls_before, "the answer went to the model"
    return reply


def due(world):
    return {job.prompt: job.next_run_at for job in world.jobs()}


@pytest.mark.parametrize(
    ("step", "typed", "then", "at"),
    [
        (reminder("pay the bill", ""), "remind me to pay the bill", "5pm", "17:00"),
        (
            reminder("pay the bill", "today at 7am"),
            "remind me today at 7am to pay the bill",
            "yes",
            "07:00",
        ),
        (reminder("", "at 5pm"), "remind me at 5pm", "pay the bill", "17:00"),
    ],
)
def test_a_reminder_that_lacks_something_raises_the_grammars_question(home, step, typed, then, at):
    asked = chat(home, step)

    assert home.jobs() == [] and asked in tool_results(home.model.requests[-1])[0]
    assert answer(home, then).startswith("Reminder set")
    assert due(home) == {"pay the bill": home.moment(at)}
    home.configure(ANTHROPIC_API_KEY="")
    assert home.text(typed) == asked


def test_the_answer_keeps_the_options_that_the_model_gave(home):
    chat(home, reminder("insulin", "", urgent=True, until_done=True))

    answer(home, "daily at 9pm")

    assert home.job().urgent and home.job().until_done


@pytest.fixture
def two(home):
    home.text("remind me daily at 9am to take my pills")
    home.text("remind me daily at 5pm to walk the dog")
    return home


def test_a_tool_that_cannot_tell_which_job_asks_and_a_name_answers(two):
    asked = chat(two, calls("mute_scheduled_jobs", until="for today"))

    assert asked.startswith("Which one?\n1. ")
    assert "Muted" in answer(two, "the dog one")
    assert [job.prompt for job in two.jobs() if job.mutes] == ["walk the dog"]


def test_a_question_that_the_model_settles_itself_is_not_asked(two):
    vague = calls("mute_scheduled_jobs", until="for today")
    exact = calls("mute_scheduled_jobs", until="for today", pattern="dog")

    reply = chat(two, vague, exact)

    assert reply.startswith("[Saved] Muted") and "Which" not in reply
    assert "Which" not in tool_results(two.model.requests[-1])[1]
    assert two.user().questions == {}


def test_a_question_can_be_taken_back_without_undoing_an_older_change(two):
    reply = chat(two, reminder("pay the bill", ""), calls("undo_last_change"), ending="Never mind.")

    assert reply == "Never mind." and all(job.live for job in two.jobs())


def test_several_tries_at_one_reminder_leave_one_question(home):
    chat(home, *(reminder("pay the bill", phrase) for phrase in ("um sieben", "bald", "")))

    assert answer(home, "5pm").count("?") == 0
    assert due(home) == {"pay the bill": home.moment("17:00")}


def test_two_reminders_without_a_time_are_asked_about_in_turn(home):
    assert chat(home, together(reminder("pay the bill", ""), reminder("call Jo", ""))) == WHEN

    assert answer(home, "5pm").endswith('("call Jo")')
    answer(home, "6pm")

    assert due(home) == {"pay the bill": home.moment("17:00"), "call Jo": home.moment("18:00")}


def test_the_question_comes_last_and_unmarked_after_what_was_done(home):
    both = together(reminder("pay the bill", ""), reminder("bins", "at 7pm"))

    receipt, words, question = chat(home, both, ending="Wann?").split("\n\n")

    assert receipt.startswith('[Saved] Reminder set: "bins"')
    assert (words, question) == ("Wann?", WHEN)


def test_a_question_is_no_cover_for_a_false_claim(home):
    step = reminder("pay the bill", "")
    home.model.script(step, *insists(home, "Erledigt."))
    assert home.text(ASK) == WHEN

    home.model.script_checks(fails(529))
    reply = chat(home, step, ending="Erledigt.")

    assert reply == f"Erledigt.\n\nNothing was set or changed by this message.\n\n{WHEN}"


def test_a_choice_has_buttons_where_the_channel_does(laptop):
    telegram = laptop.telegram
    laptop.receive(telegram.text(1001, "timezone New York"))
    laptop.model.script(reminder("pay the bill", "today at 7am"), says(""))
    laptop.receive(telegram.text(1001, ASK))

    laptop.receive(telegram.press(1001, telegram.sent[-1], "Yes"))

    assert laptop.job("telegram:1001").next_run_at == laptop.moment("07:00")


@pytest.mark.parametrize("said", ["5pm", "👍"])
@pytest.mark.parametrize("asked", ["At 5pm? I can send it then.", "五点可以吗？"])
def test_the_models_own_question_gets_its_answer_even_just_after_a_delivery(two, asked, said):
    two.run_until("09:02")
    chat(two, ending=asked)

    assert chat(two, ending="Heard.", text=said) == "Heard."


# Photos and voice notes


@pytest.mark.parametrize("sender", [ALICE, f"whatsapp:{ALICE}"])
@pytest.mark.parametrize("text", ["remind me about this on friday", ""])
def test_code_asks_what_a_photo_is_about_and_pays_for_no_model(home, sender, text):
    reply = home.text(text, sender, media=True)

    assert reply.startswith(UNREAD) and "What should I remind you about" in reply
    assert (home.jobs(), home.model.requests) == ([], [])


@pytest.mark.parametrize("prompt", ["", "this", "about that"])
def test_the_model_is_told_of_a_photo_and_cannot_make_a_reminder_of_this(home, prompt):
    step = reminder(prompt, "on Friday at 9am")

    reply = chat(home, step, text="erinnere mich am Freitag um 9 daran", media=True)

    assert "that you cannot see or hear" in all_text(home.model.requests[0])
    assert reply.startswith(f"{UNREAD}\n\nWhat should I remind you about") and home.jobs() == []
    answer(home, "Stromrechnung")
    assert due(home) == {"Stromrechnung": home.moment("2027-01-08T09:00")}


@pytest.mark.parametrize(
    "turns", [[says("Nice.")], [reminder("bins", "at 7pm"), says("")], [fails(401)]]
)
def test_whatever_the_model_does_code_says_that_the_photo_was_not_read(home, turns):
    home.model.script(*turns)

    assert home.text(ASK, media=True).count(UNREAD) == 1
