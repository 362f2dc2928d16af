"""Prepared files that earlier releases wrote keep opening whole."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from corrset import Index, read
from corrset.prepare.rows import prepare
from corrset.readers.prepared import write_prepared
from tests.readers import naive


def test_format_1():
    """Release 0.1.0 folded three simulated stars, each a sine in magnitudes, into this file."""
    stars = read(Path(__file__).parent / "stored/format1.parquet")
    assert list(stars.ids) == ["007", "b", "c"]
    assert stars.metadata[["class", "period"]].to_numpy().tolist() == [
        ["RRab", 0.6],
        ["CEP", 2.5],
        ["CEP", 3.1],
    ]
    assert (stars.quantity, stars.preparation.axis_kind) == ("magnitude", "phase")
    assert stars.to_frame().groupby("id").size().tolist() == [23, 24, 24]
    assert "placeholders such as 99.99: 1" in naive.notes(stars)
    np.testing.assert_allclose(stars.rows[0, :3], [0.44239765, 0.39922342, 0.2876118])
    assert Index(stars).find(3, 0.5).min_correlation == pytest.approx(0.998883, abs=2e-6)


def test_the_released_samples_give_their_results(shared):
    cases = json.loads((shared / "released/expected.json").read_text())
    assert cases
    for name, expected in cases.items():
        data = read(shared / "released" / name)
        found = Index(data).find(3, -1)
        assert (len(data), list(data.metadata)) == (expected["series"], expected["metadata"])
        assert set(found.ids) == set(expected["best_3"])
        assert found.min_correlation == pytest.approx(expected["min_correlation"], abs=2e-6)


def test_readings_that_were_set_aside_are_kept(tmp_path):
    values = np.random.default_rng(0).normal(20, 1, (300, 3))
    values[50:60, 1] = -200
    days = pd.date_range("2024-01-01", periods=300, freq="h")
    prepared = prepare(read(pd.DataFrame(values, days)))
    write_prepared(prepared, tmp_path / "a.parquet")
    assert len(prepared.preparation.set_aside) == 10
    stored = read(tmp_path / "a.parquet").preparation.set_aside
    assert stored.to_dict("list") == prepared.preparation.set_aside.to_dict("list")
