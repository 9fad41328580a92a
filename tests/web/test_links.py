"""Who gets a link, what it opens, and when it stops."""

import base64
import json
import logging
import subprocess
import sys

import pytest

from tests.fakes.anthropic import all_text, calls, says
from tests.web.visitor import act, link_in, stored, visit, week_of
from tests.world import ALICE, BOB
from tickler.domain import intents

DEAD = "https://tickler.example/week/" + "a" * 52


def token_of(link):
    return link.rpartition("/")[2]


@pytest.mark.both_hosts
def test_a_link_opens_its_owners_week_alone_with_no_model_and_reading_changes_nothing(world):
    world.text("remind me daily at 9am to take my pills")
    world.text("remind me daily at 9am to feed the cat", BOB)
    link = link_in(world.text("show my week"))
    before = stored(world)

    preview, page = visit(world, link, "HEAD"), visit(world, link)
    page.click("Edit").press("Preview", schedule="daily at 10am")

    assert (preview.status, page.status) == (200, 200)
    assert page.texts(".job .name") == ["take my pills"]
    assert "feed the cat" not in page.html
    assert stored(world) == before
    assert world.model.requests == []


def test_the_ways_of_asking_need_no_model(laptop):
    for words in ["Show me my week, please", "my week", "What does my week look like?", "/week"]:
        assert "/week/" in laptop.text(words), words
    for words in ["connect", "Connect my Google Calendar", "disconnect github", "connections"]:
        assert laptop.text(words).endswith("#connections"), words
    assert laptop.model.requests == []


def test_the_model_can_send_the_link_but_never_sees_it(laptop):
    laptop.model.script(calls("send_week_link"), says(""), says("Glad to."))

    link = link_in(laptop.text("could I see all this laid out somewhere?"))
    laptop.text("that was handy")

    assert visit(laptop, link).status == 200
    assert len(laptop.model.requests) == 3
    assert not any(token_of(link) in all_text(request) for request in laptop.model.requests)


def test_a_link_asked_for_in_a_room_goes_to_the_person_alone(laptop):
    laptop.receive(laptop.slack.mention("U1", "C1", "show my week"))
    laptop.receive(laptop.telegram.mention(1001, -500, "connect"))

    sent = laptop.slack.sent + laptop.telegram.sent
    assert [str(message.to) for message in sent if "/week/" in message.text] == ["U1", "1001"]


def test_a_link_expires_after_a_day_and_then_says_only_how_to_get_another(laptop):
    page = week_of(laptop)

    laptop.jump_to("2027-01-05T07:59:59")
    assert page.reload().status == 200
    laptop.jump_to("2027-01-05T08:00")
    expired = page.reload()

    assert expired.status == 404
    assert '"show my week"' in expired.texts("main")[0]
    assert expired.html == visit(laptop, DEAD).html


def test_any_alteration_of_a_link_looks_the_same_as_an_expired_one(laptop):
    link = link_in(laptop.text("show my week"))
    site, _, token = link.rpartition("/")
    swapped = [
        token[:at] + ("b" if letter == "a" else "a") + token[at + 1 :]
        for at, letter in enumerate(token)
    ]
    mangled = ["", token[:-1], token[:32], token + "a", token.upper(), "é%00", "a" * 5000]

    answers = [visit(laptop, f"{site}/{each}") for each in swapped + mangled]
    answers.append(visit(laptop, link.replace("/week/", "/page/")))

    assert {(each.status, each.html) for each in answers} == {(404, visit(laptop, DEAD).html)}


@pytest.mark.both_hosts
def test_revoking_ends_ones_own_links_and_their_open_forms(world):
    world.text("remind me daily at 9am to take my pills")
    page, bobs = week_of(world), week_of(world, BOB)

    assert world.text("revoke my links").startswith("Revoked 1 link.")

    assert (page.reload().status, page.press("Delete").status) == (404, 404)
    assert world.job().status == "active"
    assert bobs.reload().status == 200


def test_only_the_newest_twenty_links_work(laptop):
    made = []
    for _ in range(21):
        laptop.clock.sleep(1)
        made.append(link_in(act(laptop, intents.SendWeekLink()).text))

    assert [visit(laptop, link).status for link in made[:2]] == [404, 200]
    assert laptop.text("revoke my links").startswith("Revoked 20 links.")


def test_deleting_a_person_ends_their_links_at_once_and_leaves_nothing_of_them(laptop):
    page = week_of(laptop)
    act(laptop, intents.PublishPage("Packing", "<p>socks</p>"))

    laptop.text("delete my data")
    laptop.text("yes")
    assert page.reload().status == 404
    laptop.run_until("09:00")

    left = repr(stored(laptop))
    assert ALICE not in left and "socks" not in left and "link#" not in left
    laptop.text("help")
    assert page.reload().status == 404


def test_tokens_show_no_number_and_have_nothing_in_common(laptop):
    tokens = [token_of(link_in(act(laptop, intents.SendWeekLink()).text)) for _ in range(2)]
    first, second = (base64.b32decode(t.upper() + "=" * (-len(t) % 8)) for t in tokens)

    assert b"4155" not in first
    assert sum(a == b for a, b in zip(first, second, strict=True)) < 8


def test_no_usable_link_stays_in_the_table(laptop):
    page = week_of(laptop)

    assert token_of(page.url) not in repr(stored(laptop))


def test_a_token_reaches_no_log_cache_or_referer(laptop, caplog):
    laptop.text("remind me daily at 9am to take my pills")
    tickler_log = logging.getLogger("tickler")
    tickler_log.addHandler(caplog.handler)
    try:
        with caplog.at_level("DEBUG", "tickler"):
            page = week_of(laptop)
            answers = [page, page.press("Run now", follow=False), visit(laptop, page.url + "a")]
            laptop.work()
    finally:
        tickler_log.removeHandler(caplog.handler)

    assert caplog.records
    assert token_of(page.url) not in repr([vars(record) for record in caplog.records])
    for answer in answers:
        assert answer.headers["Referrer-Policy"] == "no-referrer"
        assert answer.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("interface", ["127.0.0.1", "0.0.0.0"])
def test_with_no_public_address_there_is_a_loopback_link_only_while_serving(laptop, interface):
    laptop.configure(TICKLER_PUBLIC_URL="")

    with laptop.host.app.serving_at(interface, 8080):
        reply = laptop.text("show my week")

    assert link_in(reply).startswith("http://127.0.0.1:8080/week/")
    assert "only on the computer" in reply
    explanation = laptop.text("show my week")
    assert "TICKLER_PUBLIC_URL" in explanation and "http" not in explanation


def test_a_public_address_wins_over_the_one_being_served(laptop):
    with laptop.host.app.serving_at("127.0.0.1", 8080):
        assert link_in(laptop.text("show my week")).startswith("https://tickler.example/week/")


_ONE_WEBHOOK = """
import json, sys
from werkzeug.test import Client
from tickler.clock import SystemClock
from tickler.hosts.local import LocalHost
from tickler.settings import Settings

env, path, headers, body = json.load(sys.stdin)
host = LocalHost(Settings.read(env), SystemClock())
print(Client(host.app.site(tick=host.tick)).post(path, headers=headers, data=body).status_code)
print(*sorted(name for name in sys.modules if name.startswith(("jinja2", "tickler.web."))))
"""


def test_a_webhook_imports_nothing_of_the_pages(laptop):
    path, headers, body = laptop.twilio.text(ALICE, "show my week")
    given = json.dumps([laptop.host.env, path, headers, body.decode()])

    run = subprocess.run(
        [sys.executable, "-c", _ONE_WEBHOOK], input=given, text=True, capture_output=True
    )

    assert run.stdout.split() == ["200", "tickler.web.site"], run.stderr
