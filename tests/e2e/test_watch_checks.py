"""A silent watch sleeps: code repeats its reads, and the model is woken only for a reason."""

import json
import time
from itertools import count

import pytest
from werkzeug import Response
from werkzeug.http import http_date

from tests.fakes import mcp_server
from tests.fakes.anthropic import all_text, calls, fails, says, searches, together, tool_results
from tests.fakes.outside import outside_of
from tests.fakes.scripts import set_task, told
from tests.fakes.site import FakeSite, ical, vevent
from tests.fakes.watcher import fetch, watches
from tests.web.visitor import week_of

QUIET = "<h1>Gala</h1><p>Tickets: not yet</p><p>Doors at 7</p>"
NEWS = QUIET.replace("not yet", "On sale")
SILENT = calls("stay_silent", reason="not yet")


class Watch:
    """A watch on one page, every 15 minutes."""

    def __init__(self, world, site):
        self.world, self.site = world, site
        self.url = self.show(QUIET)
        self.job = set_task(
            world, f"Watch {self.url}", "every 15 minutes", watch=True, title="Gala"
        )
        self.by(watches(fetch(self.url)))

    def show(self, body, status=200, **more):
        return self.site.page("/gala", body, status, **more)

    def by(self, model):
        self.world.model.always(model)

    def check(self, times=1):
        """Let due times pass, and say how many model calls they took."""
        before = len(self.world.model.requests)
        for _ in range(times):
            self.world.run_until(self.world.job().next_run_at.isoformat())
        return len(self.world.model.requests) - before

    @property
    def outcomes(self):
        return self.world.outcomes(self.job)


@pytest.fixture
def site():
    with FakeSite() as site:
        yield site


@pytest.fixture
def watch(laptop, site):
    laptop.configure(TICKLER_FETCH_ALLOW=site.host)
    return Watch(laptop, site)


def versioned(body, content_type="text/html", **headers):
    """A server that answers 304 when it can, and notes each status."""

    def answer(request):
        response = Response(body(), headers=headers, content_type=content_type)
        if not headers:
            response.add_etag()
        answer.statuses.append(response.make_conditional(request).status_code)
        return Response(status=304) if response.status_code == 304 else response

    answer.statuses = []
    return answer


def test_an_unchanged_page_needs_no_model_and_a_change_is_told_at_once(world, site):
    world.configure(TICKLER_FETCH_ALLOW=site.host)
    watch = Watch(world, site)
    assert (watch.check(), watch.check(3)) == (2, 0)

    watch.show(NEWS)

    assert watch.check() == 2
    assert world.deliveries() == ["On sale"]
    assert watch.outcomes == ["silent"] * 4 + ["sent"]
    assert len(site.requests) == 5


def test_the_model_is_woken_once_a_day_at_the_persons_midnight(watch):
    watch.world.jump_to("23:00")
    watch.world.tick()

    assert [watch.check() for _ in range(5)] == [0, 0, 0, 2, 0]


@pytest.mark.slow
def test_a_day_of_an_unchanged_page_takes_two_model_calls_and_the_first_day_four(watch):
    assert (watch.check(96), watch.check(96)) == (4, 2)


def test_a_change_back_to_what_it_was_wakes_the_model(watch):
    watch.check()
    watch.show(NEWS)
    watch.check()
    watch.show(QUIET)

    assert watch.check() == 2


def test_news_that_could_not_be_sent_or_written_is_found_again(watch):
    watch.check()
    watch.show(NEWS)
    watch.world.model.script(fails(400))
    watch.check()
    watch.world.twilio.fail_next(400, 21617)
    watch.check(2)

    assert watch.outcomes == ["silent", "failed", "failed", "sent"]


@pytest.mark.parametrize(
    "noise",
    [
        "<script>var now = {n}</script><!-- {n} --><input type=hidden name=csrf value={n}>",
        '<p class="css-{n}" data-id={n}>More</p><img src="/ad?{n}">',
        '<a href="/buy?item=7&csrf_token={n}&utm_source=x{n}">Buy</a>',
        '<a href="/buy;jsessionid=A{n}?t=179900000{n}">Buy</a>',
        '<a href="/cdn-cgi/l/email-protection#a{n}f">Write</a>',
        "<h{n}>More</h{n}>",
        "<table id=t{n}><tr><td colspan=2>Seats<tr><td>Row<td class=c{n}>4</table>",
    ],
    ids=range(7),
)
def test_scripts_tokens_and_markup_are_no_change(watch, noise):
    n = count(1)
    watch.site.route("/gala", lambda _: html(QUIET + noise.format(n=next(n))))

    assert (watch.check(), watch.check(2)) == (2, 0)


def html(body):
    return Response(body, content_type="text/html")


@pytest.mark.parametrize(
    "change",
    [
        '<a href="/watch?v=abcdefghij{n}">Latest</a>',
        '<a href="/topic?t={n}&sid=7">Latest</a>',
        '<a href="/app-1.{n}.zip">Download</a>',
        "<p>{filler}</p><p>Row {n}</p>",
    ],
    ids=range(4),
)
def test_a_new_link_or_a_change_in_a_later_part_wakes_the_model(watch, change):
    n = count(1)
    watch.site.route("/gala", lambda _: html(change.format(n=next(n), filler="word " * 4000)))

    assert (watch.check(), watch.check()) == (2, 2)
    assert f'shows something else: fetch_page {{"url": "{watch.url}"}}' in told(watch.world)


@pytest.fixture
def counted(watch):
    """The page has a view count, and the model names the part that matters."""
    views, watch.body = count(), "<p>Price: $40</p><p>Doors at 7</p>"
    watch.site.route("/gala", lambda _: html(f"<p>{next(views)} views</p>{watch.body}<p>{views}"))
    return watch


@pytest.mark.parametrize(
    ("end", "body"),
    [
        ("Doors at", "<p>Price: $30</p><p>Doors at 7</p>"),
        ("Doors at", "<p>Cancelled</p>"),
        ("Doors at", "<p>Price: $40</p><p>Doors at 7</p><p>Price: $9</p>"),
        ("$40", "<p>Price: $40.50</p><p>Doors at 7</p>"),
    ],
    ids=["changed", "gone", "twice", "longer"],
)
def test_only_the_part_that_the_model_named_is_compared(counted, end, body):
    part = {"source": counted.url.removeprefix("http://"), "start": "Price:", "end": end}
    counted.by(watches(fetch(counted.url), parts=[part]))
    assert (counted.check(), counted.check(2)) == (2, 0)

    counted.body = body

    assert counted.check() >= 2


@pytest.mark.parametrize(
    ("part", "why"),
    [
        ({"start": "Tickets"}, "'Tickets' is not there"),
        ({"start": "Doors", "end": "Price"}, "'Price' is not there"),
        ({"start": "o"}, "more than once"),
        ({"start": "Price", "source": "https://other.example"}, "not an address"),
    ],
)
def test_a_part_that_cannot_be_found_is_refused_once_and_then_all_is_compared(counted, part, why):
    counted.by(watches(fetch(counted.url), parts=[{"source": counted.url} | part]))

    assert (counted.check(), counted.check()) == (3, 3)
    assert why in tool_results(counted.world.model.requests[-1])[-1]
    assert counted.outcomes == ["silent"] * 2


def test_a_part_can_end_where_the_noise_begins_on_one_line(watch):
    n = count()
    watch.site.route("/gala", lambda _: html(f'{{"left":0,"at":{next(n)}}}'))
    watch.by(watches(fetch(watch.url), parts=[{"source": watch.url, "end": '"at":'}]))

    assert (watch.check(), watch.check()) == (2, 0)


def test_the_model_is_woken_when_it_asked_to_be(watch):
    watch.by(watches(fetch(watch.url), wake_at="2027-01-04T08:45"))

    assert [watch.check() for _ in range(3)] == [2, 0, 2]


@pytest.mark.parametrize(
    "message",
    ["run {id} now", "urgent {id}", "I live in Leeds", "remember that I like the stalls"],
)
def test_an_edit_or_run_now_wakes_the_model(watch, message):
    watch.check(2)
    before = len(watch.world.model.requests)

    watch.world.text(message.format(id=watch.job.id))
    watch.check(2)

    woken = watch.world.model.requests[before:]
    assert len(woken) == 2 and all("You are waking" in all_text(each) for each in woken)


def test_a_preview_asks_the_model_and_leaves_the_watch_asleep(watch):
    watch.check()

    assert "It would stay silent" in watch.world.text(f"preview {watch.job.id}")
    assert watch.check() == 0


@pytest.mark.parametrize(
    "turns",
    [
        lambda read: [together(searches("https://gigs.example"), read), SILENT],
        lambda read: [together(read, SILENT)],
        lambda read: [SILENT],
    ],
    ids=["searched", "never saw the page", "read nothing"],
)
def test_silence_that_reads_do_not_explain_is_not_repeated(watch, turns):
    watch.world.model.script(*turns(fetch(watch.url)))
    watch.check()

    assert watch.check() == 2


def test_a_run_that_forgot_a_source_does_not_sleep_on_the_rest(watch):
    other = watch.site.page("/other", QUIET)
    watch.by(watches(fetch(watch.url), fetch(other)))
    watch.check()
    watch.show(QUIET + "More")
    watch.world.model.script(fetch(watch.url), SILENT)
    watch.check()

    watch.site.page("/other", NEWS)
    watch.check()

    assert watch.world.deliveries() == ["On sale"]


@pytest.mark.slow
@pytest.mark.parametrize(("tool", "later_calls"), [("stock", 2), ("opening_hours", 0)])
def test_only_a_server_tool_that_is_marked_read_only_is_repeated(watch, tool, later_calls):
    servers = {"shop": mcp_server.entry(scheduledTools=[tool])}
    watch.world.configure(TICKLER_MCP=json.dumps({"mcpServers": servers}))
    watch.by(watches(calls(f"shop__{tool}", item="tea")))

    assert (watch.check(), watch.check()) == (2, later_calls)
    assert watch.outcomes == ["silent"] * 2


def test_a_check_obeys_the_guards_as_they_now_stand(watch):
    watch.check()
    watch.world.configure(TICKLER_FETCH_ALLOW="")

    watch.check(2)

    assert watch.outcomes == ["silent", "failed", "failed"]
    assert len(watch.site.requests) == 1


@pytest.mark.parametrize(
    "headers",
    [{}, {"Last-Modified": "Fri, 01 Jan 2021 10:00:00 GMT"}],
    ids=["etag", "last-modified"],
)
def test_a_page_is_not_downloaded_while_its_server_says_that_it_is_the_same(watch, headers):
    watch.site.route("/gala", server := versioned(lambda: QUIET, **headers))
    assert (watch.check(), watch.check(2)) == (2, 0)
    assert server.statuses == [200, 304, 304]

    later = {name: value.replace("2021", "2022") for name, value in headers.items()}
    watch.site.route("/gala", server := versioned(lambda: NEWS, **later))
    watch.check()

    assert (server.statuses, watch.world.deliveries()) == ([200], ["On sale"])


def test_a_change_in_one_of_two_calendars_shows_the_model_both(watch):
    work = [vevent("SUMMARY:Sync", "DTSTART:20270104T170000Z")]
    home = [vevent("SUMMARY:Dentist", "DTSTART:20270104T190000Z")]
    servers = [versioned(lambda events=events: ical(*events)) for events in (work, home)]
    with outside_of(watch.world) as outside:
        for n, server in enumerate(servers):
            outside.connect("ical", outside.site.route(f"/{n}", server))
            server.statuses.clear()
        watch.by(watches(calls("get_calendar_events"), news="Party"))
        assert (watch.check(), watch.check()) == (2, 0)

        home.append(vevent("SUMMARY:Party", "DTSTART:20270104T230000Z"))
        watch.check()

    assert watch.world.deliveries() == ["Party"] and "Sync" in told(watch.world)
    assert [server.statuses for server in servers] == [[200, 304, 304, 200], [200, 304, 200]]


def test_the_weather_and_github_are_checked_without_the_model(watch):
    with outside_of(watch.world) as outside:
        outside.connect("github", outside.github.token)
        reads = calls("get_weather", place="Leeds"), calls("get_pull_requests")
        watch.by(watches(*reads, calls("get_agenda")))

        assert (watch.check(), watch.check(2)) == (2, 0)
        assert watch.outcomes == ["silent"] * 3


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("", 503, "HTTP 503"),
        ("<div id=app></div><script src=/app.js></script>", 200, "needs a browser"),
        ("<h1>Log in</h1><form><input type=password></form>", 200, "login"),
    ],
    ids=["down", "shell", "login"],
)
def test_a_page_that_cannot_be_read_fails_once_aloud_and_then_for_free(watch, body, status, cause):
    watch.check()
    watch.show(body, status)
    assert (watch.check(), watch.check(2)) == (2, 0)

    watch.show(NEWS)
    watch.check()

    assert watch.outcomes == ["silent", "failed", "failed", "failed", "sent"]
    notice, news = watch.world.deliveries()
    assert cause in notice and news == "On sale"
    assert len(watch.site.requests) == 5


def test_a_wall_that_only_the_model_can_see_is_no_silence_either(watch):
    watch.show("<p>Bitte stimmen Sie den Cookies zu.</p>")
    unreadable = calls("report_unreadable", reason="the page shows only a consent form")
    watch.world.model.script(fetch(watch.url), unreadable)

    assert (watch.check(), watch.check(2)) == (2, 0)
    assert watch.outcomes == ["failed"] * 3
    [notice] = watch.world.deliveries()
    assert "only a consent form" in notice


def test_a_model_that_wrote_nothing_about_what_it_could_read_is_asked_again(watch):
    reads = together(fetch(watch.show(NEWS)), fetch(watch.site.page("/down", "", 503)))
    watch.world.model.script(reads, says(""))

    watch.check(2)

    assert watch.outcomes == ["failed", "sent"]


@pytest.mark.parametrize("form", [str, lambda seconds: http_date(time.time() + seconds)])
def test_a_site_is_left_alone_for_as_long_as_it_asks(watch, form):
    watch.check()
    watch.show("", 429, headers={"Retry-After": form(2400)})
    watch.check()
    watch.show(NEWS)

    watch.world.text(f"run {watch.job.id} now")
    watch.check(2)
    assert len(watch.site.requests) == 2

    watch.check()
    assert watch.outcomes == ["silent", *["failed"] * 4, "sent"]


def test_checks_go_on_over_the_cap_and_a_change_says_that_it_was_skipped(watch):
    watch.check()
    watch.world.configure(TICKLER_USER_DAILY_CAP="0")
    watch.world.jump_to("23:30")
    watch.world.tick()
    assert watch.check(3) == 0
    assert (watch.outcomes[-4:], watch.world.deliveries()) == (["silent"] * 4, [])

    watch.show(NEWS)
    watch.check()
    assert watch.outcomes[-1] == "skipped_budget"

    watch.world.configure(TICKLER_USER_DAILY_CAP="1")
    watch.check()
    assert watch.world.deliveries()[-1].startswith("On sale")


def test_a_cap_does_not_keep_the_model_asleep_for_days_unnoticed(watch):
    watch.check()
    watch.world.configure(TICKLER_USER_DAILY_CAP="0")
    watch.world.jump_to("2027-01-06T08:16")
    watch.world.tick()

    assert watch.outcomes[-1] == "skipped_budget"


def test_history_gives_each_stretch_of_checks_one_line(watch):
    watch.check(13)
    watch.show("", 404)
    watch.check(3)

    gone = "could not read the page at 127.0.0.1: there is no such page (HTTP 404). Check the link."
    assert watch.world.text(f"history {watch.job.id}").splitlines()[1:] == [
        f"- today at 11:45am to today at 12:00pm: 2 checks, failed: {gone}",
        f"- today at 11:30am: failed: {gone}",
        "- today at 8:30am to today at 11:15am: 12 checks, no change",
        "- today at 8:15am: nothing to report: not yet",
    ]


def test_the_page_too_gives_a_stretch_of_checks_one_line(watch):
    watch.check(13)

    shown = " ".join(week_of(watch.world).texts("li"))
    assert "12 checks, no change" in shown and "nothing to report: not yet" in shown
