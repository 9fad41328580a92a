"""Secrets go in at the page, are tried first, and never come out."""

from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from tests.fakes.github import FakeGitHub
from tests.fakes.google import FakeGoogle
from tests.fakes.site import FakeSite
from tests.web.visitor import link_in, set_up_google, visit

CALENDAR = "form:has(#secret-ical)"
GITHUB = "form:has(#secret-github)"


def connections_of(world):
    return visit(world, link_in(world.text("connect")))


@pytest.fixture
def google():
    with FakeGoogle() as google:
        yield google


def begin_sign_in(world, google):
    """Returns where Google sends the browser back to, and the browser's cookie."""
    set_up_google(world, google)
    page = connections_of(world)
    leaving = page.press("Sign in to Google", follow=False).headers
    assert page.url.rpartition("/")[2] not in leaving["Location"]
    back = requests.get(leaving["Location"], allow_redirects=False).headers["Location"]
    return back, {"Cookie": leaving["Set-Cookie"].partition(";")[0]}


def test_a_calendar_link_is_tried_kept_never_shown_and_can_be_removed(laptop):
    with FakeSite() as site:
        laptop.configure(TICKLER_FETCH_ALLOW=site.host)
        url = site.calendar("/hush-hush.ics", name="<b>Work</b>")
        shown = connections_of(laptop).press("Connect", within=CALENDAR, secret=f" {url}\n")

    assert [each.secret for each in laptop.user().connections] == [url]
    assert shown.texts(".connected span") == ["<b>Work</b>"]
    assert "hush-hush" not in shown.html + shown.url
    shown.press("Disconnect")
    assert laptop.user().connections == ()


def test_a_token_is_kept_only_if_it_works_and_is_shown_in_neither_case(laptop):
    with FakeGitHub() as github:
        laptop.configure(GITHUB_BASE_URL=github.url)
        refused = connections_of(laptop).press("Connect", within=GITHUB, secret="ghp_mistyped")
        assert refused.status == 422 and "Could not connect GitHub" in refused.notice
        assert laptop.user().connections == ()

        accepted = refused.press("Connect", within=GITHUB, secret=github.token)

    assert "octocat" in accepted.notice
    assert [each.secret for each in laptop.user().connections] == [github.token]
    assert "ghp_" not in refused.html + accepted.html


def test_google_is_offered_only_where_it_is_set_up(laptop):
    page = connections_of(laptop)

    assert "Sign in to Google" not in page.html
    assert "GOOGLE_CLIENT_ID" in visit(laptop, page.url, "POST", {"do": "google"}).notice


@pytest.mark.both_hosts
def test_signing_in_to_google_comes_back_to_the_page_and_works_once(world, google):
    back, cookie = begin_sign_in(world, google)

    shown = visit(world, back, headers=cookie)

    assert google.email in shown.notice and google.refresh_token not in shown.html
    assert [each.secret for each in world.user().connections] == [google.refresh_token]
    assert visit(world, back, headers=cookie).status == 404


def test_only_the_browser_that_began_a_sign_in_can_finish_it(laptop, google):
    back, cookie = begin_sign_in(laptop, google)
    _, other_cookie = begin_sign_in(laptop, google)

    assert visit(laptop, back).status == 404
    assert visit(laptop, back, headers=other_cookie).status == 404
    assert visit(laptop, back + "x", headers=cookie).status == 404
    assert laptop.user().connections == ()


def test_declining_at_google_is_explained_on_the_page(laptop, google):
    back, cookie = begin_sign_in(laptop, google)
    [state] = parse_qs(urlsplit(back).query)["state"]
    declined = f"{back.partition('?')[0]}?error=access_denied&state={state}"

    assert "nothing was connected" in visit(laptop, declined, headers=cookie).notice
    assert laptop.user().connections == ()
