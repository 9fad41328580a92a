"""What a task's prompt plainly needs, so that a gap is told when the task is made."""

import re
from collections.abc import Iterator

from tickler.assistant.sources.scope import ReadScope
from tickler.assistant.sources.slack import channel_name, readable_room, slack_history
from tickler.assistant.sources.weather import HOW_TO_SET_PLACE
from tickler.integrations.errors import IntegrationError
from tickler.integrations.mcp import read_config
from tickler.integrations.slack import ChannelClosed
from tickler.integrations.sources import Sources

MOST_CHANNELS = 5

# A prompt is in the person's words, or in the model's words about them.
_OWN = r"\b(?:my|our|your|their|his|her|user['’]s|person['’]s)"
_DAYS = r"\b(?:today|tomorrow|(?:the|this|next) (?:day|week))['’]?s"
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
    r"|\b(?:raining|snowing)\b|(?:\b(?:the|today['’]s|tomorrow['’]s) |^)forecast\b",
    re.I,
)
_NOT_A_PLACE = (
    r"(?:the|an?|my|our|your|their|me|us|this|that|next|each|every|today|tonight|tomorrow|home|work"
    r"|noon|night|celsius|fahrenheit|metric|imperial|brief|short|detail|one|two|case|time|plain"
    r"|rain|snow|i|what|(?:mon|tues|wednes|thurs|fri|satur|sun)days?)\b"
)
_NAMED_PLACE = re.compile(
    rf"\b(?i:in|for|at|near|around) (?!(?i:{_NOT_A_PLACE}))[^\W\d]"
    rf"|(?<=\w )(?!(?i:{_NOT_A_PLACE}))[A-Z]\w+(?:['’]s)? (?:weather|forecast)"
)
_CHANNEL = re.compile(r"<#[A-Z0-9]+(?:\|[^>]*)?>|(?<![\w&/<])#[^\W\d][\w-]*")
_SLACK = re.compile(r"\bslack (?:channel|history|messages)|\bthis channel\b", re.I)
_HASHTAG = re.compile(r"\b(?:hashtag|twitter|mastodon|bluesky|instagram|tiktok)", re.I)
_HOW_TO_CONNECT = (
    'Text "connect" for a private link, or ask the operator to run '
    "`tickler users connect --user ADDRESS {}`."
)


def needs_private(prompt: str) -> bool:
    """Whether it plainly reads the person's calendar, GitHub or notes."""
    return any(pattern.search(_words(prompt)) for pattern in (_CALENDAR, _GITHUB, _NOTES))


def missing_for(prompt: str, sources: Sources, scope: ReadScope) -> list[str]:
    """A sentence or two for each thing that the task needs and cannot read.

    Slack is asked about each channel that the prompt names. Nothing else is contacted.
    """
    words = _words(prompt)
    served = _served_by_mcp(sources)
    missing = []
    if (
        _CALENDAR.search(words)
        and not scope.connected("ical", "google")
        and "calendar" not in served
    ):
        missing.append(f"Your calendar is not connected yet. {_HOW_TO_CONNECT.format('ical URL')}")
    if _GITHUB.search(words) and not scope.connected("github") and "github" not in served:
        missing.append(f"GitHub is not connected yet. {_HOW_TO_CONNECT.format('github TOKEN')}")
    if _WEATHER.search(words) and not scope.place and not _NAMED_PLACE.search(words):
        missing.append(f"I don't know where you are, for the weather. {HOW_TO_SET_PLACE}")
    if "slack" not in served:
        missing += _missing_in_slack(words, sources, scope)
    return missing


def _words(prompt: str) -> str:
    return " ".join(_LINK.sub(" ", prompt).split())


def _served_by_mcp(sources: Sources) -> str:
    """The names of the servers that a run may use, one of which may stand in for a connection."""
    try:
        servers = read_config(sources.mcp_config)
    except IntegrationError:
        return ""
    return " ".join(server.name.lower() for server in servers if server.scheduled_tools)


def _missing_in_slack(words: str, sources: Sources, scope: ReadScope) -> Iterator[str]:
    mentions = [] if _HASHTAG.search(words) else list(dict.fromkeys(_CHANNEL.findall(words)))
    history = slack_history(sources, scope)
    if history is None:
        if mentions or _SLACK.search(words):
            yield (
                "I can read a Slack channel only for a task that you set up in Slack. Ask me there."
                if sources.slack
                else "Slack is not connected yet. Ask the operator to add it."
            )
        return
    for mention in mentions[:MOST_CHANNELS]:
        try:
            history.check_access(readable_room(history, scope, mention))
        except ChannelClosed as error:
            yield f"I can't read {channel_name(mention)} yet: {error}"
        except IntegrationError:
            return  # A passing failure says nothing about the day of the run.
