"""The Queue in SQS: a standard queue for each lane."""

import json
import math
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tickler.clock import Clock
from tickler.domain.lane import Lane
from tickler.logs import fault, log
from tickler.storage.aws_session import aws_session
from tickler.storage.table import Due, Key

if TYPE_CHECKING:
    from mypy_boto3_sqs import SQSClient
    from mypy_boto3_sqs.type_defs import SendMessageBatchRequestEntryTypeDef as Message

# SQS's limits.
BATCH_SIZE = 10
LONGEST_DELAY = timedelta(minutes=15)

SENDERS = 16
TRIES = 3
FIRST_PAUSE_SECONDS = 0.05

# A lost entry costs only latency, so it is not worth keeping a webhook waiting.
_CONFIG = Config(
    connect_timeout=1,
    read_timeout=2,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=2 * SENDERS,
)


class SqsQueue:
    def __init__(
        self, urls: Mapping[Lane, str], clock: Clock, client: "SQSClient | None" = None
    ) -> None:
        self._urls = urls
        self._clock = clock
        self._client = client or aws_session().client("sqs", config=_CONFIG)

    def send(self, entries: Sequence[Due]) -> None:
        """An entry too far off for SQS to hold back is left for a later tick."""
        horizon = self._clock.now() + LONGEST_DELAY
        batches = []
        for lane in Lane:
            near = [entry for entry in entries if entry.lane is lane and entry.at <= horizon]
            batches += [near[at : at + BATCH_SIZE] for at in range(0, len(near), BATCH_SIZE)]
        with ThreadPoolExecutor(SENDERS) as senders:
            for batch in batches:
                senders.submit(self._send_batch, batch)

    def backlog(self, lane: Lane) -> int:
        """Zero if SQS cannot say: it is safer to queue an overdue key twice than to skip it."""
        try:
            response = self._client.get_queue_attributes(
                QueueUrl=self._urls[lane], AttributeNames=["ApproximateNumberOfMessages"]
            )
        except (BotoCoreError, ClientError) as error:
            log.warning("queue_depth_unknown", extra={"lane": lane, **fault(error)})
            return 0
        return int(response["Attributes"]["ApproximateNumberOfMessages"])

    def _send_batch(self, batch: list[Due]) -> None:
        lane = batch[0].lane
        try:
            for attempt in range(TRIES):
                if attempt:
                    self._clock.sleep(random.uniform(0, FIRST_PAUSE_SECONDS * 2**attempt))
                response = self._client.send_message_batch(
                    QueueUrl=self._urls[lane],
                    Entries=[self._message(n, entry) for n, entry in enumerate(batch)],
                )
                # SQS answers 200 even when it rejects some of the entries.
                rejected = response.get("Failed", [])
                batch = [batch[int(failure["Id"])] for failure in rejected]
                if not batch:
                    return
            cause = {"error": rejected[0]["Code"]}
        except Exception as error:
            cause = fault(error)
        log.warning("queue_send_failed", extra={"lane": lane, "dropped": len(batch), **cause})

    def _message(self, number: int, entry: Due) -> "Message":
        wait = (entry.at - self._clock.now()).total_seconds()
        return {
            "Id": str(number),
            "MessageBody": write_entry(entry),
            "DelaySeconds": max(0, math.ceil(wait)),
        }


def write_entry(entry: Due) -> str:
    return json.dumps({**entry.key._asdict(), "lane": entry.lane, "at": entry.at.isoformat()})


def read_entry(body: str) -> Due:
    """Raises ValueError, which does not quote the body, for anything but an entry."""
    try:
        match json.loads(body):
            case {"partition": str(partition), "sort": str(sort), "lane": lane, "at": str(at)}:
                moment = datetime.fromisoformat(at)
                if moment.tzinfo:
                    return Due(Key(partition, sort), Lane(lane), moment.astimezone(UTC))
    except (OverflowError, RecursionError, ValueError):
        pass
    raise ValueError(
        "A queue message must be JSON with partition, sort, lane and at (with offset)."
    )
