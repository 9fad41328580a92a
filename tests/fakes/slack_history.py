"""The parts of Slack's Web API that reading a channel uses."""

from datetime import datetime

from tests.fakes.server import FakeServer, json_response


class FakeSlackHistory(FakeServer):
    """Answers `.../METHOD` under any prefix, so another fake can pass requests on to `handle`."""

    def __init__(self, token="xoxb-token-for-tests"):
        self.token = token
        self.names = {}
        """Display names by user id."""
        self.page_size = 200
        self.rate_limited = False
        self._channels = {}

    def client(self):
        from slack_sdk import WebClient

        return WebClient(self.token, base_url=f"{self.url}/api/", retry_handlers=[])

    def channel(self, id, name, members, *, private=False, has_bot=True):
        self._channels[id] = {
            "about": {"id": id, "name": name, "is_private": private},
            "members": members,
            "has_bot": has_bot,
            "messages": [],
        }

    def say(self, channel, user, text, at, *, thread=None, **more):
        """Returns the message's `ts`, which a reply gives as its `thread`."""
        ts = f"{datetime.fromisoformat(at).timestamp():.6f}"
        message = {"type": "message", "user": user, "text": text, "ts": ts, **more}
        messages = self._channels[channel]["messages"]
        if thread:
            message["thread_ts"] = thread
            parent = next(each for each in messages if each["ts"] == thread)
            parent |= {"thread_ts": thread, "reply_count": parent.get("reply_count", 0) + 1}
        messages.append(message)
        messages.sort(key=lambda each: float(each["ts"]))
        return ts

    def handle(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            return _error("invalid_auth")
        if self.rate_limited:
            return json_response({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": "30"})
        method, query = request.path.rpartition("/")[2], request.values
        if method == "users.conversations":
            return self._page("channels", self._channels_of(query), query)
        if method == "users.info":
            if query["user"] not in self.names:
                return _error("user_not_found")
            profile = {"display_name": self.names[query["user"]]}
            return json_response({"ok": True, "user": {"id": query["user"], "profile": profile}})
        if method in ("conversations.history", "conversations.replies"):
            return self._messages(method, query)
        return _error("unknown_method")

    def _channels_of(self, query):
        sees_private = "private_channel" in query.get("types", "")
        return [
            each["about"]
            for each in self._channels.values()
            if query["user"] in each["members"]
            and (not each["about"]["is_private"] or (sees_private and each["has_bot"]))
        ]

    def _messages(self, method, query):
        channel = self._channels.get(query["channel"])
        if not channel or (channel["about"]["is_private"] and not channel["has_bot"]):
            return _error("channel_not_found")
        if not channel["has_bot"]:
            return _error("not_in_channel")
        if method == "conversations.replies":
            found = [each for each in channel["messages"] if each.get("thread_ts") == query["ts"]]
        else:
            oldest, latest = float(query.get("oldest", 0)), float(query.get("latest", "inf"))
            found = [
                each
                for each in reversed(channel["messages"])
                if each.get("thread_ts", each["ts"]) == each["ts"]
                and oldest <= float(each["ts"]) <= latest
            ]
        return self._page("messages", found, query)

    def _page(self, key, items, query):
        if not query.get("cursor", "0").isdigit():
            return _error("invalid_cursor")
        first = int(query.get("cursor", 0))
        last = first + min(self.page_size, int(query.get("limit", 100)))
        cursor = {"next_cursor": str(last) if last < len(items) else ""}
        return json_response({"ok": True, key: items[first:last], "response_metadata": cursor})


def _error(code):
    return json_response({"ok": False, "error": code})
