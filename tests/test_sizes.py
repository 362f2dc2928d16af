"""Every size gets a result or one clear message."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

import corrset
from corrset import inplace
from corrset.compute import kernels
from tests.search.samples import noise, planted


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_rows_that_do_not_fit_in_memory_get_one_message(tmp_path):
    np.save(tmp_path / "short.npy", noise(0, 2900, 16))
    code = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (6 * 10**9, 6 * 10**9)); "
        "from corrset.cli.main import main; sys.exit(main(sys.argv[1:], print))"
    )
    command = [sys.executable, "-c", code, "find", tmp_path / "short.npy", "--length", "1000000"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("corrset: There is not enough memory")
    assert len(done.stderr.splitlines()) == 1


def test_large_rows_of_small_integers_are_searched_in_place(monkeypatch):
    monkeypatch.setattr(inplace, "COPIED_BYTES", 0)
    rows = np.round(15 * planted(0, 301, 121)).astype(np.int8)
    index = corrset.Index(rows)
    assert np.shares_memory(index.collection.rows, rows)
    assert index.find(10).min_correlation == pytest.approx(np.corrcoef(rows[:10]).min())


def test_rows_past_the_longest_length_are_refused():
    with pytest.raises(corrset.LimitError, match="1,000,001 is past the limit"):
        corrset.Index(np.ones((2, 1_000_001), np.int8))


def test_kernels_are_not_saved_on_a_full_disk(monkeypatch):
    usage = shutil.disk_usage(".")
    assert kernels._code_folder.__wrapped__("corrset.inplace")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
    assert not kernels._code_folder.__wrapped__("corrset.inplace")
