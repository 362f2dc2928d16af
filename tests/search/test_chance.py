"""The chance level and its surrogates."""

import numpy as np
import pandas as pd
import pytest
from scipy import fft

import corrset
from corrset.search.chance import surrogates
from tests.search.samples import noise


@pytest.mark.parametrize(
    ("scramble", "kept"),
    [
        (surrogates.rotated, np.sort),
        (surrogates.rotated, lambda rows: abs(fft.rfft(rows))),
        (surrogates.rotated_steps, lambda rows: np.sort(np.diff(rows))),
        (surrogates.random_signs, lambda rows: abs(fft.dct(rows))),
    ],
)
def test_surrogates_keep_what_they_say(scramble, kept):
    rows = noise(0, 5, 65).cumsum(axis=1)
    surrogate = scramble(rows, np.random.default_rng(0))
    assert np.allclose(kept(surrogate), kept(rows))
    assert not np.allclose(surrogate - surrogate[:, :1], rows - rows[:, :1], atol=0.5)


def test_a_looped_wave_is_the_same_wave_at_another_phase():
    waves = np.tile(np.sin(2 * np.pi * np.arange(100) / 37), (8, 1))
    looped = surrogates.looped(waves, np.random.default_rng(0))
    assert np.allclose(looped[:, 2:] + looped[:, :-2], 2 * np.cos(2 * np.pi / 37) * looped[:, 1:-1])
    assert np.ptp(looped[:, 0]) > 1


def test_random_walks_are_within_chance_and_a_planted_group_is_beyond():
    walks = noise(0, 500, 250).cumsum(axis=1)
    verdict = corrset.Index(walks).chance(10)
    assert verdict.observed > 0.8
    assert not verdict.beyond_chance
    assert verdict == corrset.Index(walks).chance(10)
    walks[:10] = walks[0] + 0.05 * walks[0].std() * noise(1, 10, 250)
    index = corrset.Index(walks)
    assert index.chance(index.find(10)).beyond_chance


def test_null_data_is_rarely_called_beyond_chance():
    def null(seed):
        steps = noise(seed, 100, 64)
        smooth = sum(np.roll(steps, lag, axis=1) for lag in range(8))
        drifting = (steps + 0.3 * noise(seed + 100, 100, 1)).cumsum(axis=1)
        return (steps, steps.cumsum(axis=1), smooth, drifting, np.exp(2 * steps))[seed % 5]

    assert sum(corrset.Index(null(s)).chance(6, seed=s).beyond_chance for s in range(100)) <= 10
