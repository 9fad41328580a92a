from contextlib import closing

import pytest

from tests.fakes.aws import FakeAws
from tests.fakes.clock import FakeClock
from tests.fakes.table import MemoryTable
from tickler.storage.dynamodb import DynamoTable
from tickler.storage.sqlite import SqliteTable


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
def dynamodb(aws, clock):
    return DynamoTable(aws.stack.table_name, clock)


@pytest.fixture
def memory(clock):
    return MemoryTable(clock)


@pytest.fixture(params=["sqlite", "dynamodb", "memory"])
def table(request):
    return request.getfixturevalue(request.param)
