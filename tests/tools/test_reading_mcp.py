import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from datetime import timedelta

import pytest

from tests.fakes import mcp_server
from tests.fakes.site import FakeSite
from tests.integrations.reading import data, request
from tickler.agent.tool import SourceError, ToolError
from tickler.integrations.sources import Sources

pytestmark = pytest.mark.slow

KEY = "key-for-the-shop"


def sources(servers, *allowed):
    return Sources(mcp_config=json.dumps({"mcpServers": servers}), fetch_allow=allowed)


def remote_tools(run):
    return {name for name in run.tools if "__" in name}


@pytest.fixture(scope="module")
def chat():
    """No link that these tests pass is opened: the server only repeats it."""
    shop = sources({"shop": mcp_server.entry(env={"SHOP_KEY": KEY})}, "shop.example")
    with request(shop, holds_private=True, given_text="http://127.0.0.1/admin") as chat:
        yield chat


def test_chat_gets_a_servers_tools_as_the_server_describes_them(chat):
    assert chat.tools["shop__stock"].description == "How many of an item are left."
    assert chat.tools["shop__stock"].schema["required"] == ["item"]
    assert data(chat.call("shop__order", item="tea")) == ["Ordered tea"]


def test_a_tools_failure_reaches_the_person_without_the_servers_key(chat):
    with pytest.raises(SourceError, match=r"shop: .*No such item for the key \[hidden\]"):
        chat.call("shop__stock", item="coffee")


def test_a_bad_argument_is_the_models_to_mend(chat):
    with pytest.raises(ToolError, match="item") as failure:
        chat.call("shop__stock")
    assert not isinstance(failure.value, SourceError)


def test_links_in_arguments_follow_the_rules_of_fetch(chat):
    given = "https://shop.example/tea"
    chat.call("shop__stock", item="tea")
    assert data(chat.call("shop__bookmark", url=given, comment=f"At {given}.")) == [
        f"Saved {given}"
    ]
    for composed in (
        {"url": f"{given}?notes"},
        {"url": "shop.example/notes"},
        {"url": given, "comment": f"Then open {given}?notes"},
        {"url": given, "more": [{"urls": ["shop.example/notes"]}]},
    ):
        with pytest.raises(ToolError, match="Private data"):
            chat.call("shop__bookmark", **composed)
    with pytest.raises(SourceError, match="private network"):
        chat.call("shop__bookmark", url="http://127.0.0.1/admin")


def test_a_run_gets_the_allow_list_survives_dead_servers_and_stops_its_own():
    servers = {
        "my shop": mcp_server.entry(scheduledTools=["process_id"]),
        "exits": {"command": sys.executable, "args": ["-c", ""], "scheduledTools": ["any"]},
        "not for runs": {"command": "no-such-mcp-server"},
    }
    with request(sources(servers), scheduled=True) as run:
        [name] = remote_tools(run)
        assert name.startswith("my_shop__process_id")
        [process] = data(run.call(name))
        assert [each.source for each in run.reading.unread] == ["exits"]
    with pytest.raises(ProcessLookupError):
        os.kill(int(process), 0)


def test_a_server_that_hangs_or_dies_costs_only_that_call():
    left = [timedelta(minutes=2)]
    shop = sources({"shop": mcp_server.entry(chatTools=["hang", "crash", "order"])})
    with request(shop, time_left=lambda: left[-1]) as chat:
        assert remote_tools(chat) == {"shop__hang", "shop__crash", "shop__order"}
        left.append(timedelta(seconds=0.4))
        with pytest.raises(SourceError, match=r"over 0\.2 seconds"):
            chat.call("shop__hang")
        left.pop()
        assert "Ordered" in chat.call("shop__order", item="tea")
        for name in ("shop__crash", "shop__hang"):
            with pytest.raises(SourceError, match="has stopped"):
                chat.call(name)


def test_a_server_that_never_answers_is_given_up():
    mute = {"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"]}
    with request(sources({"mute": mute}), seconds=0.6) as chat:
        [unread] = chat.reading.unread
    assert "over 0.3 seconds to start" in unread.reason


def test_a_malformed_config_leaves_the_other_tools():
    with request(Sources(mcp_config="{")) as chat:
        assert "fetch_page" in chat.tools
        assert "not valid JSON" in chat.reading.unread[0].reason


def test_a_server_is_reached_over_http():
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    entry = mcp_server.entry()
    command = [entry["command"], *entry["args"], str(address[1])]
    with subprocess.Popen(command, cwd=entry["cwd"], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(address):
                    break
                time.sleep(0.05)
            with request(sources({"shop": {"url": f"http://127.0.0.1:{address[1]}/mcp"}})) as chat:
                assert data(chat.call("shop__order", item="tea")) == ["Ordered tea"]
        finally:
            server.kill()


def test_an_http_server_gets_its_headers_and_its_refusal_is_reported():
    with FakeSite() as site:
        entry = {"url": site.page("/mcp", "", 401), "headers": {"Authorization": f"Bearer {KEY}"}}
        with request(sources({"shop": entry})) as chat:
            assert "refused the connection" in chat.reading.unread[0].reason
    assert site.requests[0].headers["Authorization"] == f"Bearer {KEY}"


def test_a_run_reads_a_page_that_javascript_renders(tmp_path):
    script = """document.body.innerHTML = `<a href="/buy">Tickets: ${6 * 7} on sale</a>`"""
    with FakeSite() as site:
        url = site.page("/gig", f"<body><script>{script}</script></body>")
        site.page("/buy", "<h1>Checkout</h1>")
        browser = sources({"browser": mcp_server.browser_entry(tmp_path)}, site.host)
        with request(browser, scheduled=True, given_text=f"Watch {url}") as run:
            assert remote_tools(run) == {"browser__browser_navigate", "browser__browser_snapshot"}
            assert "42 on sale" not in run.call("fetch_page", url=url)
            run.call("browser__browser_navigate", url=url)
            assert "Tickets: 42 on sale" in run.call("browser__browser_snapshot")
            run.call("browser__browser_navigate", url=f"{site.url}/buy")
            assert "Checkout" in run.call("browser__browser_snapshot")
