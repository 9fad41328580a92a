"""Receives Slack's events over a websocket. Importing this imports the SDK."""

from collections.abc import Callable

from slack_sdk import WebClient
from slack_sdk.socket_mode import SocketModeClient
from slack_sdk.socket_mode.client import BaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from tickler.channels.backoff import STOP_CHECK_SECONDS, Backoff
from tickler.channels.events import Event, Malformed
from tickler.channels.slack.inbound import events_in
from tickler.clock import SystemClock
from tickler.logs import fault, log


def listen(
    app_token: str, client: WebClient, accept: Callable[[Event], None], stopped: Callable[[], bool]
) -> None:
    def pass_on(socket: BaseSocketModeClient, request: SocketModeRequest) -> None:
        try:
            if request.type in ("events_api", "interactive"):
                for event in events_in(request.payload):
                    accept(event)
        except Malformed as error:
            log.warning("slack_event_malformed", extra=fault(error))
        except Exception as error:
            log.error("slack_event_not_accepted", extra=fault(error))
            return  # Slack sends again what is not acknowledged.
        socket.send_socket_mode_response({"envelope_id": request.envelope_id})

    # One worker keeps a person's messages in order.
    socket = SocketModeClient(app_token, web_client=client, concurrency=1)
    socket.socket_mode_request_listeners.append(pass_on)
    clock = SystemClock()
    backoff = Backoff(clock, stopped)
    try:
        while not stopped() and not _connect(socket):
            backoff.wait()
        while not stopped():  # From here on the SDK reconnects by itself.
            clock.sleep(STOP_CHECK_SECONDS)
    finally:
        socket.close()


def _connect(socket: SocketModeClient) -> bool:
    try:
        socket.connect_to_new_endpoint()
    except Exception as error:
        log.warning("slack_connection_failed", extra=fault(error))
        return False
    return True
