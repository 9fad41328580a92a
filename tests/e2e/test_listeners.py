"""`tickler serve` as a real process, with no public address: it fetches its own messages."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.channels.rigs import until
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.world import PREFIX

pytestmark = pytest.mark.slow


@contextmanager
def serving(folder, **settings):
    """It has to stop cleanly when told to, with nothing private in what it printed."""
    env = os.environ | settings | {"TICKLER_DB": str(folder / "tickler.db")}
    command = [sys.executable, "-m", "tickler", "serve", "--port", "0"]
    with (folder / "output").open("w+") as output:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
        try:
            yield
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()
            process.wait()
        output.seek(0)
        printed = output.read()
    tokens = [value for name, value in settings.items() if name.endswith("TOKEN")]
    assert '"stopped"' in printed
    assert not [each for each in ("stretch", "Traceback", *tokens) if each in printed]


def test_a_telegram_bot_token_is_all_that_a_laptop_needs(tmp_path):
    with FakeTelegram() as telegram:
        telegram.webhook = {"url": "https://old.example/telegram/inbound"}
        telegram.poll_failures = [502]
        telegram.push(telegram.text(1009, "remind me in 1 second to stretch"))
        with serving(
            tmp_path,
            TELEGRAM_BOT_TOKEN=telegram.bot_token,
            TELEGRAM_BASE_URL=telegram.url,
            TICKLER_ALLOW="telegram:1001",
        ):
            until(lambda: telegram.polls)
            telegram.push(telegram.text(1001, "remind me in 2 seconds to stretch"))
            until(lambda: len(telegram.sent) == 2)
            telegram.push(telegram.press(1001, telegram.sent[1], "Done"))
            until(lambda: len(telegram.sent) == 3 and telegram.answered)

    receipt, reminder, done = telegram.texts(1001)
    assert receipt.startswith("Reminder set") and done.startswith("Done")
    assert (reminder, telegram.texts(1009)) == (f"{PREFIX}stretch", [])


def test_socket_mode_serves_slack_across_a_reconnection(tmp_path):
    with (
        FakeSlack() as slack,
        serving(
            tmp_path,
            SLACK_BOT_TOKEN=slack.bot_token,
            SLACK_APP_TOKEN=slack.app_token,
            SLACK_BASE_URL=slack.url,
            TICKLER_ALLOW="slack:T1",
        ),
    ):
        until(lambda: slack.socket.connections)
        asked = slack.socket.push(slack.mention("U1", "C1", "remind us in 2 seconds to stretch"))
        until(lambda: len(slack.sent) == 2)
        slack.socket.ask_to_reconnect()
        until(lambda: slack.socket.connections == 2)
        slack.socket.push(slack.press("U1", slack.sent[1], "Done"))
        until(lambda: len(slack.sent) == 3)

    receipt, reminder, done = slack.texts("C1")
    assert receipt.startswith("Reminder set") and done.startswith("Done")
    assert reminder == f"{PREFIX}stretch\n@U1"
    assert asked in slack.socket.acknowledged
