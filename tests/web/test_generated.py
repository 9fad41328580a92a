"""Pages that the model writes."""

import pytest
from bs4 import BeautifulSoup

from tests.fakes.anthropic import all_text, calls, says, tool_results
from tests.fakes.site import FakeSite
from tests.web.visitor import link_in, visit

CHECKLIST = '<h1>Packing</h1><label><input type="checkbox"> Socks &amp; "shoes"</label>'


def generate(world, html=CHECKLIST, title="Packing"):
    world.model.script(calls("generate_ui", title=title, html=html), says(""))
    return world.text("make me a packing checklist")


@pytest.mark.both_hosts
def test_a_generated_page_is_served_whole_in_a_sandbox_for_a_week(world):
    link = link_in(generate(world, title="<i>Packing</i>"))

    page = visit(world, link)

    assert page.soup.iframe["srcdoc"].endswith(CHECKLIST)
    assert page.texts("h1") == ["<i>Packing</i>"]
    policy = set(page.headers["Content-Security-Policy"].split("; "))
    assert {"default-src 'none'", "form-action 'none'"} <= policy
    assert page.soup.iframe["sandbox"] == ["allow-scripts"]
    assert link not in all_text(world.model.requests[-1])
    world.jump_to("2027-01-11T07:59")
    assert page.reload().status == 200
    world.jump_to("2027-01-11T08:00")
    assert page.reload().status == 404


def test_its_link_does_not_open_the_week_and_is_revoked_with_the_rest(laptop):
    link = link_in(generate(laptop))

    assert visit(laptop, link.replace("/page/", "/week/")).status == 404
    assert visit(laptop, link, "POST", {"do": "undo"}).status == 405
    laptop.text("revoke my links")
    assert visit(laptop, link).status == 404


def test_a_page_that_is_too_long_is_refused_with_the_limit(laptop):
    reply = generate(laptop, "x" * 30_001)

    assert "30,000" in tool_results(laptop.model.requests[-1])[0]
    assert "http" not in reply


def test_a_page_written_after_reading_a_strangers_text_runs_no_script(laptop):
    laptop.text("remind me daily at 9am to take my pills")
    with FakeSite() as site:
        laptop.configure(TICKLER_FETCH_ALLOW=site.host)
        url = site.page("/tips", "<p>Pack socks.</p>")
        laptop.model.script(
            calls("fetch_page", url=url),
            calls("generate_ui", title="Packing", html=f"{CHECKLIST}<SCRIPT>go()</SCRIPT>"),
            calls("generate_ui", title="Packing", html=CHECKLIST),
            says(""),
        )
        page = visit(laptop, link_in(laptop.text(f"make a checklist of {url}")))

    assert "no script" in tool_results(laptop.model.requests[-1])[1]
    assert page.soup.iframe["sandbox"] == []


def test_a_page_asked_for_in_a_room_goes_to_the_person_alone(laptop):
    laptop.model.script(calls("generate_ui", title="Packing", html=CHECKLIST), says(""))

    laptop.receive(laptop.slack.mention("U1", "C1", "make me a packing checklist"))

    assert [message.to for message in laptop.slack.sent if "/page/" in message.text] == ["U1"]


def test_a_scheduled_run_can_make_no_page_and_no_link(laptop):
    task = calls("create_scheduled_job", prompt="Write a haiku", schedule="at 9am", kind="task")
    laptop.model.script(task, says(""), says("Snow on the wire."))
    laptop.text("write me a haiku at 9am")
    laptop.run_until("09:00")

    chat, _, run = ({tool["name"] for tool in each["tools"]} for each in laptop.model.requests)
    assert {"generate_ui", "send_week_link"} <= chat - run


def keep(world, link, state, revision, headers=None):
    return visit(world, link, "PUT", {"state": state, "revision": revision}, headers)


def kept(world, link):
    frame = BeautifulSoup(visit(world, link).soup.iframe["srcdoc"], "html.parser")
    return frame.script["data-state"]


@pytest.mark.both_hosts
def test_a_page_keeps_its_own_state_as_text(world):
    first, second = link_in(generate(world)), link_in(generate(world))
    state = '{"value": "\\"></script><b>&amp; é"}'

    assert keep(world, first, state, 0).html == "1"

    assert (kept(world, first), kept(world, second)) == (state, "")


def test_state_is_refused_if_too_large_out_of_date_or_from_elsewhere(laptop):
    link = link_in(generate(laptop))
    assert keep(laptop, link, "é" * 8000, 0).status == 200

    assert keep(laptop, link, "é" * 8001, 1).status == 413
    assert keep(laptop, link, "older", 0).status == 409
    assert keep(laptop, link, "other", 1, {"Sec-Fetch-Site": "cross-site"}).status == 403
    assert keep(laptop, link[:-8], "other", 1).status == 404
    assert kept(laptop, link) == "é" * 8000
