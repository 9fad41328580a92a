"""`tickler doctor` finds each thing that can be wrong, and names the setting that mends it."""

import json
import socket

import pytest
from click.testing import CliRunner

from tests.fakes import odd_schemas
from tests.fakes.anthropic import fails, says
from tickler.cli import main


@pytest.fixture
def doctor(laptop, tmp_path, monkeypatch):
    """Runs it with these settings changed, and returns the findings that failed."""
    monkeypatch.chdir(tmp_path)
    laptop.model.always(says("OK"))

    def run(**settings):
        env = laptop.host.env | settings
        result = CliRunner().invoke(main, ["doctor", "--json"], env=env, catch_exceptions=False)
        run.findings = json.loads(result.stdout)
        failures = [f"{each['check']}: {each['detail']}" for each in run.findings if not each["ok"]]
        assert result.exit_code == bool(failures)
        secrets = [env[name] for name in env if name.endswith(("TOKEN", "SECRET", "KEY"))]
        assert not [secret for secret in secrets if secret and secret in result.output]
        return failures

    return run


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


def test_a_sound_set_up_passes_and_nobody_is_messaged(doctor, laptop):
    assert doctor() == []

    checked = {finding["check"] for finding in doctor.findings}
    assert checked >= {"table", "model", "sms", "whatsapp", "slack", "telegram"}
    assert laptop.twilio.attempts == laptop.slack.attempts == laptop.telegram.attempts == 0
    assert laptop.telegram.webhook["secret_token"] == laptop.telegram.webhook_secret


def test_with_nothing_set_it_passes_and_says_what_a_key_would_add(doctor, laptop):
    assert doctor(**{name: "" for name in laptop.host.env if name != "TICKLER_DB"}) == []
    assert "ANTHROPIC_API_KEY" in str(doctor.findings)


def test_an_account_may_serve_sms_alone_or_whatsapp_alone(doctor, laptop):
    assert doctor(TWILIO_WHATSAPP_FROM="") == []
    assert doctor(TWILIO_SMS_FROM="", TWILIO_WHATSAPP_TEMPLATE=laptop.twilio.template_sid) == []


def test_it_says_when_nobody_may_write(doctor):
    doctor(TICKLER_ALLOW="")
    assert "tickler users invite" in str(doctor.findings)


@pytest.mark.parametrize(
    ("setting", "value", "mend"),
    [
        ("TWILIO_AUTH_TOKEN", "wrong-token", "TWILIO_AUTH_TOKEN"),
        ("TWILIO_ACCOUNT_SID", "", "TWILIO_ACCOUNT_SID"),
        ("TWILIO_SMS_FROM", "+15005550000", "TWILIO_SMS_FROM"),
        ("TWILIO_SMS_FROM", "", "TWILIO_WHATSAPP_TEMPLATE"),
        ("TWILIO_WHATSAPP_TEMPLATE", "reminder", "TWILIO_WHATSAPP_TEMPLATE"),
        ("TICKLER_PUBLIC_URL", "", "TICKLER_PUBLIC_URL"),
        ("SLACK_BOT_TOKEN", "xoxb-wrong", "SLACK_BOT_TOKEN"),
        ("SLACK_BOT_TOKEN", "", "SLACK_BOT_TOKEN"),
        ("SLACK_SIGNING_SECRET", "", "SLACK_SIGNING_SECRET"),
        ("SLACK_APP_TOKEN", "xapp-wrong", "SLACK_APP_TOKEN"),
        ("TELEGRAM_BOT_TOKEN", "7000:wrong", "TELEGRAM_BOT_TOKEN"),
        ("TELEGRAM_BOT_TOKEN", "", "TELEGRAM_BOT_TOKEN"),
        ("TELEGRAM_WEBHOOK_SECRET", "", "TELEGRAM_WEBHOOK_SECRET"),
        ("TELEGRAM_WEBHOOK_SECRET", "not/allowed", "TELEGRAM_WEBHOOK_SECRET"),
    ],
)
def test_one_wrong_setting_is_one_failure_that_names_its_mend(doctor, setting, value, mend):
    [failure] = doctor(**{setting: value})
    assert mend in failure


@pytest.mark.parametrize("provider", ["TWILIO", "SLACK", "TELEGRAM"])
def test_a_provider_that_cannot_be_reached_is_one_failure(doctor, closed_port, provider):
    [failure] = doctor(**{f"{provider}_BASE_URL": closed_port})
    assert "could not be reached" in failure and "network" in failure


def test_a_refused_key_fails_the_model(doctor, laptop):
    laptop.model.always(fails(401, "invalid x-api-key"))
    failures = doctor()
    assert failures and all("ANTHROPIC_API_KEY" in failure for failure in failures)


def test_what_is_wrong_at_twilio_is_found(doctor, laptop):
    laptop.twilio.sms_url = "https://old.example/twilio/inbound"
    [failure] = doctor()
    assert "https://tickler.example/twilio/inbound#rc=3" in failure

    laptop.twilio.account["status"] = "suspended"
    assert "suspended" in doctor()[0]


def test_a_public_url_that_telegram_refuses_is_explained(doctor, laptop):
    laptop.twilio.sms_url = ""
    [failure] = doctor(TICKLER_PUBLIC_URL="https://tickler.example:8080")
    assert "443" in failure


def test_a_table_that_cannot_be_opened_fails_and_the_rest_is_still_checked(doctor, tmp_path):
    (tmp_path / "notes.txt").write_text("This is not a database. " * 100)

    [failure] = doctor(TICKLER_DB=str(tmp_path / "notes.txt"))

    assert failure.startswith("table") and "TICKLER_DB" in failure
    assert "slack" in {finding["check"] for finding in doctor.findings}


def test_the_model_is_sent_every_tool_that_chat_offers(doctor, laptop):
    laptop.text("what do you make of that")
    in_chat = [tool for tool in laptop.model.requests[0]["tools"] if "input_schema" in tool]
    laptop.model.requests.clear()

    assert doctor() == []

    sent = laptop.model.requests[0]["tools"]
    assert [tool for tool in in_chat if tool not in sent] == []
    connected = {"create_calendar_event", "search_github", "get_slack_history", "web_search"}
    assert connected <= {tool["name"] for tool in sent}


def test_a_key_that_needs_a_workspace_names_the_setting(doctor, laptop):
    laptop.model.workspace = "wrkspc_01"

    failures = doctor()
    laptop.model.refused.clear()

    assert failures and all("ANTHROPIC_WORKSPACE_ID" in failure for failure in failures)
    assert doctor(ANTHROPIC_WORKSPACE_ID="wrkspc_01") == []


def test_web_search_that_the_organisation_has_off_is_found(doctor, laptop):
    laptop.model.web_search_allowed = False

    [failure] = doctor()
    laptop.model.refused.clear()

    assert "TICKLER_WEB_SEARCH=false" in failure
    assert doctor(TICKLER_WEB_SEARCH="false") == []


@pytest.mark.slow
def test_each_mcp_tool_that_the_model_refuses_is_named_even_if_only_runs_use_it(doctor, laptop):
    server = odd_schemas.entry(chatTools=["bracketed", "sound"], scheduledTools=["draft_four"])

    first, second = doctor(TICKLER_MCP=json.dumps({"mcpServers": {"odd": server}}))
    laptop.model.refused.clear()

    assert "odd__bracketed" in first and "odd__draft_four" in second
