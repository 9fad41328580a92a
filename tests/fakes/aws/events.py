"""What Lambda hands a function."""

import base64
import hashlib
import uuid
from urllib.parse import parse_qsl, urlsplit

from tests.fakes.aws.stack import ACCOUNT, API_URL, REGION, arn


def http_event(method, url, body=b"", headers=None):
    """An HTTP API request in payload format 2.0. `url` may be just a path and query."""
    address = urlsplit(url)
    host = address.netloc or urlsplit(API_URL).netloc
    body = body.encode() if isinstance(body, str) else body
    headers = {
        "host": host,
        "content-length": str(len(body)),
        "x-forwarded-for": "192.0.2.1",
        "x-forwarded-port": "443",
        "x-forwarded-proto": "https",
    } | {name.lower(): value for name, value in (headers or {}).items()}
    event = {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": address.path,
        "rawQueryString": address.query,
        "headers": headers,
        "requestContext": {
            "accountId": ACCOUNT,
            "apiId": host.partition(".")[0],
            "domainName": host,
            "domainPrefix": host.partition(".")[0],
            "http": {
                "method": method,
                "path": address.path,
                "protocol": "HTTP/1.1",
                "sourceIp": "192.0.2.1",
                "userAgent": headers.get("user-agent", ""),
            },
            "requestId": uuid.uuid4().hex[:16],
            "routeKey": "$default",
            "stage": "$default",
            "time": "04/Jan/2027:13:00:00 +0000",
            "timeEpoch": 1799067600000,
        },
        "isBase64Encoded": False,
    }
    if address.query:
        event["queryStringParameters"] = dict(parse_qsl(address.query, keep_blank_values=True))
    if "cookie" in headers:
        event["cookies"] = headers.pop("cookie").split("; ")
    # API Gateway passes JSON and text as they are, and encodes the rest, forms included.
    if body and headers.get("content-type", "").startswith(("application/json", "text/")):
        event["body"] = body.decode()
    elif body:
        event |= {"body": base64.b64encode(body).decode(), "isBase64Encoded": True}
    return event


def sqs_event(*bodies, source=None):
    records = [
        {
            "messageId": str(uuid.uuid4()),
            "receiptHandle": uuid.uuid4().hex,
            "body": body,
            "attributes": {
                "ApproximateReceiveCount": "1",
                "SentTimestamp": "1799067600000",
                "SenderId": ACCOUNT,
                "ApproximateFirstReceiveTimestamp": "1799067600010",
            },
            "messageAttributes": {},
            "md5OfBody": hashlib.md5(body.encode()).hexdigest(),
            "eventSource": "aws:sqs",
            "eventSourceARN": source or arn("sqs", "tickler-WorkQueue"),
            "awsRegion": REGION,
        }
        for body in bodies
    ]
    return {"Records": records}


def schedule_event(time="2027-01-04T13:00:00Z"):
    return {
        "version": "0",
        "id": str(uuid.uuid4()),
        "detail-type": "Scheduled Event",
        "source": "aws.events",
        "account": ACCOUNT,
        "time": time,
        "region": REGION,
        "resources": [arn("events", "rule/tickler-DispatcherFunctionEachMinute")],
        "detail": {},
    }


class LambdaContext:
    """Its time runs out with `clock`, or stands still without one."""

    function_name = "tickler"
    function_version = "$LATEST"
    invoked_function_arn = arn("lambda", "function:tickler")
    memory_limit_in_mb = "1024"
    log_group_name = "tickler"
    log_stream_name = "2027/01/04/tickler"

    def __init__(self, seconds, clock=None):
        self.aws_request_id = str(uuid.uuid4())
        self._seconds = seconds
        self._clock = clock
        self._started = clock and clock.now()

    def get_remaining_time_in_millis(self):
        spent = (self._clock.now() - self._started).total_seconds() if self._clock else 0
        return max(0, int((self._seconds - spent) * 1000))
