import json
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import urlsplit

from werkzeug import Request, Response


class DropConnection(Exception):
    """Raised by a fake to hang up without an answer."""


def json_response(body, status=200, headers=None):
    return Response(json.dumps(body), status, headers, content_type="application/json")


class FakeServer:
    """An HTTP server on a free loopback port. Subclasses answer in `handle`."""

    def handle(self, request: Request) -> Response:
        raise NotImplementedError

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    block_on_close = False

    def start(self):
        """`serve_forever` would poll for its end, which every test would then wait for."""
        self._stopping = False
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def stop(self):
        self._stopping = True
        socket.create_connection(self.server_address).close()
        self._listener.join()
        self.server_close()

    def _listen(self):
        while not self._stopping:
            self.handle_request()

    def handle_error(self, request, client_address):
        """A client that is killed in a test leaves its connections broken."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        address = urlsplit(self.path)
        request = Request.from_values(
            address.path,
            self.server.fake.url,
            address.query,
            method=self.command,
            headers=list(self.headers.items()),
            input_stream=BytesIO(body),
        )
        try:
            response = self.server.fake.handle(request)
            self.send_response(response.status_code)
            for name, value in response.headers:
                self.send_header(name, value)
            if "Content-Length" not in response.headers:
                self.send_header("Connection", "close")
            self.end_headers()
            for chunk in response.iter_encoded():
                self.wfile.write(chunk)
        except DropConnection:
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)
        except ConnectionError:
            self.close_connection = True

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass
