"""Find a star's period: Lomb–Scargle proposes, and the quality of the fold decides.

The highest peak is often a daily alias, or half the period of an eclipsing binary. So the best
peaks and their fractions are each folded and smoothed, and the best fold is refined.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corrset import limits
from corrset.collection import Array
from corrset.prepare.options import PrepareOptions
from corrset.prepare.stars.photometry import FEWEST_TO_FOLD, Photometry
from corrset.prepare.stars.smoothing import WIDTHS, Fit, scores, smooth

SHORTEST_PERIOD = 0.05
OVERSAMPLING = 4
FALSE_ALARMS = 1e-3
# The share of a band's variance that no fold explains, however small its errors.
MISFIT_SHARE = 0.03

PEAKS = 24
FINALISTS = 4
RELATIVES = np.array([1, 2, 3, 1 / 2, 1 / 3])
BINS = 64
SCREENING_WIDTHS = np.array([0.03, 0.01])
# Among so many trials, a flexible curve would fit some wrong fold by luck.
CAUTION = 2.0
# The gain in score, which is twice a log-likelihood, that earns a doubling of the period.
CLEARLY_BETTER = 10
# A trend could follow a true period of fewer cycles than this, and so says nothing against it.
TREND_CYCLES = 150

# A dip shallower than this share of the light is likelier a planet than twin stars.
DEEPEST_TRANSIT = 0.03
# The shape of an eclipse, in shares of the first harmonic; spots skew it by a share of the second.
SHAPE_HARMONICS = 4
LEAST_SHARPNESS = 0.05
SECOND_ECLIPSE = 0.1
STARSPOTS = 0.15


class FrequencyGrid(NamedTuple):
    lowest: float
    step: float
    size: int


@dataclass(frozen=True, eq=False)
class Signal:
    """A star's bands as one series, with times from its first reading."""

    times: Array
    values: Array
    weights: Array

    def fit(self, frequency: float, bins: int = 2 * BINS) -> Fit:
        return smooth(self.times, self.values, self.weights, frequency, bins, WIDTHS, CAUTION)

    def best_near(
        self, frequencies: Array, shifts: Array, bins: int, widths: Array
    ) -> tuple[Array, Array]:
        """The best of the shifted trials around each frequency, and its score."""
        trials = frequencies[:, None] + shifts / self.times[-1]
        found = scores(self.times, self.values, self.weights, trials, bins, widths, CAUTION)
        return trials[np.arange(len(trials)), found.argmin(axis=1)], found.min(axis=1)


def find_period(stars: Photometry, readings: Array, options: PrepareOptions) -> float:
    """The period in days of the star with these readings; NaN if none stands out from noise."""
    shortest = options.min_period or min(SHORTEST_PERIOD, (options.max_period or np.inf) / 10)
    signal = _by_visit(*_merge_bands(stars, readings), shortest / 8)
    if len(signal.times) < FEWEST_TO_FOLD:
        return np.nan
    grid = frequency_grid(signal.times, shortest, options.max_period)
    if grid.size < 3:
        return np.nan
    frequency = _best_fold(signal, _peaks(signal, grid), grid.lowest)
    independent_trials = grid.size / OVERSAMPLING
    fold = signal.fit(frequency)
    if fold.log_chance() > np.log(FALSE_ALARMS / independent_trials):
        return np.nan
    if _is_alias_of_a_trend(signal, frequency, fold):
        return np.nan
    is_deep = np.quantile(stars.brightness[readings], 0.01) < -DEEPEST_TRANSIT
    is_half = is_deep and frequency / 2 >= grid.lowest and _is_half_an_orbit(signal, frequency)
    return (2 if is_half else 1) / frequency


def frequency_grid(times: Array, shortest: float, longest: float | None) -> FrequencyGrid:
    """The frequencies worth trying: at least two cycles seen, and no exact aliases."""
    baseline = times[-1] - times[0]
    highest = 1 / shortest
    cadence = np.median(np.diff(times))
    if np.abs(np.exp(2j * np.pi * times / cadence).mean()) > 0.999:
        highest = min(highest, 0.5 / cadence)
    lowest, step = 1 / (longest or baseline / 2), 1 / (OVERSAMPLING * baseline)
    size = (highest - lowest) / step
    limits.FREQUENCIES.check(size, f"A time span of {baseline:,.0f}")
    return FrequencyGrid(lowest, step, int(size) + 1)


def _merge_bands(stars: Photometry, readings: Array) -> tuple[Array, Array, Array]:
    """Days, values and weights, with the bands scaled alike and their outliers tamed."""
    values, weights = np.zeros((2, len(readings)))
    bands = stars.bands[readings]
    for band in np.unique(bands):
        inside = bands == band
        own = readings[inside]
        ordered = np.sort(stars.brightness[own])
        spare = min(1 + len(own) // 200, len(own) // 8)
        low, high = ordered[spare], ordered[-1 - spare]
        if len(own) < 4 or low == high:
            continue
        tamed = np.clip(stars.brightness[own], low - (high - low) / 4, high + (high - low) / 4)
        tamed -= np.average(tamed, weights=stars.weights[own])
        variance = np.average(tamed**2, weights=stars.weights[own])
        values[inside] = tamed / np.sqrt(variance)
        # A band that is mostly noise counts for little; so does one with no errors (NaN).
        noise_share = np.fmin(np.sort(stars.errors[own])[len(own) // 2] ** 2 / variance, 1)
        weights[inside] = stars.weights[own] / (noise_share + MISFIT_SHARE)
    kept = weights > 0
    days = (stars.times[readings] - stars.times[readings[0]]) / stars.day
    return days[kept], values[kept], weights[kept]


def _by_visit(times: Array, values: Array, weights: Array, instant: float) -> Signal:
    """Average the readings within an `instant`: one look at a star must not count as several."""
    if not len(times):
        return Signal(times, values, weights)
    new_visit = np.diff(times, prepend=-np.inf) > instant
    since_visit = times - times[new_visit][np.cumsum(new_visit) - 1]
    starts = np.flatnonzero(new_visit | (np.diff(since_visit // instant, prepend=0) > 0))
    totals = np.add.reduceat(weights, starts)
    times, values = (np.add.reduceat(weights * part, starts) / totals for part in (times, values))
    return Signal(times - times[0], values, totals / np.diff(starts, append=len(weights)))


def _peaks(signal: Signal, grid: FrequencyGrid) -> Array:
    """The frequencies of the periodogram's highest peaks, highest first."""
    from nifty_ls.finufft import lombscargle

    power = lombscargle(
        signal.times,
        signal.values,
        *grid,
        dy=signal.weights**-0.5,
        nthreads=1,
        fit_mean=False,
        finufft_kwargs={"eps": 1e-3},
    )
    tops = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:]))
    if len(tops) > PEAKS:
        tops = tops[np.argpartition(-power[tops], PEAKS)[:PEAKS]]
    tops = tops[np.argsort(-power[tops])] if len(tops) else np.array([grid.size // 2])
    frequencies: Array = grid.lowest + grid.step * tops
    return frequencies


def _best_fold(signal: Signal, peaks: Array, lowest: float) -> float:
    """The frequency that folds best, among the peaks and those that they may be harmonics of."""
    trials = np.concatenate([peaks, peaks / 2, peaks[:6] / 3, peaks[:6] / 4])
    trials = trials[trials >= lowest]
    trials, found = signal.best_near(trials, np.linspace(-0.12, 0.12, 5), BINS, SCREENING_WIDTHS)
    trials = trials[np.argsort(found)[:FINALISTS]]
    trials, found = signal.best_near(trials, np.linspace(-0.06, 0.06, 7), 2 * BINS, WIDTHS[:7])
    # Any multiple of a period folds well too, so a longer one has to be clearly better.
    trials = trials[found.argmin()] * RELATIVES
    trials = trials[trials >= lowest * 0.9]
    trials, found = signal.best_near(trials, np.linspace(-0.02, 0.02, 5), 4 * BINS, WIDTHS)
    return float(trials[np.argmin(found - CLEARLY_BETTER * np.log2(trials))])


def _is_alias_of_a_trend(signal: Signal, frequency: float, fold: Fit) -> bool:
    """Whether slow change explains the readings better: seen nightly, it folds well at a day."""
    baseline = signal.times[-1]
    trend = signal.fit(0.9 / baseline, 4 * BINS)
    return bool(frequency * baseline > TREND_CYCLES and trend.score < fold.score)


def _is_half_an_orbit(signal: Signal, frequency: float) -> bool:
    """Whether the fold is one eclipse of two: a mirror-symmetric dip, sharper than the peak.

    Twin stars fold as well at half their orbit as at the whole, so only the shape can tell.
    A pulsating star brightens faster than it fades, and is not symmetric.
    """
    orders = np.arange(1, SHAPE_HARMONICS + 1)
    waves = np.exp(2j * np.pi * frequency * np.outer(signal.times, orders))
    root_weights = np.sqrt(signal.weights)
    design = np.c_[waves.real, waves.imag, np.ones(len(waves))] * root_weights[:, None]
    solution, residual, *_ = np.linalg.lstsq(design, signal.values * root_weights)
    if not len(residual):
        return False
    harmonics = solution[:SHAPE_HARMONICS] - 1j * solution[SHAPE_HARMONICS:-1]
    first = harmonics[0]
    noise = np.sqrt(2 * residual[0] / (len(waves) - len(solution)) / signal.weights.sum())
    noise /= abs(first)
    # Seen from the first harmonic's minimum, a symmetric dip has only positive cosine terms.
    shape = -harmonics * np.exp(-1j * orders * np.angle(-first)) / abs(first)
    sharpness, skew = shape[1].real, np.linalg.norm(shape.imag)
    allowed_skew = 3.5 * noise * np.linalg.norm(orders * shape.real) + STARSPOTS * sharpness
    # A second eclipse, half a cycle on, would lift the second harmonic above its neighbours.
    is_one_dip = sharpness < (1 + shape[2].real) / 2 + SECOND_ECLIPSE
    return bool(is_one_dip and sharpness > max(LEAST_SHARPNESS, 2 * noise) and skew < allowed_skew)
