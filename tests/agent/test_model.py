import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from werkzeug import Response

from tests.fakes.anthropic import all_text, fails, hangs_up, says, stops
from tests.fakes.server import FakeServer
from tickler.agent.model import Model, ModelError
from tickler.agent.response import text_of


def ask(model, text="Hello", seconds=60):
    request = {"messages": [{"role": "user", "content": text}]}
    return text_of(model.ask(request, within=timedelta(seconds=seconds)).blocks)


def error_from(model, **options):
    with pytest.raises(ModelError) as caught:
        ask(model, **options)
    return caught.value


def remedy(model):
    [error] = model.check()
    return error.remedy


class Impostor(FakeServer):
    def __init__(self, body):
        self.body = body

    def handle(self, request):
        return Response(self.body)


def test_making_a_model_imports_nothing_heavy():
    program = (
        "import sys, tickler.agent.polish, tickler.agent.model as m; m.Model('a', 'b', None);"
        "sys.exit(bool({'anthropic', 'genai_prices'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_threads_share_a_model(fake, model):
    fake.always(lambda request: says(all_text(request)))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: ask(model, text), "abcdefgh")) == list("abcdefgh")


@pytest.mark.parametrize("name", ["claude-sonnet-5-6", "claude-haiku-5-5", "claude-haiku-4-5"])
def test_each_model_gets_only_parameters_that_it_accepts(fake, name):
    fake.script(says("Hi."))
    assert ask(Model(name, fake.KEY, fake.url)) == "Hi."


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (fails(429), "the model is getting too many requests"),
        (fails(529), "the model is overloaded"),
        *((fails(status), "the model is not available") for status in (408, 409, 500, 503, 504)),
        (hangs_up(), "the model could not be reached"),
    ],
)
def test_a_passing_failure_is_transient_and_is_not_retried_here(fake, model, reply, reason):
    fake.always(reply)
    error = error_from(model)
    assert (error.reason, error.transient, error.for_operator) == (reason, True, False)
    assert len(fake.requests) == 1


@pytest.mark.parametrize(
    ("header", "wait"),
    [(30, timedelta(seconds=30)), (None, None), ("soon", None), ("inf", None), (-1, timedelta(0))],
)
def test_retry_after_is_passed_on(fake, model, header, wait):
    fake.script(fails(429, retry_after=header))
    assert error_from(model).retry_after == wait


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (fails(401), "key is not valid"),
        (fails(402), "out of credit"),
        (fails(400, "Your credit balance is too low"), "out of credit"),
        (fails(403), "lacks permission"),
        (fails(404), "not found"),
        (fails(400, "You have reached your specified API usage limits"), "spending limit"),
        (fails(429, error_code="enforced_spend_limit_reached"), "spending limit"),
        (fails(429, error_code="contract_spend_limit_reached"), "spending limit"),
        (fails(400, "bound to a different conversation"), "rejected the request"),
        (fails(418), "rejected the request"),
    ],
)
def test_a_lasting_failure_is_for_the_operator(fake, model, reply, words):
    fake.script(reply)
    error = error_from(model)
    assert words in error.reason
    assert (error.transient, error.for_operator) == (False, True)


@pytest.mark.parametrize("reply", [fails(413), fails(400, "prompt is too long: 2000000 tokens")])
def test_too_much_input_is_neither_retried_nor_for_the_operator(fake, model, reply):
    fake.script(reply)
    error = error_from(model)
    assert "too much" in error.reason
    assert (error.transient, error.for_operator) == (False, False)


def test_what_anthropic_quotes_stays_out_of_the_reason_and_the_log(fake, model, caplog):
    fake.script(fails(400, "bad text: my diagnosis"))
    logged = [str(error_from(model)), *(str(vars(record)) for record in caplog.records)]
    assert "diagnosis" not in "".join(logged)


@pytest.mark.parametrize("body", ["<html>Sign in</html>", "{}", '{"content": "x'])
def test_an_answer_that_is_not_a_message_is_an_error(body):
    with Impostor(body) as server:
        error = error_from(Model("claude-sonnet-5-6", "key", server.url))
    assert error.reason == "the model's answer could not be read"


def test_an_answer_that_trickles_in_is_given_up_at_the_deadline():
    given_up = threading.Event()

    def trickle():
        while not given_up.wait(0.02):
            yield " "

    with Impostor(trickle()) as server:
        error = error_from(Model("claude-sonnet-5-6", "key", server.url), seconds=0.2)
        given_up.set()
    assert (error.reason, error.transient) == ("the model took too long", False)


def test_check_passes_a_working_model_even_with_a_newline_after_the_key(fake):
    fake.script(stops("max_tokens"))
    assert Model("claude-sonnet-5-6", f"{fake.KEY}\n", fake.url).check() == []


@pytest.mark.parametrize("key", ["wrong", "", "“sk-ant-test”", "sk-\nant"])
def test_check_names_the_setting_behind_a_bad_key(fake, key):
    assert "ANTHROPIC_API_KEY" in remedy(Model("claude-sonnet-5-6", key, fake.url))


def test_check_names_the_setting_behind_a_bad_model(fake):
    assert "TICKLER_MODEL" in remedy(Model("claude-sonet", fake.KEY, fake.url))


@pytest.mark.parametrize("url", ["127.0.0.1", "http://", "http://127.0.0.1:port"])
def test_check_names_the_setting_behind_a_bad_address(url):
    assert "Set ANTHROPIC_BASE_URL" in remedy(Model("claude-sonnet-5-6", "key", url))
