"""Compares what a task needs with what is connected, to warn when the task is created."""

from collections.abc import Iterator

from tickler.assistant.sources.scope import ReadScope
from tickler.assistant.sources.slack import channel_name, readable_room, slack_history
from tickler.assistant.sources.weather import HOW_TO_SET_PLACE
from tickler.english.needs import Needs, read_needs
from tickler.integrations.errors import IntegrationError
from tickler.integrations.mcp import read_config
from tickler.integrations.slack import ChannelUnreadable
from tickler.integrations.sources import Sources

MAX_CHANNELS = 5
_HOW_TO_CONNECT = 'Text "connect" for a private link.'


def needs_private(prompt: str) -> bool:
    """Whether a prompt plainly reads the person's calendar, GitHub or notes."""
    needs = read_needs(prompt)
    return needs.calendar or needs.github or needs.notes


def missing_for(prompt: str, sources: Sources, scope: ReadScope) -> list[str]:
    """A sentence or two for each thing that the task needs and cannot read.

    Slack is asked about each channel that the prompt names. Nothing else is contacted.
    """
    needs = read_needs(prompt)
    served = _served_by_mcp(sources)
    missing = []
    if needs.calendar and not scope.connected("ical", "google") and "calendar" not in served:
        missing.append(f"Your calendar is not connected yet. {_HOW_TO_CONNECT}")
    if needs.github and not scope.connected("github") and "github" not in served:
        missing.append(f"GitHub is not connected yet. {_HOW_TO_CONNECT}")
    if needs.weather and not scope.place and not needs.names_place:
        missing.append(f"I don't know where you are, for the weather. {HOW_TO_SET_PLACE}")
    if "slack" not in served:
        missing += _missing_in_slack(needs, sources, scope)
    return missing


def _served_by_mcp(sources: Sources) -> str:
    """The names of the servers that a run may use, one of which may stand in for a connection."""
    try:
        servers = read_config(sources.mcp_config)
    except IntegrationError:
        return ""
    return " ".join(server.name.lower() for server in servers if server.scheduled_tools)


def _missing_in_slack(needs: Needs, sources: Sources, scope: ReadScope) -> Iterator[str]:
    history = slack_history(sources, scope)
    if history is None:
        if needs.slack:
            yield (
                "I can read a Slack channel only for a task that you set up in Slack. Ask me there."
                if sources.slack
                else "Slack is not connected yet. Ask the operator to add it."
            )
        return
    for mention in needs.slack_channels[:MAX_CHANNELS]:
        try:
            history.check_access(readable_room(history, scope, mention))
        except ChannelUnreadable as error:
            yield f"I can't read {channel_name(mention)} yet: {error}"
        except IntegrationError:
            return  # A passing failure says nothing about the day of the run.
