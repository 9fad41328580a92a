"""`world` runs a test on both hosts, `laptop` on SQLite alone, and `cloud` on AWS alone.

A `world` test's run on AWS counts as `slow`, unless the test is marked `both_hosts`.
"""

from contextlib import contextmanager

import pytest

from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.aws import FakeAws
from tests.fakes.clock import FakeClock
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.fakes.twilio import FakeTwilio
from tests.world import World
from tests.world.hosts import Aws, Laptop

ON_AWS_TOO = pytest.mark.on_aws_too


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker(ON_AWS_TOO.name) and not item.get_closest_marker("both_hosts"):
            item.add_marker("slow")


@contextmanager
def world_on(host):
    clock = FakeClock()
    with (
        FakeAnthropic() as model,
        FakeTwilio(clock) as twilio,
        FakeSlack(clock) as slack,
        FakeTelegram(clock) as telegram,
    ):
        try:
            yield World(host, clock, model, twilio, slack, telegram)
        finally:
            host.stop()
        assert not model.refused, "the model was sent a request that the real one refuses"


@pytest.fixture(scope="session")
def deployed_stack():
    with FakeAws() as aws:
        yield aws


@pytest.fixture
def laptop(tmp_path):
    with world_on(Laptop(tmp_path)) as world:
        yield world


@pytest.fixture
def cloud(deployed_stack, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", deployed_stack.url)
    with world_on(Aws(deployed_stack)) as world:
        yield world


@pytest.fixture
def no_model(world):
    """`world` with no model, for someone in New York on Monday 4 January 2027 at 08:00."""
    return without_model(world)


@pytest.fixture
def phone(laptop):
    """The same on SQLite alone."""
    return without_model(laptop)


def without_model(world):
    world.configure(ANTHROPIC_API_KEY="")
    world.text("timezone New York")
    return world


@pytest.fixture(params=["laptop", pytest.param("cloud", marks=ON_AWS_TOO)])
def world(request):
    return request.getfixturevalue(request.param)
