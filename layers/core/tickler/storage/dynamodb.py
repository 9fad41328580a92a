"""The Table in DynamoDB."""

import random
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tickler.clock import Clock
from tickler.domain.lane import Lane
from tickler.storage import limits
from tickler.storage.aws_session import aws_session
from tickler.storage.table import (
    FORMAT,
    Check,
    Conflict,
    Delete,
    Due,
    Item,
    Key,
    Put,
    StorageError,
    Write,
    shard_of,
)

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

INDEX = "next_run_at"
# ADD works on top-level attributes only, so each count is a separate attribute.
COUNT_PREFIX = "count:"
TRIES = 6
FIRST_PAUSE_SECONDS = 0.025
PAGE_AFTER_EXPIRED_ITEMS = 100

# boto3 would otherwise wait a minute for each response.
_CONFIG = Config(
    connect_timeout=2,
    read_timeout=4,
    retries={"mode": "standard", "total_max_attempts": 3},
    max_pool_connections=32,
)
_LIVE = "(attribute_not_exists(expires_at) OR expires_at > :now)"
_CONTENTION_CODES = {
    "TransactionConflict",
    "TransactionConflictException",
    "TransactionInProgressException",
    "ThrottlingError",
    "ProvisionedThroughputExceeded",
}
_CONDITION_FAILED_CODES = {"ConditionalCheckFailed", "ConditionalCheckFailedException"}

Json = dict[str, Any]


class _ConditionFailed(Exception):
    def __init__(self, found: list[Json], *, resent: bool) -> None:
        self.found = found
        """For each write, the item that failed its condition; empty if there was none."""
        self.resent = resent
        """The request went more than once, so an earlier copy may have been applied."""


class _Contended(StorageError):
    """Other transactions kept getting in the way, and nothing was written."""


class DynamoTable:
    def __init__(self, name: str, clock: Clock, client: "DynamoDBClient | None" = None) -> None:
        self._name = name
        self._clock = clock
        try:
            self._client = client or aws_session().client("dynamodb", config=_CONFIG)
        except (BotoCoreError, ValueError) as error:
            raise StorageError(self._describe(error)) from error

    def get(self, key: Key) -> Item | None:
        if not limits.could_exist(key):
            return None
        response = self._call("get_item", TableName=self._name, Key=_key(key), ConsistentRead=True)
        return next(self._live([response["Item"]]), None) if "Item" in response else None

    def query(
        self, partition: str, prefix: str, *, descending: bool = False, limit: int | None = None
    ) -> Iterator[Item]:
        if not limits.could_exist(Key(partition, prefix or "any")):
            return iter(())
        request: Json = {
            "KeyConditionExpression": "pk = :pk",
            "ExpressionAttributeValues": {":pk": {"S": partition}},
            "ScanIndexForward": not descending,
            "ConsistentRead": True,
        }
        if prefix:
            request["KeyConditionExpression"] += " AND begins_with(sk, :prefix)"
            request["ExpressionAttributeValues"][":prefix"] = {"S": prefix}
        if limit:
            request["Limit"] = limit
        pages = self._pages("query", request)
        return islice((item for page in pages for item in self._live(page)), limit)

    def due(
        self, lane: Lane, shard: int, until: datetime, after: datetime | None = None
    ) -> Iterator[Due]:
        times = "BETWEEN :first AND :until" if after else "<= :until"
        values = {
            ":lane_shard": _lane_shard(lane, shard),
            ":until": _number(limits.to_microseconds(until)),
        }
        if after:
            values[":first"] = _number(limits.to_microseconds(after) + 1)
        request = {
            "IndexName": INDEX,
            "KeyConditionExpression": f"lane_shard = :lane_shard AND next_run_at {times}",
            "ExpressionAttributeValues": values,
        }
        for page in self._pages("query", request):
            for entry in page:
                yield Due(_read_key(entry), lane, limits.due_time(entry["next_run_at"]["N"]))

    def scan(self, prefix: str = "") -> Iterator[Item]:
        request: Json = {"ConsistentRead": True}
        if prefix:
            request["FilterExpression"] = "begins_with(sk, :prefix)"
            request["ExpressionAttributeValues"] = {":prefix": {"S": prefix}}
        for page in self._pages("scan", request):
            yield from self._live(page)

    def commit(self, writes: Sequence[Write]) -> None:
        limits.check_commit(writes)
        try:
            self._write(writes)
        except _Contended as error:
            raise Conflict("Other commits kept getting in the way.") from error
        except _ConditionFailed as failure:
            if not failure.resent:
                raise Conflict("An item has changed since it was read.") from None
            if not _was_applied(writes, failure.found):
                raise StorageError("A commit's answer was lost, and the item moved on.") from None

    def add(self, key: Key, amounts: Mapping[str, int], expires_at: datetime) -> Mapping[str, int]:
        limits.check_key(key)
        version = secrets.token_hex(8)
        expired: Json = {}
        for _ in range(TRIES):
            update = self._add_request(amounts, version, expires_at, expired)
            try:
                return _read_counts(self._update(key, ReturnValues="ALL_NEW", **update))
            except _ConditionFailed as failure:
                [found] = failure.found
                if found.get("version") == {"S": version}:
                    return _read_counts(found)
                expired = {} if expired else found
        raise StorageError(self._describe("a counter kept changing"))

    def put_off(self, key: Key, until: datetime) -> None:
        with suppress(_ConditionFailed):
            self._update(
                key,
                UpdateExpression="SET next_run_at = :until",
                ConditionExpression="attribute_exists(lane_shard)",
                ExpressionAttributeValues={":until": _number(limits.to_microseconds(until))},
            )

    def _write(self, writes: Sequence[Write]) -> None:
        # A transaction costs double, so a lone write goes without one.
        match writes:
            case []:
                pass
            case [Put() as put]:
                self._call("put_item", **self._request(put))
            case [Delete() as delete]:
                self._call("delete_item", **self._request(delete))
            case _:
                kinds = {Put: "Put", Delete: "Delete", Check: "ConditionCheck"}
                actions = [{kinds[type(write)]: self._request(write)} for write in writes]
                token = secrets.token_hex(16)
                self._call("transact_write_items", TransactItems=actions, ClientRequestToken=token)

    def _request(self, write: Write) -> Json:
        request: Json = {"TableName": self._name}
        if isinstance(write, Put):
            request["Item"], expected = _attributes(write.item), write.replaces
        else:
            request["Key"], expected = _key(write.key), write.version
            if expected is None:
                return request
        values = {":now": _number(self._now())}
        if expected is None:
            condition = "attribute_not_exists(pk) OR expires_at <= :now"
        else:
            condition = f"#version = :expected AND {_LIVE}"
            values[":expected"] = {"S": expected}
            request["ExpressionAttributeNames"] = {"#version": "version"}
        return request | {
            "ConditionExpression": condition,
            "ExpressionAttributeValues": values,
            "ReturnValuesOnConditionCheckFailure": "ALL_OLD",
        }

    def _add_request(
        self, amounts: Mapping[str, int], version: str, expires_at: datetime, expired: Json
    ) -> Json:
        """An update that adds to a live item, or else makes the `expired` one start afresh."""
        names = {"#version": "version", "#body": "body", "#format": "format"}
        values = {
            ":version": {"S": version},
            ":body": {"S": "{}"},
            ":format": _number(FORMAT),
            ":expires_at": _number(limits.to_seconds(expires_at)),
            ":now": _number(self._now()),
        }
        for n, (name, amount) in enumerate(amounts.items()):
            names[f"#c{n}"], values[f":c{n}"] = COUNT_PREFIX + name, _number(amount)
        sets = ["#version = :version", "expires_at = :expires_at"]
        if expired:
            condition = "expires_at <= :now"
            sets += ["#body = :body", "#format = :format"]
            sets += [f"#c{n} = :c{n}" for n in range(len(amounts))]
            stale = expired.keys() - {"pk", "sk", "expires_at", *names.values()}
            verb, operands = "REMOVE", [f"#old{n}" for n in range(len(stale))]
            names.update(zip(operands, stale, strict=True))
        else:
            condition = f"{_LIVE} AND (attribute_not_exists(#version) OR #version <> :version)"
            sets += [f"#{name} = if_not_exists(#{name}, :{name})" for name in ("body", "format")]
            verb, operands = "ADD", [f"#c{n} :c{n}" for n in range(len(amounts))]
        clauses = {"SET": sets, verb: operands}
        return {
            "UpdateExpression": " ".join(f"{k} {', '.join(v)}" for k, v in clauses.items() if v),
            "ConditionExpression": condition,
            "ExpressionAttributeNames": names,
            "ExpressionAttributeValues": values,
            "ReturnValuesOnConditionCheckFailure": "ALL_OLD",
        }

    def _update(self, key: Key, **request: Any) -> Json:
        response = self._call("update_item", TableName=self._name, Key=_key(key), **request)
        return dict(response.get("Attributes", {}))

    def _pages(self, operation: str, request: Json) -> Iterator[list[Json]]:
        while True:
            page = self._call(operation, TableName=self._name, **request)
            yield page["Items"]
            if "LastEvaluatedKey" not in page:
                return
            request["ExclusiveStartKey"] = page["LastEvaluatedKey"]
            if "Limit" in request:
                request["Limit"] = max(request["Limit"], PAGE_AFTER_EXPIRED_ITEMS)

    def _call(self, operation: str, **request: Any) -> Json:
        """Ask DynamoDB, trying again while other transactions are in the way."""
        resent = False
        for attempt in range(TRIES):
            if attempt:
                self._clock.sleep(random.uniform(0, FIRST_PAUSE_SECONDS * 2**attempt))
            try:
                return dict(getattr(self._client, operation)(**request))
            except BotoCoreError as error:
                raise StorageError(self._describe(error)) from error
            except ClientError as error:
                body: Json = dict(error.response)
                resent |= bool(body.get("ResponseMetadata", {}).get("RetryAttempts"))
                reasons = body.get("CancellationReasons") or [body | body.get("Error", {})]
                codes = {reason.get("Code") for reason in reasons}
                if codes & _CONDITION_FAILED_CODES:
                    found = [reason.get("Item", {}) for reason in reasons]
                    raise _ConditionFailed(found, resent=resent) from None
                if not codes & _CONTENTION_CODES:
                    raise StorageError(self._describe(error)) from error
        raise (StorageError if resent else _Contended)(self._describe("it is too busy"))

    def _live(self, page: list[Json]) -> Iterator[Item]:
        # DynamoDB goes on serving an expired item for days, until it deletes it.
        now = self._clock.now()
        return (item for item in map(_item, page) if not item.expires_at or item.expires_at > now)

    def _describe(self, cause: object) -> str:
        return f"Cannot use the DynamoDB table {self._name}: {cause}"

    def _now(self) -> int:
        return limits.to_seconds(self._clock.now())


def _was_applied(writes: Sequence[Write], found: list[Json]) -> bool:
    """Whether the conditions failed because an earlier copy of this request had succeeded."""
    if all(isinstance(write, Delete) for write in writes):
        return not any(found)
    return any(
        isinstance(write, Put) and item.get("version") == {"S": write.item.version}
        for write, item in zip(writes, found, strict=True)
    )


def _attributes(item: Item) -> Json:
    stored = _key(item.key) | {
        "version": {"S": item.version},
        "body": {"S": item.body},
        "format": _number(item.format),
    }
    if item.lane:
        stored["lane"] = {"S": item.lane.value}
    if item.next_run_at:
        stored["next_run_at"] = _number(limits.to_microseconds(item.next_run_at))
    if item.lane and item.next_run_at:
        stored["lane_shard"] = _lane_shard(item.lane, shard_of(item.key.partition))
    if item.expires_at:
        stored["expires_at"] = _number(limits.to_seconds(item.expires_at))
    return stored | {COUNT_PREFIX + name: _number(count) for name, count in item.counts.items()}


def _item(stored: Json) -> Item:
    next_run_at, expires_at = stored.get("next_run_at"), stored.get("expires_at")
    try:
        return Item(
            _read_key(stored),
            stored["version"]["S"],
            stored["body"]["S"],
            int(stored["format"]["N"]),
            Lane(stored["lane"]["S"]) if "lane" in stored else None,
            limits.from_microseconds(int(next_run_at["N"])) if next_run_at else None,
            limits.from_seconds(int(expires_at["N"])) if expires_at else None,
            _read_counts(stored),
        )
    except (KeyError, OverflowError, ValueError):
        return limits.unreadable(_read_key(stored), stored.get("version", {}).get("S"), stored)


def _read_counts(stored: Json) -> dict[str, int]:
    counts = (name for name in stored if name.startswith(COUNT_PREFIX))
    return {name.removeprefix(COUNT_PREFIX): int(stored[name]["N"]) for name in counts}


def _read_key(stored: Json) -> Key:
    return Key(stored["pk"]["S"], stored["sk"]["S"])


def _key(key: Key) -> Json:
    return {"pk": {"S": key.partition}, "sk": {"S": key.sort}}


def _lane_shard(lane: Lane, shard: int) -> Json:
    return {"S": f"{lane}#{shard}"}


def _number(value: int) -> Json:
    return {"N": str(value)}
