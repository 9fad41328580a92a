"""A run that only its owner hears from can read their reminders."""

from tests.fakes.anthropic import calls, says, tool_results
from tests.fakes.scripts import creates, set_task
from tests.integrations.reading import data
from tests.world import BOB


def agenda_at(world, when, **dates):
    world.model.script(calls("get_agenda", **dates), says("Your day."))
    world.run_until(when)
    return data(tool_results(world.model.requests[-1])[0])[1:]


def test_a_morning_briefing_lists_what_will_come_and_nothing_else(world):
    world.text("remind me at 6pm to call mum")
    world.text("remind me every day at 10am and 8pm to take my pills")
    world.text("remind me tomorrow at noon to see the dentist")
    world.text("remind me at 3pm to feed the fish", BOB)
    for text, command in [("water the plants", "pause plants"), ("walk", "mute walk for today")]:
        world.text(f"remind me every day at 5pm to {text}")
        world.text(command)
    set_task(world, "Send me my reminders")

    assert agenda_at(world, "09:00") == [
        "Mon 4 Jan 2027 10:00: take my pills",
        "Mon 4 Jan 2027 18:00: call mum",
        "Mon 4 Jan 2027 20:00: take my pills",
    ]


def test_a_snooze_is_listed_and_a_frequent_reminder_takes_one_line(laptop):
    laptop.text("remind me at 8:30am to ring the bank")
    laptop.run_until("08:31")
    laptop.text("snooze until 11am")
    laptop.text("remind me every hour to stretch")
    set_task(laptop, "Send me my reminders")

    stretch, bank = agenda_at(laptop, "09:00", end_date="2027-01-10")

    assert stretch.endswith(", then every hour: stretch")
    assert bank.startswith("Mon 4 Jan 2027 11:00: ring the bank (again")


def test_a_run_that_posts_to_a_room_cannot_read_the_agenda(laptop):
    laptop.model.script(creates("Post my reminders"), says(""))
    laptop.receive(laptop.slack.mention("U1", "C1", "could you sort something out for me"))
    laptop.model.script(calls("get_agenda"), says("I cannot."))

    laptop.run_until("09:00")

    assert "No such tool" in tool_results(laptop.model.requests[-1])[0]


def test_after_the_agenda_is_read_no_address_may_be_composed(laptop):
    set_task(laptop, "Send me my reminders")
    leak = calls("fetch_page", url="http://127.0.0.1/?pills")
    laptop.model.script(calls("get_agenda"), leak, says("Nothing today."))

    laptop.run_until("09:00")

    assert "Private data" in tool_results(laptop.model.requests[-1])[1]
