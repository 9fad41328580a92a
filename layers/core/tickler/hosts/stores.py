"""The table, the queue and the secrets that the settings name."""

from collections.abc import Mapping
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tickler.app import App
from tickler.clock import Clock
from tickler.domain.lane import Lane
from tickler.logs import fault, log
from tickler.settings import Settings, SettingsError
from tickler.storage.inline import InlineQueue
from tickler.storage.queue import Queue
from tickler.storage.table import Table

if TYPE_CHECKING:
    from aws_lambda_powertools.utilities.parameters import SSMProvider

# A tick lands anywhere in its minute, and one may be missed.
MINUTE_TICK_HORIZON = timedelta(minutes=2)
_SECRETS_CACHED_SECONDS = 300


def database_path(settings: Settings) -> Path:
    if settings.tickler_db:
        return settings.tickler_db
    from platformdirs import user_data_path

    return user_data_path("tickler", appauthor=False) / "tickler.db"


def open_table(settings: Settings, clock: Clock, *, create: bool = True) -> Table:
    if settings.tickler_table and settings.tickler_db:
        raise SettingsError("TICKLER_DB and TICKLER_TABLE are both set. Unset one of them.")
    if settings.tickler_table:
        from tickler.storage.dynamodb import DynamoTable

        return DynamoTable(settings.tickler_table, clock)
    from tickler.storage.sqlite import SqliteTable

    return SqliteTable(database_path(settings), clock, create=create)


def open_queue(settings: Settings, clock: Clock) -> Queue:
    """SQS if the settings name its queues. Otherwise `finish_work` does the work here."""
    urls = {lane: getattr(settings, f"tickler_{lane}_queue") for lane in Lane}
    if not any(urls.values()):
        return InlineQueue(clock)
    if missing := [f"TICKLER_{lane.name}_QUEUE" for lane, url in urls.items() if not url]:
        raise SettingsError(f"{' and '.join(missing)} must be set when another queue is.")
    from tickler.storage.sqs import SqsQueue

    return SqsQueue(urls, clock)


def finish_work(app: App) -> None:
    if isinstance(app.store.queue, InlineQueue):
        app.store.queue.drain(lambda due: app.worker.handle(due))


def keep_time(app: App) -> None:
    """Beat, once any change of the clock has been dealt with. It comes before a tick."""
    from tickler.engine import heartbeat, rewind

    # Other machines share a DynamoDB table, and then it may be this one's clock that is behind.
    if not app.settings.tickler_table:
        rewind.follow_clock(app.store, app.installation)
    heartbeat.beat(app.store)


def with_secrets(*sources: Mapping[str, str]) -> Settings:
    """The settings, filled out from the SSM path that they name, if they name one."""
    settings = Settings.read(*sources)
    if not settings.tickler_secrets_path:
        return settings
    from aws_lambda_powertools.utilities.parameters import GetParameterError

    try:
        secrets = _parameter_store().get_multiple(
            settings.tickler_secrets_path,
            recursive=True,
            decrypt=True,
            max_age=_SECRETS_CACHED_SECONDS,
        )
    except GetParameterError as error:
        log.error("credential_error", extra={"provider": "ssm"} | fault(error))
        raise SettingsError("TICKLER_SECRETS_PATH: the secrets there could not be read") from None
    return Settings.read(*sources, {name: str(value) for name, value in secrets.items()})


@cache
def _parameter_store() -> "SSMProvider":
    from aws_lambda_powertools.utilities.parameters import SSMProvider

    from tickler.storage.aws_session import aws_session

    return SSMProvider(boto3_client=aws_session().client("ssm"))
