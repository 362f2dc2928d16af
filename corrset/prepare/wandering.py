"""Whether series wander like random walks."""

from itertools import product

import numpy as np

from corrset.collection import Array

ROWS_JUDGED = 200
FEWEST_WAVES, SLOWEST_WAVES = 24, 128
# A walk is accepted unless another spectrum is likelier by this much, in twice the log.
WALK_MARGIN = 4.0
WANDERING_SHARE = 0.4


def wander(rows: Array, among: Array | bool = True) -> bool:
    """Whether many rows move like random walks, whose levels correlate by chance alone.

    The slow cosine waves of a walk have variances in proportion to 1/k². Each row's are weighed
    against that spectrum, with noise and smoothing, and against flatter and steeper ones: a series
    that returns to its mean, or a smooth shape, keeps its levels. Only the rows that the mask
    `among` marks are judged.
    """
    # The first wave goes with the drift, which is taken out.
    waves = np.arange(
        2, min(max(rows.shape[1] // 4, FEWEST_WAVES), rows.shape[1] - 1, SLOWEST_WAVES) + 1
    )
    usable = np.flatnonzero(np.isfinite(rows[:, 0]) & among)
    sample = rows[usable[:: 1 + len(usable) // ROWS_JUDGED]]
    sample = sample[sample.max(axis=1) > sample.min(axis=1)]
    if not len(sample) or len(waves) < 2:
        return False
    power = np.array([_cosine_power(row)[waves] for row in sample])

    def misfit(spectra: list[Array]) -> Array:
        """Whittle's deviance of each row under the spectrum that suits it best."""
        shapes = np.array(spectra)
        deviance = len(waves) * np.log(power @ (1 / shapes).T) + np.log(shapes).sum(axis=1)
        least: Array = deviance.min(axis=1)
        return least

    # Each scale is the wave at which a spectrum bends, or sinks into noise.
    scales = 2.0 ** np.arange(1, 10, 0.5)
    walks = [
        1 / waves**2 / (1 + (waves / smoothing) ** 2) + 1 / noise**2
        for noise, smoothing in product(scales[scales > 20], (24, 64, np.inf))
    ]
    smoothed_walks = [
        1 / waves**2 / (1 + (waves / smoothing) ** 2) ** order
        for smoothing, order in product(scales[scales > 7], (1, 2, 4))
    ]
    others = [
        (bend**2 + waves**2) ** -steepness + (bend**2 + noise**2) ** -steepness
        for steepness, bend, noise in product((1, 2, 3, 4), scales[:12], scales)
    ]
    one_step, two_steps = ((sample[:, lag:] - sample[:, :-lag]).var(axis=1) for lag in (1, 2))
    # Changes that are mostly noise would hide a true match, so then a walk must win outright.
    margin = np.where(two_steps > 1.3 * one_step, WALK_MARGIN, 0)
    is_walk = np.minimum(misfit(walks) - margin, misfit(smoothed_walks)) < misfit(others)
    # A short row has too few waves to rule out plain noise, but its large steps do.
    is_slow = one_step < sample.var(axis=1)
    return bool(np.mean(is_walk & is_slow) >= WANDERING_SHARE)


def _cosine_power(row: Array) -> Array:
    centred = row - row.mean()
    centred /= np.abs(centred).max()
    line = np.linspace(-1, 1, len(row))
    centred -= line * (centred @ line) / (line @ line)
    power: Array = np.abs(np.fft.rfft(np.concatenate([centred, centred[::-1]]))) ** 2
    return power + 1e-30
