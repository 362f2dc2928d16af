"""The server behind nginx, set up with the lines in the manual, under a name of its own."""

import re
import socket
import subprocess
from pathlib import Path

import pytest
import requests

from corrset.server.uploads import PIECE_BYTES

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "container.md"
# This is only sent in headers, and never looked up.
NAME = "corrset.test:8443"
SETTINGS = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off; client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    server { listen 127.0.0.1:%d; %s }
}
"""


@pytest.fixture(scope="module")
def nginx(installed):
    return installed("nginx")


@pytest.fixture
def ask(nginx, server, tmp_path):
    """Sends a request through the proxy, as one visitor."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    location = re.search("```nginx(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    settings = SETTINGS % (port, location.replace(":8050", f":{server.port}"))
    (tmp_path / "nginx.conf").write_text(settings)
    visitor, cookies = requests.Session(), {}
    visitor.trust_env = False
    # The first request may come before nginx listens.
    retry = requests.adapters.Retry(connect=10, backoff_factor=0.02)
    visitor.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))

    def request(method, path, origin=NAME, **more):
        headers = {"Host": NAME, "Origin": f"https://{origin}"}
        more |= {"headers": headers, "cookies": cookies, "allow_redirects": False}
        answer = visitor.request(method, f"http://127.0.0.1:{port}{path}", **more)
        cookies.update(answer.cookies)
        visitor.cookies.clear()
        return answer

    command = [nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process, visitor:
        yield request
        process.terminate()


def test_the_token_is_traded_for_a_cookie_and_the_page_loads(ask, server):
    assert ask("GET", "/healthz").text == "ready"
    assert ask("GET", "/").status_code == 403
    assert ask("GET", f"/?token={server.token}&k=7").headers["Location"] == "/?k=7"
    page = ask("GET", "/?k=7").text
    assert f":{server.port}" not in page
    files = re.findall(r'<script src="([^"]+)"', page)
    assert len(files) > 5
    assert {ask("GET", path).status_code for path in [*files, "/_dash-layout"]} == {200}


def test_whole_pieces_are_uploaded_and_other_sites_are_refused(ask, server):
    ask("GET", f"/?token={server.token}")
    begin = f"/uploads?size={2 * PIECE_BYTES}&count=1"
    assert ask("POST", begin, origin="elsewhere.test").status_code == 403
    upload = f"/uploads/{ask('POST', begin).json()['key']}"
    for offset in (0, PIECE_BYTES):
        piece = ask("PUT", f"{upload}?name=big.csv&offset={offset}", data=b"1" * PIECE_BYTES)
        assert piece.status_code == 200
    assert ask("POST", upload).status_code == 200
    assert ask("DELETE", upload).status_code == 200
