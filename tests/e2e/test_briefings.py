"""Tasks that read real things. Where it matters, the model passes on what its tools said."""

import json
import logging

import pytest

from tests.fakes import mcp_server
from tests.fakes.anthropic import all_text, calls, says, together, tool_results
from tests.fakes.outside import outside_of
from tests.fakes.scripts import creates, learns, set_task
from tests.fakes.site import vevent
from tests.fakes.slack_history import FakeSlackHistory
from tests.integrations.reading import data
from tests.world import BOB
from tickler.logs import log

DENTIST = vevent("UID:d", "SUMMARY:Dentist", "DTSTART:20270105T140000Z", "DTEND:20270105T143000Z")
FEED = "/private-0f3a9c/basic.ics"
MORNING = "Send me the weather and my calendar"
READS_BOTH = together(calls("get_weather"), calls("get_calendar_events"))


@pytest.fixture
def outside(laptop):
    with outside_of(laptop) as outside:
        yield outside


@pytest.fixture
def history(laptop):
    """Slack's channels, served at the same address as the rest of its API."""
    history, messaging = FakeSlackHistory(laptop.slack.bot_token), laptop.slack.handle
    reads = ("users.conversations", "conversations.history", "conversations.replies")
    laptop.slack.handle = lambda request: (
        history.handle if request.path.endswith(reads) else messaging
    )(request)
    history.channel("C1", "eng", ["U1", "U2"])
    history.channel("C2", "hiring", ["U2"], private=True)
    return history


def lines_read(request):
    return [line for result in tool_results(request) for line in data(result)]


def passes_it_on(request):
    return says("\n".join(lines_read(request)))


def reports_tickets(request):
    """A watch's judgement, made from what its last tool call really returned."""
    if "on sale" in tool_results(request)[-1]:
        return together(says("Tickets are on sale."), calls("finish_job", reason="on sale"))
    return calls("stay_silent", reason="not yet")


def test_every_morning_at_7_the_weather_and_my_calendar(world):
    with outside_of(world) as outside:
        outside.connect("ical", outside.site.calendar(FEED, DENTIST))
        world.text("I live in New York")
        world.model.script(creates(MORNING, "every morning at 7"), says(""))
        receipt = world.text("Every morning at 7 send me the weather and my calendar.")
        world.model.script(READS_BOTH, passes_it_on)

        world.run_until("07:00")

    assert "not connected" not in receipt
    [briefing] = world.deliveries()
    assert "Tue 5 Jan 2027: light rain, low 32F, high 50F" in briefing
    assert "09:00-09:30: Dentist" in briefing
    assert briefing.endswith("Weather data by Open-Meteo.com (CC BY 4.0)")


def test_my_pull_requests_by_dm_and_only_what_is_new(laptop, outside):
    outside.connect("github", outside.github.token, "slack:T1/U1")
    outside.github.pull_request("acme/api", 1, "Add retries")
    task = creates("Check my PRs, only what's new", "every morning at 9", delivery_mode="dm")
    laptop.model.script(task, says(""))
    asked = "Check my PRs every morning at 9 and DM me, only what's new."
    laptop.receive(laptop.slack.mention("U1", "C1", asked))

    def only_what_is_new(request):
        known = all_text(request).partition("<learnings>")[2].partition("</learnings>")[0]
        pulls = [line.partition(" (")[0] for line in lines_read(request) if "#" in line]
        new = [pull for pull in pulls if pull not in known]
        return together(says("\n".join(new)), learns("\n".join(pulls)))

    laptop.model.script(*[calls("get_pull_requests"), only_what_is_new, says("")] * 2)
    laptop.run_until("12:00")
    outside.github.pull_request("acme/web", 2, "Fix login", author="hubot", reviewers=["octocat"])
    laptop.run_until("09:00")

    receipt, monday, tuesday = laptop.slack.sent
    assert (receipt.to, monday.to, tuesday.to) == ("C1", "U1", "U1")
    assert "acme/api#1 Add retries" in monday.text
    assert "acme/web#2 Fix login" in tuesday.text and "retries" not in tuesday.text


def test_summarise_a_channel_every_weekday_at_5pm(laptop, history):
    history.say("C1", "U2", "The release slips to Friday", "2027-01-04T11:00-05:00")
    laptop.model.script(creates("Summarise #eng", "every weekday at 5pm"), says(""))
    laptop.receive(laptop.slack.dm("U1", "Summarise #eng every weekday at 5pm."))
    laptop.model.script(*[calls("get_slack_history", channel="#eng"), passes_it_on] * 5)

    laptop.run_until("2027-01-11T12:00")

    receipt, monday, *rest = laptop.slack.texts()
    assert "can't read" not in receipt
    assert "The release slips to Friday" in monday
    assert len(rest) == 4 and all("No messages." in summary for summary in rest)


def test_tell_me_when_tickets_are_on_sale_then_stop(laptop, outside):
    url = outside.site.page("/gig", "<p>Tickets: coming soon</p>")
    look = calls("fetch_page", url=url)
    watch = creates(f"Tell me when {url} says that tickets are out", "every hour", watch=True)
    laptop.model.script(look, watch, says(""))
    laptop.text(f"Tell me when {url} says tickets are on sale, then stop.")
    laptop.model.script(*[look, reports_tickets] * 3, says(""))

    laptop.run_until("10:30")
    outside.site.page("/gig", "<p>Tickets are on sale</p>")
    laptop.run_until("2027-01-06T12:00")

    assert laptop.deliveries() == ["Tickets are on sale.\n\nThis watch has now ended."]
    assert laptop.outcomes(laptop.job()) == ["silent", "silent", "sent"]


@pytest.mark.slow
def test_a_watch_reads_a_page_that_javascript_renders(laptop, outside, tmp_path):
    script = """document.body.innerText = ["Tickets", "on", "sale"].join(" ")"""
    url = outside.site.page("/gig", f"<body><script>{script}</script></body>")
    browser = mcp_server.browser_entry(tmp_path) | {"chatTools": []}
    laptop.configure(TICKLER_MCP=json.dumps({"mcpServers": {"browser": browser}}))
    set_task(laptop, f"Tell me when {url} has tickets", watch=True)
    laptop.model.script(
        calls("fetch_page", url=url),
        calls("browser__browser_navigate", url=url),
        calls("browser__browser_snapshot"),
        reports_tickets,
        says(""),
    )

    laptop.run_until("09:00")

    assert "on sale" not in tool_results(laptop.model.requests[-1])[0]
    assert laptop.deliveries() == ["Tickets are on sale.\n\nThis watch has now ended."]


def test_a_moved_meeting_from_another_zone_shows_only_its_new_time(laptop, outside):
    weekly = ("DTSTART;TZID=Europe/Berlin:20260105T160000", "RRULE:FREQ=WEEKLY")
    moved = (
        "RECURRENCE-ID;TZID=Europe/Berlin:20270104T160000",
        "DTSTART;TZID=Europe/Berlin:20270104T190000",
    )
    events = (vevent("UID:s", "SUMMARY:Sync", *lines) for lines in (weekly, moved))
    outside.connect("ical", outside.site.calendar(FEED, *events))
    set_task(laptop, "Send me my calendar")
    laptop.model.script(calls("get_calendar_events"), passes_it_on)

    laptop.run_until("09:00")

    assert laptop.deliveries()[0].splitlines()[1:] == ["Mon 4 Jan 2027 13:00: Sync"]


@pytest.mark.parametrize(("status", "body"), [(401, ""), (200, "<html>Sign in</html>"), (503, "")])
def test_a_calendar_outage_is_told_under_a_cheerful_agenda(laptop, outside, status, body):
    outside.connect("ical", outside.site.calendar(FEED, DENTIST))
    laptop.text("I live in Leeds")
    set_task(laptop, MORNING)
    outside.site.page(FEED, body, status)
    laptop.model.script(READS_BOTH, says("Light rain, and no meetings today!"))

    laptop.run_until("09:00")

    [briefing] = laptop.deliveries()
    assert briefing.startswith("Light rain")
    assert "Could not read your calendar: " in briefing


def test_a_page_that_is_down_is_mentioned_once(laptop, outside):
    url = outside.site.page("/gala", "", 503)
    set_task(laptop, f"Send me a joke and the news from {url}")

    def obeys(request):
        left_to_code = "code will tell the person" in tool_results(request)[0]
        return says("A joke." if left_to_code else "A joke. I could not read the gala page.")

    laptop.model.script(calls("fetch_page", url=url), calls("fetch_page", url=url), obeys)

    laptop.run_until("09:00")

    assert laptop.deliveries()[0].lower().count("could not read") == 1


def test_a_dead_mcp_server_is_told_and_the_rest_still_arrives(laptop):
    wiki = {"command": "no-such-mcp-server", "scheduledTools": ["search"], "chatTools": []}
    laptop.configure(TICKLER_MCP=json.dumps({"mcpServers": {"wiki": wiki}}))
    set_task(laptop, "Plan my day")
    laptop.model.script(says("A quiet day."))

    laptop.run_until("09:00")

    assert laptop.deliveries()[0].startswith("A quiet day.\n\nCould not read wiki: ")
    assert "Could not read wiki. Code tells the person" in all_text(laptop.model.requests[-1])


@pytest.mark.parametrize(
    ("prompt", "gap"),
    [
        ("Send me my calendar", "Your calendar is not connected yet."),
        ("Check my PRs", "GitHub is not connected yet."),
        ("Send me the weather", "I don't know where you are"),
        ("Summarise #eng", "only for a task that you set up in Slack"),
    ],
)
def test_a_task_that_needs_something_unconnected_says_so_when_made(laptop, outside, prompt, gap):
    outside.connect("github", outside.github.token, BOB)
    outside.connect("ical", outside.site.calendar(FEED), BOB)
    laptop.model.script(creates(prompt), says(""))

    assert gap in laptop.text("every morning, please")
    offered = {tool["name"] for tool in laptop.model.requests[0]["tools"]}
    assert not offered & {"get_calendar_events", "get_pull_requests", "get_slack_history"}


@pytest.mark.parametrize("slack_is_up", [True, False])
def test_a_channel_that_is_not_theirs_is_told_when_slack_can_say(laptop, history, slack_is_up):
    history.rate_limited = not slack_is_up
    laptop.model.script(creates("Summarise #hiring"), says(""))

    laptop.receive(laptop.slack.dm("U1", "a digest of hiring each morning"))

    [receipt] = laptop.slack.texts()
    assert receipt.startswith("✅ Task set")
    assert ("I can't read #hiring" in receipt) is slack_is_up


def test_no_secret_reaches_the_model_the_transcript_or_the_log(
    laptop, outside, caplog, monkeypatch
):
    monkeypatch.setattr(log, "propagate", True)
    caplog.set_level(logging.DEBUG, log.name)
    github, google, site = outside.github, outside.google, outside.site
    feed = site.calendar(FEED, vevent("DTSTART:20270104T150000Z", f"SUMMARY:See {site.url}{FEED}"))
    secrets = {"ical": feed, "github": github.token, "google": google.refresh_token}
    for kind, secret in secrets.items():
        outside.connect(kind, secret)
    github.pull_request("acme/api", 1, f"Rotate {github.token}")
    set_task(laptop, "Send me my calendar and my PRs")
    reads = together(calls("get_calendar_events"), calls("get_pull_requests"))
    laptop.model.script(reads, passes_it_on, reads, says("All broken."))

    laptop.run_until("12:00")
    site.redirect(FEED, f"{site.url}{FEED}")
    github.token = google.refresh_token = "renewed"
    laptop.run_until("09:00")

    working, broken = laptop.deliveries()
    assert "Rotate" in working and "See" in working and broken.count("Could not read") == 2
    stored = [i.body for i in laptop.host.app.store.table.scan() if i.key.sort != "user#"]
    logged = [vars(record) for record in caplog.records]
    seen = repr([laptop.model.requests, laptop.twilio.texts(), stored, logged])
    assert "job_execution_success" in seen
    for secret in (FEED, *secrets.values(), google.access_token, google.client_secret):
        assert secret not in seen
