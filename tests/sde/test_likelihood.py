import numpy as np
import pytest

from corrset.sde.likelihood import filters
from corrset.sde.likelihood.model import Model
from corrset.sde.sensors.series import Sensor
from tests.sde import naive


def reading_times(kind, size, rng):
    if kind == "together":
        return [np.sort(rng.uniform(0, 30, 25))] * size
    if kind == "tied":
        return [np.sort(rng.choice(40, 18, replace=False)) * 0.7 for _ in range(size)]
    return [np.sort(rng.uniform(i % 3 * 4, 30, 240 // size + i % 5)) for i in range(size)]


def example(kind, size, noisy, reversion):
    rng = np.random.default_rng(size)
    times = reading_times(kind, size, rng)
    values = [np.cumsum(rng.normal(size=len(t)) * np.diff(t, prepend=0) ** 0.5) for t in times]
    mixing = rng.normal(size=(size, 2 * size))
    model = Model(mixing @ mixing.T / size, noisy * rng.uniform(0.05, 0.5, size), reversion)
    sensors = [Sensor(str(i), t, v) for i, (t, v) in enumerate(zip(times, values, strict=True))]
    return sensors, model


@pytest.mark.parametrize("reversion", [0.0, 1e-3, 0.4, 60.0])
@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("size", [2, 5, 14])
@pytest.mark.parametrize("kind", ["apart", "tied", "together"])
def test_value_and_gradient_match_the_dense_twin(kind, size, noisy, reversion):
    sensors, model = example(kind, size, noisy, reversion)
    score = filters.likelihood_of(sensors)(model, parts=3)

    def twin(covariance=0, noise=0, rate=0):
        times, values = [s.times for s in sensors], [s.values for s in sensors]
        moved = model.covariance + covariance + 0j, model.noise + noise, reversion + rate
        return naive.log_likelihood(times, values, *moved)

    rng = np.random.default_rng(0)
    direction, louder = rng.normal(size=(size, size)), rng.normal(size=size)
    direction += direction.T
    assert score.value == pytest.approx(twin().real, rel=1e-10)
    expected = naive.slope(lambda step: twin(covariance=step * direction))
    assert np.vdot(score.covariance, direction) == pytest.approx(expected, rel=1e-8)
    expected = naive.slope(lambda step: twin(noise=step * louder))
    assert score.noise @ louder == pytest.approx(expected, rel=1e-8)
    if reversion:
        expected = naive.slope(lambda step: twin(rate=step))
        assert score.reversion == pytest.approx(expected, rel=1e-8, abs=1e-8)


@pytest.mark.parametrize("parts", [1, 4])
def test_recomputing_the_gains_changes_nothing(monkeypatch, parts):
    sensors, model = example("apart", 5, True, 0.4)
    kept = filters.Asynchronous(sensors)(model, parts)
    monkeypatch.setattr(filters, "GAIN_BYTES", 8 * 5 * 31)
    recomputed = filters.Asynchronous(sensors)(model, parts)
    for field in ("value", "parts", "noise", "reversion", "exposure"):
        assert getattr(recomputed, field) == pytest.approx(getattr(kept, field), rel=1e-9)


def test_both_filters_agree_on_what_synchronous_readings_can_tell():
    sensors, model = example("together", 5, True, 0.4)
    general, fast = filters.Asynchronous(sensors)(model), filters.Synchronous(sensors)(model)
    assert fast.exposure == pytest.approx(general.exposure)
    assert fast.noise_information == pytest.approx(general.noise_information)
