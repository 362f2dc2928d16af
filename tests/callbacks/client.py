"""Talks to the server as the page does, without a browser."""

import json
import secrets
import time
from functools import partialmethod

import numpy as np
import pandas as pd
import requests

from corrset.server.uploads import PIECE_BYTES

HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "</script><script>alert(2)</script>",
    '=HYPERLINK("x")',
    "it's; $(touch pwned)",
    "-rf %{y}",
    "4295806720123456789",
    "007",
    "NA",
]


def families(count=120, length=64, seed=0):
    """Three shapes, each with noisy copies: one series a row."""
    random = np.random.default_rng(seed)
    shapes = random.standard_normal((3, length)).cumsum(axis=1)
    noise = random.standard_normal((count, length)) * random.uniform(0.1, 1, (count, 1))
    return shapes[np.arange(count) % 3] + noise


def wide_table(names, length=400, seed=0):
    """Series that share most of their moves, under a time column."""
    random = np.random.default_rng(seed)
    moves = random.standard_normal((length, 1)) + 0.3 * random.standard_normal((length, len(names)))
    times = pd.date_range("2024-01-01", periods=length, freq="min", name="time")
    return pd.DataFrame(moves.cumsum(axis=0), times, names).reset_index()


def wait_until_ready(app):
    while app.server.test_client().get("/healthz").status_code != 200:
        time.sleep(0.05)
    return app


class Client:
    """One page. `http` is a Flask test client, or anything with the same methods."""

    def __init__(self, http):
        self.http, self.page = http, secrets.token_hex(4)

    def send(self, panel, request):
        """One request's reply, in which "properties" holds what it would show."""
        body = {
            "output": f"{panel}-reply.data",
            "outputs": {"id": f"{panel}-reply", "property": "data"},
            "inputs": [{"id": f"{panel}-request", "property": "data", "value": request}],
            "changedPropIds": [f"{panel}-request.data"],
        }
        headers = {"Content-Type": "application/json"}
        response = self.http.post("/_dash-update-component", data=json.dumps(body), headers=headers)
        assert response.status_code == 200, response.text
        return json.loads(response.text)["response"][f"{panel}-reply"]["data"]

    def ask(self, panel, detail=None, **view):
        """Ask until the panel is done or has failed."""
        while True:
            reply = self.send(panel, {"page": self.page, "view": view, "detail": detail})
            if reply["state"] in ("done", "error"):
                return reply

    def members(self, **view):
        reply = self.ask("answer", **view)
        assert reply["state"] == "done", reply
        return reply["facts"]["members"]

    def export(self, file, **view):
        reply = self.ask("export", file, **view)
        assert reply["state"] == "done", reply
        return reply["properties"]["download"]["data"]["content"]

    def upload(self, files, extending=""):
        """The key of a finished upload of {name: bytes}."""
        size = sum(map(len, files.values()))
        begun = self.http.post(f"/uploads?size={size}&count={len(files)}&extending={extending}")
        key = json.loads(begun.text)["key"]
        for name, content in files.items():
            for offset in range(0, len(content) or 1, PIECE_BYTES):
                piece = content[offset : offset + PIECE_BYTES]
                sent = self.http.put(f"/uploads/{key}?name={name}&offset={offset}", data=piece)
                assert sent.status_code == 200
        assert self.http.post(f"/uploads/{key}").status_code == 200
        return key


class Remote:
    """A visitor's connection to the server under test."""

    def __init__(self, address):
        self.address, self.session = address, requests.Session()
        self.session.trust_env = False

    def send(self, method, path, **content):
        return self.session.request(method, self.address + path, **content)

    post, put, delete = (
        partialmethod(send, "POST"),
        partialmethod(send, "PUT"),
        partialmethod(send, "DELETE"),
    )
