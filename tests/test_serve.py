import socket
import subprocess
import sys
from unittest.mock import Mock

import pytest
import requests

from corrset import CorrsetError
from corrset.cli import serve
from tests.browser.driver import APP, serving


def bound_to(host):
    return Mock(getsockname=lambda: (host, 8050))


def test_help_imports_neither_dash_nor_numpy():
    command = [sys.executable, "-X", "importtime", APP, "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--no-browser" in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"dash", "numpy", "flask"}


def test_only_the_examples_on_loopback_go_without_a_token(monkeypatch):
    monkeypatch.setenv(serve.TOKEN_VARIABLE, "")
    private, public = ("127.0.0.1", "::1"), ("0.0.0.0", "::", "192.0.2.1")
    assert [serve.access_token(bound_to(host), False) for host in private] == [None, None]
    tokens = {serve.access_token(bound_to(host), False) for host in public}
    tokens |= {serve.access_token(bound_to(host), True) for host in private}
    assert len(tokens) == 5
    assert all(len(token) >= 32 for token in tokens)


def test_the_token_can_be_turned_off_on_loopback_alone():
    assert serve.access_token(bound_to("127.0.0.1"), True, no_token=True) is None
    with pytest.raises(CorrsetError, match="only on a loopback"):
        serve.access_token(bound_to("0.0.0.0"), True, no_token=True)


def test_the_link_is_one_that_a_browser_can_open():
    assert serve.link(bound_to("0.0.0.0"), "a&b") == "http://localhost:8050/?token=a%26b"
    assert serve.link(bound_to("::1"), None) == "http://[::1]:8050/"


def test_a_busy_port_gets_one_message():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(CorrsetError, match="--port"),
    ):
        serve.listen(*taken.getsockname())


def test_a_token_from_the_environment_locks_the_server_and_uploads_go_when_it_stops(tmp_path):
    visitor = requests.Session()
    visitor.trust_env = False
    environment = {serve.TOKEN_VARIABLE: "sesame", "TMPDIR": str(tmp_path)}
    with serving("--example", "plant", environment=environment) as link:
        address, _, query = link.partition("?")
        assert query == "token=sesame"
        assert visitor.get(address).status_code == 403
        assert visitor.get(link).status_code == 200
        key = visitor.post(f"{address}uploads?size=3&count=1").json()["key"]
        visitor.put(f"{address}uploads/{key}?name=mine.csv", data=b"abc")
        assert list(tmp_path.rglob("mine.csv"))
    assert not list(tmp_path.iterdir())
