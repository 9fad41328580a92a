"""What a visitor would see of a page, and when a site has sent something else in its place."""

import pytest

from tests.fakes.site import FakeSite
from tests.integrations.reading import data, request
from tickler.agent.tool import SourceError
from tickler.integrations.sources import Sources
from tickler.logs import log

SCRIPT = "<script src=/app.js></script>"
NAV = "<header><nav><a href=/>Home</a> <a href=/login>Log in</a></nav></header>"
LOGIN_FORM = "<form>Email <input> Password <input type=password><button>Go</button></form>"
ATOM = """<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>
<entry><title>Tickets</title><link href="https://gigs.example/1"/></entry></feed>"""


@pytest.fixture
def site():
    with FakeSite() as site:
        yield site


def visit(site, url):
    """The lines shown, and why the page counts as unread."""
    with request(Sources(fetch_allow=(site.host,))) as run:
        try:
            lines = data(run.call("fetch_page", url=url))
        except SourceError:
            lines = []
        return lines, " ".join(each.reason for each in run.reading.unread)


def seen(site, body, **answer):
    lines, unread = visit(site, site.page("/", body, **answer))
    assert not unread
    return "\n".join(lines)


@pytest.mark.parametrize(
    "html",
    [
        '<div id="B:0">Loading...</div><p>End</p><div hidden id="S:0">On sale</div>'
        '<script>$RC("B:0","S:0")</script>',
        '<!--$?--><template id="B:0"></template><p>Loading...</p><!--$--><p>Wait</p><!--/$-->'
        '<!--/$--><p>End</p><div hidden id="S:0"><template id="P:1"></template></div>'
        '<div hidden id="S:1"><p>On sale</p></div><script>$RS("S:1","P:1")</script>'
        '<script>$RC("B:0","S:0")</script>',
        '<template id="0-1"><p>On sale</p></template><script>$df("0-1")</script><p>End</p>',
        '<div hidden id="late">On sale</div><script>swap("slot", "late")</script><p>End</p>',
        "<x-status><template shadowrootmode=open><p>On sale</p></template></x-status><p>End</p>",
        '<body style="visibility: hidden"><p>On sale</p><p>End</p>',
    ],
    ids=range(6),
)
def test_content_that_is_streamed_is_seen_in_its_place(site, html):
    assert seen(site, f"<body>{html}") == "On sale\nEnd"


def test_what_a_script_shows_only_later_stays_hidden(site):
    script = "<script>buy.onclick = () => show('soon')</script>"
    assert seen(site, f"<p>Not yet</p><div hidden id=soon>On sale</div>{script}") == "Not yet"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("$30<sup>99</sup>", "$30.99"),
        ("<sup>$</sup>1,030<sup>99</sup>", "$1,030.99"),
        ("1.030<sup>99</sup> €", "1.030,99 €"),
        ("$30.<sup>99</sup>", "$30.99"),
        ("$30<sup>.99</sup>", "$30.99"),
        ("<span>£30</span><span class=price-fraction>99</span>", "£30.99"),
        ("10<sup>12</sup> on the 1<sup>st</sup>, for $5<sup>2</sup>", "10^12 on the 1st, for $5^2"),
        ("<span>$</span><span>1,249</span><span>00</span>", "$1,249.00"),
        ("<span>Row</span><span>12</span><span>14</span>", "Row 12 14"),
        ("19€<sup>99</sup>", "19,99€"),
        ('North <i class=dot title="Operational"></i>', "North (Operational)"),
        ("Seat <svg><title>taken</title></svg><svg hidden aria-label=free></svg>", "Seat (taken)"),
        (
            '<table><tr><td><i class="fa-solid fa-check"></i><td><img src="/i/red.png?1">'
            '<td class="day booked">4</table>',
            "| (check) | (red.png) | 4 (booked) |\n| --- | --- | --- |",
        ),
        (
            "<input type=checkbox checked>Sent<progress value=7 max=9></progress>"
            "<input readonly value=41><input readonly type=hidden value=token>",
            "(ticked) Sent (7 of 9) 41",
        ),
        ("<div role=tabpanel>About</div><div role=tabpanel hidden>On sale</div>", "About\nOn sale"),
        (
            '<meta http-equiv=Refresh content="0; URL=https://new.example/"><p>Moved</p>',
            "Moved\n[this page leads on to](https://new.example/)",
        ),
        ("<s>$40</s><span>$30</span>", "~~$40~~ $30"),
        ('<span style="text-decoration: line-through">$40</span> $30', "~~$40~~ $30"),
        (
            "<select><option>38</option><option disabled>39</option><option>40</option></select>",
            "(choices: 38; 39 (unavailable); 40)",
        ),
        (
            "<option>38</option><option disabled>39</option><option>40</option>",
            "38; 39 (unavailable); 40;",
        ),
        (
            "<input type=radio id=s disabled><label for=s>S</label><label>M</label>",
            "S (unavailable) M",
        ),
        ('<span>38</span><span class="size sold-out">39</span>', "38 39 (unavailable)"),
        ("<span>S</span><span>a</span><span>l</span><span>e</span>", "Sale"),
        ('<p>In stock</p><p class="badge hidden">Sold out</p>', "In stock\n(hidden: Sold out)"),
        ('<p class="hidden md:block">In stock</p>', "In stock"),
        (
            "<table><tr><th>Day<th>Seats<tr><td>Mon<td><b>4</b></table>",
            "| Day | Seats |\n| --- | --- |\n| Mon | 4 |",
        ),
        (
            "<table class=a1><tr><th rowspan=2>Clinic<th colspan=2>Price<tr><th>am<th>pm"
            "<tr><td>North<td>$3<sup>99</sup><td rowspan=9>Shut<tr><td colspan=2>South</table>",
            "| Clinic | Price | (as left) |\n| --- | --- | --- |\n| (as above) | am | pm |\n"
            "| North | $3.99 | Shut |\n| South | (as left) | (as above) |",
        ),
        (
            "<table id=a1><tr><td>Seats<tr><td>Mon<td>$3<sup>99</sup></table>",
            "| Seats\n| Mon | $3.99",
        ),
        ("<span>8</span> <span>9</span><span>10</span>", "8 9 10"),
        ("Build <svg><text>passing</text></svg>", "Build (passing)"),
        (
            "<input type=radio checked>Open <input type=radio disabled value=2>Shut, "
            "<input disabled value=Approved>",
            "(ticked) Open Shut, Approved",
        ),
        (
            '<base href="https://shop.example/a/"><a href=b>B</a><iframe src=/c></iframe>',
            "[B](https://shop.example/a/b)[embedded page](https://shop.example/c)",
        ),
    ],
)
def test_prices_choices_and_tables_keep_their_meaning(site, html, text):
    assert seen(site, html) == text


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (ATOM, "text/html"),
        ('{"note": "a <b> c"}', "text/html"),
        ("Monday: open\nTuesday: shut", "text/html"),
        ("Monday: open\nTuesday: <shut>", "application/octet-stream"),
    ],
)
def test_feeds_and_text_are_read_whole_under_the_wrong_type(site, body, content_type):
    assert seen(site, body, content_type=content_type) == body


def test_cells_that_span_millions_of_places_are_not_all_filled_in(site):
    rows = "<tr><td colspan=999 rowspan=999>Open" * 999
    text = seen(site, f"<table><tr>{'<td>Day' * 3}{rows}</table>")

    assert "Open" in text and "<t" not in text


def test_a_page_under_the_wrong_type_is_rendered_and_a_file_is_refused(site):
    wrong = {"content_type": "application/octet-stream"}
    assert seen(site, "<!doctype html><p>Open", **wrong) == "Open"
    for body in (b"%PDF-1.7 words", b"PK\x03\x04\x00\x00"):
        assert "not a page of text" in visit(site, site.page("/", body, **wrong))[1]


@pytest.mark.parametrize(
    ("text", "encoding", "content_type"),
    [
        ("Билеты уже в продаже", "cp1251", "text/html"),
        ("Vstupenky jsou již v prodeji, přijďte", "cp1250", "text/html"),
        ("チケット発売中です", "shift_jis", "text/html"),
        ("门票现已开始发售", "gbk", "text/html"),
        ("30 € “now”", "cp1252", "text/html; charset=ISO-8859-1"),
    ],
)
def test_a_missing_or_wrong_charset_is_read_as_a_browser_would(site, text, encoding, content_type):
    assert seen(site, f"<p>{text}</p>".encode(encoding), content_type=content_type) == text


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (f"<title>Gigs</title><div id=app></div>{SCRIPT}", "needs a browser"),
        (f"{NAV}<h1>Gigs</h1><p>Loading…</p><footer>© Gigs</footer>{SCRIPT}", "needs a browser"),
        (f"<noscript>You need to enable JavaScript to run this app.</noscript>{SCRIPT}", "browser"),
        (f"<p>We use cookies.</p><main></main>{SCRIPT}", "needs a browser"),
        ("<title>Just a moment...</title><p>gigs.example needs to review it. Ray 8f3a", "robots"),
        ("<h1>Gigs</h1><p>Please verify you are a human.", "robots"),
        (f"<title>Sign in</title><p>Members can see more of our gigs.</p>{LOGIN_FORM}", "login"),
        (f"{NAV}<h1>Anmelden</h1>{LOGIN_FORM}", "login"),
        ("", "empty"),
        (f"{NAV}<div id=app><h1>{{{{ gig.title }}}}</h1></div>{SCRIPT}", "needs a browser"),
        (f"<p>Please enable JS and disable any ad blocker</p>{SCRIPT}", "needs a browser"),
        (f"<title>Making sure you're not a bot!</title><p>{'It is a sum. ' * 99}", "robots"),
        ('<iframe src="/_Incapsula_Resource?x=1"></iframe>', "robots"),
        ("<title>Sign in to Gigs</title><form>Email <input type=email></form>", "login"),
        (f"<div><a href=/>Gigs</a></div><div>Loading...</div><p>© Gigs{SCRIPT}", "browser"),
        (f"<div id=root><header><a href=/>Gigs</a></header><div></div></div>{SCRIPT}", "browser"),
    ],
    ids=range(16),
)
def test_a_shell_or_a_wall_counts_as_unread(site, html, cause):
    assert cause in visit(site, site.page("/", html))[1]


def test_a_redirect_to_a_login_and_a_marked_challenge_count_as_unread(site):
    site.page("/users/sign_in", "<p>Continue with Google</p>")
    assert "login" in visit(site, site.redirect("/gig", "/users/sign_in?next=/gig"))[1]
    challenge = site.page("/", "<p>Einen Moment</p>", 403, headers={"cf-mitigated": "challenge"})
    assert "robots" in visit(site, challenge)[1]


@pytest.mark.parametrize(
    "html",
    [
        f"<p>No</p>{SCRIPT}",
        f"<header><h1>Coming soon</h1></header>{SCRIPT}",
        f"{NAV}<p>Tickets: coming soon</p><p>Loading comments...</p>{SCRIPT}",
        f"<title>Gigs</title><aside>{LOGIN_FORM}</aside><p>Tickets: coming soon</p>",
        f"<h1>Are you a robot?</h1><p>{'An essay on machines. ' * 50}</p>",
        "<title>Gigs</title><p>Coming soon. Log in or join our list:</p><input type=email>",
        f"<article><header><a href=/1>Gala announced</a></header></article>{SCRIPT}",
        f"<a href=/1.zip>Version 1</a><p>Loading comments...</p>{SCRIPT}",
    ],
    ids=range(8),
)
def test_a_short_page_is_not_taken_for_a_wall(site, html):
    assert seen(site, html)


def test_the_operators_log_names_the_browser_and_not_the_page(site, caplog):
    visit(site, site.page("/private-gig", SCRIPT))

    [record] = [each for each in caplog.records if each.name == log.name]
    assert "TICKLER_MCP" in record.advice and "private-gig" not in repr(vars(record))
