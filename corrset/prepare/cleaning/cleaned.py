"""Readings on their way through cleaning, with an account of what was done to them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from corrset.collection import Array, Readings
from corrset.notes import Note

# A series' usual gap is one that nine in ten of its gaps stay within, so bursts do not set it.
USUAL_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Cleaned:
    """A collection's readings in one band, and what each series was taken to be.

    Attributes
    ----------
    readings
        The values to work with. A counter's are still cumulative.
    recorded
        The same readings' values as they were in the input.
    is_counter, is_held, in_logarithms
        By series: whether it only counts up, whether it keeps its value until the next reading,
        and whether its values were replaced by their logarithms.
    set_aside
        One row for each reading that was dropped or overruled: id, time, value and reason.
    """

    ids: pd.Index
    readings: Readings
    recorded: Array
    is_counter: Array
    is_held: Array
    in_logarithms: Array
    by_date: bool = False
    set_aside: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(cls, ids: pd.Index, readings: Readings) -> Self:
        """Readings to which nothing has been done yet."""
        none = np.zeros(len(ids), bool)
        return cls(ids, readings, readings.values, none, none, none)

    @cached_property
    def counts(self) -> Array:
        """How many readings each series has."""
        return np.diff(self.readings.offsets)

    def series(self, position: int) -> tuple[Array, Array]:
        """The times and the values of one series."""
        span = self.readings.span(position)
        return self.readings.times[span], self.readings.values[span]

    def with_values(self, values: Array, **changes: Any) -> Self:
        return replace(self, readings=replace(self.readings, values=values), **changes)

    def keeping(self, kept: Array) -> Self:
        """Only the readings that the mask `kept` marks."""
        return replace(self, readings=self.readings.keeping(kept), recorded=self.recorded[kept])

    def noting(self, kind: str, series: Array, count: int | None = None) -> Self:
        """With a note that names `series`, a mask or positions, unless there are none."""
        ids = tuple(self.ids[series])
        note = Note(kind, len(ids) if count is None else count, ids)
        return replace(self, notes=(*self.notes, note)) if ids else self

    def setting_aside(self, places: Array, reason: str, kind: str) -> Self:
        """With the readings at `places` listed in `set_aside`, and counted in a note."""
        if not len(places):
            return self
        owners = np.searchsorted(self.readings.offsets, places, side="right") - 1
        listed = pd.DataFrame(
            {
                "id": self.ids[owners],
                "time": self.readings.times[places],
                "value": self.recorded[places],
                "reason": reason,
            }
        )
        if len(self.set_aside):
            listed = pd.concat([self.set_aside, listed], ignore_index=True)
        return replace(self, set_aside=listed).noting(kind, np.unique(owners), len(places))


def usual_gap(times: Array) -> float:
    """The time between two readings, when the series is not in a burst or an outage."""
    gaps = times[1:] - times[:-1]
    rank = int(USUAL_SHARE * (len(gaps) - 1))
    return float(np.partition(gaps, rank)[rank])


def shared_times(readings: Readings) -> Array | None:
    """The times of the readings, if all series were read at the very same ones."""
    counts = np.diff(readings.offsets)
    if (counts != counts[0]).any():
        return None
    times = readings.times.reshape(len(counts), counts[0])
    return np.asarray(times[0]) if (times == times[0]).all() else None
