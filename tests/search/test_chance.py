"""The chance level and its surrogates."""

import numpy as np
import pandas as pd
import pytest
from scipy import fft

import corrset
from corrset.demo.stars import simulated_photometry
from corrset.search.chance import level, surrogates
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

    assert sum(corrset.Index(null(s)).chance(6, seed=s).beyond_chance for s in range(100)) <= 4


def dated(rows, step):
    return pd.DataFrame(rows.T, pd.date_range("2024-01-01", periods=rows.shape[1], freq=step))


@pytest.mark.parametrize(
    ("step", "length", "points", "name"),
    [("h", 96, 24, "day"), ("D", 140, 7, "week"), ("W", 209, 365.25 / 7, "year")],
)
def test_the_calendar_alone_is_not_beyond_chance(step, length, points, name):
    cycle = 2 * np.sin(2 * np.pi * np.arange(length) / points)

    def verdict(rows):
        index = corrset.Index(dated(rows + cycle, step))
        return index.chance(index.find(3, -1))

    assert sum(verdict(noise(seed, 12, length)).beyond_chance for seed in range(4)) == 0
    related = noise(0, 12, length)
    related[:3] = related[0] + 0.3 * noise(1, 3, length)
    assert verdict(related).beyond_chance
    assert f"with the same average {name}" in verdict(related).summary


def test_a_longer_search_of_noise_does_not_beat_its_surrogates(monkeypatch):
    search = level._best_of

    def cut_short(*arguments):
        return level.Reached(search(*arguments).correlation - 0.2, proven=False)

    monkeypatch.setattr(level, "_best_of", cut_short)
    rows = noise(0, 100, 200)
    index = corrset.Index(rows)
    verdict = index.chance(index.find(6, -1))
    assert verdict.observed > verdict.bound
    assert not verdict.beyond_chance
    rows[:6] += noise(1, 1, 200)
    index = corrset.Index(rows)
    assert index.chance(index.find(6, -1)).beyond_chance


def test_a_size_that_cannot_be_built_in_time_is_cut_for_data_and_surrogates_alike():
    index = corrset.Index(noise(0, 600, 40))
    verdict = index.chance(500, time_limit=0.001)
    assert verdict.k == level.SMALLEST_CUT
    assert verdict.observed == pytest.approx(np.mean(verdict.surrogates), abs=0.04)
    assert not verdict.beyond_chance


def test_two_twins_are_never_rotated_alike():
    rows = noise(0, 5, 30)
    rows[1] = rows[0] + 0.01 * rows[1]
    assert corrset.Index(rows).chance(2).beyond_chance


def test_a_daily_job_of_varying_size_is_no_link_once_the_day_is_removed():
    def is_beyond(seed):
        job = np.tile(np.arange(24) == 3, 4) * np.repeat(20 + 9 * noise(seed, 12, 4), 24, axis=1)
        table = dated(job + noise(seed + 10, 12, 96), "h")
        return corrset.Index(table, remove_daily_cycle=True, keep_outliers=True).chance(3)

    assert not any(is_beyond(seed).beyond_chance for seed in range(3))


def test_aligned_curves_get_no_verdict():
    photometry, _ = simulated_photometry(count=12)
    verdict = corrset.Index(photometry).chance(3)
    assert verdict.beyond_chance is None
    assert "aligning" in verdict.summary
    assert verdict.to_dict()["level"] is None
    assert verdict.plot().data


def test_series_chosen_on_the_atlas_get_no_verdict():
    index = corrset.Index(noise(0, 60, 30))
    cluster = index.atlas().to_frame()["cluster"].mode()[0]
    assert index.chance(3, where={"atlas.cluster": int(cluster)}).beyond_chance is None
