import pytest

from tests.channels.rigs import RIGS
from tests.fakes.clock import FakeClock


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def rig(request, clock):
    """The channel that a test is parametrised with, or else its module's CHANNEL."""
    name = getattr(request, "param", None) or request.module.CHANNEL
    with RIGS[name](clock) as made:
        yield made
