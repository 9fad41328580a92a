"""Every setting, read once from the environment. A field's name in capitals is its variable."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

_PACED_CHANNELS = {"sms", "whatsapp", "slack", "telegram"}


class SettingsError(Exception):
    """An invalid setting. The message names it but omits its value, which may be a secret."""


def _web_address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address that starts with https:// or http://")
    return text.rstrip("/")


def _zone_name(text: str) -> str:
    try:
        return ZoneInfo(text).key
    except (LookupError, ValueError, OSError):
        known = {name.lower(): name for name in available_timezones()}
        if name := known.get(text.lower().replace(" ", "_")):
            return name
        raise ValueError("must be an IANA time zone, such as Europe/Berlin") from None


def _sender(text: str) -> str:
    bare = re.sub(r"[\s().-]", "", text).removeprefix("whatsapp:")
    if not re.fullmatch(r"\+[0-9]{7,15}|[0-9]{5,6}|MG\w{32}", bare):
        raise ValueError("must be a number such as +14155550100, or a Messaging Service sid")
    return bare


def _token(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text):
        raise ValueError("holds a space or an unusual character; paste it again")
    return text


def _header(text: str) -> str:
    if not re.fullmatch(r"[ -~]+", text):
        raise ValueError("holds a line break or an unusual character; paste it again")
    return text


def _split_list(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;\n]", text) if item.strip()]


def _rates(text: str) -> dict[str, float]:
    entries = [
        re.fullmatch(r"(\w+) *[=:] *(\d*\.?\d+)", each.lower()) for each in _split_list(text)
    ]
    rates = {entry[1]: float(entry[2]) for entry in entries if entry}
    if (
        None in entries
        or not rates.keys() <= _PACED_CHANNELS
        or min(rates.values(), default=1) < 0.01
    ):
        raise ValueError("must give each channel's messages a second, as in sms=1,telegram=25")
    return rates


Url = Annotated[str, AfterValidator(_web_address)]
Secret = Annotated[str, AfterValidator(_token)]
Sender = Annotated[str, AfterValidator(_sender)]
TextList = Annotated[tuple[str, ...], BeforeValidator(_split_list)]
Dollars = Annotated[
    float, Field(ge=0, allow_inf_nan=False), BeforeValidator(lambda text: text.removeprefix("$"))
]
LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    tickler_db: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    tickler_table: str | None = None
    tickler_inbox_queue: Url | None = None
    tickler_work_queue: Url | None = None
    tickler_tasks_queue: Url | None = None
    tickler_secrets_path: str | None = None
    tickler_allow: TextList = ()
    tickler_admit_contacts: bool = False
    tickler_timezone: Annotated[str, AfterValidator(_zone_name)] | None = None
    tickler_public_url: Url | None = None
    tickler_cron_token: Secret | None = None
    tickler_send_rates: Annotated[dict[str, float], BeforeValidator(_rates)] = {}
    tickler_log_level: LogLevel | None = None

    anthropic_api_key: Secret | None = None
    anthropic_workspace_id: Secret | None = None
    anthropic_base_url: Url | None = None
    tickler_model: str = "claude-sonnet-5-6"
    tickler_fast_model: str = "claude-haiku-5-5"
    tickler_web_search: bool = True
    tickler_user_daily_cap: Dollars = 1.0
    tickler_daily_cap: Dollars = 10.0
    tickler_daily_segments: Annotated[int, Field(ge=0)] = 200
    tickler_min_task_minutes: Annotated[int, Field(ge=1)] = 15

    twilio_account_sid: Secret | None = None
    twilio_auth_token: Secret | None = None
    twilio_signing_key: Secret | None = None
    twilio_sms_from: Sender | None = None
    twilio_whatsapp_from: Sender | None = None
    twilio_whatsapp_template: Secret | None = None
    twilio_base_url: Url | None = None

    slack_bot_token: Secret | None = None
    slack_signing_secret: Secret | None = None
    slack_app_token: Secret | None = None
    slack_base_url: Url | None = None

    telegram_bot_token: Secret | None = None
    telegram_webhook_secret: Secret | None = None
    telegram_base_url: Url | None = None

    tickler_fetch_allow: TextList = ()
    tickler_user_agent: Annotated[str, AfterValidator(_header)] | None = None
    tickler_mcp: str | None = None
    open_meteo_base_url: Url | None = None
    open_meteo_geocoding_url: Url | None = None
    github_base_url: Url | None = None
    google_client_id: Secret | None = None
    google_client_secret: Secret | None = None
    google_base_url: Url | None = None
    google_token_url: Url | None = None
    google_auth_url: Url | None = None

    def __repr_args__(self) -> list[tuple[str, object]]:
        """Many are secrets, so none is shown."""
        return []

    @classmethod
    def names(cls) -> list[str]:
        return [name.upper() for name in cls.model_fields]

    @classmethod
    def read(cls, *sources: Mapping[str, str]) -> Self:
        """The first source that gives a setting wins. An empty value counts as unset."""
        given = {
            name.lower(): value
            for source in reversed(sources)
            for name in cls.names()
            if (value := source.get(name, "").strip())
        }
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problems = (
                f"{str(each['loc'][0]).upper()}: {each['msg'].removeprefix('Value error, ')}"
                for each in error.errors()
            )
            raise SettingsError("\n".join(problems)) from None
