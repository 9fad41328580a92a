"""Stand-ins for AWS, set up from template.yaml itself so that it and the code cannot drift."""

from tests.fakes.aws.events import LambdaContext, http_event, schedule_event, sqs_event
from tests.fakes.aws.runtime import BuiltFunction, FunctionFailed
from tests.fakes.aws.services import FakeAws, aws_error, ministack
from tests.fakes.aws.stack import Stack

__all__ = [
    "BuiltFunction",
    "FakeAws",
    "FunctionFailed",
    "LambdaContext",
    "Stack",
    "aws_error",
    "http_event",
    "ministack",
    "schedule_event",
    "sqs_event",
]
