"""Runs of outlying readings, and whether series share so many that they are real events."""

from typing import NamedTuple

import numpy as np

from corrset.collection import Array
from corrset.prepare.cleaning.cleaned import Cleaned, usual_gap

HANDFUL = 6


class Episode(NamedTuple):
    """Outlying readings in a row, as places in the readings of all series."""

    series: int
    first: int
    last: int
    is_jump: bool = False


def unshared(cleaned: Cleaned, episodes: list[Episode]) -> list[Episode]:
    """Without the episodes that two series share again and again, which are real events.

    That takes more than a handful of episodes, or twice as many if they are lone spikes.
    """
    series, first, last, is_jump = np.array(episodes, np.int64).reshape(-1, 4).T
    weights = np.where((last > first) | (is_jump > 0), 2, 1)
    busy = np.flatnonzero(np.bincount(series, weights) > 2 * HANDFUL).tolist()
    if len(busy) < 2:
        return episodes
    slack = np.median([usual_gap(cleaned.series(each)[0]) for each in busy[:100]]) / 2
    starts, ends = cleaned.readings.times[first] - slack, cleaned.readings.times[last] + slack
    ordered = np.flatnonzero(np.isin(series, busy))
    ordered = ordered[np.argsort(starts[ordered])]
    is_shared = np.zeros(len(episodes), bool)
    is_shared[ordered] = _are_shared(
        series[ordered], starts[ordered], ends[ordered], weights[ordered]
    )
    return [episode for episode, shared in zip(episodes, is_shared, strict=True) if not shared]


def _are_shared(series: Array, starts: Array, ends: Array, weights: Array) -> Array:
    """Which episodes, sorted by start, overlap one of a series that shares most of their own."""
    is_shared = np.zeros(len(series), bool)
    totals, by_series = np.bincount(series, weights), np.argsort(series)
    earliest = np.maximum.accumulate(ends).searchsorted(starts, side="right")
    latest = starts.searchsorted(ends)
    for own in np.split(by_series, np.flatnonzero(np.diff(series[by_series])) + 1):
        shared, met = np.zeros(len(totals)), []
        for episode in own:
            nearby = slice(earliest[episode], latest[episode])
            met.append(series[nearby][ends[nearby] > starts[episode]])
            shared[met[-1]] += weights[episode]
        is_partner = shared > max(2 * HANDFUL, totals[series[own[0]]] / 2)
        is_partner[series[own[0]]] = False
        is_shared[own] = [is_partner[others].any() for others in met]
    return is_shared
