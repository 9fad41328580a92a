"""How often Python looks for cycles of garbage."""

import gc

_ALLOCATIONS_BETWEEN_LOOKS = 50_000


def collect_seldom() -> None:
    """Starting up makes many objects and little garbage, which Python would search many times."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_LOOKS)
    if not gc.isenabled():
        gc.freeze()  # Or the next look would search all that a cold start has made.
        gc.enable()
