"""The Slack channel."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from tickler.channels.channel import Finding, failed
from tickler.channels.defaults import ChannelDefaults
from tickler.channels.errors import OutcomeUnknown, SendError
from tickler.channels.events import Event, WebhookRequest, WebhookResult
from tickler.channels.markup import compose
from tickler.channels.slack import mrkdwn
from tickler.channels.slack.api import SlackApi
from tickler.channels.slack.webhooks import SlackWebhooks
from tickler.domain.address import Address, Target
from tickler.domain.content import Content, Parcel, Part

if TYPE_CHECKING:
    from slack_sdk import WebClient
    from slack_sdk.web import SlackResponse


class SlackChannel(ChannelDefaults):
    name = "slack"

    def __init__(
        self,
        *,
        bot_token: str,
        signing_secret: str | None = None,
        app_token: str | None = None,
        base_url: str | None = None,
    ) -> None:
        self._app_token = (app_token or "").strip()
        self._api = SlackApi((base_url or "https://slack.com/api").strip(), bot_token.strip())
        self._webhooks = SlackWebhooks((signing_secret or "").strip())

    @property
    def client(self) -> "WebClient":
        return self._api.client

    def warm_up(self) -> None:
        _ = self.client

    def prepare(self, content: Content, target: Target, silence: timedelta | None) -> Parcel:
        pings = []
        if target.shared and content.mention:
            pings.append(f"<@{_without_team(content.mention.id)}>")
        if target.shared and content.notify_here:
            pings.append("<!here>")
        parts = compose(content, mrkdwn.DIALECT, pings=pings, buttons=content.buttons)
        return Parcel(target=target, parts=parts)

    def send(self, target: Target, part: Part, *, reference: str, valid_for: timedelta) -> str:
        text, is_mrkdwn = mrkdwn.text_field(part.text)
        answer = self._api.call(
            lambda slack: slack.chat_postMessage(
                channel=_without_team(target.chat),
                thread_ts=target.thread,
                text=text,
                mrkdwn=is_mrkdwn,
                blocks=_blocks(part),
                # Otherwise Slack would fetch any URL that a model wrote.
                unfurl_links=False,
                unfurl_media=False,
            )
        )
        if not answer.get("ts"):
            raise OutcomeUnknown("Slack's answer named no message")
        return str(answer["ts"])

    def probe(self) -> None:
        self._api.call(lambda slack: slack.auth_test())

    def find_sent(self, target: Target, part: Part, since: datetime) -> Sequence[str] | None:
        oldest = int(since.timestamp())
        try:
            page = self._api.call(lambda slack: _history(slack, target, str(oldest)))
            return [
                message["ts"]
                for message in page["messages"]
                if message.get("bot_id")
                and float(message["ts"]) >= oldest  # A thread's parent comes whatever its age.
                and _fingerprint(part) in (block["block_id"] for block in message.get("blocks", ()))
            ]
        except (SendError, LookupError, TypeError, ValueError):
            return None

    def zone_of(self, address: Address) -> str | None:
        try:
            zone = self._profile(_without_team(address.id))["tz"]
        except (SendError, LookupError, TypeError):
            return None
        return str(zone) if zone else None

    def name_of(self, address: Address) -> str | None:
        try:
            profile = self._profile(_without_team(address.id))["profile"]
            return str(profile.get("display_name") or profile["real_name"])
        except (SendError, LookupError, TypeError, AttributeError):
            return None

    def webhooks(self) -> Mapping[str, Callable[[WebhookRequest], WebhookResult]]:
        return {
            "/slack/events": self._webhooks.events,
            "/slack/interactions": self._webhooks.interactions,
        }

    def listen(self, accept: Callable[[Event], None], stopped: Callable[[], bool]) -> None:
        if self._app_token:
            from tickler.channels.slack import socket_mode

            socket_mode.listen(self._app_token, self.client, accept, stopped)

    def check(self) -> Sequence[Finding]:
        return [self._check_bot_token(), self._check_receiving()]

    def _profile(self, user: str) -> Any:
        return self._api.call(lambda slack: slack.users_info(user=user)).get("user")

    def _check_bot_token(self) -> Finding:
        try:
            bot = self._api.call(lambda slack: slack.auth_test())
            self._profile(str(bot.get("user_id")))
        except SendError as error:
            remedy = "Install the app from slack-manifest.yaml; SLACK_BOT_TOKEN is its xoxb- token."
            return failed(error, remedy)
        workspace = f"{bot.get('team')} (slack:{bot.get('team_id')})"
        return Finding(True, f"Slack knows the bot as @{bot.get('user')} in {workspace}.")

    def _check_receiving(self) -> Finding:
        if self._app_token:
            try:
                self._api.call(lambda slack: slack.apps_connections_open(app_token=self._app_token))
            except SendError as error:
                remedy = "Set SLACK_APP_TOKEN to an xapp- token with connections:write."
                return failed(error, remedy)
            return Finding(True, "Slack's events come by Socket Mode while `tickler serve` runs.")
        if self._webhooks.signing_secret:
            return Finding(True, "Slack's events are taken at /slack/events.")
        return Finding(False, "Slack cannot reach us. Set SLACK_APP_TOKEN or SLACK_SIGNING_SECRET.")


def _without_team(chat: str) -> str:
    return chat.rpartition("/")[2]


def _history(slack: "WebClient", target: Target, oldest: str) -> "SlackResponse":
    channel = _without_team(target.chat)
    if not target.shared:
        channel = slack.conversations_open(users=channel)["channel"]["id"]
    if target.thread:
        return slack.conversations_replies(channel=channel, ts=target.thread, oldest=oldest)
    return slack.conversations_history(channel=channel, oldest=oldest)


def _fingerprint(part: Part) -> str:
    """A hash to send as the block's id, which Slack keeps while it rewrites emoji and links."""
    return sha256(part.text.encode(errors="replace")).hexdigest()[:32]


def _blocks(part: Part) -> list[mrkdwn.Element]:
    sections = mrkdwn.rich_text(part.text)
    text = {"type": "rich_text", "block_id": _fingerprint(part), "elements": sections}
    buttons = [
        {
            "type": "button",
            "action_id": f"button-{index}",
            "text": {"type": "plain_text", "text": button.label},
            "value": button.command,
        }
        for index, button in enumerate(part.buttons)
    ]
    actions = {"type": "actions", "block_id": "buttons", "elements": buttons}
    return [text, actions] if buttons else [text]
