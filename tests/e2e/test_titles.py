"""A task is known by its title, wherever it is made, named or shown."""

import pytest

from tests.fakes.anthropic import calls, says
from tests.fakes.scripts import run_once, set_task, told
from tests.web.visitor import week_of
from tests.world import ALICE
from tests.world.terminal import tickler, tickler_json

INSTRUCTION = "Look up today's forecast for Boston, then the day's meetings, and sum both up"
TITLE = "Morning briefing"


@pytest.fixture
def task(laptop):
    return set_task(laptop, INSTRUCTION, title=TITLE)


def test_chat_names_a_task_by_its_title_and_finds_it_by_that(laptop, task):
    assert f'"{TITLE}"' in laptop.twilio.texts(ALICE)[0]
    assert laptop.text("list").startswith(f'"{TITLE}" [{task.id}]')

    paused = laptop.text("pause briefing")

    assert f'Paused "{TITLE}"' in paused and "forecast" not in paused


def test_a_run_is_given_the_whole_instruction(laptop, task):
    run_once(laptop, says("Snow."))

    assert INSTRUCTION in told(laptop)


def test_the_model_can_rename_a_task_and_undo_brings_the_old_title_back(laptop, task):
    laptop.model.script(calls("update_scheduled_job", job_id=task.id, title="Boston"), says(""))

    assert '"Boston"' in laptop.text("I'd sooner know that one as Boston")
    assert (laptop.job().title, laptop.job().prompt) == ("Boston", INSTRUCTION)
    laptop.text("undo")
    assert laptop.job().title == TITLE


def test_a_reminders_receipt_shows_its_own_text_even_if_the_model_gives_a_title(laptop):
    set_task(laptop, "Take 5mg of warfarin", kind="reminder", title="Medication")

    assert '"Take 5mg of warfarin"' in laptop.twilio.texts(ALICE)[0]


def test_the_page_shows_the_title_with_the_instruction_inside_and_can_change_it(laptop, task):
    page = week_of(laptop)
    assert (page.texts(".job .name"), page.texts(".job .words")) == ([TITLE], [INSTRUCTION])
    assert TITLE in page.agenda[next(iter(page.agenda))][0]

    saved = page.click("Edit").press("Save", title="<b>Boston</b>")

    assert saved.texts(".job .name") == ["<b>Boston</b>"]
    assert saved.click("Edit").press("Save", title="").texts(".job .name") == [INSTRUCTION]


def test_a_title_that_is_too_long_is_refused_and_kept_in_the_form(laptop, task):
    refused = week_of(laptop).click("Edit").press("Save", title="x" * 61)

    assert "60 characters" in refused.notice
    assert refused.soup.select_one("#title")["value"] == "x" * 61


def test_the_command_line_sets_shows_and_changes_a_title(laptop):
    job = ("--user", ALICE, "--schedule", "daily at 7am", "--prompt", INSTRUCTION, "--kind", "task")

    made = tickler_json(laptop, "jobs", "create", *job, "--title", TITLE)

    assert made["title"] == TITLE and TITLE in tickler(laptop, "jobs", "list").output
    cleared = tickler_json(laptop, "jobs", "update", "--id", made["id"], "--title", "")
    assert (cleared["title"], cleared["prompt"]) == (None, INSTRUCTION)


def test_a_task_with_no_title_is_named_by_its_instruction(laptop):
    set_task(laptop, "Check the news")

    assert 'Paused "Check the news"' in laptop.text("pause news")
    assert week_of(laptop).texts(".job .name") == ["Check the news"]
