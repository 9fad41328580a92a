"""The page's buttons do what the same words do in chat."""

import re

import pytest

from tests.web.crowd import add_reminders
from tests.web.visitor import stored, visit, week_of
from tests.world import BOB


@pytest.fixture
def page(laptop):
    laptop.text("remind me daily at 9am to take my pills")
    return week_of(laptop)


@pytest.mark.both_hosts
def test_a_mute_from_the_page_skips_the_next_delivery_only(world):
    world.text("remind me daily at 9am to take my pills")

    shown = week_of(world).press("Mute", until="for 2 hours")
    world.run_until("2027-01-05T09:00")

    assert shown.notice.startswith("Muted 1 reminder until today at 10:00am")
    assert world.outcomes(world.job()) == ["skipped_muted", "sent"]


def test_unmuting_brings_the_delivery_back(laptop, page):
    page.press("Mute").press("Unmute")
    laptop.run_until("09:00")

    assert laptop.deliveries() == ["take my pills"]


def test_nothing_comes_between_pause_and_resume(laptop, page):
    paused = page.press("Pause")
    laptop.run_until("10:00")
    paused.press("Resume")
    laptop.run_until("2027-01-05T09:00")

    assert laptop.outcomes(laptop.job()) == ["sent"]


def test_a_double_tap_skips_one_time_and_a_second_press_another(laptop, page):
    page.press("Skip next")
    shown = page.press("Skip next")
    assert "Next: tomorrow at 9:00am" in shown.notice

    assert "Next: Wednesday at 9:00am" in shown.press("Skip next").notice


def test_run_now_sends_once_however_often_the_result_is_reloaded(laptop, page):
    shown = page.press("Run now").reload()
    laptop.work()

    assert shown.notice.startswith('Running "take my pills" now.')
    assert laptop.deliveries() == ["take my pills"]
    assert not page.reload().soup.select("#notice")


def test_a_deletion_can_be_undone_on_the_page_or_in_chat(laptop, page):
    deleted = page.press("Delete")
    assert deleted.texts(".name") == []

    restored = deleted.press("Undo")
    assert restored.texts(".name") == ["take my pills"]

    restored.press("Delete")
    laptop.text("undo")
    assert laptop.job().status == "active"


def test_undo_on_an_old_page_leaves_a_later_change_alone(laptop, page):
    paused = page.press("Pause")
    laptop.text("remind me at 5pm to call Mum")

    assert "cannot be undone" in paused.press("Undo").notice
    assert sorted(job.status for job in laptop.jobs()) == ["active", "paused"]


def test_an_edit_is_previewed_and_takes_effect_only_when_saved(laptop, page):
    editor = page.click("Edit")

    preview = editor.press("Preview", schedule="Mondays and Fridays at 6pm", prompt="pills\nwater")

    assert preview.texts(".preview li")[:3] == [
        "Today at 6:00pm",
        "Friday at 6:00pm",
        "Mon 11 Jan at 6:00pm",
    ]
    assert laptop.job().prompt == "take my pills"
    assert preview.press("Save").notice.startswith("Updated:")
    laptop.run_until("18:00")
    assert laptop.deliveries() == ["pills\nwater"]


def test_editing_the_words_keeps_a_time_that_was_changed_meanwhile(laptop, page):
    editor = page.click("Edit")
    laptop.text("move pills to daily at 11am")

    editor.press("Save", prompt="take both pills")

    assert laptop.job().prompt == "take both pills"
    assert laptop.job().next_run_at == laptop.moment("11:00")


def test_saving_an_untouched_form_changes_no_job(laptop):
    add_reminders(laptop, {"one\r\ntwo": "every 90 minutes"})
    before = laptop.job()
    laptop.jump_to("08:20")

    assert week_of(laptop).click("Edit").press("Save").notice.startswith("Nothing was changed")
    assert laptop.job() == before


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"schedule": "every blursday at 9", "prompt": "new words"}, "blursday"),
        ({"prompt": "x" * 4001}, "4,000"),
        ({"prompt": ""}, "empty"),
    ],
)
def test_a_bad_edit_names_its_cause_and_keeps_what_was_typed(laptop, page, typed, cause):
    before = stored(laptop)

    refused = page.click("Edit").press("Save", **typed)

    assert refused.status == 422 and cause in refused.notice
    assert refused.soup.select_one("textarea").text == typed["prompt"]
    assert stored(laptop) == before


def test_a_mute_that_cannot_be_read_is_refused_beside_its_job(laptop, page):
    refused = page.press("Mute", until="until the cows come home")

    assert refused.status == 422 and refused.soup.select(".job[open] #notice.refused")
    assert refused.soup.select_one("[name=until]")["value"] == "until the cows come home"
    assert laptop.job().mutes == ()


def test_a_link_cannot_touch_another_persons_job(laptop, page):
    laptop.text("remind me daily at 9am to feed the cat", BOB)
    bobs = laptop.job(BOB)

    answers = [page.press("Delete", job=bobs.id), visit(laptop, f"{page.url}?edit={bobs.id}")]

    assert all("not found" in each.notice and "the cat" not in each.html for each in answers)
    assert laptop.job(BOB) == bobs


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site", "Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "https://elsewhere.example"},
    ],
)
def test_another_site_cannot_submit_a_form_even_with_the_link(laptop, page, headers):
    assert page.press("Delete", headers).status == 403
    assert laptop.job().status == "active"


def test_a_get_never_acts_and_a_broken_form_is_a_bad_request(laptop, page):
    job, before = laptop.job().id, stored(laptop)

    assert visit(laptop, f"{page.url}?do=delete&job={job}&sheet=x").status == 200
    for form in [{"job": job}, {"do": "explode", "job": job}, {"do": "save", "job": job}]:
        assert visit(laptop, page.url, "POST", form).status == 400
    assert visit(laptop, page.url, "PUT").status == 405
    assert stored(laptop) == before


def test_a_receipt_goes_once_something_else_has_changed(laptop, page):
    paused = page.press("Pause")
    assert paused.reload().notice == paused.notice

    laptop.text("resume pills")

    assert not paused.reload().soup.select("#notice")
    assert "old page" in page.press("Pause").notice
    assert laptop.job().status == "active"


def test_a_receipt_goes_once_it_is_old(laptop, page):
    skipped = page.press("Skip next")

    laptop.jump_to("08:11")

    assert not skipped.reload().soup.select("#notice")


def test_no_receipt_asks_for_words_and_each_has_an_undo_button(laptop):
    laptop.text("remind me daily at 9am to take my pills until I say done")
    laptop.run_until("09:00")
    added = ["water the plants 3 days after I last did", "nag me about tax daily until I say done"]
    steps = [
        *(lambda page, b=b: page.press(b) for b in ("Snooze 10 min", "Done", "Mark not done")),
        *(lambda page, b=b: page.press(b) for b in ("Skip next", "Unskip", "Mute", "Unmute")),
        *(lambda page, b=b: page.press(b) for b in ("Pause", "Resume", "Delete", "Restore")),
        lambda page: page.click("Edit").press("Save", schedule="daily at 9:30am and 11pm"),
        *(lambda page, t=t: page.press("Preview", text=t).press("Save") for t in added * 2),
        lambda page: page.click("Settings").press("Set hours", hours="8am to 11am"),
        lambda page: page.click("Settings").press("Change zone", zone="GMT"),
    ]

    for step in steps:
        shown = step(week_of(laptop))
        assert not re.search(r'(?i)\b(say|saying|reply|text) "', shown.notice), shown.notice
        assert shown.texts("#notice button") == ["Undo"], shown.notice


def test_an_edit_of_a_job_that_was_deleted_meanwhile_is_kept_and_can_be_saved(laptop, page):
    editor = page.click("Edit")
    laptop.text("delete pills")

    refused = editor.press("Save", prompt="take both pills")

    assert "has been deleted" in refused.notice
    refused.press("Restore and save")
    laptop.run_until("09:00")
    assert laptop.deliveries() == ["take both pills"]


def test_zone_and_quiet_hours_can_be_changed(laptop, page):
    settings = page.click("Settings").press("Change zone", zone="Chicago")
    quiet = settings.press("Set hours", hours="8am to 11am")
    assert "Held until they end" in quiet.notice

    laptop.run_until("2027-01-04T13:00")
    quiet.reload().press("Turn off")
    laptop.run_until("2027-01-05T13:00")

    assert [each[:11] for each in laptop.arrivals()] == ["Mon 4 12:00", "Tue 5 10:00"]


@pytest.mark.parametrize(("button", "field"), [("Change zone", "zone"), ("Set hours", "hours")])
def test_a_refused_setting_keeps_what_was_typed(laptop, page, button, field):
    refused = page.click("Settings").press(button, **{field: "Xqzzy"})

    assert refused.status == 422 and "Xqzzy" in refused.notice
    assert refused.soup.select_one(f"#{field}")["value"] == "Xqzzy"
