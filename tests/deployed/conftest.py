"""One installed `corrset serve`, with a token and a port of its own, as in a container."""

import os
import shutil
import socket
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.browser.driver import server_process


@pytest.fixture(scope="package")
def server():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = Path(sysconfig.get_path("scripts"), "corrset"), "serve"
    settings = {"program": program, "environment": {"CORRSET_TOKEN": "sesame"}}
    with server_process("--port", port, **settings) as (process, link):
        yield SimpleNamespace(pid=process.pid, port=port, link=link, token="sesame")


@pytest.fixture
def closed_port():
    """A loopback port that refuses connections, and that nothing else can take meanwhile."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


@pytest.fixture(scope="package")
def installed():
    """Finds a program. Its absence skips the test, or fails it if CI is set."""

    def find(name):
        path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
        return path or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}")

    return find
