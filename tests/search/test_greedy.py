import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba.core import event

import corrset
from corrset.search.greedy import lsh, pairs
from corrset.search.greedy import search as greedy
from corrset.warmup import compile_search
from tests.search import naive
from tests.search.samples import clustered, planted, seeds


@pytest.mark.parametrize("small_bucket", [256, 4])
@settings(max_examples=40)
@given(seeds, st.integers(2, 40), st.floats(-0.5, 0.97), st.integers(1, 12), st.integers(7, 45))
def test_each_method_equals_the_published_listing(small_bucket, seed, k, theta, m, length):
    rows = clustered(seed, 90, length)
    index, matrix = corrset.Index(rows), naive.correlations(rows)
    directions, shifts = lsh.hash_functions(length, seed)
    table = naive.buckets(rows, theta, directions[:m], shifts[:m])
    twins = {
        "greedy-m": naive.greedy_m(matrix, k, theta),
        "greedy-l": naive.greedy_l(matrix, k, theta, table),
        "greedy-l+": naive.greedy_l_plus(matrix, k, theta, table),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "SMALL_BUCKET", small_bucket)
        for method, members in twins.items():
            found = index.find(k, theta, method=method, m=m, seed=seed)
            assert found.members.tolist() == members, method
            assert not found.proven
    assert sorted(index.bucket_sizes(theta, m, seed)) == sorted(map(len, table.values()))


@pytest.mark.parametrize("method", ["greedy-m", "greedy-l", "greedy-l+"])
def test_copies_are_found_at_theta_one(method):
    rows = clustered(0)
    rows[[7, 90]] = rows[3]
    assert corrset.Index(rows).find(5, 1, method=method).members.tolist() == [3, 7, 90]


@pytest.mark.parametrize("method", ["greedy-m", "greedy-l", "greedy-l+"])
def test_pins_and_exclusions_hold(method):
    found = corrset.Index(planted(0)).find(20, 0.7, method=method, m=1, include=4, exclude=[0, 1])
    assert {4} < set(found.members) <= set(range(2, 10))


def test_a_hundred_slider_moves_project_and_compile_nothing(monkeypatch):
    compile_search()
    index = corrset.Index(clustered(0, 1500))
    index.find(method="greedy-l+")
    monkeypatch.setattr(greedy, "projections_of", None)
    monkeypatch.setattr(greedy, "summaries_of", None)
    rng = np.random.default_rng(0)
    with event.install_recorder("numba:compile") as compilations:
        for _ in range(100):
            k, theta, m = rng.integers(2, 60), rng.uniform(0.5, 1), rng.integers(1, 65)
            best = index.find(k, theta)
            assert len(index.find(k, theta, method="greedy-l+", m=m)) <= len(best)
    assert not compilations.buffer
