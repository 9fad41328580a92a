import gc
import ipaddress
import logging
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.world.fixtures"]

# Set before anything imports boto3, and inherited by every process that a test starts.
for name in list(os.environ):
    is_setting = name.startswith(
        ("AWS_", "TICKLER_", "ANTHROPIC_", "TWILIO_", "SLACK_", "TELEGRAM_", "GOOGLE_", "GITHUB_")
    )
    if is_setting and name not in ("TICKLER_CORPUS", "TICKLER_MESSAGES", "TICKLER_BUILD"):
        del os.environ[name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    SAM_CLI_TELEMETRY="0",
)

# No test leaves the machine, so each new client is spared reading every authority's certificate.
os.environ.pop("SSL_CERT_FILE", None)
os.environ["SSL_CERT_DIR"] = str(Path(__file__).parent)

# The SDKs make a large heap, which Python would search for cycles many times in each test.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def fresh_log():
    """Starting a host sets up the log for the whole process, which must not reach the next test."""
    log = logging.getLogger("tickler")
    log.handlers, log.propagate = [logging.NullHandler()], True
    log.setLevel(logging.NOTSET)


class LeftTheMachine(BaseException):
    """Not an Exception, so that no retry loop can swallow it."""


def is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def refuse_other_hosts(event, args):
    if event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    elif event == "socket.getaddrinfo" and args[0]:
        host = args[0].decode() if isinstance(args[0], bytes) else args[0]
    else:
        return
    if not is_loopback(host):
        raise LeftTheMachine(f"A test tried to reach {host}")


sys.addaudithook(refuse_other_hosts)
