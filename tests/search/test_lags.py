import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corrset
from corrset.collection import Preparation, Prepared
from corrset.plots.lags import lag_order
from corrset.search.similarity.shifted import bounded, pairs
from tests.search import naive
from tests.search.samples import clustered, few_rows, noise, seeds, thetas
from tests.search.test_exact import assert_right


def on_slots(rows, slots):
    """Rows on clock time whose columns skip the times in gaps."""
    ids = pd.Index([str(n) for n in range(len(rows))])
    return Prepared(ids, rows=rows, preparation=Preparation("test", 60.0 * slots, "time"))


@st.composite
def lagged_cases(draw):
    """Few rows, a max_lag and the columns' slots. Some rows are shifted copies, or partly flat."""
    rows, rng = draw(few_rows()), np.random.default_rng(draw(seeds))
    if draw(st.booleans()):
        rows = np.hstack([np.repeat(rows[:, :1], 6, axis=1), rows])
    if draw(st.booleans()):
        rows = np.array([np.roll(row, rng.integers(3)) for row in rows])
    length = rows.shape[1]
    slots = np.arange(length)
    if length > 8 and draw(st.booleans()):
        slots[rng.integers(1, length) :] += rng.integers(1, 4)
        return rows, int(rng.integers(1, 3)), slots
    return (
        rows,
        "any" if length < 4 or rng.random() < 0.4 else rng.integers(1, length // 2 + 1),
        slots,
    )


@pytest.mark.usefixtures("search_mode")
@settings(max_examples=100)
@given(lagged_cases(), st.integers(2, 8), thetas, st.booleans(), st.booleans())
def test_equals_brute_force(case, k, theta, absolute, constrained):
    rows, max_lag, slots = case
    matrix, shifts = naive.lagged_correlations(rows, max_lag, absolute, slots)
    chosen = {"include": [len(rows) - 1], "exclude": [0]} if constrained else {}
    index = corrset.Index(on_slots(rows, slots))
    found = index.find(k, theta, max_lag=max_lag, absolute=absolute, **chosen)
    assert_right(found, matrix, k, theta, **chosen)
    if constrained and len(found):
        # Opposite shifts can tie, so the signs are left to the planted delays.
        assert found.lags.abs().tolist() == (60 * abs(shifts[-1, found.members])).tolist()


def drifting(seed, count, length, most):
    rng = np.random.default_rng(seed)
    rows = clustered(seed, count, length, noise=rng.choice([0.02, 0.3]))
    signs, moves = rng.choice([-1, 1], count), rng.integers(-most, most + 1, count)
    return np.array(
        [s * np.roll(row, move) for row, s, move in zip(rows, signs, moves, strict=True)]
    )


@settings(max_examples=10)
@given(seeds, st.sampled_from([3, 30, "any"]), st.booleans())
def test_nothing_is_better_across_many_tiles(seed, max_lag, absolute):
    rows = drifting(seed, 200, 70, 35 if max_lag == "any" else 4)
    matrix, _ = naive.lagged_correlations(rows, max_lag, absolute)
    index = corrset.Index(rows)
    for k in (6, 3):
        found = index.find(k, -1, max_lag=max_lag, absolute=absolute)
        assert found.proven
        assert found.min_correlation == pytest.approx(naive.weakest(matrix, found.members))
        assert not naive.has_clique(matrix > found.min_correlation + 1e-6, k)
    assert found.ids == corrset.Index(rows).find(3, -1, max_lag=max_lag, absolute=absolute).ids


@pytest.mark.parametrize("max_lag", [40, "any"])
def test_levels_are_the_same_by_sketch_and_by_fft(max_lag, monkeypatch):
    rows = np.vstack([drifting(0, 70, 200, 30), noise(0, 20, 200), np.tile([0, 1], (2, 100))])
    rows[3, 0] = 1e7

    def every_pair():
        similarity = corrset.Index(rows).find(2, max_lag=max_lag).answer.similarity
        return similarity.pairs(corrset.Index(rows)._engine.sketch).matches_within(
            np.arange(len(rows))
        )

    correlations, shifts = every_pair()
    matrix, _ = naive.lagged_correlations(rows, max_lag)
    assert correlations == pytest.approx(matrix, abs=1e-7)
    assert np.array_equal(correlations, correlations.T)
    assert shifts[-1, -2] == 0
    for module in (bounded, pairs):
        monkeypatch.setattr(module, "SHORTLIST_ROOM", 0)
    assert np.array_equal(every_pair().correlations, correlations)


def delayed_sensors(count=2000):
    """Minute readings of one signal, 0, 7 and 19 minutes late, with an outage and a stranger."""
    signal = np.convolve(noise(0, 1, count + 100)[0], np.ones(3), "same")
    delays = {"source": 0, "near": 7, "far": 19}
    columns = {name: signal[50 - delay :][:count] for name, delay in delays.items()}
    times = pd.date_range("2024-03-01", periods=count, freq="min")
    frame = pd.DataFrame(columns | {"stranger": noise(1, 1, count)[0]}, times)
    return (frame + 0.2 * noise(2, count, 4)).drop(times[[*range(500, 545), *range(900, 1300)]])


@pytest.mark.parametrize("max_lag", [45, "45min", pd.Timedelta(minutes=45), "0.75H"])
def test_planted_delays_come_back_in_real_time(max_lag):
    index = corrset.Index(delayed_sensors())
    assert not len(index.find(3, 0.8))
    found = index.find(4, 0.8, max_lag=max_lag, include="near")
    assert found.lags.to_dict() == {"source": -420, "near": 0, "far": 720}
    assert found.to_frame()["lag"].tolist() == found.lags.tolist()
    assert found.summary.endswith(
        "proven best with near pinned, at lags of up to 45 samples (45 minutes)"
    )
    dots = lag_order(found)["data"][0]
    assert (dots["customdata"], dots["x"].tolist()) == (["source", "near", "far"], [-7, 0, 12])
    assert pd.DataFrame(found.shapes().T).corr().min(axis=None) > 0.95
    assert abs(np.corrcoef(found.shapes(aligned=False))[0, 1]) < 0.2


def test_the_frontier_and_groups_take_lags():
    shapes = noise(0, 2, 64).cumsum(axis=1)
    rows = np.array([np.roll(shapes[n % 2], 5 * n) for n in range(12)]) + 0.02 * noise(1, 12, 64)
    index, (matrix, _) = corrset.Index(rows), naive.lagged_correlations(rows, "any")
    expected = [naive.best_of_size(matrix, k) for k in range(2, 9)]
    assert index.frontier(8, max_lag="any")["min_correlation"].tolist() == pytest.approx(
        expected, abs=1e-6
    )
    families = [group.family.tolist() for group in index.groups(3, 0.99, max_lag="any")]
    assert sorted(families) == [[0, 2, 4, 6, 8, 10], [1, 3, 5, 7, 9, 11]]


@pytest.mark.parametrize("max_lag", [10, "any"])
def test_noise_with_lags_is_not_beyond_chance(max_lag):
    indexes = [corrset.Index(noise(seed, 40, 48)) for seed in range(40)]
    verdicts = [index.chance(4, max_lag=max_lag) for index in indexes]
    # At any lag, four of the first eight seeds happen to hold sets from noise's top 1%.
    assert sum(verdict.beyond_chance for verdict in verdicts) <= len(verdicts) / 8
    assert verdicts[0].level > indexes[0].chance(4).level


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_lag": 25}, "at most 24 samples"),
        ({"max_lag": 10**30}, "at most 24 samples"),
        ({"max_lag": -1}, "whole number"),
        ({"max_lag": 1.5}, "whole number"),
        ({"max_lag": "soon"}, "a duration such as 2h"),
        ({"max_lag": "2h"}, "not compared on clock time"),
        ({"max_lag": 3, "method": "greedy-m"}, "use the exact method"),
    ],
)
def test_a_bad_lag_gets_one_clear_message(settings, message):
    with pytest.raises(corrset.CorrsetError, match=message):
        corrset.Index(clustered(0, 20)).find(**settings)


def test_lags_that_clock_time_cannot_give_are_refused():
    index = corrset.Index(delayed_sensors())
    for max_lag, message in (("any", "gaps in time"), ("10s", "less than one step")):
        with pytest.raises(corrset.CorrsetError, match=message):
            index.find(max_lag=max_lag)
    uneven = np.random.default_rng(0).uniform(1, 9, 50).cumsum()
    with pytest.raises(corrset.CorrsetError, match="evenly spaced"):
        corrset.Index(on_slots(noise(0, 3, 50), uneven)).find(max_lag=2)


def test_reference_optima(shared):
    for file, queries in pd.read_csv(shared / "reference/lag_optima.csv").groupby("file"):
        index = corrset.Index(corrset.read(shared / "data" / file))
        for query in queries.itertuples():
            found = index.find(query.k, max_lag=query.max_lag)
            assert (found.proven, len(found)) == (True, query.k), query
            assert found.min_correlation == pytest.approx(query.min_correlation, abs=2e-6), query
