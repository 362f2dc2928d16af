"""The calendar's cycles in prepared rows: finding them, and a series' average day."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrset.collection import Array, Prepared
from corrset.errors import CorrsetError, option
from corrset.prepare.allocation import blocks_of
from corrset.prepare.cleaning.days import day_numbers
from corrset.prepare.series.transforms import ROUNDING, standardised, with_rows

DAYS = {"day": 1.0, "week": 7.0, "year": 365.2425}
# Just under 2, since two whole days of readings end one step short of the second midnight.
FEWEST_REPEATS = 1.9
HARMONICS = 3
LESS_THE_DAY = "less their average day"


@dataclass(frozen=True, eq=False)
class Cycle:
    """A day, a week or a year, as it lies along the columns of some rows.

    `turns` is each column's time in cycles. Columns in one of `slots` are at the same point of it.
    """

    name: str
    turns: Array
    slots: Array

    @classmethod
    def along(cls, prepared: Prepared, name: str) -> "Cycle | None":
        """None unless the rows are dated, cover the cycle twice and have two points in each."""
        if prepared.preparation.axis_kind != "time" or prepared.time_kind == "number":
            return None
        turns = day_numbers(prepared, prepared.preparation.axis) / DAYS[name]
        count = round(1 / max(np.median(np.diff(turns)), 1 / len(turns)))
        if count < 2 or np.ptp(turns) < FEWEST_REPEATS:
            return None
        slots = np.rint((turns - turns[0]) * count) % count
        slots = np.unique(slots, return_inverse=True)[1]
        return cls(name, turns, slots) if len(slots) > 1.5 * (slots.max() + 1) else None

    def course(self, rows: Array) -> Array:
        """Each row's average cycle, repeated along its length."""
        return np.asarray(self._slot_means(rows) + (rows @ self._slopes) @ self._slopes.T)

    def _slot_means(self, rows: Array) -> Array:
        order, counts = np.argsort(self.slots, kind="stable"), np.bincount(self.slots)
        sums = np.add.reduceat(rows[:, order], np.cumsum(counts) - counts, axis=1)
        return np.asarray((sums / counts)[:, self.slots])

    @cached_property
    def _slopes(self) -> Array:
        """What the slots miss of a smooth cycle, when the step does not divide it evenly."""
        waves = np.exp(2j * np.pi * np.outer(np.arange(1, HARMONICS + 1), self.turns % 1))
        waves = np.vstack([waves.real, waves.imag])
        basis, sizes, _ = np.linalg.svd((waves - self._slot_means(waves)).T, full_matrices=False)
        return np.asarray(basis[:, sizes > 1e-4 * np.sqrt(len(self.turns))])


def without_daily_cycle(prepared: Prepared) -> Prepared:
    """Standardised rows, less their average day."""
    day = Cycle.along(prepared, "day")
    if day is None:
        raise CorrsetError(
            f"{prepared.name}: {option('remove_daily_cycle')} needs series compared on dates, "
            "with two or more readings a day for two days or more."
        )
    rows = np.empty(prepared.rows.shape)
    for block in blocks_of(rows):
        own = standardised(prepared.rows[block])
        own -= day.course(own)
        own[own.std(axis=1) < ROUNDING] = 0
        rows[block] = own
    return with_rows(prepared, rows, LESS_THE_DAY)
