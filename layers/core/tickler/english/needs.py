"""Which outside sources a task's prompt plainly asks for. In doubt, it asks for none."""

import re
from dataclasses import dataclass

from tickler.english.lexicon import NEAR_DAYS, PARTS_OF_DAY, PLURAL_WEEKDAYS, WEEKDAYS

_NEAR_DAY = "|".join(NEAR_DAYS)
_TIME = "|".join((*NEAR_DAYS, *WEEKDAYS, *PLURAL_WEEKDAYS, *PARTS_OF_DAY, "tonight", "noon"))
# A prompt is in the person's words, or in the model's words about them.
_OWN = r"\b(?:my|our|your|their|his|her|user['’]s|person['’]s)"
_DAYS = rf"\b(?:{_NEAR_DAY}|(?:the|this|next) (?:day|week))['’]?s"
_LINK = re.compile(r"https?://\S+|\b[\w-]{1,63}\.\w{2,24}/\S*", re.I)
_CALENDAR = re.compile(
    rf"(?:{_OWN}|{_DAYS}|\b(?:and|google|outlook|icloud|check|on|from)(?: the)?|[,+&]|^)"
    r" ?(?:(?:work|personal|family|daily|google|outlook) )?calendars?\b"
    r"(?! (?:day|week|month|year|of))"
    rf"|(?:{_OWN}|{_DAYS}) (?:(?:first|next|daily|work|upcoming) )?"
    r"(?:agenda|meetings|appointments)\b"
    rf"|{_OWN} (?:schedule|(?:first|next) meeting)\b|\b(?:meetings|appointments) (?:do )?I have\b"
    r"|\bget_calendar_events\b",
    re.I,
)
_GITHUB = re.compile(
    r"\bgithub\b(?!['’]s| (?:status|blog|trending|is down))|\bpull[ -]requests?\b"
    r"|\breview requests?\b|\bprs\b|\b(?:my|open) pr\b|\bget_pull_requests\b",
    re.I,
)
_NOTES = re.compile(rf"{_OWN} (?:saved )?notes\b|\b(?:know|remember) about me\b", re.I)
_WEATHER = re.compile(
    r"(?<!under the )\bweather\b|\bumbrella\b|\b(?:it|will|to|of) (?:rain|snow)s?\b"
    rf"|\b(?:raining|snowing)\b|(?:\b(?:the|(?:{_NEAR_DAY})['’]s) |^)forecast\b",
    re.I,
)
_NOT_A_PLACE = (
    rf"(?:{_TIME}|the|an?|my|our|your|their|me|us|this|that|next|each|every|home|work|i|what"
    r"|celsius|fahrenheit|metric|imperial|brief|short|detail|one|two|case|time|plain|rain|snow)\b"
)
_NAMED_PLACE = re.compile(
    rf"\b(?i:in|for|at|near|around) (?!(?i:{_NOT_A_PLACE}))[^\W\d]"
    rf"|(?<=\w )(?!(?i:{_NOT_A_PLACE}))[A-Z]\w+(?:['’]s)? (?:weather|forecast)"
)
_CHANNEL = re.compile(r"<#[A-Z0-9]+(?:\|[^>]*)?>|(?<![\w&/<])#[^\W\d][\w-]*")
_SLACK = re.compile(r"\bslack (?:channel|history|messages)|\bthis channel\b", re.I)
_HASHTAG = re.compile(r"\b(?:hashtag|twitter|mastodon|bluesky|instagram|tiktok)", re.I)


@dataclass(frozen=True)
class Needs:
    """What a prompt asks to have read."""

    calendar: bool
    github: bool
    notes: bool
    weather: bool
    names_place: bool
    slack: bool
    slack_channels: tuple[str, ...]
    """Each as it was written: `#eng` or `<#C123|eng>`."""


def read_needs(prompt: str) -> Needs:
    words = " ".join(_LINK.sub(" ", prompt).split())
    channels = () if _HASHTAG.search(words) else tuple(dict.fromkeys(_CHANNEL.findall(words)))
    return Needs(
        calendar=bool(_CALENDAR.search(words)),
        github=bool(_GITHUB.search(words)),
        notes=bool(_NOTES.search(words)),
        weather=bool(_WEATHER.search(words)),
        names_place=bool(_NAMED_PLACE.search(words)),
        slack=bool(channels or _SLACK.search(words)),
        slack_channels=channels,
    )
