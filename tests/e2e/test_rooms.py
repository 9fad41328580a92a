"""Slack channels and Telegram groups: who sees what, and who may change it."""

import json

import pytest

from tests.fakes.anthropic import all_text, calls, says, tool_results
from tests.world import PREFIX
from tests.world.rooms import Slack, Telegram
from tickler.domain.user import User
from tickler.storage.store import key_of


@pytest.fixture(params=[Slack, Telegram])
def chat(request, laptop):
    return request.param(laptop)


def stand_up(chat):
    chat.say(chat.ann, "remind us daily at 9am to hold the stand-up")
    chat.world.run_until("09:00")
    return chat.deliveries()[-1]


def agenda(chat, **options):
    prompt = "Summarise my calendar for today"
    create = calls("create_scheduled_job", prompt=prompt, schedule="daily at 9am", **options)
    chat.world.model.script(create, says(""))
    chat.world.model.always(says("Nothing on."))
    return chat.say(chat.ann, "every morning, what is on my calendar?")


@pytest.mark.both_hosts
def test_two_people_asking_at_once_each_get_their_own_target(world):
    slack = world.slack

    def create(prompt, **options):
        when = {"schedule": "daily at 9am", "kind": "reminder"}
        return calls("create_scheduled_job", prompt=prompt, **when, **options)

    def while_ann_waits(_request):
        world.receive(slack.mention("U2", "C2", "timesheets as usual, and DM me"))
        return create("Stand-up")

    world.host.policed = False
    second = create("Timesheets", delivery_mode="dm")
    world.model.script(while_ann_waits, second, says(""), says(""))
    world.receive(slack.mention("U1", "C1", "keep us honest about the stand-up"))
    world.run_until("09:00")

    assert [message.to for message in slack.sent[:2]] == ["C2", "C1"]
    assert sorted((m.to, m.text, m.pings, m.thread) for m in slack.sent[2:]) == [
        ("C1", f"{PREFIX}Stand-up\n@U1", ["U1"], None),
        ("U2", f"{PREFIX}Timesheets", [], None),
    ]


def test_a_job_delivers_where_it_was_made_and_not_where_its_owner_last_wrote(world):
    chat = Telegram(world)
    chat.whisper(chat.ann, "remind me at 9am to take my pills")
    chat.say(chat.ann, "list")

    world.run_until("09:00")

    assert [message.to for message in chat.deliveries()] == [chat.ann]


def test_a_listing_and_the_models_context_hold_only_that_room(chat):
    chat.whisper(chat.ann, "remind me daily at 9am to take my lithium")
    chat.whisper(chat.ann, "remember that I owe money")
    chat.say(chat.ann, "remind us daily at 9am to plan the party", chat.other_room)
    chat.say(chat.ben, "remind me daily at 9am to water the ferns")
    stand_up(chat)
    chat.world.model.script(calls("list_scheduled_jobs"), says("Two things."))

    listing = chat.say(chat.ann, "list")
    chat.say(chat.ann, "so how is our day looking?")

    for seen in (listing, all_text(chat.world.model.requests[-1])):
        assert "stand-up" in seen and "ferns" in seen
        assert not [secret for secret in ("lithium", "owe money", "party") if secret in seen]


def test_a_private_job_cannot_be_reached_from_a_room_even_by_its_owner(chat):
    chat.whisper(chat.ann, "remind me daily at 9am to take my lithium")
    model = chat.world.model
    model.script(calls("get_job_history", job_id=chat.job(chat.ann).id), says("No."))
    chat.say(chat.ann, "how has that one gone?")
    model.always(says("No."))

    answers = [chat.say(chat.ann, text) for text in ("history", "why", "undo", "notes", "quiet")]

    assert "lithium" not in json.dumps([answers, model.requests])
    chat.world.run_until("09:00")
    assert [message.text for message in chat.deliveries()] == [f"{PREFIX}take my lithium"]


@pytest.mark.parametrize("command", ["skip stand-up", "mute stand-up until tomorrow 10am"])
def test_a_member_may_skip_or_mute_anothers_job(chat, command):
    stand_up(chat)

    chat.say(chat.ben, command)
    chat.world.run_until("2027-01-06T09:00")

    assert [message.at.day for message in chat.deliveries()] == [4, 6]


@pytest.mark.parametrize(
    "command",
    [
        "delete stand-up",
        "pause stand-up",
        "move stand-up to daily at 3pm",
        "send stand-up by DM",
        "run stand-up",
    ],
)
def test_only_the_owner_changes_a_job(chat, command):
    stand_up(chat)
    before = chat.job(chat.ann)

    assert "Only the person who made" in chat.say(chat.ben, command)
    assert chat.job(chat.ann) == before


def test_the_model_cannot_change_a_job_for_another_member(chat):
    stand_up(chat)
    before, model = chat.job(chat.ann), chat.world.model
    model.script(calls("update_scheduled_job", job_id=before.id, prompt="Party"), says("I can't."))

    chat.say(chat.ben, "reword that one")

    assert "Only the person who made" in str(tool_results(model.requests[-1]))
    assert chat.job(chat.ann) == before


def test_the_mode_can_be_changed_from_the_room_and_back_in_private(chat):
    stand_up(chat)

    assert "by DM" in chat.say(chat.ann, "send stand-up by DM")
    assert "stand-up" not in chat.say(chat.ben, "list")
    chat.world.run_until("2027-01-05T09:00")
    chat.whisper(chat.ann, "post stand-up in the channel")
    chat.world.run_until("2027-01-06T09:00")

    assert [message.to for message in chat.deliveries()] == [chat.room, chat.ann, chat.room]


def test_a_task_that_reads_private_data_goes_by_dm(chat):
    assert "by DM" in agenda(chat)

    chat.world.run_until("09:00")

    assert [message.to for message in chat.deliveries()] == [chat.ann]


@pytest.mark.parametrize("confirmed_by", ["ann", "ben"])
def test_private_data_is_posted_only_once_its_owner_confirms(chat, confirmed_by):
    assert 'reply "yes"' in agenda(chat, delivery_mode="channel")

    chat.say(getattr(chat, confirmed_by), "yes")
    chat.world.run_until("09:00")

    expected = chat.room if confirmed_by == "ann" else chat.ann
    assert [message.to for message in chat.deliveries()] == [expected]


def test_a_task_that_posts_in_a_room_is_given_nothing_private_whatever_it_asks_for(chat):
    model = chat.world.model
    chat.whisper(chat.ann, "remember that I owe money")
    model.script(calls("create_scheduled_job", prompt="Tell a joke", schedule="at 9am"), says(""))
    assert "posts in the" in chat.say(chat.ann, "cheer us up at nine")
    model.script(calls("get_calendar_events"), says("No joke today."))

    chat.world.run_until("09:00")

    assert [message.to for message in chat.deliveries()] == [chat.room]
    assert "owe money" not in all_text(model.requests[-1])
    assert "No such tool" in str(tool_results(model.requests[-1]))


def test_a_private_link_that_is_asked_for_in_a_room_goes_by_dm(chat):
    chat.say(chat.ann, "show my week")

    assert [message.to for message in chat.fake.sent if "https://" in message.text] == [chat.ann]


def test_a_post_to_a_room_ignores_its_owners_quiet_hours(chat):
    chat.say(chat.ann, "remind us daily at 9am to hold the stand-up")
    assert "10:00am" in chat.whisper(chat.ann, "quiet hours 10pm to 10am")

    chat.world.run_until("09:00")

    assert len(chat.deliveries()) == 1


def test_here_is_added_only_when_asked_for_and_the_receipt_shows_it(laptop):
    chat = Slack(laptop)
    receipt = chat.say(chat.ann, "remind us at 9am to hold the stand-up, with @here")
    chat.say(chat.ann, "remind us at 10am to tell @here and @channel the news")
    assert "with @here" in receipt and not any(message.pings for message in chat.fake.sent)

    laptop.run_until("10:00")

    assert [message.pings for message in chat.deliveries()] == [["U1", "here"], ["U1"]]


def test_a_reply_to_a_delivery_means_that_one_and_not_the_latest(chat):
    chat.say(chat.ann, "remind me daily at 9:30am to water the ferns")
    first = stand_up(chat)
    chat.world.run_until("09:30")

    assert 'Snoozed "hold the stand-up"' in chat.reply(chat.ann, first, "snooze 20m")
    assert chat.fake.sent[-1].thread == (first.id if isinstance(chat, Slack) else None)


def test_the_buttons_work_for_the_owner_with_no_model(chat):
    chat.whisper(chat.ann, "remind me every hour to drink water")
    chat.world.run_until("09:00")
    [message] = chat.deliveries()
    assert list(message.buttons) == ["Done", "Snooze", "Mute today"]

    assert chat.press(chat.ann, message, "Snooze").startswith("Snoozed")
    chat.world.run_until("09:10")
    assert chat.press(chat.ann, chat.deliveries()[1], "Done").startswith("Done")
    chat.press(chat.ann, message, "Mute today")
    chat.world.run_until("23:30")

    assert (len(chat.deliveries()), chat.world.model.requests) == (2, [])


def test_in_a_room_a_member_may_press_only_mute_and_a_stranger_nothing(chat):
    message = stand_up(chat)
    before = chat.job(chat.ann)

    for label in message.buttons:
        assert chat.press(chat.stranger, message, label) == ""
    for label in ("Done", "Snooze"):
        assert "Only the person who made" in chat.press(chat.ben, message, label)
    assert chat.job(chat.ann) == before
    assert "Muted" in chat.press(chat.ben, message, "Mute today")


@pytest.mark.parametrize("label", ["Done", "Snooze", "Mute today"])
def test_the_button_of_a_deleted_job_gets_a_plain_answer_with_no_model(chat, label):
    message = stand_up(chat)
    chat.say(chat.ann, "delete stand-up")

    assert "no longer works" in chat.press(chat.ann, message, label)
    assert chat.world.model.requests == []


def test_done_on_an_old_message_does_not_skip_the_next_reminder(chat):
    old = stand_up(chat)
    chat.world.run_until("2027-02-10T08:00")
    count = len(chat.deliveries())

    chat.press(chat.ann, old, "Done")
    chat.world.run_until("09:00")

    assert len(chat.deliveries()) == count + 1


def test_a_room_that_removed_the_bot_revives_when_any_member_writes_there(chat):
    stand_up(chat)
    chat.remove_bot()
    chat.world.run_until("2027-01-05T10:00")
    attempts = chat.fake.attempts
    chat.world.run_until("2027-01-07T10:00")
    assert chat.fake.attempts == attempts

    assert "failed: the" in chat.say(chat.ben, "list")
    chat.world.run_until("09:00")

    assert chat.world.outcomes(chat.job(chat.ann)) == ["sent", *["failed"] * 3, "sent"]


def test_a_room_revives_each_time_that_the_bot_is_let_back_in(chat):
    stand_up(chat)
    for day in (5, 8):
        chat.remove_bot()
        chat.world.run_until(f"2027-01-{day + 1:02}T10:00")
        chat.say(chat.ben, "list")
        chat.world.run_until("09:00")

    assert chat.world.outcomes(chat.job(chat.ann)) == ["sent", *["failed", "failed", "sent"] * 2]


@pytest.mark.slow
def test_a_room_of_150_revives_without_a_write_to_any_other_member(laptop):
    slack, table = laptop.slack, laptop.host.app.store.table
    for member in range(150):
        laptop.receive(slack.mention(f"U{member}", "C1", f"remind us daily at 9am to do {member}"))
    slack.fail_next(200, "not_in_channel", times=150)
    laptop.run_until("10:00")
    others = [key_of(User, f"slack:T1/U{member}") for member in range(1, 150)]
    before = list(map(table.get, others))
    assert all(json.loads(user.body)["unreachable"] for user in before)

    laptop.receive(slack.mention("U0", "C1", "help"))

    reply, apology = slack.sent[-2:]
    assert "remind me" in reply.text and "do 0" in apology.text
    assert list(map(table.get, others)) == before
    count = len(slack.sent)
    laptop.run_until("09:30")
    assert sum(message.text.startswith(PREFIX) for message in slack.sent[count:]) == 150
