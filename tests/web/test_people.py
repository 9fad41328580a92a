"""Contacts on the page. Dan is Alice's phone, and Mum is Bob's."""

import pytest

from tests.web.crowd import add_mum
from tests.web.visitor import visit, week_of
from tests.world import ALICE, BOB


@pytest.fixture
def linked(laptop):
    add_mum(laptop)
    laptop.text("remind me daily at 3pm to see the secret doctor", BOB)
    laptop.text("remind Mum every day at 9am to take her pills, and tell me if she doesn't")
    return laptop


def people(world, who=ALICE):
    return week_of(world, who).click("People")


def test_a_setter_sees_what_was_done_only_from_the_consent_on(linked):
    linked.run_until("09:10")
    linked.text("done", BOB)
    before = people(linked)
    assert "take your pills" in before.texts(".theirs li")[0] and not before.soup.select(".mark")

    people(linked, BOB).press("Yes, tell Dan")
    linked.run_until("2027-01-05T09:10")

    page = people(linked)
    assert page.texts(".agreement") == [
        'You can set reminders for them; you hear if they do not confirm "take your pills".'
    ]
    assert [mark["title"] for mark in page.soup.select(".mark")] == [
        "today at 9:00am: not confirmed"
    ]
    assert "secret" not in page.html


def test_consent_can_be_withdrawn_and_the_carer_is_told(linked):
    linked.text("yes", BOB)
    page = people(linked, BOB)
    assert "Set by Dan. Dan hears if it is not confirmed." in page.texts(".mine li")[0]

    page.press("Do not tell")
    linked.work()

    assert "no longer wants you to hear" in linked.twilio.texts(ALICE)[-1]


def test_a_setter_can_pause_their_own_reminder_and_no_other(linked):
    own, pills = sorted(linked.jobs(BOB), key=lambda job: job.prompt)
    page = people(linked)

    assert "not found" in page.press("Pause", job=own.id).notice
    assert "not found" in visit(linked, f"{page.url.partition('?')[0]}?record={pills.id}").notice
    assert "Mum has been told" in page.press("Pause").notice
    assert {job.id: job.status for job in linked.jobs(BOB)} == {
        own.id: "active",
        pills.id: "paused",
    }


def test_a_reminder_for_a_contact_can_be_added(linked):
    preview = week_of(linked).press("Preview", text="remind Mum at 6pm to lock up")
    assert "For Mum, on their clock" in preview.texts(".preview")[0]
    assert len(linked.jobs(BOB)) == 2

    preview.press("Save")
    linked.run_until("18:00")

    assert "lock up" in linked.deliveries(BOB)[-1]


def test_ending_a_contact_tells_them_once_and_leaves_their_jobs(linked):
    page = people(linked)

    page.press("Remove Mum")
    ended = page.press("Remove Mum")
    linked.work()

    assert ended.notice.startswith("Mum is no longer your contact") and not ended.texts(".person")
    assert sum("no longer your contact" in text for text in linked.twilio.texts(BOB)) == 1
    assert [job.status for job in linked.jobs(BOB)] == ["active"] * 2


def test_an_unused_code_can_be_withdrawn(laptop):
    laptop.text("my name is Dan")
    laptop.text("add Jo")

    assert people(laptop).press("Withdraw").notice == "The code for Jo no longer works."
