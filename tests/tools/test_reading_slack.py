from datetime import timedelta

import pytest

from tests.fakes.slack_history import FakeSlackHistory
from tests.integrations.reading import NOW, data, read_scope, request
from tickler.agent.tool import SourceError
from tickler.assistant.sources import missing_for
from tickler.integrations.sources import Sources


@pytest.fixture
def slack():
    with FakeSlackHistory() as slack:
        slack.names = {"U1": "ada", "U2": "ben"}
        slack.channel("C0", "random", ["U1"], has_bot=False)
        slack.channel("C1", "eng", ["U1", "U2"])
        slack.channel("C2", "leads", ["U1"], private=True)
        slack.channel("C3", "hiring", ["U2"], private=True)
        slack.channel("C4", "sales", ["U2"])
        yield slack


def history(slack, channel, period=None, **fields):
    with request(Sources(slack=slack.client), slack_user="T1/U1", **fields) as run:
        return run.call("get_slack_history", channel=channel, **period or {})


def test_the_last_day_is_read_in_order_with_names_and_threads(slack):
    slack.page_size = 1
    slack.say("C1", "U2", "Too old", "2027-01-03T07:59-05:00")
    slack.say("C1", "U2", "joined", "2027-01-04T06:00-05:00", subtype="channel_join")
    asked = slack.say("C1", "U1", "<!here> is 1 &lt; 2, <@U2>?", "2027-01-04T07:00-05:00")
    slack.say("C1", "U2", "See <https://a.example|this>", "2027-01-04T07:30-05:00", thread=asked)
    slack.say("C1", "U9", "", "2027-01-04T07:10-05:00", attachments=[{"fallback": "Build red"}])
    assert data(history(slack, "#eng")) == [
        "#eng, Sun 3 Jan 2027 08:00 to Mon 4 Jan 2027 08:00:",
        "Mon 07:00 ada: here is 1 < 2, @ben?",
        "  reply Mon 07:30 ben: See this (https://a.example)",
        "Mon 07:10 U9: Build red",
    ]


def test_a_period_of_dates_includes_its_last_day(slack):
    slack.say("C1", "U2", "Late", "2027-01-01T23:30-05:00")
    period = {"since": "2027-01-01", "until": "2027-01-01"}
    assert data(history(slack, "eng", period))[1:] == ["Fri 23:30 ben: Late"]


@pytest.mark.parametrize("mention", ["eng", " #ENG", "C1", "<#C1>", "<#C1|eng>", "here"])
def test_a_channel_is_found_however_it_is_named(slack, mention):
    assert data(history(slack, mention, slack_room="T1/C1"))[0].startswith("#eng,")


@pytest.mark.parametrize("channel", ["#hiring", "C3", "#sales", "#nothing"])
def test_a_channel_that_the_person_is_not_in_is_not_read(slack, channel):
    with pytest.raises(SourceError, match="not one of your channels"):
        history(slack, channel)


def test_a_private_channel_is_not_read_out_in_another_room(slack):
    slack.say("C2", "U1", "Budget", "2027-01-04T07:00-05:00")
    with pytest.raises(SourceError, match="others would see"):
        history(slack, "#leads", slack_room="T1/C1")
    for audience in ({}, {"slack_room": "T1/C2"}, {"slack_room": "T1/C1", "may_share": True}):
        assert "Budget" in history(slack, "#leads", **audience)


@pytest.mark.parametrize(("count", "words"), [(350, ""), (60, "word " * 150)])
def test_a_busy_channel_keeps_its_newest_and_says_so(slack, count, words):
    for age in range(1, count + 1):
        slack.say("C1", "U2", f"{words}{age}", (NOW - timedelta(minutes=age)).isoformat())
    result = history(slack, "eng")
    assert data(result)[-1] == f"Mon 07:59 ben: {words}1"
    assert f"Only the newest {len(data(result)) - 1} messages" in result


def test_failures_say_what_to_do(slack):
    with pytest.raises(SourceError, match=r"#random on Slack: .*/invite"):
        history(slack, "#random")
    slack.rate_limited = True
    with pytest.raises(SourceError, match="limiting requests"):
        history(slack, "#eng")


def test_a_new_task_is_told_of_each_channel_that_it_could_not_read(slack):
    def missing():
        prompt = "Summarise #eng, #random and <#C3|hiring>"
        return missing_for(prompt, Sources(slack=slack.client), read_scope(slack_user="T1/U1"))

    uninvited, foreign = missing()
    assert uninvited.startswith("I can't read #random yet: I am not in that channel")
    assert foreign.startswith("I can't read #hiring yet: it is not one of your channels")
    slack.rate_limited = True
    assert missing() == []
