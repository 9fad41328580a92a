import pytest

from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.clock import FakeClock
from tickler.agent.model import Model


class RecordingMeter:
    def __init__(self):
        self.charges = []
        self.checks = 0
        self.stop_with = None

    def before_call(self):
        self.checks += 1
        if self.stop_with:
            raise self.stop_with

    def reserve(self, microdollars, within):
        pass

    def charge(self, microdollars):
        self.charges.append(microdollars)


@pytest.fixture
def fake():
    with FakeAnthropic() as server:
        yield server


@pytest.fixture
def model(fake):
    return Model("claude-sonnet-5-6", fake.KEY, fake.url)


@pytest.fixture
def meter():
    return RecordingMeter()


@pytest.fixture
def clock():
    return FakeClock()
