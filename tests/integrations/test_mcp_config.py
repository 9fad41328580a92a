import json
import subprocess
import sys

import pytest

from tests.fakes import mcp_server
from tickler.integrations.errors import IntegrationError
from tickler.integrations.mcp import check, read_config

SERVERS = {
    "café": {"command": "C:\\Tools\\cafe.exe", "args": ["--port", 80], "scheduledTools": ["menu"]},
    "off": {"url": "https://mcp.example/", "disabled": True},
}
TEXT = json.dumps({"mcpServers": SERVERS}, indent=2, ensure_ascii=False).replace("\n", "\r\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_whichever_editor_saved_it(tmp_path, encoding):
    path = tmp_path / "my servers.json"
    path.write_bytes(TEXT.encode(encoding))
    [server] = read_config(f'"{path}" ')
    assert [server] == read_config(TEXT)
    assert (server.name, server.args, server.scheduled_tools) == (
        "café",
        ("--port", "80"),
        ("menu",),
    )


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('{"mcpServers": {"hunter2": }}', "line 1, column 28"),
        ("mcpServers: hunter2", "neither JSON nor a file"),
        ('["hunter2"]', "must have the form"),
        ('{"mcpServers": {"a": "hunter2"}}', "write an object"),
        ('{"mcpServers": {"a": {"env": {"KEY": "hunter2"}}}}', 'either a "command" or a "url"'),
        ('{"mcpServers": {"a": {"url": "hunter2"}}}', "must start with https"),
        ('{"mcpServers": {"a": {"command": "a", "args": "hunter2"}}}', '"args": .* a list'),
    ],
)
def test_a_malformed_config_names_the_fault_and_quotes_no_value(config, cause):
    with pytest.raises(IntegrationError, match=cause) as failure:
        read_config(config)
    assert "hunter2" not in str(failure.value)
    assert check(config) == [str(failure.value)]


def test_no_config_is_no_problem():
    assert check(None) == check(" ") == []


def test_check_starts_each_server_and_compares_its_tools_with_the_lists():
    servers = {
        "shop": mcp_server.entry(scheduledTools=["stock", "stok"]),
        "gone": {"command": "no-such-mcp-server"},
    }
    misspelt, gone = check(json.dumps({"mcpServers": servers}))
    assert misspelt.startswith("MCP server 'shop': it has no tool 'stok'. It has: stock, opening")
    assert gone.startswith("MCP server 'gone': its server's command or folder was not found")


def test_start_up_imports_no_heavy_library():
    program = f"""
import sys, tickler.assistant.sources, tickler.integrations.connect
from tickler.integrations.mcp import read_config
read_config({TEXT!r})
heavy = {{"requests", "mcp", "anyio", "icalendar", "turbohtml", "w3lib", "slack_sdk", "holidays"}}
print(*heavy & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
