import gzip
import socket
from datetime import timedelta

import pytest
from werkzeug import Response

from tests.fakes.server import DropConnection
from tests.fakes.site import FakeSite
from tickler.integrations.errors import IntegrationError
from tickler.integrations.guard import check_address, is_allowed
from tickler.integrations.http import MEGABYTE, open_link
from tickler.integrations.sources import Sources


@pytest.fixture
def site():
    with FakeSite() as site:
        yield site


def get(url, *allowed, seconds=30):
    return open_link(
        url, Sources(fetch_allow=allowed), lambda: timedelta(seconds=seconds), MEGABYTE
    )


def resolve_to(monkeypatch, address):
    """Stands in for DNS. The check that follows opens no connection."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    answer = [(family, socket.SOCK_STREAM, 6, "", (address, 443))]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: answer)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "224.0.0.1", "::1", "::", "fe80::1", "fd00::1"),
        *("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_the_check_refuses_a_name_that_resolves_to_a_private_address(monkeypatch, address):
    resolve_to(monkeypatch, address)
    with pytest.raises(IntegrationError, match="private network"):
        check_address("https://example.com/", ())


def test_the_check_tells_a_public_address_from_its_private_neighbour(monkeypatch):
    resolve_to(monkeypatch, "172.32.0.1")
    check_address("https://example.com/", ())
    resolve_to(monkeypatch, "172.31.255.255")
    with pytest.raises(IntegrationError):
        check_address("https://example.com/", ())


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "LOCALHOST", "user@127.0.0.1"])
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_loopback_server_is_never_contacted(site, scheme, host):
    url = site.page("/", "inside").replace("http://127.0.0.1", f"{scheme}://{host}")
    with pytest.raises(IntegrationError, match="TICKLER_FETCH_ALLOW"):
        get(url)
    assert site.requests == []


def test_a_redirect_is_checked_like_the_first_address(site):
    with FakeSite() as inner:
        url = site.redirect("/", inner.page("/", "inside"))
        with pytest.raises(IntegrationError, match="private network"):
            get(url, site.host)
        assert inner.requests == []
        assert get(url, site.host, inner.host).body == b"inside"


@pytest.mark.parametrize(
    ("entry", "allowed"),
    [
        ("wiki.lan", True),
        (" Wiki.LAN:8080", True),
        ("http://wiki.lan:8080/", True),
        ("wiki.lan:80", False),
        ("lan", False),
        ("", False),
    ],
)
def test_the_operator_allows_a_host_or_one_of_its_ports(entry, allowed):
    assert is_allowed("http://wiki.lan:8080/page", [entry]) is allowed


@pytest.mark.parametrize("url", ["", "ftp://localhost/", "http://", "http://[", "http://a:b:c/"])
def test_what_is_not_a_web_link_is_refused(site, url):
    with pytest.raises(IntegrationError, match="not a web link"):
        get(url)


def test_a_redirect_to_another_scheme_is_refused(site):
    with pytest.raises(IntegrationError, match="not a web link"):
        get(site.redirect("/", f"ftp://{site.host}/"), site.host)


def test_a_redirect_loop_ends(site):
    with pytest.raises(IntegrationError, match="redirects more than 5"):
        get(site.redirect("/", "/"), site.host)


def test_a_cookie_set_by_a_redirect_is_sent_back(site):
    url = site.page("/", "", 302, headers={"Location": "/in", "Set-Cookie": "seen=yes"})
    site.route("/in", lambda request: Response(request.cookies.get("seen")))
    assert get(url, site.host).body == b"yes"


def test_the_size_limit_counts_what_a_compressed_answer_unpacks_to(site):
    packed = {"Content-Encoding": "gzip"}
    fits = site.page("/fits", gzip.compress(b"x" * MEGABYTE), headers=packed)
    over = site.page("/over", gzip.compress(b"x" * (MEGABYTE + 1)), headers=packed)
    assert len(get(fits, site.host).body) == MEGABYTE
    with pytest.raises(IntegrationError, match="over the 1 MB limit"):
        get(over, site.host)


def test_a_trickle_is_given_half_of_the_time_left(site):
    with pytest.raises(IntegrationError, match=r"over 0\.2 seconds"):
        get(site.trickle("/"), site.host, seconds=0.4)


def test_nothing_is_asked_once_time_has_run_out(site):
    with pytest.raises(IntegrationError, match="no time left"):
        get(site.page("/", "late"), site.host, seconds=-1)
    assert site.requests == []


def test_a_dropped_connection_is_reported_without_the_link(site):
    def hang_up(_):
        raise DropConnection

    with pytest.raises(IntegrationError, match="connection to it failed") as failure:
        get(site.route("/private-key", hang_up), site.host)
    assert "private-key" not in str(failure.value)
