"""In three countries a phone has one number on SMS, and may have another on WhatsApp."""

import pytest

from tests.world import PREFIX
from tests.world.terminal import tickler, tickler_json
from tickler.domain.address import Address

SHORT, LONG = "+525512345678", "+5215512345678"
WHATSAPP = f"whatsapp:{LONG}"


@pytest.mark.parametrize(
    ("allowed", "writes"),
    [
        (SHORT, WHATSAPP),
        (WHATSAPP, SHORT),
        ("+541123456789", "whatsapp:+5491123456789"),
        ("+5511987654321", "whatsapp:+551187654321"),
    ],
)
def test_allowing_one_form_admits_the_other_which_is_written_to_as_it_came(laptop, allowed, writes):
    laptop.configure(TICKLER_ALLOW=allowed)

    assert laptop.text("remind me at 9am to take my pills", writes).startswith("Reminder set")
    laptop.run_until("09:00")

    assert laptop.twilio.texts(writes)[-1] == f"{PREFIX}take my pills"
    assert "take my pills" in laptop.text("history", allowed)


def test_a_brazilian_landline_is_not_the_mobile_that_has_a_nine_before_it(laptop):
    laptop.configure(TICKLER_ALLOW="+5511932654321")

    assert laptop.text("list", "whatsapp:+551132654321") == ""


@pytest.mark.parametrize(("first", "second"), [(SHORT, WHATSAPP), (WHATSAPP, SHORT)])
def test_someone_stored_under_one_form_answers_and_stops_under_the_other(laptop, first, second):
    laptop.configure(TICKLER_ALLOW=first)
    laptop.text("remind me daily at 9am to take my pills", first)
    laptop.run_until("09:00")

    assert laptop.text("done", second).startswith("Done")
    assert len(tickler_json(laptop, "jobs", "list", "--user", second)) == 1
    laptop.text("STOP", second)
    assert laptop.user(first).opted_out and laptop.user(second) is None


def test_an_invitation_holds_for_both_forms(laptop):
    tickler_json(laptop, "users", "invite", SHORT, "--tz", "America/Mexico_City")

    laptop.text("remind me at 9am to take my pills", WHATSAPP)

    assert laptop.job(SHORT).schedule.timezone == "America/Mexico_City"


def test_first_messages_in_both_forms_at_once_make_one_person(laptop):
    laptop.configure(TICKLER_ALLOW=SHORT)
    laptop.post(laptop.twilio.text(SHORT, "remind me at 9am to take my pills"))

    assert "take my pills" in laptop.text("list", WHATSAPP)
    assert laptop.user(WHATSAPP) is None


def test_people_stored_under_each_form_keep_their_own_jobs(laptop):
    laptop.configure(TICKLER_ALLOW=f"{SHORT},{WHATSAPP}")
    app = laptop.host.app
    unit = app.store.begin()
    for address in (SHORT, WHATSAPP):
        unit.add(app.installation.newcomer(Address.parse(address)))
    unit.commit()

    laptop.text("remind me at 9am to take my pills", SHORT)
    laptop.text("remind me at 9am to stretch", WHATSAPP)

    assert (laptop.job(SHORT).prompt, laptop.job(WHATSAPP).prompt) == ("take my pills", "stretch")


def test_someone_who_deleted_their_data_can_start_again_under_the_other_form(laptop):
    laptop.configure(TICKLER_ALLOW=SHORT)
    laptop.text("help", SHORT)
    assert tickler(laptop, "users", "delete", "--user", WHATSAPP, "--yes").exit_code == 0
    laptop.run_until("08:01")

    laptop.text("remind me at 9am to stretch", WHATSAPP)
    laptop.run_until("09:00")

    assert laptop.deliveries(WHATSAPP) == ["stretch"]
