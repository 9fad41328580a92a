"""Telegram's Bot API and its webhook. People have positive ids, and groups negative ones.

with FakeTelegram(clock) as telegram:
    path, headers, body = telegram.text(42, "list")  # Or, for a poller: telegram.push(...)
    ...
    assert telegram.texts(42) == [...]
    path, headers, body = telegram.press(42, telegram.sent[-1], "Done")
"""

import json
import re
import threading
from html import unescape
from urllib.parse import urlsplit

from tests.fakes.provider import PUBLIC_URL, FakeProvider, Inbound, Refusal, Sent, utf16_units
from tests.fakes.server import json_response

TOKEN = re.compile(r"""<(/?)(b|i|s|u|code|pre|a)(?: href="([^"<>]*)")?>|([^<>]+)|.""", re.DOTALL)
BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|#\d+|#x[0-9a-f]+);)")
ENTITY = re.compile(r"(^/\w+(?:@\w+)?|(?<!\w)@\w{5,32}|\[[^]]+\]\(\d+\))")
DESCRIPTIONS = {403: "Forbidden: bot was blocked by the user", 429: "Too Many Requests"}


class FakeTelegram(FakeProvider):
    bot_id = 7000
    bot_token = "7000:telegram-test-token"
    username = "tickler_bot"
    webhook_secret = "telegram-test-secret"

    def __init__(self, clock=None, public_url=PUBLIC_URL):
        super().__init__(clock, public_url)
        self.webhook = {}
        """What `setWebhook` was given."""
        self.answered = []
        """The ids of presses that `answerCallbackQuery` was called for."""
        self.unconfirmed = []
        self.poll_failures = []
        """HTTP statuses with which to answer the next polls."""
        self.polls = 0
        self.profiles = {}
        """By user id: `first_name`, and perhaps `last_name` and `username`."""
        self._moves = {}
        self._arrival = threading.Condition()

    @property
    def env(self):
        return {
            "TELEGRAM_BOT_TOKEN": self.bot_token,
            "TELEGRAM_WEBHOOK_SECRET": self.webhook_secret,
            "TELEGRAM_BASE_URL": self.url,
        }

    def text(self, user, text, *, group=None, quoting=None, **fields):
        message = self._message(self.serial(), group or user) | {"from": self.user(user)}
        if text:
            message |= self._marked_up(text)
        if quoting:
            message["reply_to_message"] = self._own_message(quoting)
        return self.update(message=message | fields)

    def user(self, user):
        profile = self.profiles.get(str(user), {"first_name": "Someone"})
        return {"id": int(user), "is_bot": False, **profile}

    def written_by(self, user, text, *, group=None):
        """A person's earlier message, to give as `reply_to_message`."""
        return self._message(self.serial(), group or user) | {"from": self.user(user), "text": text}

    def rich(self, user, *blocks, **fields):
        """A message from the rich editor. A string is a paragraph, and a list is a list of them."""
        return self.text(user, "", rich_message={"blocks": list(map(rich_block, blocks))}, **fields)

    def mention(self, user, group, text, **fields):
        return self.text(user, f"@{self.username} {text}", group=group, **fields)

    def press(self, user, message, label):
        press = {"id": str(self.serial()), "from": self.user(user)}
        pressed = {"message": self._own_message(message), "data": message.buttons[label]}
        return self.update(callback_query=press | pressed)

    def update(self, **fields):
        body = json.dumps({"update_id": self.serial(), **fields}).encode()
        return self.signed(f"/telegram/inbound?bot={self.username}", body)

    def signed(self, path, body):
        secret = {"X-Telegram-Bot-Api-Secret-Token": self.webhook_secret}
        return Inbound(path, {"Content-Type": "application/json", **secret}, body)

    def push(self, inbound):
        """Keep a request made by `text`, `mention` or `press` for a poller to fetch."""
        with self._arrival:
            self.unconfirmed.append(json.loads(inbound.body))
            self._arrival.notify_all()

    def migrate(self, group, to):
        """Make it a supergroup, and return the update that says so."""
        self._moves[int(group)] = int(to)
        message = self._message(self.serial(), to) | {"migrate_from_chat_id": int(group)}
        return self.update(message=message | {"from": {"id": 1087968824, "is_bot": True}})

    def route(self, request):
        token, _, method = request.path.removeprefix("/bot").partition("/")
        if token != self.bot_token:
            raise Refusal(401, "Unauthorized")
        body = request.get_json()
        if method == "sendMessage" and (moved_to := self._moves.get(int(body["chat_id"]))):
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            return failure(400, description, {"migrate_to_chat_id": moved_to})
        return json_response({"ok": True, "result": self._answer(method, body)})

    def refuse(self, refusal):
        """The code is Telegram's wording: `fail_next(400, "Bad Request: chat not found")`."""
        description = refusal.code or DESCRIPTIONS.get(refusal.status, "Error")
        parameters = {"retry_after": refusal.retry_after} if refusal.retry_after else {}
        return failure(refusal.status, description, parameters)

    def _answer(self, method, body):
        match method:
            case "sendMessage":
                return self._own_message(self.accept(lambda: self._read(body)))
            case "getMe":
                return {"id": self.bot_id, "is_bot": True, "username": self.username}
            case "getUpdates":
                return self._poll(body)
            case "getWebhookInfo":
                return {"url": "", "pending_update_count": 0} | self.webhook
            case "setWebhook":
                address = urlsplit(body["url"])
                if address.scheme != "https" or address.port not in (None, 443, 80, 88, 8443):
                    raise Refusal(400, "Bad Request: bad webhook")
                self.webhook = body
            case "deleteWebhook":
                self.webhook = {}
            case "answerCallbackQuery":
                self.answered.append(body["callback_query_id"])
            case _:
                raise Refusal(404, "Not Found")
        return True

    def _poll(self, body):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        if self.poll_failures:
            raise Refusal(self.poll_failures.pop(0))
        with self._arrival:
            offset = body.get("offset", 0)
            self.unconfirmed = [each for each in self.unconfirmed if each["update_id"] >= offset]
            self.polls += 1
            self._arrival.wait_for(lambda: self.unconfirmed, body.get("timeout", 0))
            return self.unconfirmed[:100]

    def _read(self, body):
        text, pings = read_html(body["text"]) if body.get("parse_mode") else (body["text"], [])
        if not text.strip():
            raise Refusal(400, "Bad Request: message text is empty")
        if utf16_units(text) > 4096:
            raise Refusal(400, "Bad Request: message is too long")
        rows = body.get("reply_markup", {}).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        if not all(0 < len(data.encode()) <= 64 for data in buttons.values()):
            raise Refusal(400, "Bad Request: BUTTON_DATA_INVALID")
        thread = str(body["message_thread_id"]) if "message_thread_id" in body else None
        number, chat = str(self.serial()), str(body["chat_id"])
        return Sent(number, chat, text, body, self.clock.now(), thread, buttons, pings)

    def _marked_up(self, typed):
        """`[Sam](1002)` stands for picking from the list someone who has no username."""
        text, entities = "", []
        for index, piece in enumerate(ENTITY.split(typed)):
            entity = {"type": "bot_command" if piece.startswith("/") else "mention"}
            if picked := re.fullmatch(r"\[(.+)\]\((\d+)\)", piece):
                piece, entity = picked[1], {"type": "text_mention", "user": self.user(picked[2])}
            if index % 2:
                entities.append(
                    entity | {"offset": utf16_units(text), "length": utf16_units(piece)}
                )
            text += piece
        return {"text": text} | ({"entities": entities} if entities else {})

    def _message(self, number, chat):
        return {
            "message_id": int(number),
            "date": int(self.clock.now().timestamp()),
            "chat": {"id": int(chat), "type": "private" if int(chat) > 0 else "supergroup"},
        }

    def _own_message(self, sent):
        message = self._message(sent.id, sent.to) | {"from": {"id": self.bot_id, "is_bot": True}}
        if sent.thread:
            message |= {"is_topic_message": True, "message_thread_id": int(sent.thread)}
        return message | {"text": sent.text}


def rich_block(content):
    if isinstance(content, list):
        items = [{"label": "•", "blocks": [rich_block(item)]} for item in content]
        return {"type": "list", "items": items}
    return {"type": "paragraph", "text": content} if isinstance(content, str) else content


def failure(status, description, parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return json_response(body | ({"parameters": parameters} if parameters else {}), status)


def read_html(html):
    """The text as shown, and whom it notifies."""
    shown, pings, opened = [], [], []
    unreadable = Refusal(400, "Bad Request: can't parse entities")
    for closing, tag, url, text in TOKEN.findall(html):
        if text and not BARE_AMPERSAND.search(text):
            shown.append(unescape(text))
            if not opened or opened[-1] not in ("code", "pre"):
                outside_links = re.sub(r"https?://\S+", "", shown[-1])
                pings += re.findall(r"(?<!\w)@(\w{5,32})", outside_links, re.ASCII)
        elif tag and not closing:
            opened.append(tag)
            pings += re.findall(r"^tg://user\?id=(\d+)", url)
        elif not (tag and opened and opened.pop() == tag):
            raise unreadable
    if opened:
        raise unreadable
    return "".join(shown), pings
