"""A reminder's record, as a calendar and as CSV."""

import csv

from tests.web.crowd import add_reminders, live_through
from tests.web.visitor import visit, week_of
from tests.world import BOB


def shapes(page):
    return {
        cell.time["datetime"]: [mark["class"][1] for mark in cell.select(".mark")]
        for cell in page.soup.select("td:has(time)")
    }


def test_it_has_a_mark_a_dose_and_a_forgotten_one_can_be_confirmed(laptop):
    laptop.text("remind me daily at 9am and 9pm to take my pills until I say done")
    laptop.run_until("09:20")
    laptop.text("done")
    laptop.text("skip pills tomorrow")
    laptop.run_until("2027-01-05T22:00")

    record = week_of(laptop).click("Record")

    assert shapes(record) == {"2027-01-04": ["done", "unconfirmed"], "2027-01-05": ["skipped"] * 2}
    assert record.texts(".figure") == ["1 of 2 confirmed (50%)"]
    marked = record.press("Mark done")
    assert marked.texts(".figure") == ["2 of 2 confirmed (100%)"]
    assert "Last confirmed yesterday." in laptop.text("when did I last take my pills?")


def test_it_goes_back_ninety_days_and_the_csv_agrees(laptop):
    add_reminders(laptop, {'=1+1, "café"': "daily at 9am"})
    laptop.jump_to("12:00")
    live_through(laptop, days=100)

    record = week_of(laptop).click("Record")
    download = record.click("Download as CSV")

    marks = [shape for day in shapes(record).values() for shape in day]
    rows = list(csv.DictReader(download.html.removeprefix("\ufeff").splitlines()))
    assert len(marks) == len(rows) == 90
    assert 0 < marks.count("done") == sum(row["state"] == "done" for row in rows) < 90
    assert {row["text"] for row in rows} == {'\'=1+1, "café"'}
    assert download.headers["Content-Disposition"].startswith("attachment")
    assert download.headers["Cache-Control"] == "no-store"


def test_a_finished_job_keeps_its_record_and_an_old_deletion_can_be_restored(laptop):
    add_reminders(laptop, {"antibiotic": "at 9am", "stretch": "daily at noon"})
    laptop.text("delete stretch")
    laptop.run_until("2027-02-01T08:00")

    past = week_of(laptop).click("All finished and deleted jobs")

    assert past.click("Record").texts(".figure") == ["0 of 1 confirmed (0%)"]
    assert past.press("Restore").notice.startswith('Restored: "stretch"')


def test_another_persons_record_is_not_found(laptop):
    laptop.text("remind me daily at 9am to feed the cat", BOB)
    url, job = week_of(laptop).url, laptop.job(BOB).id

    for page in (visit(laptop, f"{url}?record={job}"), visit(laptop, f"{url}?csv={job}")):
        assert "not found" in page.notice and "the cat" not in page.html
