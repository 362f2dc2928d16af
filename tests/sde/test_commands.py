import json

import numpy as np
import pandas as pd
import pytest

import corrset
from corrset.cli.main import main
from tests.sde import naive

SPLIT = "2024-01-03 12:00"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    rows = naive.walks(naive.chain(4), 7200)
    rows[0, 3600:] = rows[0, 3599] + naive.walks(np.eye(1), 3600, seed=1)
    table = naive.scattered(rows, 0.5)
    table["time"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(table["time"], unit="min")
    path = tmp_path_factory.mktemp("sensors") / "plant.csv"
    table.to_csv(path, index=False)
    return str(path)


@pytest.fixture
def run(capsys, file):
    def run(command, *options):
        status = main([command, file, *options], start_server=None)
        return status, *capsys.readouterr()

    return run


def test_precision_prints_the_librarys_fit_and_the_settings_that_reproduce_it(run, file):
    printed = json.loads(
        run("precision", "--json", "--q", "0.5", "--between", "2024-01-01", SPLIT)[1]
    )
    settings = {k: v for k, v in printed["settings"].items() if k not in ("files", "catalog")}
    fit = corrset.estimate_precision(corrset.read(file), **settings)
    assert printed["sensors"] == list(fit.sensors)
    for matrix in ("precision", "correlation", "partial_correlation"):
        assert np.array(printed[matrix]) == pytest.approx(getattr(fit, matrix))
    assert (settings["q"], len(printed["edges"]), printed["converged"]) == (0.5, 3, True)


def test_precision_lists_links_for_people(run):
    status, out, _ = run("precision")
    assert status == 0
    assert out.startswith("3 links among 4 sensors")
    assert len(out.splitlines()) == 5


def test_changes_ranks_sensors(run):
    printed = json.loads(run("changes", "--split", SPLIT, "--json")[1])
    assert set(list(printed["scores"])[:2]) == set(printed["changed"]) == {"s0", "s1"}
    assert printed["alarm"]
    assert run("changes", "--split", SPLIT)[1].startswith("Alarm: 2 of 4 sensors changed")


def test_changes_gives_a_timeline(run):
    options = "--timeline", "--split", SPLIT, "--window", "30h", "--step", "29h"
    printed = json.loads(run("changes", *options, "--json")[1])
    assert printed["alarms"] == [False, False, True, True]
    assert len(printed["scores"]["s0"]) == len(printed["ends"]) == 4
    assert run("changes", *options)[1].startswith("Alarm in 2 of 4 windows")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["changes"], "--split"),
        (["changes", "--split", "soon"], "write it as"),
        (["changes", "--split", "2030-01-01"], "The data run from 2024-01-01"),
        (["precision", "--q", "2"], "q must be"),
    ],
)
def test_bad_input_exits_with_one_message(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert message in err
