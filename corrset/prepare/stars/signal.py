"""A star's bands as the one series in which its period is sought."""

from typing import NamedTuple

import numpy as np

from corrset.collection import Array
from corrset.prepare.stars.photometry import Band, LightCurve, median

# The share of a band's variance that no fold explains, however small its errors.
MISFIT_SHARE = 0.03


class Signal(NamedTuple):
    """One value a visit, with a variance of 1, at days from the first. Weights average 1."""

    days: Array
    values: Array
    weights: Array


def signal_of(star: LightCurve, instant: float) -> Signal:
    """Merge the bands, and average readings within `instant` days, which are one look at a star."""
    parts = [part for band in star.bands if (part := _standardised(band))]
    if not parts:
        return Signal(*np.empty((3, 0)))
    days, values, weights = map(np.concatenate, zip(*parts, strict=True))
    order = days.argsort(kind="stable")
    days, values, weights = days[order] - days.min(), values[order], weights[order]
    new_visit = np.diff(days, prepend=-np.inf) > instant
    since_visit = days - days[new_visit][np.cumsum(new_visit) - 1]
    starts = np.flatnonzero(new_visit | (np.diff(since_visit // instant, prepend=0) > 0))
    totals = np.add.reduceat(weights, starts)
    days, values = (np.add.reduceat(weights * part, starts) / totals for part in (days, values))
    weights = totals / np.diff(starts, append=len(weights))
    deviation = np.sqrt(weights @ values**2 / weights.sum()) or 1.0
    return Signal(days - days[0], values / deviation, weights / weights.mean())


def _standardised(band: Band) -> Signal | None:
    """The band scaled like any other, with its outliers tamed. None if it does not vary."""
    ordered = np.sort(band.values)
    spare = min(1 + len(band) // 200, len(band) // 8)
    low, high = ordered[spare], ordered[-1 - spare]
    if len(band) < 4 or low == high:
        return None
    tamed = np.clip(band.values, low - (high - low) / 4, high + (high - low) / 4)
    tamed -= band.weights @ tamed / band.weights.sum()
    variance = band.weights @ tamed**2 / band.weights.sum()
    # A band that is mostly noise counts for little, and so does one without errors (NaN).
    noise_share = np.fmin(median(band.errors) ** 2 / variance, 1)
    # Bands are scaled so that the star's own variation is alike in all of them.
    signal_share = max(1 - noise_share, MISFIT_SHARE)
    weights = band.weights * signal_share / (noise_share + MISFIT_SHARE)
    return Signal(band.days, tamed / np.sqrt(variance * signal_share), weights)
