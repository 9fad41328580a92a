"""Reading pages and calendars of the usual size, of ten times that, and of more than the limit."""

import statistics
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

from tests.fakes.site import FakeSite, ical, vevent
from tests.integrations.reading import connection, request
from tickler.agent.tool import SourceError
from tickler.assistant.sources.digests import digest_of_text
from tickler.integrations.sources import Sources

PRODUCT = (
    '<div class="card"><a href="/item/{n}?sid=a{n}"><img alt="Lamp {n}"></a><span>Lamp</span>'
    "<span>$30<sup>99</sup></span><select><option>S<option disabled>M</select>"
    "<button>Buy</button></div>"
)
STREAMED = '<div id="B:{n:x}">Loading...</div><div hidden id="S:{n:x}"><p>Row {n}</p></div>'


def page(opening, item):
    return lambda count: opening + "".join(item.format(n=n) for n in range(count))


def calendar(event):
    return lambda count: ical(*(vevent(f"UID:{n}", "SUMMARY:Sam", *event(n)) for n in range(count)))


def meeting(n):
    day = date(2027, 1, 4) - timedelta(days=n % 1500)
    return f"DTSTART;TZID=Europe/Berlin:{day:%Y%m%d}T100000", f"DESCRIPTION:{'words ' * 40}"


def weekly(n):
    day = date(2027, 1, 4) - timedelta(days=n % 700)
    return f"DTSTART;TZID=Europe/Berlin:{day:%Y%m%d}T100000", "RRULE:FREQ=WEEKLY"


def birthday(n):
    day = date(1950, 1, 1) + timedelta(days=n * 7919 % 18_262)
    return f"DTSTART;VALUE=DATE:{day:%Y%m%d}", "RRULE:FREQ=YEARLY"


# Each with its usual count, and one that is past a limit.
CASES = {
    "list items": (page("<ol>", "<li>Item {n}</li>"), 1400, 140_000),
    "table rows": (
        page("<table>", "<tr><td>{n}</td><td><a href=/{n}>Go</a></td></tr>"),
        1000,
        None,
    ),
    "merged rows": (page("<table>", "<tr><td rowspan=2>{n}<td>am<tr><td>pm"), 1000, None),
    "uneven rows": (page("<table>", "<tr><td>{n}<td>am<tr><td>pm"), 1000, None),
    "products": (page("<main>", PRODUCT), 500, 50_000),
    "streamed pieces": (page("<main>", STREAMED), 500, None),
    "unclosed divs": (page("", "<div>Row {n}"), 500, None),
    "meetings": (calendar(meeting), 3000, 90_000),
    "weekly series": (calendar(weekly), 100, None),
    "yearly events": (calendar(birthday), 1300, None),
}


def read(site, url, *, is_calendar):
    """As a watch does it: the tool, then the digest."""
    feeds = [connection("ical", url)]
    with request(Sources(fetch_allow=(site.host,)), connections=feeds) as run:
        run.call("get_calendar_events") if is_calendar else run.call("fetch_page", url=url)
        digest_of_text(run.reading.reads[0].text)


def memory_kb(field):
    """Linux's own count, which takes in the parser's memory as well as Python's."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field))


def measure(name, count):
    make, seconds, outcome = CASES[name][0], [], ""
    with FakeSite() as site:
        is_calendar = make(1).startswith("BEGIN")
        read(site, site.page("/first", make(20)), is_calendar=is_calendar)
        body = make(count).encode()
        url, before = site.page("/", body), memory_kb("VmRSS")
        for turn in range(5):
            start = time.process_time()
            try:
                read(site, url, is_calendar=is_calendar)
            except SourceError as error:
                outcome = f"; refused: {error.reason}"
            seconds.append(time.process_time() - start)
            if turn == 0:
                grown = (memory_kb("VmHWM") - before) / 1000
    size = f"{count:,} {name} ({len(body) / 1e6:.2f} MB)"
    print(f"{size}: {statistics.median(seconds) * 1000:,.0f} ms, {grown:.0f} MB{outcome}")


def main():
    print("Median processor time of 5, and the growth of peak memory", flush=True)
    for name, (_, usual, too_many) in CASES.items():
        for count in filter(None, (usual, usual * 10, too_many)):
            command = [sys.executable, "-m", "tests.benchmarks.reading", name, str(count)]
            subprocess.run(command, check=True)


if __name__ == "__main__":
    measure(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
