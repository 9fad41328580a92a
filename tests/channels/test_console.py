import pytest

from tickler.channels.console import ConsoleChannel
from tickler.channels.errors import TryLater

CHANNEL = "console"


def test_control_characters_are_shown_and_not_obeyed(rig):
    assert rig.deliver("a\x1b[2Jb\rc\td")[0].text == "a\\x1b[2Jb\\x0dc\td"


def test_a_closed_terminal_is_a_failed_send(rig):
    def closed(text):
        raise BrokenPipeError

    rig.channel = ConsoleChannel(write=closed)
    with pytest.raises(TryLater):
        rig.deliver("Bins")
