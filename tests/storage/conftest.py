import sqlite3
from contextlib import closing

import pytest

from tests.fakes.aws import FakeAws
from tests.fakes.clock import FakeClock
from tests.fakes.table import MemoryTable
from tickler.storage.dynamodb import DynamoTable
from tickler.storage.sqlite import SqliteTable

# The layout of the first files, which has to keep working.
WITHOUT_ROWID = """
CREATE TABLE items (
    pk TEXT NOT NULL, sk TEXT NOT NULL, version TEXT NOT NULL, body TEXT NOT NULL,
    format INTEGER NOT NULL, lane TEXT, next_run_at INTEGER, expires_at INTEGER, counts TEXT,
    shard INTEGER, PRIMARY KEY (pk, sk)
) WITHOUT ROWID;
CREATE INDEX next_run_at ON items (lane, shard, next_run_at) WHERE shard IS NOT NULL;
PRAGMA application_id = 1416326258;
PRAGMA user_version = 1;
"""


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture(scope="package")
def moto_server():
    with FakeAws() as server:
        yield server


@pytest.fixture
def aws(moto_server, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", moto_server.url)
    moto_server.empty()
    return moto_server


@pytest.fixture
def sqlite(tmp_path, clock):
    with closing(SqliteTable(tmp_path / "tickler.db", clock)) as table:
        yield table


@pytest.fixture
def early_sqlite(tmp_path, clock):
    with closing(sqlite3.connect(tmp_path / "early.db")) as db:
        db.executescript(WITHOUT_ROWID)
    with closing(SqliteTable(tmp_path / "early.db", clock)) as table:
        yield table


@pytest.fixture
def dynamodb(aws, clock):
    return DynamoTable(aws.stack.table_name, clock)


@pytest.fixture
def memory(clock):
    return MemoryTable(clock)


@pytest.fixture(params=["sqlite", "early_sqlite", "dynamodb", "memory"])
def table(request):
    return request.getfixturevalue(request.param)
