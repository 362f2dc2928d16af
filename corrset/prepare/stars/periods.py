"""Find a star's period: periodograms propose, and the evidence against red noise decides."""

from typing import NamedTuple

import numpy as np

from corrset import limits
from corrset.prepare.options import PrepareOptions
from corrset.prepare.stars.candidates import PEAK_WIDTH, SAME_FOLD, best_folds, slow_peaks
from corrset.prepare.stars.contest import Contest
from corrset.prepare.stars.doubling import is_half_the_period
from corrset.prepare.stars.evidence import Model
from corrset.prepare.stars.periodogram import FrequencyGrid
from corrset.prepare.stars.photometry import FEWEST_READINGS, LightCurve, median
from corrset.prepare.stars.signal import Signal, signal_of

SHORTEST_PERIOD = 0.05
OVERSAMPLING = 4
# A period is given when its odds against red noise alone are 20 to 1.
LEAST_LOG_ODDS = np.log(20)
# A multiple of a period folds as well as the period itself, so it must be clearly better.
MULTIPLE_LOG_ODDS = 2.0
RELATIVES = np.array([2, 3, 1 / 2, 1 / 3])
# A fold at these multiples of a frequency shows the same cycle, and so is no runner-up.
SAME_CYCLE = np.array([2, 1, 1 / 2, 1 / 3, 1 / 4])
# Noise whose wandering part has less than this share of the white part's variance is white.
LEAST_RED = 0.05
# A cycle with less than this share of the drift's variance would not show in any fold. In space
# photometry such a ripple comes from the instrument.
RIPPLE_SHARE = 0.005


class PeriodSearch(NamedTuple):
    """A star's period in days, which is NaN if none stands out from noise.

    `confidence` is the period's probability among the other candidates and red noise alone.
    `runner_up` is the best candidate that is not the period, its half or a multiple of it.
    """

    period: float = np.nan
    confidence: float = np.nan
    runner_up: float = np.nan


def search_inputs(star: LightCurve, options: PrepareOptions) -> tuple[Signal, FrequencyGrid] | None:
    """The series and the frequencies that are searched, or None if there are too few of either."""
    shortest = options.min_period or min(SHORTEST_PERIOD, (options.max_period or np.inf) / 10)
    signal = signal_of(star, shortest / 8)
    if len(signal.days) < FEWEST_READINGS or not np.ptp(signal.values):
        return None
    span, highest = signal.days[-1], 1 / shortest
    cadence = median(np.diff(signal.days))
    # Evenly spaced readings cannot tell a frequency above Nyquist's from its alias.
    if np.abs(np.exp(2j * np.pi * signal.days / cadence).mean()) > 0.999:
        highest = min(highest, 0.5 / cadence)
    lowest, step = 1 / (options.max_period or span / 2), 1 / (OVERSAMPLING * span)
    size = (highest - lowest) / step
    limits.FREQUENCIES.check(size, f"A time span of {span:,.0f} days")
    return (signal, FrequencyGrid(lowest, step, int(size) + 1)) if size >= 2 else None


def find_period(star: LightCurve, options: PrepareOptions) -> PeriodSearch:
    """Search the range that `options` give, or from 0.05 days to half the time span."""
    inputs = search_inputs(star, options)
    if inputs is None:
        return PeriodSearch()
    contest = Contest(*inputs)
    is_red = contest.null.noise.covariance[0] > LEAST_RED
    _enter_candidates(contest, is_red)
    ranked = sorted(contest.models, key=contest.log_odds, reverse=True)
    best = _fundamental(contest, ranked)
    if contest.log_odds(best) < LEAST_LOG_ODDS or (is_red and _is_lost_in_drift(contest, best)):
        return PeriodSearch(runner_up=1 / ranked[0].frequency if ranked else np.nan)

    frequency = best.frequency
    if frequency / 2 >= contest.grid.lowest and is_half_the_period(
        contest.signal, max(star.bands, key=len), best
    ):
        frequency /= 2
    rivals = _rivals(contest, ranked, best.frequency)
    log_odds = np.array([contest.log_odds(model) for model in (best, contest.null, *rivals)])
    confidence = np.exp(log_odds[0] - np.logaddexp.reduce(log_odds))
    others = _rivals(contest, rivals, *(frequency * SAME_CYCLE))
    runner_up = 1 / others[0].frequency if others else np.nan
    return PeriodSearch(1 / frequency, float(confidence), runner_up)


def _enter_candidates(contest: Contest, is_red: bool) -> None:
    signal, grid, red_noise = contest.signal, contest.grid, contest.null.noise
    folds = best_folds(signal, grid)
    if len(folds):
        contest.enter(folds[0], signal, contest.noise_about_fold(folds[0]))
    # That start misleads where the spline follows red noise, so a weak result gets a second try.
    is_clear = contest.log_odds(contest.leader) > 20
    for frequency in slow_peaks(signal, grid, red_noise) if is_red else ():
        contest.enter(frequency, signal, red_noise)
    for frequency in folds[int(is_clear) :]:
        contest.enter(frequency, signal)

    shown = signal
    if is_red and contest.log_odds(contest.leader) < LEAST_LOG_ODDS:
        # A large drift fills the periodogram with its own aliases, and whitening takes it out.
        innovations = signal.values[:, None].copy()
        red_noise.whiten(signal, innovations)
        shown = signal._replace(values=innovations[:, 0] / np.sqrt(signal.weights))
        for frequency in best_folds(shown, grid):
            contest.enter(frequency, shown)
    if contest.models:
        relatives = max(contest.models, key=contest.log_odds).frequency * RELATIVES
        for frequency in relatives[grid.covers(relatives)]:
            contest.enter(frequency, shown)


def _is_lost_in_drift(contest: Contest, model: Model) -> bool:
    # The signal's variance is 1, so the drift's is no more than that.
    drift = min(model.noise.scale * model.noise.covariance[0], 1)
    is_ripple = np.sum(np.abs(model.harmonics) ** 2) / 2 < RIPPLE_SHARE * drift
    return bool(is_ripple) or contest.is_beaten_by_a_trend(model)


def _fundamental(contest: Contest, ranked: list[Model]) -> Model:
    """The leader, unless it is a multiple of a period that is almost as good."""
    leader = contest.leader
    least = max(contest.log_odds(leader) - MULTIPLE_LOG_ODDS, LEAST_LOG_ODDS)
    for model in (model for model in ranked if contest.log_odds(model) > least):
        times = round(model.frequency / leader.frequency)
        if times > 1 and abs(model.frequency / times - leader.frequency) * contest.span < SAME_FOLD:
            return model
    return leader


def _rivals(contest: Contest, ranked: list[Model], *taken: float) -> list[Model]:
    """The best model on each peak, apart from the peaks at the frequencies `taken`."""
    rivals: list[Model] = []
    for model in ranked:
        frequencies = [*taken, *(rival.frequency for rival in rivals)]
        if all(abs(model.frequency - other) * contest.span > PEAK_WIDTH for other in frequencies):
            rivals.append(model)
    return rivals
