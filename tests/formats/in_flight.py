"""Writes this code's sample of work in flight: `python -m tests.formats.in_flight FOLDER`.

Each person has one kind of work, so that what they get afterwards can be told apart. Every
sample must tell the same story, as far as its format can, as the same tests finish them all.
"""

import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tests.world.terminal import tickler_json
from tickler.storage.table import FORMAT

PEOPLE = (
    REPEATING,
    SNOOZING,
    QUIET,
    MUTED,
    SKIPPING,
    IN_DOUBT,
    CUT_OFF,
    RETRYING,
    TO_BE_WARNED,
    WARNED,
    TRAVELLING,
    MOVED,
    PAUSED,
    RESUMED,
    DELETED,
    DELETED_PAUSED,
    WITH_HISTORY,
) = [f"+141555501{number}" for number in range(10, 27)]
# These have work that format 1 could not hold.
SINCE_FORMAT_2 = CARER, CARED_FOR, ASKED, TAPERING = [f"+141555501{n}" for n in range(30, 34)]
TWO_PARTS = " ".join(f"word{number}" for number in range(230))
STOPPED_AT = "2027-01-05T08:06"


def sample_name(format_number):
    return f"in-flight-{format_number}"


def let_everyone_in(world):
    world.configure(TICKLER_ALLOW=",".join(PEOPLE + SINCE_FORMAT_2))


def skip_for_every_reason(world):
    """On Monday."""

    def say(*texts):
        for text in texts:
            world.text(text, WITH_HISTORY)

    say("remind me every hour from 9am to 8pm on Mondays to drink water", "mute water until 9:30am")
    world.run_until("09:40")
    say("skip the next water")
    world.run_until("11:01")
    say("snooze 20m", "snooze 30m", "done")
    world.run_until("11:55")
    say("water done")
    world.run_until("12:30")
    world.jump_to("15:01")
    world.tick()
    say("nothing between 3:30pm and 5:30pm")
    world.run_until("18:01")
    say("snooze 10m", "pause water")
    world.run_until("18:30")
    say("resume water")
    world.run_until("19:01")
    say("snooze 10m", "delete water")
    world.run_until("19:30")
    say("undo")
    world.run_until("21:00")


def change_jobs(world):
    """On Tuesday morning."""
    world.run_until("07:00")
    conversations = {
        REPEATING: ["remind me every day at 7:45am to take my pills 💊 until I say done"],
        SNOOZING: ["remind me every day at 7:55am to stretch"],
        QUIET: ["remind me every day at 7:30am to put the bins out", "quiet hours 10pm to 9am"],
        MUTED: ["remind me every day at 8:15am to catch the tram", "mute tram for today"],
        SKIPPING: ["remind me every day at 9:30am to join the stand-up", "skip the next stand-up"],
        IN_DOUBT: ["remind me at 8:06am to feed the cat"],
        RETRYING: ["remind me at 8:03am to call home"],
        TO_BE_WARNED: [f"remind me at 8:01am to {TWO_PARTS}"],
        WARNED: [f"remind me at 8:02am to {TWO_PARTS}"],
        TRAVELLING: ["remind me every day at 7pm to write", "I'm in London until Wednesday"],
        MOVED: ["remind me every day at 10am to walk", "move walk to every day at 11am"],
        PAUSED: ["remind me every day at 7:20am to water the plants", "pause plants"],
        RESUMED: ["remind me every day at 7:20am to practise", "pause practise"],
        DELETED: ["remind me every day at noon to go running", "delete running"],
        DELETED_PAUSED: ["remind me every day at noon to swim", "pause swim", "delete swim"],
    }
    for person, texts in conversations.items():
        for text in texts:
            world.text(text, person)
    world.run_until("07:56")
    world.text("snooze 30m", SNOOZING)
    world.text("resume practise", RESUMED)


def start_newer_work(world):
    """An alert that is armed, a taper, a trip to come and an open question."""
    world.text("my name is Dan", CARER)
    world.text(re.search(r"join \w+", world.text("add Mum", CARER))[0], CARED_FOR)
    world.text("remind Mum daily at 7:58am to eat, and tell me if she doesn't", CARER)
    world.text("yes", CARED_FOR)
    world.text("remind me at 7:57am to take pred 40mg for 1 day then 30mg for 1 day", TAPERING)
    world.text("I'll be in Chicago from Wednesday to Friday", TAPERING)
    world.text("remind me to call the plumber", ASKED)
    world.run_until("07:59")
    world.text("took it at 7:58", TAPERING)


def interrupt_sends(world):
    twilio = world.twilio

    def throttle(after=0):
        twilio.fail_next(429, 20429, retry_after=600, after=after)

    world.run_until("08:00:30")
    twilio.drop_next(accepted=False, after=1)
    throttle()
    world.run_until("08:01:30")
    twilio.drop_next(accepted=False, after=1)
    throttle(after=1)
    world.run_until("08:02:30")
    throttle()
    world.run_until("08:05")
    world.text("remind me in 30 seconds to lock the door", CUT_OFF)
    world.die_when(lambda: world.deliveries(CUT_OFF))
    world.run_until("08:05:45")
    twilio.drop_next(accepted=False)
    world.run_until(STOPPED_AT)


def write_sample(folder):
    database, export = (folder / f"{sample_name(FORMAT)}{kind}" for kind in (".db", ".jsonl"))
    if database.exists() or export.exists():
        sys.exit(f"{folder} has a sample of format {FORMAT}, and a sample is never replaced.")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch, world_on(Laptop(Path(scratch))) as world:
        let_everyone_in(world)
        skip_for_every_reason(world)
        change_jobs(world)
        start_newer_work(world)
        interrupt_sends(world)
        tickler_json(world, "export", export)
        with closing(sqlite3.connect(world.host.env["TICKLER_DB"])) as connection:
            connection.execute("VACUUM INTO ?", [str(database)])
    print(f"Wrote {database} and {export}.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_sample(Path(sys.argv[1]).resolve())
