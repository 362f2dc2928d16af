"""What many sensors share is a factor, and only the rest is links."""

import numpy as np
import pytest

from corrset import CorrsetError, estimate_precision
from tests.sde import naive

SIZE = 10
LOADINGS = np.linspace(0.8, 1.6, SIZE)[:, None]
LINKS = np.eye(SIZE)
LINKS[[0, 1, 4, 7], [1, 0, 7, 4]] = -0.4, -0.4, 0.35, 0.35
COVARIANCE = np.linalg.inv(LINKS) + LOADINGS @ LOADINGS.T


@pytest.fixture(scope="module")
def rows():
    return naive.walks(np.linalg.inv(COVARIANCE), 6000)


@pytest.mark.parametrize("share", [1, 0.5])
def test_a_factor_and_the_links_beside_it_are_recovered(share):
    false_links = 0
    for seed in range(1, 5):
        rows = naive.walks(np.linalg.inv(COVARIANCE), 6000, seed)
        fit = estimate_precision(naive.scattered(rows, share, 100 + seed))
        assert naive.links(fit.precision) >= naive.links(LINKS)
        assert fit.precision.to_numpy() == pytest.approx(LINKS, abs=0.25)
        assert fit.factors.to_numpy() == pytest.approx(LOADINGS, abs=0.1)
        assert "1 common factor" in fit.summary
        false_links += fit.link_count - 2
    assert false_links <= 3


def test_the_matrices_add_up(rows):
    fit = estimate_precision(rows)
    whole = np.linalg.inv(fit.precision) + fit.factors @ fit.factors.T
    assert fit.covariance.to_numpy() == pytest.approx(whole)
    assert fit.whole_precision.to_numpy() == pytest.approx(np.linalg.inv(whole))


@pytest.mark.parametrize("own", ["walk", "noise"])
def test_clones_have_one_factor_and_no_links(own):
    rng = np.random.default_rng(1)
    noise = 0.7 * rng.normal(size=(15, 1000))
    template = np.outer(rng.uniform(0.7, 1.3, 15), rng.normal(size=1000).cumsum())
    fit = estimate_precision(template + (noise.cumsum(axis=1) if own == "walk" else noise))
    assert (fit.link_count, fit.factors.shape[1]) == (0, 1)
    assert "in common" in str(fit.notes[-1])


def test_two_groups_of_clones_have_two_factors():
    loadings = np.kron(np.eye(2), np.ones((8, 1)))
    fit = estimate_precision(naive.walks(np.linalg.inv(np.eye(16) + loadings @ loadings.T), 2000))
    assert (fit.link_count, fit.factors.shape[1]) == (0, 2)


def test_twins_among_clones_are_a_link_and_do_not_take_the_factor():
    rng = np.random.default_rng(2)
    steps = rng.normal(size=(14, 2000)) + 0.7 * rng.normal(size=2000)
    steps[1] = steps[0] + 0.15 * rng.normal(size=2000)
    fit = estimate_precision(steps.cumsum(axis=1))
    assert (naive.links(fit.precision), fit.factors.shape[1]) == ({(0, 1)}, 1)


def test_a_hub_is_a_sensor_and_no_factor():
    hub = np.eye(8)
    hub[0, 1:] = hub[1:, 0] = -0.33
    fit = estimate_precision(naive.walks(hub, 3000))
    assert fit.factors.shape == (8, 0)
    assert naive.links(fit.partial_correlation.abs() > 0.1) == naive.links(hub)


def test_the_number_of_factors_can_be_given(rows):
    assert estimate_precision(rows, factors=2).factors.shape == (SIZE, 2)
    for plain in ({"factors": 0}, {"brownian": True}, {"dense": True}):
        fit = estimate_precision(rows, **plain)
        assert fit.factors.empty
        assert fit.link_count > 2 * SIZE
    for factors, message in ((-1, "whole number"), (1.5, "whole number"), (9, "too many")):
        with pytest.raises(CorrsetError, match=message):
            estimate_precision(rows, factors=factors)


def test_intervals_beside_a_factor_cover_the_truth():
    deviations = np.sqrt(COVARIANCE.diagonal())
    truth, links, correlations = COVARIANCE / np.outer(deviations, deviations), [], []
    for seed in range(40):
        fit = estimate_precision(naive.walks(np.linalg.inv(COVARIANCE), 800, seed), max_delay=0)
        low, high = (limit.to_numpy() for limit in fit.correlation_intervals(0.9))
        correlations.append(((low <= truth) & (truth <= high))[np.triu_indices(SIZE, 1)])
        for edge in fit.edges(0.9).itertuples():
            links.append(edge.low <= -LINKS[int(edge.sensor), int(edge.other)] <= edge.high)
    assert np.mean(links) > 0.8
    assert np.mean(correlations) > 0.85
