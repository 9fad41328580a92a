"""Everything that a task can read, set up for a world."""

from contextlib import contextmanager

from tests.fakes.github import FakeGitHub
from tests.fakes.google import FakeGoogle
from tests.fakes.open_meteo import FakeOpenMeteo
from tests.fakes.site import FakeSite
from tests.world import ALICE
from tickler.domain import intents
from tickler.domain.address import Address
from tickler.integrations.connect import connect


class Outside:
    def __init__(self, world, site, weather, github, google):
        self._world = world
        self.site, self.weather, self.github, self.google = site, weather, github, google
        world.configure(
            TICKLER_FETCH_ALLOW=site.host,
            OPEN_METEO_BASE_URL=weather.url,
            OPEN_METEO_GEOCODING_URL=weather.url,
            GITHUB_BASE_URL=github.url,
            GOOGLE_BASE_URL=google.url,
            GOOGLE_TOKEN_URL=google.token_url,
            GOOGLE_CLIENT_ID=google.client_id,
            GOOGLE_CLIENT_SECRET=google.client_secret,
        )

    def connect(self, kind, secret, who=ALICE):
        """As `tickler users connect` does it."""
        app = self._world.host.app
        connection = connect(app.sources, kind, secret, app.clock.now())
        app.runner.perform(Address.parse(who), intents.AddConnection(connection))


@contextmanager
def outside_of(world):
    with (
        FakeSite() as site,
        FakeOpenMeteo() as weather,
        FakeGitHub() as github,
        FakeGoogle() as google,
    ):
        yield Outside(world, site, weather, github, google)
