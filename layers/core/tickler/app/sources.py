"""Which integrations the settings turn on."""

from collections.abc import Mapping

from tickler.channels.channel import Channel
from tickler.channels.slack import SlackChannel
from tickler.integrations.sources import Sources
from tickler.settings import Settings


def configured_sources(settings: Settings, channels: Mapping[str, Channel]) -> Sources:
    slack = channels.get("slack")
    return Sources(
        fetch_allow=settings.tickler_fetch_allow,
        user_agent=settings.tickler_user_agent,
        weather_url=settings.open_meteo_base_url,
        geocoding_url=settings.open_meteo_geocoding_url,
        github_url=settings.github_base_url,
        google_api_url=settings.google_base_url,
        google_token_url=settings.google_token_url,
        google_auth_url=settings.google_auth_url,
        google_client_id=settings.google_client_id,
        google_client_secret=settings.google_client_secret,
        mcp_config=settings.tickler_mcp,
        slack=(lambda: slack.client) if isinstance(slack, SlackChannel) else None,
    )
