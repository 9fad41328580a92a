import pytest

from tickler.agent.prices import cost
from tickler.agent.response import Usage


@pytest.mark.parametrize(
    ("name", "usage", "microdollars"),
    [
        ("claude-sonnet-5-6", {"input_tokens": 1000}, 2000),
        ("claude-sonnet-5-6", {"output_tokens": 1000}, 10_000),
        ("claude-sonnet-5-6", {"cache_creation_input_tokens": 1000}, 2500),
        ("claude-sonnet-5-6", {"input_tokens": 10, "cache_read_input_tokens": 1000}, 120),
        ("claude-sonnet-5-6", {"server_tool_use": {"web_search_requests": 2}}, 20_000),
        ("claude-haiku-5-5", {"input_tokens": 1000, "output_tokens": 1000}, 600),
        ("claude-haiku-5-5", {"input_tokens": 200_000}, 100_000),
        ("claude-haiku-5-5", {"input_tokens": 1, "cache_read_input_tokens": None}, 1),
    ],
)
def test_usage_is_charged_at_the_published_prices(clock, name, usage, microdollars):
    assert cost(name, Usage(**usage), clock.now()) == microdollars


@pytest.mark.parametrize("count", [name for name in Usage.model_fields if name.endswith("tokens")])
def test_an_unknown_model_costs_more_than_the_dearest_current_one(clock, count):
    usage = Usage(**{count: 1000})
    assert cost("a-new-model", usage, clock.now()) > cost("claude-fable-5-2", usage, clock.now())
