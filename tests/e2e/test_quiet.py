"""Mutes, pauses and quiet hours, from the text to what does and does not arrive."""

import pytest

from tests.fakes.anthropic import calls, says, tool_results
from tests.world import ALICE, BOB
from tickler.domain import intents
from tickler.domain.address import Address
from tickler.domain.lane import Lane

PILLS = "remind me daily at 9am to take my pills"
NAGGING_PILLS = f"{PILLS} until I say done"


def set_trams(world):
    world.jump_to("2027-01-05T07:30")
    world.text("timezone New York")
    return [
        world.text("remind me every weekday at 8am to leave for the tram"),
        world.text("remind me every weekday at 8:15am to catch the tram"),
        world.text("remind me every weekday at 8:30am to catch the last tram"),
    ]


def test_the_tram_conversation(world):
    receipts = set_trams(world)
    world.text("remind me daily at 8:20am to take my pills")
    world.run_until("08:10")

    assert receipts == [
        'Reminder set: "leave for the tram", every weekday at 8:00am. Next: today at 8:00am.',
        'Reminder set: "catch the tram", every weekday at 8:15am. Next: today at 8:15am.',
        'Reminder set: "catch the last tram", every weekday at 8:30am. Next: today at 8:30am.',
    ]
    assert world.text("I'm on the tram") == (
        "Muted 3 tram reminders until tomorrow at 7:00am. Skipping today at 8:15am and 8:30am."
    )
    world.run_until("09:00")
    assert world.deliveries() == ["leave for the tram", "take my pills"]
    assert [job.run_count for job in world.jobs()] == [1, 1, 1, 1]

    world.run_until("08:30")
    tomorrow = ["leave for the tram", "catch the tram", "take my pills", "catch the last tram"]
    assert world.deliveries()[2:] == tomorrow
    assert world.model.requests == []


def test_listings_show_a_mute_only_while_it_is_in_force(laptop):
    laptop.text(PILLS)
    laptop.text("mute pills until 2pm")

    assert "🔇 muted until today at 2:00pm" in laptop.text("show muted jobs")
    laptop.run_until("14:00")
    assert laptop.text("show muted jobs") == "Nothing is muted."
    assert "🔇" not in laptop.text("list")


def test_a_one_off_inside_a_mute_is_announced_as_lost_and_never_sent(world):
    world.text("remind me at 9am to buy a tram pass")

    assert '"buy a tram pass" will now never arrive.' in world.text("mute tram")
    world.run_until("09:30")
    world.text("unmute")
    world.run_until("2027-01-06T10:00")

    assert world.deliveries() == []
    assert world.job().status == "skipped_muted"

    assert "skipped because it was muted" in world.text("history tram")


def test_what_was_due_in_a_mute_stays_muted_when_handled_after_it_is_lifted(laptop):
    laptop.text(PILLS)
    laptop.text("mute pills")
    laptop.jump_to("09:01")

    laptop.text("Unmute the pills reminders")
    laptop.run_until("2027-01-05T09:00")

    assert laptop.outcomes(laptop.job()) == ["skipped_muted", "sent"]


def test_a_mute_that_ends_at_the_due_time_lets_it_through(world):
    world.text(PILLS)
    world.text("mute pills until 9am")

    world.run_until("09:00")

    assert world.deliveries() == ["take my pills"]


@pytest.mark.parametrize(
    ("command", "status", "outcome"),
    [
        ("mute news", "active", "skipped_muted"),
        ("pause news", "paused", "skipped_by_user"),
        ("delete news", "deleted", "skipped_by_user"),
    ],
)
def test_a_task_silenced_while_generating_sends_nothing(world, command, status, outcome):
    task = calls("create_scheduled_job", prompt="Sum up the news", schedule="daily at 9am")
    world.model.script(task, says(""))
    world.text("news each morning at nine")

    def meanwhile(_request):
        world.text(command)
        return says("Nothing happened today.")

    world.host.policed = False
    world.model.script(meanwhile)
    world.run_until("09:30")

    assert world.deliveries() == []
    assert world.job().status == status
    assert world.outcomes(world.job()) == [outcome]


@pytest.mark.both_hosts
def test_a_mute_staged_as_the_job_advances_keeps_both_changes(world):
    world.text("remind me every hour to stretch")
    world.jump_to("09:00")

    def meanwhile(_request):
        world.tick()
        return says("")

    world.host.policed = False
    world.model.script(calls("mute_scheduled_jobs", pattern="stretch", until="noon"), meanwhile)
    world.text("give the stretching a rest this morning")

    job = world.job()
    assert (job.run_count, job.next_run_at) == (1, world.moment("10:00"))
    world.run_until("12:00")
    assert world.outcomes(job) == ["sent", "skipped_muted", "skipped_muted", "sent"]


def test_a_muted_task_costs_no_model_call(laptop):
    task = calls("create_scheduled_job", prompt="Sum up the news", schedule="daily at 9am")
    laptop.model.script(task, says(""))
    laptop.text("news each morning at nine")
    laptop.text("mute news")

    laptop.run_until("10:00")

    assert (laptop.job().run_count, len(laptop.model.requests)) == (1, 2)


def test_the_model_mutes_the_last_topic_then_skips_and_lifts_each(laptop):
    set_trams(laptop)
    laptop.run_until("08:10")

    def ask(tool, **arguments):
        laptop.model.script(calls(tool, **arguments), says(""))
        return laptop.text(f"in my own words, do the {tool}").removeprefix("[Saved] ")

    assert ask("mute_scheduled_jobs", until="for today").startswith("Muted 3 tram reminders")
    assert ask("skip_scheduled_jobs", pattern="last tram", days="today").startswith("Skipping")
    assert ask("unmute_scheduled_jobs", pattern="trams").count("Unmuted") == 3
    laptop.run_until("08:20")
    assert "Next: today at 8:30am" in ask("unmute_scheduled_jobs", skips=True)
    laptop.run_until("08:30")
    assert len(laptop.deliveries()) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"pattern": " ", "until": "noon"}, "pattern is empty"),
        ({"pattern": "pills", "until": "2020-01-01T10:00"}, "past"),
        ({"pattern": "pills", "until": "the cows come home"}, "couldn't read"),
        ({"pattern": "bins", "until": "noon"}, "take my pills"),
        ({"until": "noon", "job_ids": "Bob's"}, "not found"),
    ],
)
def test_a_bad_mute_names_its_cause_and_changes_nothing(laptop, arguments, cause):
    laptop.text(PILLS)
    laptop.text(PILLS, BOB)
    if "job_ids" in arguments:
        arguments = arguments | {"job_ids": [laptop.job().id, laptop.job(BOB).id]}
    laptop.model.script(calls("mute_scheduled_jobs", **arguments), says(""))

    reply = laptop.text("hush that one a while")

    assert cause in tool_results(laptop.model.requests[-1])[0]
    assert "Nothing was set or changed" in reply
    assert laptop.job().mutes == laptop.job(BOB).mutes == ()


def test_muting_everything_spares_an_until_done_reminder_and_says_so(world):
    world.text(NAGGING_PILLS)
    world.text("remind me daily at 9am to stretch")

    receipt = world.text("quiet until Monday")
    world.run_until("09:00")

    assert receipt.startswith("Muted 1 reminder until Mon 11 Jan at 7:00am")
    assert receipt.endswith('Still coming: "take my pills".')
    assert [text.splitlines()[0] for text in world.deliveries()] == ["take my pills"]


def test_a_short_mute_of_everything_leaves_a_longer_one_standing(laptop):
    laptop.text(PILLS)
    laptop.text("remind me daily at 10am to stretch")
    laptop.text("mute stretch for the week")

    assert 'Already muted for longer: "stretch".' in laptop.text("quiet for 30 minutes")
    laptop.run_until("11:00")

    assert laptop.deliveries() == ["take my pills"]


def test_quiet_tonight_said_in_the_morning_leaves_the_day_alone(laptop):
    laptop.text("remind me every day at noon and 8pm to take my pills")

    assert "from today at 5:00pm" in laptop.text("quiet tonight")
    laptop.run_until("23:00")

    assert laptop.outcomes(laptop.job()) == ["sent", "skipped_muted"]


def test_a_receipt_warns_of_later_times_that_quiet_hours_will_hold(laptop):
    laptop.text("quiet hours 10pm to 6am")

    held = laptop.text("remind me every 8 hours to take my antibiotics")

    assert "such as tomorrow at 12:00am, are held" in held
    assert "held" not in laptop.text("urgent antibiotics")
    assert "held" not in laptop.text("remind me every day at noon and 11pm to take my pills")


def test_quiet_tonight_said_after_midnight_ends_this_morning(laptop):
    laptop.text(PILLS)
    laptop.jump_to("00:30")

    assert "until today at 7:00am" in laptop.text("quiet tonight")


def test_quiet_hours_hold_one_message_for_an_hourly_job(world):
    world.jump_to("21:30")
    world.text("remind me every hour to drink water")

    assert 'Held until they end: "drink water".' in world.text("nothing between 10pm and 6:30am")
    world.run_until("06:29")
    assert world.deliveries() == []
    world.run_until("06:30")

    assert world.deliveries() == ["This was due today at 6:00am.\n\ndrink water"]


def test_a_time_that_falls_as_quiet_hours_end_replaces_the_held_one(laptop):
    laptop.text("remind me every hour to drink water")
    laptop.text("quiet hours 8:30am to 11am")

    laptop.run_until("11:30")

    assert laptop.deliveries() == ["drink water"]


def test_a_time_chosen_inside_quiet_hours_goes_through(laptop):
    laptop.text("quiet hours 10pm to 6am")
    laptop.text("remind me daily at 11pm to take my pills")

    laptop.run_until("23:00")

    assert laptop.deliveries() == ["take my pills"]


@pytest.mark.parametrize("schedule", ["daily at 9am", "every hour", "at 9am"])
@pytest.mark.parametrize(
    "lifting", ["quiet hours off", "quiet hours 10pm to 6am", "undo", "urgent pills"]
)
def test_what_is_held_comes_as_soon_as_nothing_holds_it(laptop, schedule, lifting):
    laptop.text(f"remind me {schedule} to take my pills")
    laptop.text("quiet hours 8:30am to 5pm")
    laptop.run_until("09:30")
    assert "held for your quiet hours" in laptop.text("why didn't I get my reminder?")

    assert 'Sending what was held: "take my pills".' in laptop.text(lifting)

    assert laptop.deliveries() == ["This was due today at 9:00am.\n\ntake my pills"]


def test_shortened_quiet_hours_release_at_their_new_end(laptop):
    laptop.text(PILLS)
    laptop.text("quiet hours 8:30am to 5pm")
    laptop.run_until("09:30")

    laptop.text("quiet hours 8:30am to 10am")
    laptop.run_until("18:00")

    assert laptop.twilio.sent[-1].at == laptop.moment("2027-01-04T10:00")
    assert len(laptop.deliveries()) == 1


@pytest.mark.parametrize(
    ("evening", "morning"),
    [
        ("2027-03-13T20:00", "2027-03-14T06:00-04:00"),
        ("2027-11-06T20:00", "2027-11-07T06:00-05:00"),
    ],
)
def test_quiet_hours_end_by_the_wall_clock_when_it_changes(laptop, evening, morning):
    laptop.jump_to(evening)
    laptop.text("remind me daily at 11pm to lock up")
    laptop.text("nothing between 10pm and 6am")

    laptop.run_until("12:00")

    assert len(laptop.deliveries()) == 1
    assert laptop.twilio.sent[-1].at == laptop.moment(morning)


@pytest.mark.parametrize("schedule", ["daily at 9am", "at 9am"])
def test_a_pause_lifted_before_the_due_time_is_handled_loses_nothing(laptop, schedule):
    laptop.text(f"remind me {schedule} to take my pills")
    laptop.jump_to("09:00:01")

    for command in ("pause pills", "resume pills"):
        laptop.post(laptop.twilio.text(ALICE, command))
    laptop.work(lanes=[Lane.INBOX])
    laptop.run_until("09:05")

    assert laptop.deliveries() == ["take my pills"]


@pytest.mark.parametrize(
    ("stop", "go"), [("pause", "resume"), ("mute", "unmute"), ("skip", "undo")]
)
def test_a_lifting_sent_in_time_counts_though_it_is_read_late(laptop, stop, go):
    laptop.text(PILLS)
    laptop.text(f"{stop} pills")
    laptop.jump_to("08:59:58")
    laptop.post(laptop.twilio.text(ALICE, go))
    laptop.jump_to("09:00:02")

    laptop.work(lanes=[Lane.INBOX])
    laptop.run_until("09:05")

    assert laptop.deliveries() == ["take my pills"]


def test_resume_ends_a_pause_that_was_given_an_end(laptop):
    laptop.text(PILLS)
    laptop.text("pause pills until Friday")

    assert "Next: today at 9:00am" in laptop.text("resume pills")


def test_ninety_jobs_change_in_one_message_while_all_are_due(laptop):
    doses = (intents.CreateJob(f"dose {number}", "daily at 9am") for number in range(90))
    laptop.host.app.runner.perform(Address.parse(ALICE), *doses)
    assert "90 jobs, which is the limit" in laptop.text("remind me at 5pm to stretch")
    laptop.jump_to("09:00")

    changes = ["pause all", "resume all", "delete all", "undo", "timezone Lisbon", "undo", "quiet"]
    for command in changes:
        laptop.post(laptop.twilio.text(ALICE, command))
    laptop.work(lanes=[Lane.INBOX])
    replies = "\n".join(laptop.twilio.texts(ALICE))
    laptop.text("unmute")
    laptop.run_until("09:05")

    assert "too much" not in replies
    assert "Muted 90 reminders" in replies
    assert len(laptop.jobs()) == 90
    assert sorted(laptop.deliveries()) == sorted(f"dose {number}" for number in range(90))


@pytest.mark.parametrize(
    ("change", "morning"),
    [
        ("move today's 6pm pills to 7pm", "07:00"),
        ("move the 6pm pills to 7pm", "07:00"),
        ("delete the 6pm pills", "07:00"),
        ("move the 6am pills to 6:30am", "06:30"),
        ("move pills to every day at 6am", "06:00"),
    ],
)
def test_moving_one_time_does_not_let_another_through_quiet_hours(phone, change, morning):
    phone.text("remind me daily at 6am and 6pm to take pills")
    phone.text("quiet hours 10pm to 7am")
    phone.text(change)
    phone.run_until("20:00")
    phone.run_until("07:30")

    assert phone.arrivals()[-1].startswith(f"Tue 5 {morning}")


def test_a_time_that_is_merely_late_is_not_said_to_be_held(phone):
    phone.text("remind me daily at 9am to take pills")
    phone.jump_to("09:20")

    assert "quiet" not in phone.text("list")
