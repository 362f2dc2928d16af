import numpy as np
import pytest

from app import create_app
from corrset.server.workspace import Workspace
from tests.callbacks.client import Client, families, wait_until_ready


@pytest.fixture(scope="session")
def rows_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "rows.npy"
    np.save(path, families())
    return path


@pytest.fixture(scope="session")
def workspace(rows_file):
    with Workspace([str(rows_file)]) as opened:
        yield opened


@pytest.fixture(scope="session")
def dashboard(workspace):
    return wait_until_ready(create_app(workspace))


@pytest.fixture
def http(dashboard):
    return dashboard.server.test_client()


@pytest.fixture
def client(http):
    return Client(http)


@pytest.fixture
def stranger(dashboard):
    return Client(dashboard.server.test_client())
