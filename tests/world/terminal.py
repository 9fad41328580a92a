"""The operator's command line, on a world's table and clock."""

import json
import logging
from contextlib import chdir, contextmanager
from tempfile import TemporaryDirectory

import time_machine
from click.testing import CliRunner

from tickler.cli import main


def tickler(world, *arguments, **settings):
    """Run one command, and return click's result."""
    # An empty folder, so that nobody's own `.env` is read.
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        time_machine.travel(world.clock.now(), tick=False),
        _logging_put_back(),
    ):
        words, env = list(map(str, arguments)), world.host.env | settings
        return CliRunner().invoke(main, words, env=env, catch_exceptions=False)


def tickler_json(world, *arguments):
    """What a command that succeeds prints with `--json`."""
    result = tickler(world, *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@contextmanager
def _logging_put_back():
    """A command logs to its own standard error, which is closed when it ends."""
    log = logging.getLogger("tickler")
    handlers, level, propagate = log.handlers, log.level, log.propagate
    try:
        yield
    finally:
        log.handlers, log.propagate = handlers, propagate
        log.setLevel(level)
