import subprocess
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests

from tests.fakes.github import FakeGitHub
from tests.fakes.google import FakeGoogle
from tests.fakes.site import FakeSite
from tests.integrations.reading import NOW, google_sources
from tickler.integrations.connect import connect, google_connection, google_sign_in_url
from tickler.integrations.errors import IntegrationError
from tickler.integrations.sources import Sources

CALLBACK = "https://tickler.example/google/callback"


def use_tls(site, folder):
    """Returns the file of the site's new, self-signed certificate."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    names = ["-subj", "/CN=site", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    site.use_tls(certificate, key)
    return certificate


@pytest.mark.parametrize("pasted", ["{}", "  {}\r\n", '"{}"', "<{}>", "“{}”", "\ufeff{}\u00a0"])
def test_a_feed_is_named_after_itself_however_its_link_was_pasted(pasted):
    with FakeSite() as site:
        url = site.calendar("/secret.ics", name=r"Work\, mostly")
        made = connect(Sources(fetch_allow=(site.host,)), "ical", pasted.format(url), NOW)
    assert (made.kind, made.label, made.secret) == ("ical", "Work, mostly", url)


@pytest.mark.parametrize(("name", "label"), [(None, "127.0.0.1"), ("https://a/secret", "Calendar")])
def test_a_label_never_shows_a_link(name, label):
    with FakeSite() as site:
        url = site.calendar("/secret.ics", name=name)
        assert connect(Sources(fetch_allow=(site.host,)), "ical", url, NOW).label == label


def test_a_webcal_link_is_read_over_https_with_a_checked_certificate(tmp_path, monkeypatch):
    with FakeSite() as site:
        authority = use_tls(site, tmp_path)
        site.calendar("/secret.ics")
        sources, link = Sources(fetch_allow=(site.host,)), f"WEBCAL://{site.host}/secret.ics"
        with pytest.raises(IntegrationError, match="certificate"):
            connect(sources, "ical", link, NOW)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(authority))
        assert connect(sources, "ical", link, NOW).secret == f"https://{site.host}/secret.ics"


def test_a_feed_on_a_private_address_is_refused():
    with FakeSite() as site, pytest.raises(IntegrationError, match="private network"):
        connect(Sources(), "ical", site.calendar("/secret.ics"), NOW)
    assert site.requests == []


def test_a_github_token_is_tried_and_named_after_its_account():
    with FakeGitHub() as github:
        sources = Sources(github_url=f"{github.url}/")
        made = connect(sources, "github", f" 'Bearer {github.token}'\n", NOW)
        assert (made.label, made.secret) == ("octocat", github.token)
        with pytest.raises(IntegrationError, match=r"Could not connect GitHub: .* not valid"):
            connect(sources, "github", "ghp_wrong", NOW)
        with pytest.raises(IntegrationError, match="not a token"):
            connect(sources, "github", "my token is ghp…", NOW)


def test_signing_in_to_google_gives_a_lasting_connection_once():
    with FakeGoogle() as google:
        sources = google_sources(google)
        page = requests.get(google_sign_in_url(sources, CALLBACK, "a&b"), allow_redirects=False)
        answer = dict(parse_qsl(urlsplit(page.headers["Location"]).query))
        made = google_connection(sources, answer["code"], CALLBACK, NOW)
        assert (answer["state"], made.label) == ("a&b", google.email)
        assert made.secret == google.refresh_token
        with pytest.raises(IntegrationError, match="expired"):
            google_connection(sources, answer["code"], CALLBACK, NOW)


@pytest.mark.parametrize("client_secret", [None, "wrong"])
def test_a_google_app_that_is_not_set_up_names_its_settings(client_secret):
    with FakeGoogle() as google, pytest.raises(IntegrationError, match="GOOGLE_CLIENT_SECRET"):
        sources = google_sources(google, google_client_secret=client_secret)
        connect(sources, "google", google.refresh_token, NOW)
