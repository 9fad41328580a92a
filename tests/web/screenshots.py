"""Photograph the real page: `python -m tests.web.screenshots FOLDER`. week.png is the README's."""

import sys
import tempfile
from pathlib import Path

from tests.fakes.anthropic import calls, says
from tests.web.browser import ServedSite, chromium
from tests.web.crowd import add_ninety, add_reminders
from tests.web.visitor import act, link_in
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tickler.domain import intents

SIZES = {"phone": (390, 844), "desktop": (1180, 884)}


def live_a_week(world):
    world.text("timezone New York")
    add_reminders(
        world,
        {
            "Take your pills": "every day at 9am and 9pm",
            "Leave for the tram": "weekdays at 8:10am",
            "Put the bins out": "every Wednesday at 7pm",
            "Call Mum": "on 17 January at 5pm",
        },
    )
    briefing = "Brief me on the weather and my calendar"
    act(world, intents.CreateJob(briefing, "weekdays at 6:30am", "task"))
    for _ in range(5):
        world.model.script(calls("update_learnings", text="Mention rain first."), says("Dry, 4°C."))
    world.run_until("2027-01-07T07:00")
    world.text("mute tram until Friday")
    world.run_until("2027-01-11T07:40")
    world.text("quiet hours 10pm to 6am")
    world.text("mute tram from Thursday to Friday")


def photograph(browser, link, folder, name):
    for device, (width, height) in SIZES.items():
        for scheme in ("light", "dark"):
            page = browser.new_page(
                viewport={"width": width, "height": height}, color_scheme=scheme
            )
            page.goto(link)
            page.screenshot(path=folder / f"{name}-{device}-{scheme}.png", full_page=True)
            if (name, device, scheme) == ("5", "desktop", "light"):
                page.screenshot(path=folder / "week.png")
            page.close()


def main():
    folder = Path(sys.argv[1])
    with chromium() as browser:
        for name, fill in {"5": live_a_week, "90": add_ninety}.items():
            with (
                tempfile.TemporaryDirectory() as scratch,
                world_on(Laptop(Path(scratch))) as world,
                ServedSite(world),
            ):
                fill(world)
                world.run_until("08:20" if name == "90" else "07:45")
                link = link_in(world.text("show my week"))
                job = min(world.jobs(), key=lambda job: job.prompt)
                photograph(browser, link, folder, name)
                photograph(browser, f"{link}?job={job.id}", folder, f"{name}-job")
                photograph(browser, f"{link}?edit={job.id}", folder, f"{name}-edit")


if __name__ == "__main__":
    main()
