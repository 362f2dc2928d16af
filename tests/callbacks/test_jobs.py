import threading

import pytest

from callbacks.jobs import FaultError, Job, Jobs, Pending
from corrset.errors import CorrsetError


class Store(dict):
    set = dict.__setitem__


def test_slow_work_shows_its_progress_and_then_its_result():
    jobs, store, begun, release = Jobs(), Store(), threading.Event(), threading.Event()

    def slow(job):
        job.progress("Halfway", 1, 2)
        begun.set()
        release.wait()
        return "result"

    with pytest.raises(Pending) as pending:
        jobs.result("key", store, Job("Starting", lambda: True), slow, 0)
    begun.wait()
    assert (pending.value.job.stage, pending.value.job.fraction) == ("Halfway", 0.5)
    release.set()
    assert jobs.result("key", store, Job("", lambda: True), pytest.fail, 60) == "result"


def test_work_that_nobody_wants_stops_and_can_start_again():
    jobs, store = Jobs(), Store()

    def work(job):
        job.watch("so far")
        return "result"

    with pytest.raises(Pending):
        jobs.result("key", store, Job("", lambda: False), work, 60)
    assert not store
    assert jobs.result("key", store, Job("", lambda: True), work, 60) == "result"


def test_a_fault_goes_to_the_log_and_not_to_the_visitor(caplog):
    def broken(_):
        raise KeyError("private detail")

    with pytest.raises(FaultError) as fault:
        Jobs().result("key", Store(), Job("", lambda: True), broken, 60)
    assert isinstance(fault.value, CorrsetError)
    assert "private detail" not in str(fault.value)
    assert "private detail" in caplog.text
