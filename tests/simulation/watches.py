"""Ten watches on pages that change, make noise and fail: `python -m tests.simulation.watches`.

The engine and its HTTP are real. The model is a rule that reads one line of the page, so this shows
what code does between the model's runs, and nothing of how a real model behaves.
"""

import argparse
import json
import logging
import random
import re
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from werkzeug import Response

from tests.fakes.anthropic import all_text, calls, says, together, tool_results
from tests.fakes.scripts import learns
from tests.fakes.server import DropConnection
from tests.fakes.site import FakeSite
from tests.world import ALICE
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tickler.domain import intents
from tickler.domain.address import Address
from tickler.domain.run import Run

GAP = timedelta(minutes=15)
# Few, so that a page often goes back to what it said before, and some begin like others.
PRICES = ("$40", "$40.50", "$400", "$4", "gone")
BODY = "<h1>Gala</h1><p>Price: {price}</p><p>Doors at seven</p>"
WALLS = (
    "<title>Just a moment...</title><p>Ray {noise}</p>",
    "<h1>Sign in</h1><form><input type=password></form>",
    "<div id=root></div><script src=/app.js?{noise}></script>",
)


@dataclass(frozen=True)
class Kind:
    body: str = BODY
    validator: str | None = None
    trouble: str | None = None
    part: tuple[str, str] | None = None
    """What the model names as the part that matters."""


KINDS = {
    "etag": Kind(validator="etag"),
    "dated": Kind(validator="date"),
    "tokens": Kind(
        BODY + '<a href="/buy?csrf={noise}" id=a{noise}>Buy</a><script>{noise}</script>'
    ),
    "clock": Kind("<p>{noise} views</p>" + BODY + "<p>{noise}</p>", part=("Price:", "Doors at")),
    "streamed": Kind(
        '<div id="B:0">Loading...</div><div hidden id="S:0">' + BODY + "</div>"
        '<script>$RC("B:0","S:0",{noise})</script>'
    ),
    "json": Kind('{{"show":"Price: {price}","at":{noise}}}', part=("Price:", '"at"')),
    "feed": Kind(
        "<rss><lastBuildDate>{noise}</lastBuildDate>"
        "<item><title>Price: {price}</title></item></rss>"
    ),
    "flaky": Kind(validator="etag", trouble="errors"),
    "throttled": Kind(trouble="throttle"),
    "walled": Kind(BODY + "<p>{noise} views</p>", trouble="wall", part=("Price:", "Doors at")),
}


class Page:
    """One page, and the truth about it."""

    def __init__(self, kind, clock, rng, changes_a_day):
        self.kind, self._clock, self._rng = kind, clock, rng
        self._chance = changes_a_day * GAP / timedelta(days=1)
        self.price, self.edition = PRICES[0], 0
        self.troubled_until = clock.now()
        self.asked_to_wait = False
        self.impatient_requests = 0
        self._wall = WALLS[0]

    @property
    def readable(self):
        return self._clock.now() >= self.troubled_until

    def step(self):
        rng = self._rng
        if rng.random() < self._chance:
            self.price = rng.choice([price for price in PRICES if price != self.price])
            self.edition += 1
        if self.kind.trouble and self.readable and rng.random() < self._chance:
            self.troubled_until = self._clock.now() + GAP * (rng.randint(1, 12) - 0.5)
            self.asked_to_wait, self._wall = False, rng.choice(WALLS)

    def answer(self, request):
        noise = self._rng.getrandbits(40)
        if not self.readable:
            return self._trouble(noise)
        body = self.kind.body.format(price=self.price, noise=noise)
        response = Response(body, content_type="text/html")
        if self.kind.validator == "etag":
            response.add_etag()
        elif self.kind.validator == "date":
            response.last_modified = datetime(2020, 1, 1, tzinfo=UTC) + self.edition * GAP
        is_same = response.make_conditional(request).status_code == 304
        return Response(status=304) if is_same else response

    def _trouble(self, noise):
        if self.kind.trouble == "wall":
            return Response(self._wall.format(noise=noise), content_type="text/html")
        if self.kind.trouble == "throttle":
            self.impatient_requests += self.asked_to_wait
            self.asked_to_wait = True
            seconds = (self.troubled_until - self._clock.now()).seconds
            return Response(status=429, headers={"Retry-After": str(seconds)})
        if noise % 3 == 0:
            raise DropConnection
        return Response(status=503)


def model(woken, request):
    """Reads the page, and tells the price if it is not the one in its learnings."""
    briefing = all_text({"messages": request["messages"][:1]})
    url, name = re.search(r"<task>\nWatch (\S+/(\w+))", briefing).groups()
    woken[name] += 1
    results = tool_results(request)
    if not results:
        return calls("fetch_page", url=url)
    found = re.search(r"Price: ([\w$.]+)", results[0])
    if found and f"<learnings>\n{found[1]}\n" not in briefing:
        return says("") if results[1:] else together(says(f"{name} {found[1]}"), learns(found[1]))
    part = KINDS[name].part
    parts = [{"source": url, "start": part[0], "end": part[1]}] if part and found else []
    return calls("stay_silent", reason="no news", parts=parts)


def simulate(world, site, *, seed=1, days=30, changes_a_day=1):
    """Counts for each page, and each time that the truth and the phone or the history disagreed."""
    world.configure(
        TICKLER_FETCH_ALLOW=site.host,
        TICKLER_USER_DAILY_CAP="100",
        TICKLER_DAILY_CAP="100",
        TICKLER_DAILY_SEGMENTS="2000",
    )
    world.text("help")
    pages, jobs, woken = {}, {}, Counter()
    for name, kind in KINDS.items():
        pages[name] = Page(kind, world.clock, random.Random(f"{seed}{name}"), changes_a_day)
        url = site.route(f"/{name}", pages[name].answer)
        watch = intents.CreateJob(f"Watch {url}", "every 15 minutes", "task", watch=True)
        [jobs[name]] = world.host.app.runner.perform(Address.parse(ALICE), watch).jobs
    world.model.always(partial(model, woken))

    counts, faults, told = {name: Counter() for name in KINDS}, [], {}
    for sequence in range(1, round(timedelta(days=days) / GAP) + 1):
        world.clock.set(world.clock.now() + GAP)
        for page in pages.values():
            page.step()
        before = len(world.deliveries())
        world.tick()
        arrived = world.deliveries()[before:]
        for name, page in pages.items():
            news = [text for text in arrived if text.startswith(f"{name} ")]
            owed = (
                [f"{name} {page.price}"] if page.readable and told.get(name) != page.price else []
            )
            wanted = "sent" if owed else "silent" if page.readable else "failed"
            job = jobs[name]
            run = world.host.app.store.begin().get(Run, job.owner, Run.id_of(job.id, sequence))
            if (news, run.outcome) != (owed, wanted):
                faults.append(
                    f"{name}, check {sequence}: {run.outcome} {news}, not {wanted} {owed}"
                )
            told[name] = page.price if news else told.get(name)
            counts[name].update(checks=1, news=len(news), unreadable=not page.readable)
        world.model.requests.clear()
        site.requests.clear()
    for name, page in pages.items():
        counts[name]["model calls"] = woken[name]
        faults += [f"{name} was asked again too soon"] * page.impatient_requests
    return counts, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--days", type=float, default=30)
    parser.add_argument("--changes-a-day", type=float, default=1)
    options = vars(parser.parse_args())
    logging.disable()
    with (
        tempfile.TemporaryDirectory() as folder,
        world_on(Laptop(Path(folder))) as world,
        FakeSite() as site,
    ):
        counts, faults = simulate(world, site, **options)
    for name, count in [*counts.items(), ("all", sum(counts.values(), Counter()))]:
        print(f"{name:10}", json.dumps(count))
    print("\n".join(faults[:20]) or "Every change was told at the first check that could read it.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
