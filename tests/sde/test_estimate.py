import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from corrset import CorrsetError, LimitError, estimate_precision
from corrset.demo.plant import DELAYS, FAULT_TIME, plant_network, simulated_plant
from tests.sde import naive

CHAIN = naive.chain(6)


def is_positive_definite(precision):
    root = np.sqrt(np.diag(precision))
    return np.linalg.eigvalsh(precision / np.outer(root, root))[0] > 0


def in_order(matrix):
    return matrix.sort_index().sort_index(axis="columns").to_numpy()


@pytest.fixture(scope="module")
def table():
    return naive.scattered(naive.walks(CHAIN, 30_000, reversion=0.02), noise=0.8)


@pytest.fixture(scope="module")
def fit(table):
    return estimate_precision(table)


def test_asynchronous_sensors_give_their_network_noise_and_reversion(fit):
    assert fit.converged
    assert naive.links(in_order(fit.precision)) == naive.links(CHAIN)
    assert in_order(fit.precision) == pytest.approx(CHAIN, abs=0.1)
    assert fit.noise.to_numpy() == pytest.approx(0.8, rel=0.1)
    assert fit.reversion == pytest.approx(0.02, rel=0.1)
    assert not fit.notes


def test_the_matrices_agree_with_each_other(fit):
    covariance = np.linalg.inv(fit.precision)
    deviations = np.sqrt(np.diag(covariance))
    assert fit.covariance.to_numpy() == pytest.approx(covariance)
    assert fit.correlation.to_numpy() == pytest.approx(
        covariance / np.outer(deviations, deviations)
    )
    for edge in fit.edges().itertuples():
        assert edge.partial_correlation == fit.partial_correlation.loc[edge.sensor, edge.other]
        assert 0 < edge.low < edge.partial_correlation < edge.high < 1


def test_the_path_runs_from_no_links_to_many_and_stays_definite(fit):
    path = fit.path
    assert path["links"].iloc[0] == 0
    assert path["links"].is_monotonic_increasing
    assert path["penalty"].is_monotonic_decreasing
    assert path.loc[path["chosen"], ["penalty", "bic"]].to_numpy().tolist() == [[fit.penalty, 0]]
    for point in path.itertuples():
        moved = fit.at(point.penalty)
        assert len(moved.edges()) == point.links
        assert is_positive_definite(moved.precision)


def test_every_stop_of_the_path_is_the_fit_at_that_penalty(table, fit):
    for penalty in fit.path["penalty"]:
        moved = fit.at(penalty)
        pd.testing.assert_frame_equal(
            moved.edges(), estimate_precision(table, **moved.settings).edges()
        )
        assert moved.penalty == float(f"{penalty:.3g}")
        assert naive.links(fit.preview(penalty).precision) == naive.links(moved.precision)


def test_a_fit_can_be_pickled_and_moved_along_its_path_afterwards(fit):
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.at(0).precision.equals(fit.at(0).precision)
    assert len(pickle.dumps(fit)) == pytest.approx(fit.nbytes, rel=0.3)


@pytest.mark.parametrize("q", [1, 0.5, 0.1])
def test_a_given_penalty_is_used_at_any_power(table, q):
    fits = [estimate_precision(table, penalty=penalty, q=q) for penalty in (0, 20, 1e6)]
    assert [len(fit.edges()) for fit in fits] == [15, 5, 0]
    assert [fit.penalty for fit in fits] == [0, 20, 1e6]


def test_the_dense_brownian_fit_of_synchronous_data_is_the_closed_form():
    rng = np.random.default_rng(0)
    gaps = rng.uniform(0.5, 3, 3000)
    steps = np.diff(naive.walks(CHAIN, 3001)) * np.sqrt(gaps)
    wide = pd.DataFrame(steps.cumsum(axis=1).T).assign(time=gaps.cumsum())
    fit = estimate_precision(wide, dense=True, brownian=True)
    closed_form = (steps[:, 1:] / gaps[1:]) @ steps[:, 1:].T / 2999
    assert fit.covariance.to_numpy() == pytest.approx(closed_form, abs=0.01)
    assert (fit.reversion, fit.noise.max(), len(fit.edges())) == (0, 0, 15)


def test_intervals_cover_the_truth_at_their_level():
    covered = []
    for seed in range(40):
        table = naive.scattered(naive.walks(CHAIN, 5000, seed), seed=seed, noise=0.5)
        low, high = map(in_order, estimate_precision(table).intervals(0.9))
        covered.append(((low <= CHAIN) & (high >= CHAIN))[np.triu_indices(6, 1)])
    assert 0.86 < np.mean(covered) < 0.94


def test_units_of_values_and_time_do_not_matter(table, fit):
    factors = np.where(table["sensor"] == "s2", 1e-6, 1)
    other = estimate_precision(table.assign(time=table.time / 86400, value=table.value * factors))
    assert other.partial_correlation.to_numpy() == pytest.approx(fit.partial_correlation, abs=1e-6)
    assert other.precision.loc["s2", "s2"] == pytest.approx(
        fit.precision.loc["s2", "s2"] * 1e12 / 86400, rel=1e-5
    )


def test_long_wide_and_shuffled_tables_give_one_fit(table, fit):
    wide = table.pivot(index="time", columns="sensor", values="value")
    repeated = pd.concat([table, table[::7]]).sample(frac=1, random_state=0)
    for data in (wide, repeated):
        assert in_order(estimate_precision(data).precision) == pytest.approx(
            in_order(fit.precision), abs=0.01
        )


def test_negatively_correlated_sensors_have_a_negative_link():
    fit = estimate_precision(naive.walks(naive.chain(2, -0.6), 1000))
    assert fit.partial_correlation.iloc[0, 1] == pytest.approx(-0.6, abs=0.07)


def test_independent_sensors_are_said_to_have_no_links():
    fit = estimate_precision(naive.walks(np.eye(10), 1000))
    assert fit.edges().empty
    assert fit.summary.startswith("No links found")
    assert str(fit.notes[-1]).startswith("No links found")


def test_the_simulated_plant_has_its_stated_network():
    fit = estimate_precision(simulated_plant(), between=(None, FAULT_TIME))
    assert naive.links(fit.precision) == naive.links(plant_network())
    assert fit.partial_correlation.to_numpy() == pytest.approx(plant_network(), abs=0.1)
    assert fit.delays[fit.delays != 0].to_dict() == pytest.approx(DELAYS, abs=30)


def test_fits_in_several_threads_agree(table, fit):
    with ThreadPoolExecutor(3) as pool:
        for other in pool.map(estimate_precision, [table] * 3):
            assert other.precision.to_numpy() == pytest.approx(fit.precision)


def test_progress_can_cancel(table):
    def cancel(stage, done, total):
        assert 0 < done < total
        if stage == "Choosing links":
            raise TimeoutError

    with pytest.raises(TimeoutError):
        estimate_precision(table, progress=cancel)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"q": 0}, "`q` must be"),
        ({"penalty": -1}, "`penalty` must be"),
        ({"penalty": 3, "dense": True}, "no penalty"),
        ({"between": (1e6, None)}, "no readings from"),
        ({"between": (50, 10)}, "no readings from"),
        ({"between": "today"}, "pair of times"),
        ({"between": (0, 20)}, "too little data"),
        ({"remove_daily_cycle": True}, "must be dates"),
    ],
)
def test_bad_options_get_a_message(table, options, message):
    with pytest.raises(CorrsetError, match=message):
        estimate_precision(table, **options)


def test_one_sensor_or_too_many_are_refused():
    with pytest.raises(CorrsetError, match="too little data"):
        estimate_precision(naive.walks(np.eye(1), 100))
    with pytest.raises(LimitError):
        estimate_precision(np.zeros((501, 20)))


def test_each_interval_is_centred_on_its_estimate_all_along_the_path():
    rng = np.random.default_rng(0)
    fit = estimate_precision(
        (rng.normal(size=(8, 900)) + rng.normal(size=900)).cumsum(1), factors=0
    )
    for penalty in fit.path["penalty"].iloc[1:]:
        edges = fit.at(penalty).edges()
        for names in (
            "low partial_correlation high",
            "correlation_low correlation correlation_high",
        ):
            below, above = np.diff(np.arctanh(edges[names.split()].to_numpy())).T
            assert below == pytest.approx(above)
            assert below.min() > 0.03
