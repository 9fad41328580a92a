import threading
from datetime import timedelta

import pytest
from werkzeug import Response

from tests.fakes.server import FakeServer
from tickler.channels.errors import Misconfigured, OutcomeUnknown
from tickler.channels.transport import Transport


class Witness(FakeServer):
    """Each connection is served by a thread of its own, so threads count connections."""

    def __init__(self):
        self.connections = set()
        self.hosts = []
        self.released = threading.Event()

    def handle(self, request):
        self.connections.add(threading.current_thread())
        self.hosts.append(request.headers["Host"])
        if request.path == "/slow":
            self.released.wait()
        return Response("<html>", headers={"Retry-After": "Fri, 01 Jan 2027 00:00:00 GMT"})


@pytest.fixture
def server():
    with Witness() as witness:
        yield witness
        witness.released.set()


def test_a_connection_is_reused_until_it_has_lain_idle(server, clock):
    transport = Transport("Example", server.url, clock)
    for _ in range(3):
        transport.post_json("/", {})
        clock.advance(seconds=40)
    assert len(server.connections) == 1
    clock.advance(minutes=1)
    transport.post_json("/", {})
    assert len(server.connections) == 2


def test_a_slow_answer_is_an_unknown_outcome(server):
    with pytest.raises(OutcomeUnknown):
        Transport("Example", server.url).post_json("/slow", {}, timeout=timedelta(seconds=0.1))


def test_an_answer_that_cannot_be_read_is_empty(server):
    reply = Transport("Example", server.url).post_json("/", {})
    assert (reply.status, reply.body, reply.retry_after) == (200, {}, None)


def test_a_base_url_that_is_not_http_is_for_the_operator():
    with pytest.raises(Misconfigured):
        Transport("Example", "htp://127.0.0.1").post_json("/", {})


def test_the_environments_proxy_is_used(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "elsewhere.example")
    with Witness() as provider:
        Transport("Example", provider.url).post_json("/", {})
    assert (len(server.hosts), provider.hosts) == (1, [])
