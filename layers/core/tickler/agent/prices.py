"""What a model call cost, from the table that ships inside genai-prices."""

import math
from datetime import datetime

from tickler.agent.response import Usage

# Models newer than the table, each with an older one that has the same published prices.
_SAME_PRICE_AS = {"claude-sonnet-5-6": "claude-sonnet-5-5"}


def cost(model_name: str, usage: Usage, at: datetime) -> int:
    """In microdollars, rounded up."""
    import genai_prices

    cached = usage.cache_creation_input_tokens + usage.cache_read_input_tokens
    counts = genai_prices.Usage(
        input_tokens=usage.input_tokens + cached,  # Here, unlike in the API, it is the total.
        cache_write_tokens=usage.cache_creation_input_tokens,
        cache_read_tokens=usage.cache_read_input_tokens,
        output_tokens=usage.output_tokens,
        web_searches=usage.searches or None,
    )
    for name in (model_name, _SAME_PRICE_AS.get(model_name, model_name)):
        try:
            price = genai_prices.calc_price(
                counts, name, provider_id="anthropic", genai_request_timestamp=at
            )
        except LookupError:
            continue
        return math.ceil(price.total_price * 1_000_000)
    return _cost_if_unknown(usage)


def _cost_if_unknown(usage: Usage) -> int:
    """The rates of Opus 4.1, dearer than any current model, so that caps err on the safe side."""
    return math.ceil(
        15 * usage.input_tokens
        + 18.75 * usage.cache_creation_input_tokens
        + 1.5 * usage.cache_read_input_tokens
        + 75 * usage.output_tokens
        + 10_000 * usage.searches
    )
