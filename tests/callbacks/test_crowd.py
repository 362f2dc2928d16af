"""A real server under hard questions, and under a file that is saved over."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import corrset
from app import create_app
from corrset import inplace
from corrset.server.jobs import LONG_WORKERS
from corrset.server.workspace import Workspace
from tests.browser.driver import WAIT_SECONDS, server_process
from tests.callbacks.client import Client, Remote, families, wait_until_ready

PAGES = 12


def test_twelve_hard_questions_wait_their_turn_within_bounded_memory(tmp_path):
    # Noise has no tight sets, so each of these proofs would run to its time limit.
    np.save(path := tmp_path / "noise.npy", np.random.default_rng(0).standard_normal((10_000, 100)))
    views = [{"k": 300 + 50 * page, "theta": -1, "time_limit": 3000} for page in range(PAGES)]
    with server_process(path, "--no-token") as (server, link), ThreadPoolExecutor(PAGES) as pool:
        pages = [Client(Remote(link.rstrip("/"))) for _ in range(PAGES + 1)]
        process, memory, deadline = psutil.Process(server.pid), [], time.monotonic() + WAIT_SECONDS

        def ask(page, view):
            memory.append(process.memory_info().rss)
            assert time.monotonic() < deadline
            return page.send("answer", {"page": page.page, "view": view})

        def waiting():
            replies = list(pool.map(ask, pages, views))
            assert all(reply["state"] in ("pending", "partial") for reply in replies)
            places = (reply["message"] for reply in replies if reply["state"] == "partial")
            return sum(message.startswith("Waiting for the server") for message in places)

        while waiting() < PAGES - LONG_WORKERS:
            pass
        while ask(pages[-1], {"k": 2, "theta": 0.4})["state"] != "done":
            waiting()
        assert max(memory) < 2.5e9
        server.terminate()
        # Without its own way out, the server would go on for the questions' whole time limit.
        assert server.wait(30) == 0


@pytest.mark.parametrize("count", [120, 30])
def test_a_large_file_that_is_saved_over_is_read_again(tmp_path, monkeypatch, count):
    monkeypatch.setattr(inplace, "COPIED_BYTES", 0)
    monkeypatch.setattr("corrset.readers.files.arrays.MOST_BYTES_LOADED", 0)
    np.save(path := tmp_path / "rows.npy", families())
    with Workspace([str(path)]) as workspace:
        client = Client(wait_until_ready(create_app(workspace)).server.test_client())
        before = client.members(k=5)
        np.save(path, other := families(count, seed=1))
        assert client.members(k=5) == corrset.Index(other).find(5).ids != before
