"""DynamoDB, SQS and Parameter Store on loopback: moto for behaviour, ministack for races."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections import defaultdict, deque
from contextlib import contextmanager
from typing import NamedTuple

from werkzeug import Response

from tests.fakes.aws.events import sqs_event
from tests.fakes.aws.stack import ACCOUNT, REGION, Stack, arn
from tests.fakes.server import DropConnection, FakeServer, json_response

SERVICES = {"DynamoDB_20120810": "dynamodb", "AmazonSQS": "sqs", "AmazonSSM": "ssm"}
# moto's state belongs to the process, and its conditional writes are not atomic.
_MOTO_LOCK = threading.Lock()


class Call(NamedTuple):
    service: str
    operation: str
    parameters: dict

    def needs(self):
        """Each (action, resource, partition key) that IAM would be asked about."""
        if self.service == "sqs":
            queue = self.parameters["QueueUrl"].rpartition("/")[2]
            yield f"sqs:{self.operation.removesuffix('Batch')}", arn("sqs", queue), None
        elif self.service == "ssm":
            name = self.parameters.get("Path") or self.parameters["Name"]
            yield f"ssm:{self.operation}", arn("ssm", f"parameter{name}"), None
        elif self.operation == "TransactWriteItems":
            for action in self.parameters["TransactItems"]:
                [(kind, parameters)] = action.items()
                yield from Call("dynamodb", f"{kind}Item", parameters).needs()
        else:
            resource = f"table/{self.parameters['TableName']}"
            if index := self.parameters.get("IndexName"):
                resource += f"/index/{index}"
            key = self.parameters.get("Key") or self.parameters.get("Item")
            yield f"dynamodb:{self.operation}", arn("dynamodb", resource), key and key["pk"]["S"]


class FakeAws(FakeServer):
    """moto, holding the template's table and queues. Takes the template's parameters.

    It runs in this process, so its delays and visibility time-outs follow time-machine.
    """

    def __init__(self, **parameters):
        self._parameters = parameters
        self._answers = defaultdict(deque)
        self.requests = []

    def __enter__(self):
        from moto.moto_server.werkzeug_app import create_backend_app

        super().__enter__()
        self._apps = {service: create_backend_app(service) for service in SERVICES.values()}
        self.stack = Stack(f"tickler-{uuid.uuid4().hex[:8]}", self.url, **self._parameters).create()
        self._sqs = self.stack.client("sqs")
        self.requests.clear()
        return self

    def __exit__(self, *_):
        self.empty()
        super().__exit__()

    def environment(self, function):
        return self.stack.environment(function)

    def empty(self):
        """Forget every item, message, secret, request and scripted answer."""
        with _MOTO_LOCK:
            _backend("dynamodb").tables[self.stack.table_name].items.clear()
            for queue in self._queues():
                queue._messages.clear()
                queue._pending_messages.clear()
            _backend("ssm")._parameters.clear()
            self._answers.clear()
            self.requests.clear()

    def put_secret(self, name, value):
        path = self.environment("inbound")["TICKLER_SECRETS_PATH"]
        self.stack.client("ssm").put_parameter(
            Name=f"{path}/{name}", Value=value, Type="SecureString", Overwrite=True
        )

    def end_delays(self):
        """Make every delayed message ready, for a test whose clock moto cannot see."""
        with _MOTO_LOCK:
            for queue in self._queues():
                for message in queue._messages:
                    message.delayed_until = 0

    def take(self, lane):
        """Remove a batch of ready messages, as the event that Lambda would make of it, or None."""
        url = self.stack.queue_url(lane)
        # A world asks after every step, and moto is slow to say that there is nothing.
        if not _backend("sqs").queues[url.rpartition("/")[2]]._messages:
            return None
        trigger = self.stack.properties(f"{lane.title()}Trigger")
        answer = self._sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=trigger["BatchSize"])
        messages = answer.get("Messages", [])
        for message in messages:
            self._sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
        bodies = [message["Body"] for message in messages]
        return sqs_event(*bodies, source=trigger["EventSourceArn"]) if bodies else None

    def operations(self):
        return [call.operation for call in self.requests]

    @contextmanager
    def acting_as(self, function):
        """Fail if a request made inside is one that the function's policy would refuse."""
        start = len(self.requests)
        yield
        needs = {need for call in self.requests[start:] for need in call.needs()}
        refused = [need for need in needs if not self.stack.allows(function, *need)]
        assert not refused, f"The template does not let {function} do {refused}"

    def answer_next(self, operation, answer, times=1):
        """Script a reply: `answer(parameters, forward)`, where `forward(parameters)` asks moto."""
        self._answers[operation].extend([answer] * times)

    def fail_next(self, operation, code, status=400, times=1, **fields):
        self.answer_next(operation, lambda *_: aws_error(code, status, **fields), times)

    def lose_next_answer(self, operation):
        """Do what is asked, then hang up."""

        def answer(parameters, forward):
            forward(parameters)
            raise DropConnection

        self.answer_next(operation, answer)

    def handle(self, request):
        target, _, operation = request.headers["X-Amz-Target"].partition(".")
        call = Call(SERVICES[target], operation, json.loads(request.get_data()))
        headers = {name: value for name, value in request.headers if name != "Content-Length"}

        def forward(parameters):
            with _MOTO_LOCK:
                client = self._apps[call.service].test_client()
                answer = client.post(
                    "/", base_url=self.url, headers=headers, data=json.dumps(parameters)
                )
            return Response(answer.data, answer.status_code, answer.headers)

        with _MOTO_LOCK:
            self.requests.append(call)
            scripted = self._answers[operation].popleft() if self._answers[operation] else None
        return scripted(call.parameters, forward) if scripted else forward(call.parameters)

    def _queues(self):
        queues = _backend("sqs").queues
        return [queues[name] for name in queues if name.startswith(self.stack.name)]


def aws_error(code, status=400, **fields):
    return json_response({"__type": code, "message": code, **fields}, status)


def _backend(service):
    from moto.backends import get_backend

    return get_backend(service)[ACCOUNT][REGION]


@contextmanager
def ministack():
    """The template's Stack in a ministack process, whose conditional writes really compete."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        # Left to itself it listens on every interface and looks for Docker.
        environment = os.environ | {
            "BIND_HOST": "127.0.0.1",
            "GATEWAY_PORT": str(port),
            "IOT_MTLS_ENABLED": "0",
            "SFTP_ENABLED": "0",
            "DOCKER_HOST": f"unix://{folder}/no-docker.sock",
            "MINISTACK_ACCOUNT_ID": ACCOUNT,
            "LOG_LEVEL": "ERROR",
            "TMPDIR": folder,
        }
        command = [sys.executable, "-m", "ministack"]
        with subprocess.Popen(command, env=environment, cwd=folder) as process:
            try:
                _wait_for_port(port, process)
                yield Stack(endpoint=f"http://127.0.0.1:{port}").create()
            finally:
                process.kill()


def _wait_for_port(port, process):
    give_up_at = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < give_up_at:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError("ministack did not start")
