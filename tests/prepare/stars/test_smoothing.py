import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrset.prepare.stars.smoothing import scores, smooth
from tests.prepare import naive


@settings(max_examples=30)
@given(st.integers(0, 1000), st.sampled_from([0.01, 0.02, 0.04]), st.sampled_from([64, 100]))
def test_spline_equals_the_dense_periodic_solution(seed, width, bins):
    random = np.random.default_rng(seed)
    times, weights = random.uniform(0, 50, 150), random.uniform(0.2, 2, 150)
    values = naive.sawtooth(times * 1.3) + random.normal(0, 0.1, 150)
    fit = smooth(times, values, weights, 1.3, bins, np.array([width]))
    curve, parameters = naive.circular_spline(times * 1.3 % 1, values, weights, bins, width)
    residuals = values - curve[(times * 1.3 % 1 * bins).astype(int)]
    spread = values - np.average(values, weights=weights)
    assert fit.curve == pytest.approx(curve, abs=1e-3)
    assert fit.parameters == pytest.approx(parameters, rel=1e-3)
    assert fit.unexplained == pytest.approx(
        weights @ residuals**2 / (weights @ spread**2), rel=1e-3
    )


def test_noisier_folds_are_smoothed_more():
    random = np.random.default_rng(0)
    times, noise = random.uniform(0, 50, 400), random.normal(size=400)
    clean, noisy = (
        smooth(times, naive.sawtooth(times) + size * noise, np.ones(400), 1.0, 256)
        for size in (0.005, 0.3)
    )
    assert clean.parameters > 2 * noisy.parameters


def test_scores_are_those_of_single_fits():
    times = np.random.default_rng(0).uniform(0, 50, 100)
    fold = (times, naive.sawtooth(times), np.ones(100))
    frequencies, widths = np.array([[0.7, 1.0], [1.9, 2.0]]), np.array([0.03, 0.01])
    singly = [smooth(*fold, frequency, 64, widths, 2.0).score for frequency in frequencies.flat]
    assert scores(*fold, frequencies, 64, widths, 2.0).ravel() == pytest.approx(singly)


def test_noise_seldom_looks_significant():
    random = np.random.default_rng(0)
    chances = [
        smooth(random.random(60), random.normal(size=60), np.ones(60), 1.0, 256).log_chance()
        for _ in range(1000)
    ]
    assert np.mean(np.exp(chances) < 0.01) < 0.03
