"""The frontier and groups."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corrset
from corrset.search.exact import search as exact
from tests.search import naive
from tests.search.samples import clustered, few_rows, noise, planted, seeds


@given(few_rows(), st.booleans(), st.booleans())
def test_the_frontier_equals_brute_force(rows, absolute, pinned):
    include = [0] if pinned else []
    frontier = corrset.Index(rows).frontier(9, absolute=absolute, include=include)
    matrix = naive.correlations(rows, absolute)
    assert frontier["k"].tolist() == list(range(2, min(9, len(rows)) + 1))
    assert frontier["proven"].all()
    expected = [naive.best_of_size(matrix, k, include) for k in frontier["k"]]
    assert frontier["min_correlation"].tolist() == pytest.approx(expected, abs=1e-6)


@settings(max_examples=5)
@given(seeds)
def test_the_frontier_equals_single_searches(seed):
    rows = clustered(seed, 600)
    frontier, index = corrset.Index(rows).frontier(70), corrset.Index(rows)
    expected = [index.find(k, -1).min_correlation for k in range(2, 71)]
    assert frontier["min_correlation"].tolist() == pytest.approx(expected, abs=2e-7)


def test_the_frontier_feeds_the_index(monkeypatch):
    index = corrset.Index(clustered(0))
    index.frontier(40)
    monkeypatch.setattr(exact, "polished", None)
    assert index.find(23, 0).proven


def test_a_frontier_cut_short_brackets_the_truth():
    rows = noise(0, 200, 12)
    truth = corrset.Index(rows).frontier(12)["min_correlation"]
    cut = corrset.Index(rows).frontier(12, time_limit=0)
    assert not cut["proven"].any()
    assert ((cut["min_correlation"] > -1) & (cut["min_correlation"] <= truth)).all()
    assert (truth <= cut["upper_bound"]).all()


def test_a_planted_size_is_natural():
    assert corrset.Index(planted(0, 120, size=14)).frontier(18).natural_sizes == [14]


def test_groups_are_of_different_kinds():
    shapes = noise(0, 3, 80)
    kinds = np.repeat([0, 1, 2], [200, 30, 12])
    rows = np.vstack([shapes[kinds] + 0.15 * noise(1, 242, 80), noise(2, 5, 80)])
    groups = corrset.Index(rows).groups(k=20, theta=0.9, count=5)
    assert sorted((len(group), group.family_size) for group in groups) == [
        (12, 12),
        (20, 30),
        (20, 200),
    ]
    assert groups.ungrouped_ids == ["242", "243", "244", "245", "246"]
    assert groups.to_frame()["group"].value_counts().sum() == 52


def test_real_stars(shared):
    stars = corrset.read(shared / "data/folded_stars/folded_stars.npz")
    index = corrset.Index(stars)
    frontier = index.frontier(200).set_index("k")
    optima = pd.read_csv(shared / "reference/optima.csv").query("k <= 200 and theta == -1")
    optima = optima[optima["file"].str.startswith("folded")].set_index("k")["min_correlation"]
    assert frontier["proven"].all()
    assert frontier["min_correlation"][optima.index].tolist() == pytest.approx(
        list(optima), abs=2e-6
    )
    groups = index.groups(k=50, theta=0.95, count=5)
    assert groups.to_frame()["class"].nunique() == 3
