"""Runs what `sam build` made under AWS's own runtime client, with no need of Docker."""

import json
import os
import queue
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from tests.fakes.aws.stack import arn
from tests.fakes.server import DropConnection, FakeServer, json_response


class FunctionFailed(Exception):
    pass


class BuiltFunction(FakeServer):
    """One warm function, and the runtime API that feeds it.

    `make build` leaves a Python 3.13 and the runtime client in a `runtime` folder beside the build.
    """

    def __init__(self, build, stack, function, environment=None):
        self._build = Path(build).resolve()
        self._function = function
        self._settings = stack.function(function)
        self._environment = stack.environment(function) | (environment or {})
        self._events = queue.Queue()
        self._results = queue.Queue()

    def __enter__(self):
        super().__enter__()
        runtime = self._build.parent / "runtime"
        code = self._build / f"{self._function.title()}Function"
        paths = (code, self._build / "CoreLayer/python", runtime / "client")
        environment = {
            **{name: value for name, value in os.environ.items() if name.startswith("AWS_")},
            **self._environment,
            "AWS_LAMBDA_RUNTIME_API": self.url.removeprefix("http://"),
            "LAMBDA_TASK_ROOT": str(code),
            "PYTHONPATH": os.pathsep.join(map(str, paths)),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONUNBUFFERED": "1",
            "LANG": "C.UTF-8",
        }
        # -S keeps out every installed package, so that only the layer can supply one.
        command = [runtime / "bin/python", "-S", "-m", "awslambdaric", self._settings["Handler"]]
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                command, env=environment, cwd=code, stdout=log, stderr=log
            )
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._events.put(None)
        self._folder.cleanup()
        super().__exit__()

    @property
    def log(self):
        return self._log.read_text()

    def invoke(self, event):
        self._events.put(event)
        give_up_at = time.monotonic() + self._settings["Timeout"]
        while self._process.poll() is None and time.monotonic() < give_up_at:
            try:
                outcome, result = self._results.get(timeout=0.1)
            except queue.Empty:
                continue
            if outcome == "error":
                raise FunctionFailed(f"{result}\n{self.log}")
            return result
        raise FunctionFailed(f"The function ended or timed out.\n{self.log}")

    def handle(self, request):
        step = request.path.rpartition("/")[2]
        if step != "next":
            self._results.put((step, json.loads(request.get_data())))
            return json_response({"status": "OK"}, 202)
        event = self._events.get()
        if event is None:
            raise DropConnection
        deadline = time.time() + self._settings["Timeout"]
        headers = {
            "Lambda-Runtime-Aws-Request-Id": str(uuid.uuid4()),
            "Lambda-Runtime-Deadline-Ms": str(int(deadline * 1000)),
            "Lambda-Runtime-Invoked-Function-Arn": arn("lambda", f"function:{self._function}"),
        }
        return json_response(event, headers=headers)
