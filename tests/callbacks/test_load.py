"""Many visitors at once, over HTTP, under the workqueue layer that tests/conftest.py sets."""

import gc
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
import waitress

from app import THREADS, create_app
from corrset import Index
from corrset.server.workspace import Workspace
from tests.callbacks.client import Client, Remote, families, wait_until_ready, wide_table

CLIENTS, REQUESTS = 8, 2000
PANELS = ["answer", "answer", "members", "detail", "hashing", "heatmap", "groups", "frontier"]


@pytest.fixture
def served(tmp_path):
    """The data's path, and the address of a fresh server for it."""
    np.save(path := tmp_path / "rows.npy", families(600, 128))
    with Workspace([str(path)]) as workspace:
        app = wait_until_ready(create_app(workspace))
        server = waitress.create_server(app.server, host="127.0.0.1", port=0, threads=THREADS)
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        yield path, f"http://127.0.0.1:{server.effective_port}"
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: waitress.wasyncore.close_all(server._map))
        thread.join()


def essence(client, panel, view):
    """A panel's reply without the parts that state how long it took."""
    if panel == "frontier":
        # Its figure marks the chance level only once that is known.
        client.ask("chance", **view)
    reply = client.ask(panel, **view)
    assert reply["state"] == "done", reply
    shown = dict(reply["properties"])
    if panel == "answer":
        shown["headline"] = shown["headline"]["children"][0]
    if panel == "hashing":
        shown = shown["hashing"]["children"][0]["props"]["children"][0]
    return hash(repr(shown))


def resident():
    gc.collect()
    return psutil.Process().memory_info().rss


def test_eight_clients_get_the_serial_answers_while_a_file_loads(served):
    path, address = served
    pick = random.Random(0).choice
    views = [
        {
            "k": pick(range(2, 60)),
            "theta": pick([0.5, 0.9, 0.99, 0.999]),
            "method": pick(["exact", "exact", "greedy-m", "greedy-l", "greedy-l+"]),
            "m": pick([None, 4, 9]),
            "exclude": pick([[], [], ["3"]]),
        }
        for _ in range(30)
    ]
    plan = [(pick(PANELS), pick(range(len(views)))) for _ in range(REQUESTS)]
    with Workspace([str(path)]) as alone:
        serial = Client(wait_until_ready(create_app(alone)).server.test_client())
        expected = {(panel, n): essence(serial, panel, views[n]) for panel, n in set(plan)}
    table = wide_table([f"s{n}" for n in range(40)], length=2000).to_csv(index=False).encode()

    def visit(steps):
        client = Client(Remote(address))
        for panel, n in steps:
            assert essence(client, panel, views[n]) == expected[panel, n], (
                panel,
                views[n],
            )

    def load(visits):
        client = Client(Remote(address))
        while True:
            key = client.upload({"table.csv": table})
            assert len(client.members(data=key, k=5, theta=0)) == 5
            client.http.delete(f"/uploads/{key}")
            if all(each.done() for each in visits):
                return

    memory = []
    for half in (plan[: REQUESTS // 2], plan[REQUESTS // 2 :]):
        with ThreadPoolExecutor(CLIENTS + 1) as pool:
            visits = [pool.submit(visit, half[n::CLIENTS]) for n in range(CLIENTS)]
            for future in [*visits, pool.submit(load, visits)]:
                future.result()
        memory.append(resident())
    assert memory[1] - memory[0] < 60e6


def test_identical_requests_in_flight_are_computed_once(served, monkeypatch):
    searches, find = Counter(), Index.find
    arrived = threading.Barrier(CLIENTS + 1)

    def held(index, k, **options):
        searches[k] += 1
        arrived.wait(120)
        return find(index, k, **options)

    def visit(_):
        client, view = Client(Remote(served[1])), {"k": 33}
        assert client.send("members", {"page": client.page, "view": view})["state"] == "pending"
        arrived.wait(120)
        return tuple(client.members(**view))

    monkeypatch.setattr(Index, "find", held)
    with ThreadPoolExecutor(CLIENTS) as pool:
        assert len(set(pool.map(visit, range(CLIENTS)))) == 1
    assert searches == {33: 1}


def test_a_long_proof_shows_its_best_set_and_stops_when_the_slider_moves_on(client, monkeypatch):
    find, stopped = Index.find, threading.Event()

    def endless(index, k, watch, **options):
        found = find(index, k, **options)
        if k != 41:
            return found
        try:
            while True:
                watch(found)
                time.sleep(0.01)
        finally:
            stopped.set()

    monkeypatch.setattr(Index, "find", endless)
    # A time limit of its own, so that no other test has left this answer in the shared cache.
    request = {"page": client.page, "view": {"k": 41, "theta": -1, "time_limit": 1234}}
    while (reply := client.send("answer", request))["state"] == "pending":
        pass
    assert reply["state"] == "partial"
    assert len(reply["properties"]["curves"]["figure"]["data"][0]["meta"]["ids"]) == 41
    assert not stopped.is_set()
    client.ask("answer", k=42)
    assert stopped.wait(60)
