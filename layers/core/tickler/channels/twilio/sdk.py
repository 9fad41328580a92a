"""Twilio's SDK, on connections that threads can share. Importing this imports the SDK."""

from base64 import b64encode
from collections.abc import Mapping
from logging import getLogger
from typing import Any
from urllib.parse import urlencode, urlsplit

from twilio.http import HttpClient
from twilio.http.response import Response
from twilio.rest import Client

from tickler.channels.transport import Transport
from tickler.channels.twilio.codes import error_for_response


class PooledHttpClient(HttpClient):  # type: ignore[misc]  # The SDK has no type information.
    """The SDK's own client keeps each response in an attribute that other threads overwrite.

    Every failure is raised as a `SendError`, as the SDK's exceptions leave out Retry-After.
    """

    def __init__(self, transport: Transport) -> None:
        super().__init__(getLogger("twilio.http_client"), is_async=False)
        self._transport = transport

    def request(
        self,
        method: str,
        uri: str,
        *,
        params: Mapping[str, object] | None,
        data: Mapping[str, object] | None,
        headers: Mapping[str, str],
        auth: tuple[str, str],
        **_: object,
    ) -> Response:
        # The host is the transport's, so that TWILIO_BASE_URL alone says where requests go.
        address = urlsplit(uri)
        query = urlencode(params, doseq=True) if params else address.query
        login = b64encode(":".join(auth).encode()).decode()
        response = self._transport.request(
            method,
            f"{address.path}?{query}" if query else address.path,
            {**headers, "Authorization": f"Basic {login}"},
            urlencode(data, doseq=True, errors="replace") if data else None,
        )
        if response.status >= 300 or not response.body:
            raise error_for_response(
                response.status, str(response.body.get("code")), response.retry_after
            )
        return Response(response.status, response.text)


def open_client(sid: str, auth_token: str, transport: Transport) -> Any:
    client = Client(sid, auth_token, http_client=PooledHttpClient(transport))
    _ = client.messages  # Most of the SDK's import time is spent on first reading this.
    return client
