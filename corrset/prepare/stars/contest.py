"""The comparison of a star's candidate periods with one another and with red noise alone."""

import numpy as np

from corrset.prepare.stars.candidates import CAUTION
from corrset.prepare.stars.evidence import Model, fit_model
from corrset.prepare.stars.noise import RedNoise, likeliest_noise
from corrset.prepare.stars.periodogram import FrequencyGrid
from corrset.prepare.stars.signal import Signal
from corrset.prepare.stars.smoothing import smooth

BINS = 256
FEWEST_HARMONICS, MOST_HARMONICS = 4, 128
# A candidate whose log odds would trail the leader's by this much at its peak is not refined.
OUT_OF_REACH = 10.0
MOST_REFINEMENTS = 5
# A refinement that gains this much evidence has changed the residuals enough to refit the noise.
LARGE_GAIN = 5.0
# A trend is a Fourier series that goes through only this share of a cycle in the time span.
TREND_CYCLES, TREND_HARMONICS = 0.6, 24


class Contest:
    """The models that have been fitted to one star so far."""

    def __init__(self, signal: Signal, grid: FrequencyGrid) -> None:
        self.signal, self.grid, self.span = signal, grid, signal.days[-1]
        self.null = fit_model(signal, 0.0, likeliest_noise(signal, signal.values), 0, fewest=0)
        self.leader = self.null
        self.models: list[Model] = []

    def log_odds(self, model: Model) -> float:
        """The log of the odds of `model` against red noise alone.

        The period's prior is uniform in its logarithm. Only the share of it that lies within the
        peak counts, which is how a model pays for all the frequencies that were tried.
        """
        if model is self.null:
            return 0.0
        width = min(np.sqrt(2 * np.pi) * model.frequency_error, 1 / self.span)
        share = width / model.frequency / np.log(self.grid.highest / self.grid.lowest)
        return float(model.evidence - self.null.evidence + np.log(min(share, 1)))

    def enter(self, frequency: float, shown: Signal, noise: RedNoise | None = None) -> None:
        """Fit a candidate, starting from `noise` or the leader's. Its fold is clear in `shown`."""
        # A spline tells cheaply how much detail the fold has.
        detail = smooth(*shown, frequency, BINS, caution=CAUTION).parameters
        harmonics = self._affordable(min(max(int(0.8 * detail), FEWEST_HARMONICS), MOST_HARMONICS))
        model = fit_model(self.signal, frequency, noise or self.leader.noise, harmonics)
        hoped_for = self.log_odds(model) + (model.frequency_step / model.frequency_error) ** 2 / 2
        if not self.models or hoped_for > self.log_odds(self.leader) - OUT_OF_REACH:
            model = self._refined(model, harmonics)
        # A fit that is held at an end of the range has its real peak outside it.
        if self.grid.lowest < model.frequency < self.grid.highest:
            self.models.append(model)
            self.leader = max(self.leader, model, key=self.log_odds)

    def noise_about_fold(self, frequency: float) -> RedNoise:
        """The noise that is left by a spline. Red noise alone may have swallowed an eclipse."""
        curve = smooth(*self.signal, frequency, BINS, caution=CAUTION).curve
        cells = self.signal.days * frequency * BINS - 0.5
        fitted = np.interp(cells, np.arange(BINS), curve, period=BINS)
        return likeliest_noise(self.signal, self.signal.values - fitted)

    def is_beaten_by_a_trend(self, model: Model) -> bool:
        """Whether a slow curve that never repeats, plus red noise, has more evidence.

        Red noise has one time scale. Where a star both flickers and drifts, it follows the flicker,
        and any long period would gain by following the drift.
        """
        frequency, harmonics = TREND_CYCLES / self.span, self._affordable(TREND_HARMONICS)
        trend = fit_model(self.signal, frequency, model.noise, harmonics)
        if model.evidence - 3 * OUT_OF_REACH < trend.evidence <= model.evidence:
            noise = likeliest_noise(self.signal, trend.residuals)
            trend = fit_model(self.signal, frequency, noise, harmonics)
        return trend.evidence > model.evidence

    def _affordable(self, harmonics: int) -> int:
        return min(harmonics, len(self.signal.days) // 3)

    def _refined(self, model: Model, harmonics: int) -> Model:
        """Improve the noise and the frequency in turn with the Fourier series."""
        gain = np.inf
        for _ in range(MOST_REFINEMENTS):
            reach = 0.25 / self.span / np.sqrt(len(model.harmonics))
            frequency = model.frequency + min(max(model.frequency_step, -reach), reach)
            frequency = min(max(frequency, self.grid.lowest), self.grid.highest)
            refit = gain > LARGE_GAIN
            noise = likeliest_noise(self.signal, model.residuals) if refit else model.noise
            trial = fit_model(self.signal, frequency, noise, harmonics)
            gain = trial.evidence - model.evidence
            model = trial if gain > 0 else model
            is_on_peak = abs(model.frequency_step) < model.frequency_error
            if gain < 1 or (gain <= LARGE_GAIN and is_on_peak):
                break
        return model
