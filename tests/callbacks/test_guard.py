import re
import threading

import pytest

from app import create_app
from callbacks.serving import health
from tests.callbacks.client import wait_until_ready

TOKEN = "a token & more"


@pytest.fixture(scope="module")
def locked(workspace):
    return wait_until_ready(create_app(workspace, token=TOKEN))


@pytest.mark.parametrize("host", ["localhost", "localhost:8050", "127.0.0.1:1", "[::1]:8050"])
def test_loopback_names_are_served(http, host):
    assert http.get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.test", "localhost.other.test", "127.0.0.1.other.test", "[::"]
)
@pytest.mark.parametrize("path", ["/", "/_dash-layout", "/assets/core/style.css", "/healthz"])
def test_foreign_hosts_are_refused(http, host, path):
    assert http.get(path, headers={"Host": host}).status_code == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_neither_upload_nor_ask(http, headers):
    for path in ("/uploads?size=1&count=1", "/_dash-update-component"):
        assert http.post(path, headers=headers).status_code == 403


def test_the_page_itself_may_upload(http):
    headers = {"Origin": "http://localhost"}
    assert http.post("/uploads?size=1&count=1", headers=headers).status_code == 200


def test_the_policy_allows_only_the_servers_own_scripts(http):
    policy = http.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    sources = re.search(r"script-src ([^;]*)", policy)[1].split()
    assert all(source == "'self'" or source.startswith("'sha256-") for source in sources)


def test_large_and_compressed_callbacks_are_refused(http):
    path = "/_dash-update-component"
    assert http.post(path, json={"filler": "x" * 2**21}).status_code == 413
    assert http.post(path, data=b"", headers={"Content-Encoding": "gzip"}).status_code == 415


def test_every_route_but_the_health_check_needs_the_token(locked):
    visitor = locked.server.test_client()
    rules = list(locked.server.url_map.iter_rules())
    assert len(rules) > 10
    for rule in rules:
        path = re.sub(r"<[^>]*>", "x", rule.rule)
        for method in rule.methods:
            status = visitor.open(
                path, method=method, query_string={"token": "wrong é"}
            ).status_code
            assert status == (200 if path == "/healthz" else 403), (method, path)


def test_the_link_trades_its_token_for_a_cookie(locked):
    visitor = locked.server.test_client()
    response = visitor.get("/", query_string={"token": TOKEN, "k": 7})
    assert response.headers["Location"] == "/?k=7"
    assert all("HttpOnly" in cookie for cookie in response.headers.getlist("Set-Cookie"))
    assert visitor.get("/_dash-layout").status_code == 200


def test_scripts_may_send_the_token_as_a_header(locked):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    assert locked.server.test_client().get("/_dash-layout", headers=headers).status_code == 200


def test_the_server_is_not_healthy_until_its_kernels_are_compiled(workspace, monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(health, "compile_all", compiled.wait)
    starting = create_app(workspace)
    assert starting.server.test_client().get("/healthz").status_code == 503
    compiled.set()
    wait_until_ready(starting)
