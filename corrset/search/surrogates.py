"""Ways to break the links between series while each keeps its own character.

No one way suits all data, and an unsuitable one scores too low. So several are tried.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from corrset.collection import Array
from corrset.prepare.wandering import wander

Scramble = Callable[[Array, np.random.Generator], Array]

SEAM_POINTS = 6


def rotated(rows: Array, rng: np.random.Generator) -> Array:
    """Exact for noise of any distribution, and for curves that close on themselves."""
    count, length = rows.shape
    windows = sliding_window_view(np.hstack([rows, rows]), length, axis=1)
    return np.asarray(windows[np.arange(count), rng.integers(length, size=count)])


def rotated_steps(rows: Array, rng: np.random.Generator) -> Array:
    """Exact for random walks, with or without drift."""
    return np.cumulative_sum(rotated(np.diff(rows), rng), axis=1, include_initial=True)


def looped(rows: Array, rng: np.random.Generator) -> Array:
    """For oscillations, which a rotation would break unless they fit the length."""
    length = rows.shape[1]
    seam = np.unique(np.linspace(0, length // 12, SEAM_POINTS).astype(int))
    first, last = length - length // 3 - seam[-1] - 1, length - seam[-1]
    mismatch = sum((rows[:, first + lag : last + lag] - rows[:, [lag]]) ** 2 for lag in seam)
    periods = np.maximum(2, first + np.argmin(mismatch, axis=1))[:, None].astype(np.int32)
    places = np.arange(length, dtype=np.int32) + rng.integers(periods, dtype=np.int32)
    return np.take_along_axis(rows, places % periods, axis=1)


def random_signs(rows: Array, rng: np.random.Generator) -> Array:
    """For series with slow swings, between noise and a walk."""
    signs = 2 * rng.integers(2, size=rows.shape, dtype=np.int8) - 1
    return np.asarray(fft.idct(fft.dct(rows) * signs))


PRESERVED: dict[Scramble, str] = {
    rotated: "each series' own values and spectrum; it is rotated by a random lag",
    rotated_steps: "each series' own steps and drift; the steps are rotated by a random lag",
    looped: "each series' own oscillation; it is looped where it best repeats, from a random start",
    random_signs: "each series' own cosine spectrum; its signs are drawn at random",
}


def scrambles_for(rows: Array) -> list[Scramble]:
    """Rotated steps would give noise a drift, and loops would take a walk's away."""
    return [rotated, random_signs, rotated_steps if wander(rows) else looped]
