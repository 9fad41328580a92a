"""Slack's Web API, webhooks and Socket Mode, for workspace T1. People are U..., rooms are C....

with FakeSlack(clock) as slack:
    path, headers, body = slack.mention("U1", "C1", "list")
    ...
    assert slack.texts("C1") == [...]
    path, headers, body = slack.press("U1", slack.sent[-1], "Done")
"""

import hmac
import json
import re
import socket
import socketserver
import threading
from contextlib import suppress
from html import escape
from urllib.parse import parse_qs, urlencode

import wsproto
from wsproto import events as frames

from tests.fakes.provider import PUBLIC_URL, FakeProvider, Inbound, Refusal, Sent
from tests.fakes.server import json_response

PING = re.compile(r"<(?:@|!)([^<>|]+)")


class FakeSlack(FakeProvider):
    team = "T1"
    bot_user = "UBOT"
    bot_token = "xoxb-test"
    app_token = "xapp-test"
    signing_secret = "slack-test-secret"

    def __init__(self, clock=None, public_url=PUBLIC_URL):
        super().__init__(clock, public_url)
        self.zones = {}
        """The zones in people's profiles, by user id."""
        self.names = {}
        """Their full names. Typing @ and a first name picks that person, as Slack's list does."""
        self.socket = SocketMode()

    def __exit__(self, *details):
        self.socket.close()
        super().__exit__(*details)

    @property
    def env(self):
        """Settings for webhooks. Add SLACK_APP_TOKEN for Socket Mode."""
        return {
            "SLACK_BOT_TOKEN": self.bot_token,
            "SLACK_SIGNING_SECRET": self.signing_secret,
            "SLACK_BASE_URL": self.url,
        }

    def dm(self, user, typed, *, thread=None, **fields):
        """`typed` is escaped as Slack would. Give `text=` to set the markup itself."""
        message = self._message(user, f"D{user}", escape(typed, quote=False), thread)
        return self.event({"type": "message", "channel_type": "im", **message, **fields})

    def mention(self, user, channel, typed, *, thread=None, **fields):
        text = f"<@{self.bot_user}> {escape(typed, quote=False)}"
        for person, name in self.names.items():
            text = re.sub(rf"@{re.escape(name.split()[0])}\b", f"<@{person}>", text, flags=re.I)
        text = re.sub(r"@(channel|here|everyone)\b", r"<!\1>", text)
        message = self._message(user, channel, text, thread)
        return self.event({"type": "app_mention", **message, **fields})

    def react(self, user, message, reaction="+1", **fields):
        item = {"type": "message", "channel": conversation(message.to), "ts": message.id}
        event = {"user": user, "reaction": reaction, "item": item, "item_user": self.bot_user}
        return self.event({"type": "reaction_added", **event, **fields})

    def press(self, user, message, label):
        thread = {"thread_ts": message.thread} if message.thread else {}
        payload = {
            "type": "block_actions",
            "team": {"id": self.team},
            "user": {"id": user, "team_id": self.team},
            "channel": {"id": conversation(message.to)},
            "message": {"ts": message.id, "bot_id": "B1", **thread},
            "actions": [
                {"type": "button", "value": message.buttons[label], "action_ts": self._ts()}
            ],
        }
        body = urlencode({"payload": json.dumps(payload)}).encode()
        return self.signed("/slack/interactions", body, "application/x-www-form-urlencoded")

    def event(self, event):
        callback = {
            "type": "event_callback",
            "team_id": self.team,
            "event_id": f"Ev{self.serial()}",
            "event": event,
            "authorizations": [{"team_id": self.team, "user_id": self.bot_user, "is_bot": True}],
        }
        return self.signed("/slack/events", json.dumps(callback).encode())

    def signed(self, path, body, content_type="application/json"):
        stamp = str(int(self.clock.now().timestamp()))
        mac = hmac.new(self.signing_secret.encode(), b"v0:%b:%b" % (stamp.encode(), body), "sha256")
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": stamp,
            "X-Slack-Signature": f"v0={mac.hexdigest()}",
        }
        return Inbound(path, headers, body)

    def route(self, request):
        method = request.path.rpartition("/")[2]
        token = self.app_token if method == "apps.connections.open" else self.bot_token
        if request.headers.get("Authorization") != f"Bearer {token}":
            raise Refusal(200, "invalid_auth")
        return json_response({"ok": True, **self._answer(method, request)})

    def refuse(self, refusal):
        """Most of Slack's errors are a 200: `fail_next(200, "is_archived")`."""
        code = refusal.code or ("ratelimited" if refusal.status == 429 else "internal_error")
        headers = {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
        return json_response({"ok": False, "error": code}, refusal.status, headers)

    def _answer(self, method, request):
        form = request.values
        match method:
            case "chat.postMessage":
                message = self.accept(lambda: self._read(request.get_json()))
                return {"ts": message.id, "channel": conversation(message.to)}
            case "auth.test":
                bot = {"user": "tickler", "user_id": self.bot_user}
                return {"team": "Example", "team_id": self.team, **bot}
            case "users.info":
                user = form["user"]
                profile = {"display_name": "", "real_name": self.names.get(user, user)}
                return {"user": {"id": user, "tz": self.zones.get(user), "profile": profile}}
            case "conversations.open":
                return {"channel": {"id": conversation(form["users"])}}
            case "conversations.history" | "conversations.replies":
                return {"messages": self._history(form)}
            case "apps.connections.open":
                return {"url": self.socket.open()}
        raise Refusal(200, "unknown_method")

    def _history(self, form):
        if form["channel"].startswith("U"):
            raise Refusal(200, "channel_not_found")
        return [
            {"ts": message.id, "bot_id": "B1", "blocks": message.request.get("blocks", [])}
            for message in reversed(self.sent)
            if (conversation(message.to), message.thread) == (form["channel"], form.get("ts"))
            and float(message.id) > float(form.get("oldest", 0))
        ]

    def _read(self, body):
        to, text, blocks = body.get("channel", ""), body.get("text", ""), body.get("blocks", [])
        if not re.fullmatch(r"[CDGUW][A-Z0-9]+", to):
            raise Refusal(200, "channel_not_found")
        if not text and not blocks:
            raise Refusal(200, "no_text")
        if len(text) > 4000:
            raise Refusal(200, "msg_too_long")
        message = Sent(self._ts(), to, "" if blocks else text, body, self.clock.now())
        message.thread = body.get("thread_ts")
        require(len(blocks) <= 50)
        for block in blocks:
            read_block(block, message)
        message.pings = list(dict.fromkeys(message.pings + PING.findall(text)))
        return message

    def _message(self, user, channel, text, thread):
        message = {"user": user, "team": self.team, "channel": channel, "text": text}
        if thread:
            is_bots = any(each.id == thread for each in self.sent)
            message |= {"thread_ts": thread, "parent_user_id": self.bot_user if is_bots else "U0"}
        return message | {"ts": self._ts()}

    def _ts(self):
        return f"{int(self.clock.now().timestamp())}.{self.serial():06}"


def conversation(to):
    return f"D{to}" if to.startswith(("U", "W")) else to


def require(condition):
    if not condition:
        raise Refusal(200, "invalid_blocks")


def read_block(block, message):
    require(block["type"] in ("rich_text", "actions") and block["elements"])
    if block["type"] == "rich_text":
        require(all(section["elements"] for section in block["elements"]))
        sections = (section["elements"] for section in block["elements"])
        message.text += "\n".join("".join(show(each, message) for each in row) for row in sections)
        return
    buttons = block["elements"]
    require(len({button["action_id"] for button in buttons}) == len(buttons) <= 25)
    require(all(0 < len(button["text"]["text"]) <= 75 for button in buttons))
    message.buttons = {button["text"]["text"]: button["value"] for button in buttons}


def show(element, message):
    if element["type"] in ("user", "broadcast"):
        message.pings.append(element.get("user_id") or element["range"])
        return f"@{message.pings[-1]}"
    require(element["type"] in ("text", "link") and (element.get("text") or element.get("url")))
    return element.get("text") or element["url"]


class SocketMode:
    """The websocket end. Like Slack, it sends each new connection what is unacknowledged."""

    def __init__(self):
        self.acknowledged = []
        self.connections = 0
        self._envelopes = {}
        self._notices = []
        self._server = None

    def push(self, inbound):
        """Send a request made by `dm`, `mention` or `press` this way. Returns the envelope's id."""
        if inbound.path == "/slack/events":
            kind, payload = "events_api", inbound.body
        else:
            kind, payload = "interactive", parse_qs(inbound.body.decode())["payload"][0]
        name = f"envelope-{len(self._envelopes)}"
        self._envelopes[name] = {"type": kind, "envelope_id": name, "payload": json.loads(payload)}
        return name

    def ask_to_reconnect(self):
        self._notices.append({"type": "disconnect", "reason": "refresh_requested"})

    def open(self):
        if not self._server:
            self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), self._converse)
            self._server.daemon_threads = True
            threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return f"ws://127.0.0.1:{self._server.server_address[1]}/link?ticket=1"

    def close(self):
        if self._server:
            self._server.shutdown()
            self._server.server_close()

    def _converse(self, peer: socket.socket, *_):
        connection = wsproto.WSConnection(wsproto.ConnectionType.SERVER)
        connection.receive_data(peer.recv(65536))
        next(connection.events())
        peer.sendall(connection.send(frames.AcceptConnection()))
        peer.settimeout(0.02)
        self._notices = notices = [{"type": "hello"}]
        self.connections += 1
        told = set()
        with suppress(ConnectionError):
            while True:
                for name, envelope in list(self._envelopes.items()):
                    if name not in told and name not in self.acknowledged:
                        told.add(name)
                        notices.append(envelope)
                while notices:
                    peer.sendall(connection.send(frames.TextMessage(json.dumps(notices.pop(0)))))
                with suppress(TimeoutError):
                    self._hear(peer, connection)

    def _hear(self, peer, connection):
        connection.receive_data(peer.recv(65536) or None)
        for frame in connection.events():
            if isinstance(frame, frames.Ping):
                peer.sendall(connection.send(frame.response()))
            elif isinstance(frame, frames.TextMessage):
                self.acknowledged.append(json.loads(frame.data)["envelope_id"])
            elif isinstance(frame, frames.CloseConnection):
                raise ConnectionError
