"""The models on the account that the settings name."""

from tickler.agent.model import Model
from tickler.settings import Settings


def configured_model(settings: Settings, name: str) -> Model:
    key = settings.anthropic_api_key or ""
    return Model(name, key, settings.anthropic_base_url, settings.anthropic_workspace_id)
