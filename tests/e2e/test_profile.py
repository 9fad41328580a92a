"""A person's settings and notes, and deleting everything of theirs."""

import pytest

from tests.fakes.anthropic import all_text, calls, says, together
from tests.fakes.scripts import creates, insists, learns, set_task
from tests.integrations.reading import connection
from tests.world import ALICE, BOB
from tickler.domain import intents
from tickler.domain.address import Address


def chat(world, step, ending="", text="could you sort something out for me"):
    world.model.script(step, says(ending))
    return world.text(text)


def traces(world, *marks):
    items = world.host.app.store.table.scan()
    return [item.key for item in items if any(mark in f"{item.key}{item.body}" for mark in marks)]


def perform(world, intent):
    return world.host.app.runner.perform(Address.parse(ALICE), intent)


def test_name_zone_and_place_are_stored_and_the_jobs_made_under_a_guess_move(laptop):
    laptop.text("remind me daily at 9am to take my pills")

    reply = chat(laptop, calls("set_user_config", name="Ada", timezone="Berlin", place="Potsdam"))

    user = laptop.user()
    assert (user.name, user.timezone, user.place) == ("Ada", "Europe/Berlin", "Potsdam")
    assert all(word in reply for word in ("Ada", "Europe/Berlin", "Potsdam"))
    assert laptop.job().next_run_at == laptop.moment("2027-01-05T09:00+01:00")


def test_a_job_made_after_a_change_of_zone_in_the_same_message_uses_the_new_zone(laptop):
    move = calls("set_user_config", timezone="Tokyo")

    chat(laptop, together(move, creates("Stretch", "tomorrow at 9am", "reminder")))

    assert laptop.job().next_run_at == laptop.moment("2027-01-05T09:00+09:00")


def test_units_quiet_hours_and_prefix_are_stored(laptop):
    chat(laptop, calls("set_user_config", units="metric", quiet_hours="10pm to 6am", prefix="Hi"))

    user = laptop.user()
    assert (user.units, user.quiet_hours.start.hour, user.prefix) == ("metric", 22, "Hi")


@pytest.mark.parametrize(
    "settings",
    [{}, {"timezone": "IST"}, {"name": " "}, {"place": "x" * 101}, {"timezone_until": "Sunday"}],
)
def test_a_bad_setting_changes_nothing(laptop, settings):
    reply = chat(laptop, calls("set_user_config", **settings))

    assert reply.startswith("Nothing was set or changed.")
    user = laptop.user()
    assert (user.name, user.place, user.timezone) == (None, None, "America/New_York")


def test_notes_are_bounded(laptop):
    notes = (calls("remember_note", note=f"fact {number}") for number in range(31))

    assert "30 notes, which is the limit" in chat(laptop, together(*notes))
    assert len(laptop.user().notes) == 30
    laptop.text("forget my notes")
    assert "1 to 300 characters" in chat(laptop, calls("remember_note", note="x" * 301))
    assert laptop.user().notes == ()


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("I cycle", ("I cycle in the rain",)),
        ("RAIN", ("I cycle",)),
        ("2", ("I cycle",)),
        ("cycle", ("I cycle", "I cycle in the rain")),
        (" ", ("I cycle", "I cycle in the rain")),
        (None, ()),
    ],
)
def test_only_the_note_that_is_meant_is_forgotten(laptop, words, left):
    laptop.text("remember that I cycle")
    laptop.text("remember that I cycle in the rain")

    chat(laptop, calls("forget_note", words=words))

    assert laptop.user().notes == left


def test_two_calendars_of_one_name_are_disconnected_apart(laptop):
    for link in ("https://a.example/1", "https://a.example/2"):
        perform(laptop, intents.AddConnection(connection("ical", link)))

    perform(laptop, intents.RemoveConnections("ical", "Personal"))

    assert [each.label for each in laptop.user().connections] == ["Personal 2"]


# Deleting everything


@pytest.mark.both_hosts
def test_after_a_confirmed_deletion_nothing_of_theirs_is_left_and_they_can_come_back(world):
    world.text("remind me daily at 11am to feed the cat", BOB)
    world.text("remember that I keep zebras")
    perform(world, intents.AddConnection(connection("github", "zebra-token")))
    set_task(world, "Count the zebras")
    world.model.script(learns("Three zebras"), says("Three zebras."))
    world.run_until("09:00")
    assert traces(world, ALICE, "zebra")

    world.model.script(calls("delete_user_data"), *insists(world, "Your data has been deleted."))
    question = world.text("I would like you to forget all about me")
    assert 'reply "yes"' in question and "has been deleted" not in question
    assert world.job().status == "active"
    assert "being deleted" in world.text("yes")
    sent = len(world.twilio.texts(ALICE))
    world.run_until("2027-01-05T12:00")

    assert traces(world, ALICE, "zebra") == []
    assert len(world.twilio.texts(ALICE)) == sent
    assert world.deliveries(BOB) == ["feed the cat"] * 2
    world.text("remind me at 1pm to stretch")
    world.run_until("13:00")
    assert world.deliveries()[-1] == "stretch"


def test_deletion_takes_their_place_in_a_room_too(laptop):
    laptop.receive(laptop.slack.mention("U1", "C1", "remind us daily at 9am to feed the zebras"))
    for text in ("delete my data", "yes"):
        laptop.receive(laptop.slack.dm("U1", text))

    laptop.run_until("10:00")

    assert traces(laptop, "T1/U1", "zebra") == []


def test_someone_who_comes_straight_back_starts_afresh_and_keeps_what_they_then_set(laptop):
    laptop.text("remind me daily at 9am to feed the zebras")
    laptop.text("delete my data")
    laptop.text("yes")

    chat(laptop, creates("Stretch", "at 9am", "reminder"))
    laptop.run_until("10:00")

    assert "zebra" not in all_text(laptop.model.requests[-1])
    assert (laptop.deliveries(), traces(laptop, "zebra")) == (["Stretch"], [])


def test_deletion_during_a_run_sends_nothing_and_leaves_nothing(laptop):
    set_task(laptop, "Count the zebras")

    def meanwhile(_request):
        laptop.text("delete my data")
        laptop.text("yes")
        return says("Three zebras.")

    laptop.model.script(meanwhile)
    laptop.run_until("10:00")

    assert (laptop.deliveries(), traces(laptop, ALICE, "zebra")) == ([], [])


def test_the_model_cannot_confirm_for_them(laptop):
    laptop.text("remind me daily at 9am to take my pills")

    chat(laptop, together(calls("delete_user_data"), calls("delete_user_data")))
    chat(laptop, calls("delete_user_data"), text="hmm, what would that take away?")
    laptop.run_until("09:00")

    assert laptop.deliveries() == ["take my pills"]


@pytest.mark.parametrize(
    "between",
    [
        lambda world: world.text("no"),
        lambda world: world.text("list"),
        lambda world: world.clock.advance(minutes=11),
    ],
    ids=["a no", "another message", "too long"],
)
def test_only_a_prompt_yes_in_the_very_next_message_confirms(laptop, between):
    laptop.text("remind me daily at 9am to take my pills")
    chat(laptop, calls("delete_user_data"))
    laptop.model.always(says("Yes to what?"))

    between(laptop)
    laptop.text("yes")
    laptop.run_until("09:00")

    assert laptop.deliveries() == ["take my pills"]
