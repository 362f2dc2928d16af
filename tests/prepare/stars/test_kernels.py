"""Each kernel of the period search and of outbursts, against plain dense algebra."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

from corrset.prepare.stars.evidence import KNEE, fit_model
from corrset.prepare.stars.noise import PROCESSES, RATIOS, RedNoise, _likeliest
from corrset.prepare.stars.outbursts import _rising_errors
from corrset.prepare.stars.periodogram import FrequencyGrid, highest_peaks, periodogram
from corrset.prepare.stars.signal import Signal

seeds = given(st.integers(0, 1000))


def signal_of(seed, count=50):
    random = np.random.default_rng(seed)
    days = np.sort(random.uniform(0, 100, count))
    values = np.sin(days * 2.1) + np.sin(days / 9) + random.normal(0, 0.3, count)
    return Signal(days - days[0], values, random.uniform(0.3, 2, count))


def covariance(signal, rate, c):
    lags = rate * np.abs(signal.days[:, None] - signal.days)
    return np.exp(-lags) * (c[0] + c[1] * lags + c[2] * lags**2 / 2) + np.diag(1 / signal.weights)


def deviance(values, matrix):
    """−2 log likelihood at the best overall scale, less a constant."""
    squares = values @ np.linalg.solve(matrix, values)
    return len(values) * np.log(squares) + np.linalg.slogdet(matrix)[1]


@pytest.mark.parametrize(("count", "size"), [(50, 40_000), (2_500, 5_000), (20, 3)])
def test_the_periodogram_equals_the_direct_sum(count, size):
    days, values, weights = signal_of(0, count)
    grid, places = FrequencyGrid(0.02, 1 / 400, size), np.arange(0, size, 1 + size // 900)
    centred = values - np.average(values, weights=weights)
    sums = np.exp(-2j * np.pi * np.outer(grid.at(places), days)) @ (weights * centred)
    direct = 2 * np.abs(sums) ** 2 / (weights.sum() * (weights @ centred**2))
    power = periodogram(days, values, weights, grid)
    assert len(power) == size
    assert np.sqrt(power[places]) == pytest.approx(np.sqrt(direct), abs=0.01)


@settings(max_examples=20)
@seeds
def test_the_highest_peaks_are_the_sorted_local_maxima(seed):
    power = np.random.default_rng(seed).random(seed % 60, np.float32)
    tops = [top for top in range(1, len(power) - 1) if power[top] == power[top - 1 : top + 2].max()]
    assert list(highest_peaks(power, 7)) == sorted(tops, key=lambda top: -power[top])[:7]


@settings(max_examples=15)
@seeds
def test_the_likeliest_noise_is_that_of_dense_matrices(seed):
    signal, rates = signal_of(seed), np.array([3.0, 0.3, 0.02])
    models = [(rate, tuple(c * r)) for rate in rates for c in PROCESSES for r in RATIOS]
    best = min(models, key=lambda model: deviance(signal.values, covariance(signal, *model)))
    noise = _likeliest(signal, signal.values, rates, RATIOS)
    assert (noise.rate, noise.covariance) == best
    squares = signal.values @ np.linalg.solve(covariance(signal, *best), signal.values)
    assert noise.scale == pytest.approx(squares / 50)


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from(range(3)))
def test_the_evidence_is_that_of_one_dense_gaussian(seed, process):
    signal, frequency = signal_of(seed), 2.1 / (2 * np.pi) / (1 + seed % 3)
    noise = RedNoise(0.1, tuple(4 * PROCESSES[process]), 0.09)
    matrix = covariance(signal, noise.rate, noise.covariance) + 1 / noise.scale
    turns, evidences = 2 * np.pi * frequency * (signal.days[:, None] - signal.days), []
    for order in range(1, 9):
        matrix += np.cos(order * turns) / (noise.scale * order * min(order, KNEE))
        evidences.append(-deviance(signal.values, matrix) / 2)
    model = fit_model(signal, frequency, noise, 8)
    assert model.evidence == pytest.approx(max(evidences))
    assert len(model.harmonics) == 1 + np.argmax(evidences)


def test_the_frequency_step_and_error_match_the_peak_of_the_evidence():
    signal, noise = signal_of(1, 200), RedNoise(0.2, (10.0, 10.0, 0.0), 0.09)
    trials = 2.1 / (2 * np.pi) + np.linspace(-4e-4, 4e-4, 41)
    curve = np.polyfit(trials, [fit_model(signal, f, noise, 1).evidence for f in trials], 2)
    model = fit_model(signal, trials[0], noise, 1)
    error = (-2 * curve[0]) ** -0.5
    assert model.frequency_error == pytest.approx(error, rel=0.1)
    peak = -curve[1] / (2 * curve[0])
    assert trials[0] + model.frequency_step == pytest.approx(peak, abs=error / 4)


@settings(max_examples=20)
@seeds
def test_rising_errors_are_those_of_isotonic_regression(seed):
    _, values, weights = signal_of(seed, 25)
    fits = (isotonic_regression(values[:n], weights=weights[:n]).x for n in range(1, 26))
    errors = [weights[: len(fit)] @ (values[: len(fit)] - fit) ** 2 for fit in fits]
    assert _rising_errors(values, weights) == pytest.approx([0, *errors], abs=1e-9)
