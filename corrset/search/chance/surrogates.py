"""Ways to break the links between series while each keeps its own character.

No one kind of surrogate suits all data, and an unsuitable one scores too low, so several are tried.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from corrset.collection import Array, Prepared
from corrset.compute import thread_map
from corrset.prepare.allocation import blocks_of
from corrset.prepare.series.cycles import LESS_THE_DAY, Cycle, cycles_along
from corrset.prepare.wandering import wander

Kind = Callable[[Array, np.random.Generator], Array]

SEAM_POINTS = 6


def rotated(rows: Array, rng: np.random.Generator) -> Array:
    """Exact for noise of any distribution, and for curves that close on themselves."""
    count, length = rows.shape
    windows = sliding_window_view(np.hstack([rows, rows]), length, axis=1)
    return np.asarray(windows[np.arange(count), _different_lags(count, length, rng)])


def rotated_steps(rows: Array, rng: np.random.Generator) -> Array:
    """Exact for random walks, with or without drift."""
    return np.cumulative_sum(rotated(np.diff(rows), rng), axis=1, include_initial=True)


def looped(rows: Array, rng: np.random.Generator) -> Array:
    """For oscillations, which a rotation would break unless they fit the length."""
    length = rows.shape[1]
    seam = np.unique(np.linspace(0, length // 12, SEAM_POINTS).astype(int))
    first, last = length - length // 3 - seam[-1] - 1, length - seam[-1]
    mismatch = sum((rows[:, first + lag : last + lag] - rows[:, [lag]]) ** 2 for lag in seam)
    loops = np.maximum(2, first + np.argmin(mismatch, axis=1))[:, None].astype(np.int32)
    starts = _different_lags(len(rows), length, rng)[:, None] * loops // length
    places = np.arange(length, dtype=np.int32) + starts.astype(np.int32)
    drawn = np.take_along_axis(rows, places % loops, axis=1)
    # A loop leaves some values out and repeats others, which must not change the row's weight.
    own, now = (each.std(axis=1, keepdims=True) for each in (rows, drawn))
    return np.where(now > 0, drawn * (own / np.where(now > 0, now, 1)), rows)


def random_signs(rows: Array, rng: np.random.Generator) -> Array:
    """For series with slow swings, between noise and a walk."""
    signs = 2 * rng.integers(2, size=rows.shape, dtype=np.int8) - 1
    return np.asarray(fft.idct(fft.dct(rows) * signs))


def _different_lags(count: int, length: int, rng: np.random.Generator) -> Array:
    """Two series that drew the same lag would stay linked."""
    return rng.choice(max(count, length), count, replace=False) % length


PRESERVED: dict[Kind, str] = {
    rotated: "each series' own values and spectrum; it is rotated by a random lag",
    rotated_steps: "each series' own steps and drift; the steps are rotated by a random lag",
    looped: "each series' own oscillation; it is looped where it best repeats, from a random start",
    random_signs: "each series' own cosine spectrum; its signs are drawn at random",
}


class Surrogates:
    """Copies of some rows of a prepared collection, with the links between them broken.

    Unrelated series still share the calendar, so each keeps its average day, week and year in
    place, and only the rest of it is scrambled.
    """

    def __init__(self, rows: Array, prepared: Prepared) -> None:
        self._wander = wander(rows)
        # A walk's average day is sought in its steps, since its levels would give it a false one.
        cycles = cycles_along(prepared, of_steps=self._wander)
        self.cycle_names = tuple(cycle.name for cycle in cycles)
        self.days_flipped = _days_flipped(prepared)
        self._rest = rows
        self._course = np.zeros((len(rows), 1), rows.dtype)
        if cycles:
            parts = thread_map(lambda block: self._course_of(rows[block], cycles), blocks_of(rows))
            self._course = np.vstack(parts, dtype=rows.dtype)
            self._rest = rows - self._course

    def kinds(self, *, may_rotate: bool) -> list[Kind]:
        """Rotated steps would give noise a drift, and loops would take a walk's away."""
        if not may_rotate:
            return [random_signs]
        return [rotated, random_signs, rotated_steps if self._wander else looped]

    def drawn(self, kind: Kind, seed: list[int]) -> Array:
        def draw(block: slice) -> Array:
            rng = np.random.default_rng([*seed, block.start])
            return np.asarray(kind(self._rest[block], rng) + self._course[block])

        return np.vstack(thread_map(draw, blocks_of(self._rest)))

    def preserved_by(self, kind: Kind) -> str:
        if kind is self.days_flipped:
            return "each day of each series; it is turned upside down or not, at random"
        if not self.cycle_names:
            return PRESERVED[kind]
        return f"the average {' and '.join(self.cycle_names)}, and in the rest {PRESERVED[kind]}"

    def _course_of(self, rows: Array, cycles: list[Cycle]) -> Array:
        values = np.diff(rows) if self._wander else rows
        rest = centred = values - values.mean(axis=1, keepdims=True)
        for cycle in cycles:
            rest = rest - cycle.course(rest)
        course: Array = centred - rest
        return np.cumulative_sum(course, axis=1, include_initial=True) if self._wander else course


def _days_flipped(prepared: Prepared) -> Kind | None:
    """For series without their average day, which still swing most at the same hours."""
    day = Cycle.along(prepared, "day")
    if day is None or LESS_THE_DAY not in prepared.preparation.description:
        return None
    days = np.unique(np.floor(day.turns), return_inverse=True)[1]

    def flipped(rows: Array, rng: np.random.Generator) -> Array:
        signs = 2 * rng.integers(2, size=(len(rows), days.max() + 1), dtype=np.int8) - 1
        return np.asarray(rows * signs[:, days])

    return flipped
