"""Photograph each view: `python -m tests.web.screenshots FOLDER`. week.png is the guide's."""

import sys
import tempfile
from pathlib import Path

from tests.web.browser import ServedSite, chromium, double_text_size
from tests.web.tour import settle_in, views
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop

A4 = {"width": 720, "height": 1040}
DEVICES = {
    "desktop": (1180, 1210, "light"),
    "phone": (390, 844, "light"),
    "large-text": (320, 640, "dark"),
}


def main():
    folder = Path(sys.argv[1])
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as scratch,
        world_on(Laptop(Path(scratch))) as world,
        ServedSite(world),
    ):
        links = settle_in(world)
        for device, (width, height, scheme) in DEVICES.items():
            page = browser.new_page(
                viewport={"width": width, "height": height}, color_scheme=scheme
            )
            for name in views(world, page, *links):
                if device == "large-text":
                    double_text_size(page)
                page.screenshot(path=folder / f"{name}-{device}.png", full_page=True)
                if (name, device) == ("today", "desktop"):
                    page.screenshot(path=folder / "week.png")
                if (name, device) == ("record", "desktop"):
                    with browser.new_page(viewport=A4) as paper:
                        paper.emulate_media(media="print")
                        paper.goto(page.url)
                        paper.screenshot(path=folder / "record-print.png", full_page=True)


if __name__ == "__main__":
    main()
