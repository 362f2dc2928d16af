"""The Dockerfile's own health check, pointed at a process of the test's in place of process 1."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

DOCKERFILE = Path(__file__).resolve().parents[2] / "Dockerfile"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the container runs Linux")


def check(pid, **variables):
    _, *arguments, first = json.loads(
        re.search("HEALTHCHECK.* CMD (.*)", DOCKERFILE.read_text())[1]
    )
    assert first == "1"
    command = [sys.executable, *arguments, str(pid)]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@contextmanager
def stand_in(port):
    """The id of a process that only has a server's command line."""
    command = [sys.executable, "-c", "import sys; sys.stdin.read()", "serve", f"--port={port}"]
    with subprocess.Popen([*command, "--host", "0.0.0.0"], stdin=subprocess.PIPE) as process:
        yield process.pid


class Starting(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(503)


def test_it_passes_on_another_port_with_a_proxy_set(server, closed_port):
    proxy = f"http://127.0.0.1:{closed_port}"
    result = check(server.pid, HTTP_PROXY=proxy, http_proxy=proxy, NO_PROXY="", no_proxy="")
    assert (result.returncode, result.stderr) == (0, "")


def test_it_fails_while_nothing_listens(closed_port):
    with stand_in(closed_port) as pid:
        result = check(pid)
    assert result.returncode == 1
    assert result.stderr.startswith("The server does not answer")


def test_it_fails_while_the_server_is_starting():
    with HTTPServer(("127.0.0.1", 0), Starting) as starting, stand_in(starting.server_port) as pid:
        Thread(target=starting.handle_request, daemon=True).start()
        result = check(pid)
    assert (result.returncode, result.stderr) == (1, "The server is not ready: status 503\n")
