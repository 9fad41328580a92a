"""A Twilio in a process of its own, which only notes when each message came.

The tests' fake checks every request, and so would be the slowest part of a rush.
"""

import asyncio
import json
import re
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import parse_qs

_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


class Arrival(NamedTuple):
    at: float
    to: str
    text: str


class Carrier(NamedTuple):
    port: int

    @property
    def env(self):
        return {
            "TWILIO_ACCOUNT_SID": "AC" + "0" * 32,
            "TWILIO_AUTH_TOKEN": "benchmark",
            "TWILIO_SMS_FROM": "+15005550006",
            "TWILIO_BASE_URL": f"http://127.0.0.1:{self.port}",
            "TICKLER_PUBLIC_URL": "https://tickler.example",
        }

    def wait_for(self, count, patience=60):
        """Until that many have come, or none has for `patience` seconds."""
        seen, give_up_at = 0, time.monotonic() + patience
        while seen < count and time.monotonic() < give_up_at:
            time.sleep(0.2)
            if (now_seen := self._get("/count")) > seen:
                seen, give_up_at = now_seen, time.monotonic() + patience

    def collect(self):
        """All that has come since the last call."""
        forms = ((at, parse_qs(body)) for at, body in self._get("/collect"))
        return [Arrival(at, form["To"][0], form["Body"][0]) for at, form in forms]

    def _get(self, path):
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path)
            return json.load(connection.getresponse())


@contextmanager
def running_carrier():
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        command = [sys.executable, __file__, str(listener.fileno())]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as process:
            try:
                yield Carrier(listener.getsockname()[1])
            finally:
                process.kill()


class _Connection(asyncio.Protocol):
    def __init__(self, posts):
        self._posts = posts
        self._received = b""

    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        self._received += data
        head, blank_line, body = self._received.partition(b"\r\n\r\n")
        length = _LENGTH.search(head)
        if blank_line and len(body) >= int(length[1] if length else 0):
            self._received = b""
            answer = json.dumps(self._answer(head, body)).encode()
            self._transport.write(
                b"HTTP/1.1 201 Created\r\nContent-Type: application/json\r\n"
                b"Content-Length: %d\r\n\r\n%s" % (len(answer), answer)
            )

    def _answer(self, head, body):
        if head.startswith(b"GET /count"):
            return len(self._posts)
        if head.startswith(b"GET /collect"):
            posts, self._posts[:] = self._posts[:], []
            return posts
        self._posts.append((time.time(), body.decode()))
        return {"sid": f"SM{len(self._posts):032x}", "status": "queued"}


async def _serve(listener):
    posts = []
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: _Connection(posts), sock=listener)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve(socket.socket(fileno=int(sys.argv[1]))))
