import threading
import time
from contextlib import suppress

import pytest

from corrset.errors import CorrsetError, option, spelling_options
from corrset.server import jobs as queue
from corrset.server.jobs import FaultError, Job, Jobs, Pending
from corrset.server.labels import as_field


class Store(dict):
    keep = dict.__setitem__


class Asker:
    def __init__(self):
        self.jobs, self.store = Jobs(), Store()

    def __call__(self, key, compute, patience=60, wants=lambda: True, page="page", leads=True):
        job = Job(key, "Starting", compute, self.store, leads)
        return self.jobs.result(job, page, wants, patience)

    def pending(self, key, compute, **more):
        with pytest.raises(Pending) as pending:
            self(key, compute, 0, **more)
        return pending.value


class Endless:
    """Work that goes on until it is released or stopped, and counts how much of it runs at once."""

    def __init__(self):
        self.running, self.most, self.released = set(), 0, threading.Event()

    def __call__(self, job):
        self.running.add(job.key)
        self.most = max(self.most, len(self.running))
        try:
            while not self.released.wait(0.002):
                job("Proving", 1, 2)
        finally:
            self.running.discard(job.key)
        return job.key


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture
def ask(monkeypatch):
    monkeypatch.setattr(queue, "TRIAL_SECONDS", 0.02)
    yield (asker := Asker())
    asker.jobs.close()


def test_slow_work_shows_its_progress_and_then_its_result(ask):
    job = ask.pending("key", work := Endless()).job
    eventually(lambda: (job.stage, job.fraction) == ("Proving", 0.5))
    work.released.set()
    assert ask("key", pytest.fail) == "key"


def test_work_stops_once_no_page_wants_it_and_can_start_again(ask):
    work, wanted = Endless(), {"first": True, "second": True}
    for page in wanted:
        ask.pending("key", work, page=page, wants=lambda page=page: wanted[page])
    eventually(lambda: work.running)
    wanted["second"] = False
    time.sleep(0.05)
    assert work.running
    wanted["first"] = False
    eventually(lambda: not work.running)
    assert not ask.store
    work.released.set()
    assert ask("key", work) == "key"


def test_a_crowd_of_hard_questions_waits_its_turn_and_a_quick_one_gets_through(ask):
    work, keys = Endless(), [f"hard {number}" for number in range(12)]
    for key in keys:
        ask.pending(key, work)
    assert ask("quick", lambda job: "answer") == "answer"

    def places():
        return sorted(ask.pending(key, work).ahead or 0 for key in keys)

    eventually(lambda: places() == [0, 0, *range(2, 12)])
    assert work.most == queue.WORKERS
    work.released.set()
    assert [ask(key, work) for key in keys] == keys


def test_a_silent_pages_job_gives_way_to_one_that_waits(ask, monkeypatch):
    monkeypatch.setattr(queue, "SILENCE_SECONDS", 0.3)
    work = Endless()
    silent = [ask.pending(key, work).job for key in "ab"]
    eventually(lambda: all(job.is_long for job in silent))
    time.sleep(0.4)
    assert work.running == {"a", "b"}
    eventually(lambda: ask.pending("c", work).job.is_long and "c" in work.running)


def test_side_work_pauses_while_a_slider_is_answered(ask, monkeypatch):
    monkeypatch.setattr(queue, "TRIAL_SECONDS", 400)
    slider, order = Endless(), []

    def side(job):
        order.append("side begins")
        job("Tracing", 0, 1)
        return order.append("side goes on") or "traced"

    ask.pending("slider", slider)
    ask.pending("side", side, leads=False)
    eventually(lambda: order)
    time.sleep(0.05)
    assert order == ["side begins"]
    slider.released.set()
    assert ask("side", side) == "traced"


def test_closing_stops_all_work(ask):
    work = Endless()
    for key in "abcd":
        ask.pending(key, work)
    ask.jobs.close()
    eventually(lambda: not work.running)
    with suppress(Pending):
        ask("e", pytest.fail, 0.05)
    assert not ask.store


def test_the_queue_has_an_end(ask, monkeypatch):
    monkeypatch.setattr(queue, "MOST_WAITING", 2)
    held = threading.Event()
    for key in range(queue.WORKERS + 2):
        ask.pending(str(key), lambda job: held.wait())
    with pytest.raises(CorrsetError, match="too many questions"):
        ask("one more", pytest.fail)
    held.set()


def test_an_error_in_a_job_names_the_pages_field(ask):
    def refusing(job):
        raise CorrsetError(f"Set {option('date_order', 'day-first')}.")

    with spelling_options(as_field), pytest.raises(CorrsetError, match="“Date order: day-first”"):
        ask("key", refusing)


def test_a_fault_goes_to_the_log_and_not_to_the_visitor(ask, caplog):
    def broken(job):
        raise KeyError("private detail")

    with pytest.raises(FaultError) as fault:
        ask("key", broken)
    assert "private detail" not in str(fault.value)
    assert "private detail" in caplog.text
