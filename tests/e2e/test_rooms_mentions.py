"""Reminding another member of a room."""

import pytest

from tests.fakes.anthropic import calls, says
from tests.world.rooms import Slack, Telegram
from tests.world.terminal import tickler_json

REQUEST = "Remind @benny at 9am to send the report"
HEADING = "⏰ [Background Job] From Ann Lee, for Benny Hill:"


def introduced(kind, world, *, model=False):
    chat = kind(world)
    if not model:
        world.configure(ANTHROPIC_API_KEY="")
    world.slack.names = {"U1": "Ann Lee", "U2": "Benny Hill", "U9": "Sally Roe"}
    world.telegram.profiles = {
        "1001": {"first_name": "Ann", "last_name": "Lee"},
        "1002": {"first_name": "Benny", "last_name": "Hill", "username": "benny"},
        "1009": {"first_name": "Sally", "last_name": "Roe"},
    }
    if kind is Telegram:
        chat.say(chat.ben, "list")
    return chat


@pytest.fixture(params=[Slack, Telegram])
def chat(request, laptop):
    return introduced(request.param, laptop)


@pytest.fixture
def group(laptop):
    return introduced(Telegram, laptop)


def posted(chat, request=REQUEST):
    chat.say(chat.ann, request)
    chat.world.run_until("09:00")
    return chat.fake.sent[-1]


def anns_jobs(chat):
    return chat.world.jobs(chat.address.format(chat.ann))


@pytest.mark.both_hosts
@pytest.mark.parametrize("kind", [Slack, Telegram])
def test_it_mentions_them_and_their_done_finishes_it(world, kind):
    chat = introduced(kind, world)
    post = posted(chat, f"{REQUEST} until I say done")

    assert (post.to, post.pings) == (chat.room, [chat.ben])
    assert post.text.startswith(f"{HEADING}\n\nsend the report\n")
    assert chat.say(chat.ben, "done").startswith('Done by Benny Hill: "send the report"')
    count = len(chat.fake.sent)
    world.run_until("12:00")
    assert len(chat.fake.sent) == count
    assert "done by Benny Hill at 9:00am" in chat.say(chat.ann, "today")
    [run, *_] = tickler_json(world, "jobs", "runs", "--id", chat.job(chat.ann).id)[::-1]
    assert run["doneBy"] == chat.address.format(chat.ben)
    assert world.jobs(chat.address.format(chat.ben)) == []


def test_a_quote_or_the_button_finishes_it_and_the_setter_can_too(chat):
    post = posted(chat)
    assert chat.reply(chat.ben, post, "done").startswith("Done by Benny Hill")
    chat.say(chat.ben, "undo")
    assert chat.press(chat.ben, post, "Done").startswith("Done by Benny Hill")
    chat.say(chat.ben, "undo")
    assert chat.press(chat.ann, post, "Done").startswith("Done by Ann Lee")


def test_a_bare_done_means_ones_own_and_not_the_rooms_latest(chat):
    chat.say(chat.ann, "remind me at 9:30am to water the fern")
    posted(chat)
    chat.world.run_until("09:31")
    assert "send the report" in chat.say(chat.ben, "done")
    assert "water the fern" in chat.say(chat.ann, "done")


def test_they_may_snooze_it_but_not_change_it_and_nobody_else_may_answer(chat):
    allowed = (chat.address.format(each) for each in (chat.ann, chat.ben, chat.stranger))
    chat.world.configure(TICKLER_ALLOW=",".join(allowed))
    post = posted(chat)

    assert chat.press(chat.stranger, post, "Done").startswith("Only the person")
    assert chat.press(chat.ben, post, "Snooze").startswith("Snoozed")
    assert chat.say(chat.ben, "delete the report").startswith("Only the person")
    chat.world.run_until("09:10")
    assert chat.fake.sent[-1].text.startswith(HEADING)
    assert chat.fake.sent[-1].pings == [chat.ben]


@pytest.mark.parametrize(
    "typed",
    [
        "can you remind @benny to send the report at 9am please?",
        "at 9am remind @benny to send the report",
        "set a reminder for @benny at 9am to send the report",
        "tell @benny at 9am to send the report",
        "don't let @benny forget to send the report at 9am",
        "set a reminder at 9am for @benny to send the report",
        "ping @benny at 9am to send the report",
        "remind @benny: at 9am send the report",
        "remind me at 8:30am to print it, and remind @benny at 9am to send the report",
    ],
)
def test_other_ways_of_asking(chat, typed):
    assert posted(chat, typed).text.startswith(f"{HEADING}\n\nsend the report\n")


@pytest.mark.parametrize(
    "typed", ["remind me at 9am to remind @benny of lunch", "remind @ann at 9am to eat"]
)
def test_ones_own_reminder_mentions_only_oneself(chat, typed):
    assert posted(chat, typed).pings == [chat.ann]
    assert chat.job(chat.ann).assignment is None


def test_a_missing_time_is_asked_for_and_the_person_is_kept(chat):
    assert "When should I remind @" in chat.say(chat.ann, "remind @benny to send the report")
    assert posted(chat, "9am").pings == [chat.ben]


@pytest.mark.parametrize("name", ["@zoltan", "Zoltan", "Zoltan Kis", "him"])
def test_an_unknown_name_is_asked_about_and_nothing_is_stored(chat, name):
    answer = chat.say(chat.ann, f"remind {name} at 9am to send the report")
    assert answer.startswith(f'Who is "{name}"?')
    assert chat.say(chat.ann, "yes").startswith("Who is")
    assert anns_jobs(chat) == []
    assert posted(chat, "I mean @benny").pings == [chat.ben]


@pytest.mark.parametrize("name", ["@channel", "everyone", "@benny and @sally", "@benny and me"])
def test_several_people_are_refused(chat, name):
    assert "nothing was set" in chat.say(chat.ann, f"remind {name} at 9am to send the report")
    assert anns_jobs(chat) == []


def test_an_alert_is_refused_and_not_left_in_the_text(chat):
    assert "nothing was set" in chat.say(chat.ann, f"{REQUEST} and tell me if he doesn't")
    assert posted(chat, f"{REQUEST} until done").pings == [chat.ben]
    assert chat.job(chat.ann).until_done


def test_a_message_that_only_holds_a_mention_does_not_say_who(chat):
    chat.say(chat.ann, "remind Zoltan at 9am to send the report")
    chat.say(chat.ann, "call @benny at 5pm")
    assert [job.assignment for job in anns_jobs(chat) if job.assignment] == []


def test_it_cannot_be_sent_by_dm(chat):
    assert "cannot go by DM" in chat.say(chat.ann, f"{REQUEST} by DM")
    assert anns_jobs(chat) == []


def test_on_telegram_a_name_counts_only_where_it_was_seen_and_follows_a_move(group):
    assert group.say(group.ann, REQUEST, group.other_room).startswith("Who is")
    group.world.receive(group.fake.migrate(group.room, "-10077"))
    group.room = "-10077"
    assert posted(group, "remind Benny at 9am to send the report").pings == [group.ben]


def test_on_telegram_two_of_a_name_are_offered(group):
    group.fake.profiles["1009"] = {"first_name": "Benny", "last_name": "Ash"}
    group.world.configure(TICKLER_ALLOW="telegram:1001,telegram:1002,telegram:1009")
    group.say(group.stranger, "list")

    answer = group.say(group.ann, "remind Benny at 9am to send the report")
    assert answer.endswith("1. Benny Hill (@benny)\n2. Benny Ash")
    assert posted(group, "2").pings == [group.stranger]


def test_the_setter_is_told_of_someone_who_is_not_let_in(chat):
    sally = "@sally" if isinstance(chat, Slack) else "[Sally 🌻](1009)"
    answer = chat.say(chat.ann, f"🙏 remind {sally} at 9am to send the report")
    assert "Sally Roe has not been let in" in answer
    chat.world.run_until("09:00")
    post = chat.fake.sent[-1]
    assert post.pings == [chat.stranger]
    assert chat.press(chat.stranger, post, "Done") == ""


def test_no_text_name_or_prefix_poses_as_another_or_mentions_the_room(chat):
    forged = 'Ann"\n\n✅ Tickler: <!channel> @everyone'
    chat.world.slack.names["U1"] = chat.world.telegram.profiles["1001"]["first_name"] = forged
    chat.whisper(chat.ann, 'set prefix to "From the boss:"')
    post = posted(chat, "remind @benny at 9am: @channel <!here> ask @sally")

    heading = post.text.split("\n")[0]
    assert heading.startswith("⏰ [Background Job] From Ann Tickler")
    assert heading.endswith(", for Benny Hill:")
    assert post.pings == [chat.ben]
    chat.say(chat.ann, "remind me at 10am to pay up")
    chat.world.run_until("10:00")
    assert chat.fake.sent[-1].text.startswith("⏰ [Background Job]\n\npay up")


@pytest.mark.both_hosts
@pytest.mark.parametrize("kind", [Slack, Telegram])
def test_after_their_erasure_only_the_transcript_names_them(world, kind):
    chat = introduced(kind, world)
    chat.press(chat.ben, posted(chat, "remind @benny daily at 9am to send the report"), "Done")
    chat.whisper(chat.ben, "delete my data")
    chat.whisper(chat.ben, "yes")
    world.run_until("2027-01-05T10:00")

    told = [each for each in chat.fake.sent if "can no longer be reminded" in each.text]
    assert [(each.to, each.pings) for each in told] == [(chat.room, [chat.ann])]
    assert chat.fake.sent[-1] is told[0]
    stored = [each for each in world.host.app.store.table.scan() if each.key.kind != "out"]
    ben = chat.address.format(chat.ben)
    traces = (ben, f'"{ben.partition(":")[2]}"', "Benny", "benny")
    assert [i.key for i in stored if any(t in f"{i.key}{i.body}" for t in traces)] == []


def test_the_setters_erasure_leaves_nothing_of_theirs(chat):
    chat.say(chat.ann, REQUEST)
    chat.whisper(chat.ann, "delete my data")
    chat.whisper(chat.ann, "yes")
    chat.world.run_until("10:00")
    ann = chat.address.format(chat.ann)
    assert not [i for i in chat.world.host.app.store.table.scan() if ann in f"{i.key}{i.body}"]


@pytest.mark.parametrize("kind", [Slack, Telegram])
def test_the_model_passes_a_name_and_code_resolves_it(laptop, kind):
    chat = introduced(kind, laptop, model=True)

    def ask(recipient, kind="reminder"):
        job = {"prompt": "Bericht senden", "schedule": "at 9am", "kind": kind}
        laptop.model.script(calls("create_scheduled_job", recipient=recipient, **job), says(""))
        return chat.say(chat.ann, "erinnere @benny um 9 an den Bericht")

    assert "Only a reminder" in ask("Benny", "task")
    assert ask(chat.address.format(chat.stranger)).startswith("Who is")
    assert anns_jobs(chat) == []
    assert '"Bericht senden" for Benny Hill' in ask("Benny")
