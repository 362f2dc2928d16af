"""Checking a period, correcting it and saving it, in the library and as a command."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import corrset
from corrset.cli.main import main
from corrset.prepare.stars import survey
from tests.prepare import naive

PERIODS = {"a": 0.61, "b": 2.5, "c; d=": 7.7}


@pytest.fixture(scope="module")
def table():
    tables = [naive.star(name, days, seed=1, count=100) for name, days in PERIODS.items()]
    return pd.concat([*tables, naive.star("noise", 1, np.zeros_like, count=100)])


@pytest.fixture(scope="module")
def stars(table):
    return corrset.Index(corrset.read(table)).collection


def test_the_periodogram_peaks_at_the_chosen_period(stars):
    check = corrset.check_period(stars, "b")
    assert check.chosen == check.period == stars.metadata["period"][1]
    assert check.periodogram().nlargest(1, "power")["period"].item() == pytest.approx(2.5, rel=2e-3)
    marks = {trace.name: trace.x[0] for trace in check.plot().data if trace.mode == "lines+text"}
    assert marks == {"chosen": check.chosen, "runner-up": check.runner_up}
    assert not np.isclose(check.runner_up, [1.25, 2.5, 5], rtol=1e-3).any()


def test_other_folds_can_be_tried(stars):
    check = corrset.check_period(stars, "b")
    trials = [check.at(each) for each in ("half", "twice", "runner-up", 3.1, "3.1")]
    periods = [check.chosen / 2, check.chosen * 2, check.runner_up, 3.1, 3.1]
    assert [trial.period for trial in trials] == periods
    assert check.fold.quality > 0.99 > 0.5 > check.at(3.1).fold.quality
    points = check.to_frame()
    assert np.corrcoef(points["brightness"], naive.sawtooth(points["phase"]))[0, 1] > 0.97
    for bad in (0, -1, np.nan, "thrice", None):
        with pytest.raises(corrset.CorrsetError, match="give a number of days above 0"):
            check.at(bad)


def test_the_search_is_the_runner_up_to_a_wrong_catalogue(table):
    wrong = replace(corrset.read(table), metadata=pd.DataFrame({"period": [0.9, 1, 1, 1]}))
    check = corrset.check_period(wrong, "a")
    assert (check.chosen, check.runner_up) == pytest.approx((0.9, 0.61), rel=1e-3)


def test_a_star_without_a_period_shows_its_best_candidate(stars):
    check = corrset.check_period(stars, "noise")
    assert np.isnan(check.chosen)
    assert check.period == check.runner_up
    assert "no period stands out" in check.plot().layout.title.text
    with pytest.raises(corrset.CorrsetError, match="has no half period"):
        check.at("half")


@pytest.mark.parametrize(
    "periods", [{"b": 5, "c; d=": 15.4}, ["b=5", "c; d==15.4"], "b=5; c; d==15.4"]
)
def test_a_correction_is_used_without_a_new_search(stars, periods, monkeypatch):
    monkeypatch.setattr(survey, "find_period", None)
    corrected = corrset.Index(stars, periods=periods).collection
    assert list(corrected.metadata["period"][:3]) == [stars.metadata["period"][0], 5, 15.4]
    sources = ["search", "corrected", "corrected", "none found"]
    assert list(corrected.metadata["period_source"]) == sources
    assert list(corrected.metadata["period_confidence"].notna()) == [True, False, False, False]
    np.testing.assert_array_equal(corrected.rows[0], stars.rows[0])
    assert np.corrcoef(corrected.rows[1].reshape(2, -1))[0, 1] > 0.9
    assert "Periods corrected: 2" in naive.notes(corrected)


@pytest.mark.parametrize(
    ("periods", "words"),
    [({"z": 1}, "no series with the id 'z'"), ({"a": 0}, "above 0"), (2.5, "ID=DAYS")],
)
def test_bad_corrections_are_refused_before_the_search(table, periods, words, monkeypatch):
    monkeypatch.setattr(survey, "find_period", None)
    with pytest.raises(corrset.CorrsetError, match=words):
        corrset.Index(corrset.read(table), periods=periods)


def test_the_command_saves_a_catalogue_that_replaces_the_search(
    table, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    table.to_csv("stars.csv", index=False)
    assert main(["periods", "stars.csv", "--periods", "b=5", "-o", "periods.csv"], print) == 0
    saved = pd.read_csv("periods.csv")
    assert list(saved["period"]) == pytest.approx([0.61, 5, 7.7, np.nan], rel=1e-3, nan_ok=True)

    monkeypatch.setattr(survey, "find_period", None)
    again = corrset.Index(corrset.read("stars.csv", catalog="periods.csv")).collection
    pd.testing.assert_frame_equal(corrset.period_catalog(again), saved)
    assert main(["periods", "stars.csv", "--catalog", "periods.csv"], print) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    pd.testing.assert_frame_equal(printed, saved, check_dtype=False)


def test_the_command_checks_one_star(table, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table.to_csv("stars.csv", index=False)
    command = ["periods", "stars.csv", "--star", "b", "--period", "4", "--plot", "b.html"]
    assert main(command, print) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines] == ["b:", "chosen", "half", "twice", "runner-up"]
    assert "Folded at 4 d" in (tmp_path / "b.html").read_text(encoding="utf-8")
    assert main(command, print) == 2
    assert "b.html: cannot be written" in capsys.readouterr().err
