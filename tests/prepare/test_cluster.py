"""`corrset prepare --dask`, on two worker processes that listen on loopback only."""

import socket
import threading
import time
from contextlib import nullcontext, suppress

import numpy as np
import pandas as pd
import pytest

from corrset.cli.main import main
from corrset.demo.stars import simulated_photometry
from corrset.readers.prepared import read_prepared

distributed = pytest.importorskip("distributed")

from corrset.prepare.cluster import job, tasks  # noqa: E402

STARS = 90
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def workers():
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as local:
        yield local


@pytest.fixture
def survey(tmp_path, monkeypatch):
    """Partitions by season, so that every star spans several, with a few faults across them."""
    monkeypatch.setattr(job, "STARS_A_PART", 5)
    photometry, catalog = simulated_photometry(STARS, visits=90)
    photometry.loc[[5, 400], "mag"] = 99.99
    photometry.loc[photometry["id"] == "SIM-00007", "band"] = "i"
    season = (photometry["time"] - photometry["time"].min()) // 365
    parts = [part for _, part in photometry.groupby(season)]
    parts[0] = parts[0][parts[0]["id"] != "SIM-00003"]
    repeated = parts[0][:3].assign(mag=parts[0]["mag"][:3] + 0.01)
    parts.append(pd.concat([repeated, repeated.assign(id="sparse")]))
    (tmp_path / "raw").mkdir()
    for number, part in enumerate(parts):
        part.to_parquet(tmp_path / "raw" / f"part-{number}.parquet", index=False)
    catalog[:10].to_csv(tmp_path / "catalog.csv", index=False)

    def run(output, *flags):
        inputs = [tmp_path / "raw", "--catalog", tmp_path / "catalog.csv"]
        return main(["prepare", *map(str, [*inputs, "-o", tmp_path / output, *flags])], None)

    return run


def finished_parts(folder):
    return sorted(folder.glob("*.parts-*/folds-*.parquet"))


def assert_same(folder):
    spread, single = (read_prepared(folder / f"{name}.parquet") for name in ("spread", "single"))
    assert list(spread.ids) == list(single.ids)
    assert np.isfinite(single.rows[:, 0]).sum() > 0.8 * STARS
    np.testing.assert_array_equal(spread.rows, single.rows)
    pd.testing.assert_frame_equal(spread.metadata, single.metadata)
    for field in ("offsets", "times", "values", "errors", "bands"):
        assert list(getattr(spread.readings, field)) == list(getattr(single.readings, field))
    assert spread.preparation.description == single.preparation.description
    assert set(spread.notes) == set(single.notes)
    assert (spread.name, spread.time_kind, spread.quantity) == (single.name, "days", "magnitude")
    assert not list(folder.glob("*.parts-*"))


def stop_after(parts):
    """A stand-in for the progress bar that presses Ctrl-C."""

    def progress(stage, done, total):
        if stage == "Folding parts" and done >= parts:
            raise KeyboardInterrupt

    return lambda: nullcontext(progress)


def test_a_stopped_run_resumes_and_other_options_start_afresh(survey, workers, tmp_path):
    address = workers.scheduler_address
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("corrset.cli.prepare.progress_bar", stop_after(4))
        assert survey("spread.parquet", "--dask", address) == 130
    assert not (tmp_path / "spread.parquet").exists()
    kept = finished_parts(tmp_path)
    assert 4 <= len(kept) < STARS / 5

    assert survey("spread.parquet", "--dask", address, "--use-band", "g") == 0
    assert set(read_prepared(tmp_path / "spread.parquet").metadata["fold_band"].dropna()) == {"g"}

    before = len(finished_parts(tmp_path))
    with distributed.Client(address) as client, distributed.get_task_stream(client) as stream:
        assert survey("spread.parquet", "--dask", address) == 0
    assert sum("fold_part" in str(task["key"]) for task in stream.data) == STARS // 5 + 1 - before
    survey("single.parquet")
    assert_same(tmp_path)


def test_parts_of_inputs_that_have_changed_are_removed(tmp_path):
    (source := tmp_path / "raw.parquet").write_text("old")
    (mine := tmp_path / "out.parquet.parts-list").mkdir()
    arguments = tmp_path / "out.parquet", [source], "settings"
    with suppress(KeyboardInterrupt), job.job_folders(*arguments) as (parts, scratch):
        (parts / "folds-0.parquet").touch()
        (scratch / "spill-0.parquet").touch()
        raise KeyboardInterrupt
    assert set(tmp_path.iterdir()) == {source, mine, parts}
    source.write_text("newer")
    with job.job_folders(*arguments) as (fresh, _):
        assert not list(fresh.iterdir())
    assert set(tmp_path.iterdir()) == {source, mine}


def test_a_cluster_without_workers_says_so_and_gives_up(
    survey, tmp_path, monkeypatch, capsys, caplog
):
    monkeypatch.setattr(tasks, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(tasks, "WORKER_SECONDS", 0.3)
    before = set(tmp_path.iterdir())
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty:
        assert survey("spread.parquet", "--dask", empty.scheduler_address) == 2
        assert f"dask worker {empty.scheduler_address}" in capsys.readouterr().err
    assert caplog.text.count("has no workers") == 1
    assert set(tmp_path.iterdir()) == before


def test_a_bad_partition_is_named(survey, workers, tmp_path, capsys):
    (tmp_path / "raw" / "part-1.parquet").write_bytes(b"PAR1 cut short")
    assert survey("spread.parquet", "--dask", workers.scheduler_address) == 2
    assert "part-1.parquet" in capsys.readouterr().err


def test_only_folding_is_spread(survey, workers, capsys):
    assert survey("spread.parquet", "--dask", workers.scheduler_address, "--compare", "levels") == 2
    assert "without --dask" in capsys.readouterr().err


def test_an_absent_scheduler_gets_a_message(survey, monkeypatch, capsys):
    monkeypatch.setattr(tasks, "CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert survey("spread.parquet", "--dask", f"127.0.0.1:{unused.getsockname()[1]}") == 2
    assert "no Dask scheduler" in capsys.readouterr().err


def test_a_worker_killed_midway_changes_nothing(survey, workers, tmp_path):
    victim = next(iter(workers.workers.values())).process.process
    parts_at_death = []

    def kill():
        deadline = time.monotonic() + 120
        while len(finished_parts(tmp_path)) < 3 and time.monotonic() < deadline:
            time.sleep(0.002)
        workers.sync(victim.kill)
        parts_at_death.append(len(finished_parts(tmp_path)))

    killer = threading.Thread(target=kill)
    killer.start()
    assert survey("spread.parquet", "--dask", workers.scheduler_address) == 0
    killer.join()
    assert not victim.is_alive()
    assert 3 <= parts_at_death[0] < STARS / 5
    survey("single.parquet")
    assert_same(tmp_path)
