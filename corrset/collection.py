"""A data set: its series, what is known about them, and what was dropped and why."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]

# "datetime" times are seconds since 1970 in UTC; "days" are astronomers' day counts.
Clock = Literal["number", "datetime", "days"]
Quantity = Literal["value", "price", "magnitude", "flux"]

NAMES_SHOWN = 5
SINGULARS = {
    "are gaps": "is a gap", "became gaps": "became a gap", "are not numbers": "is not a number",
    "were": "was", "are": "is", "have": "has", "they do": "it does", "they": "it", "their": "its",
    "that repeat": "that repeats", "which fall": "which falls", "fit": "fits",
}  # fmt: skip


def counted(count: int, text: str) -> str:
    """A count before `text`, which is plural and has its noun among its first two words."""
    if count != 1:
        return f"{count:,} {text}"
    text = re.sub(r"^(?!(?:\w+ )?series\b)((?:\w+ )??\w+)s\b", r"\1", text)
    return "1 " + re.sub(rf"\b({'|'.join(SINGULARS)})\b", lambda word: SINGULARS[word[0]], text)


@dataclass(frozen=True)
class Note:
    """Something that was dropped, merged, filled or assumed, and the series it befell."""

    text: str
    count: int | None = None
    ids: tuple[str, ...] = ()

    def __str__(self) -> str:
        said = self.text if self.count is None else counted(self.count, self.text)
        if not self.ids:
            return said
        hidden = len(self.ids) - NAMES_SHOWN
        more = f" and {hidden:,} more" if hidden > 0 else ""
        return f"{said}: {', '.join(self.ids[:NAMES_SHOWN])}{more}"


@dataclass(frozen=True, eq=False)
class Readings:
    """Time-stamped series, end to end: series i is `offsets[i]:offsets[i + 1]`.

    Within a series, times are sorted, values are finite, and no (time, band) repeats.
    """

    offsets: NDArray[np.int64]
    times: NDArray[np.float64]
    values: NDArray[np.float64]
    errors: NDArray[np.float64] | None = None
    bands: pd.Categorical | None = None

    def span(self, position: int) -> slice:
        """Where the readings of one series lie."""
        return slice(self.offsets[position], self.offsets[position + 1])


@dataclass(frozen=True, eq=False)
class Preparation:
    """How a collection's rows were made comparable, and what their columns stand for."""

    description: str
    axis: NDArray[np.float64]
    axis_kind: Literal["sample", "phase", "time"] = "sample"
    # Those of the collection's notes that go stale when it is prepared in another way.
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """Series with distinct text ids, as `rows`, as `readings`, or as both once prepared.

    A series keeps its position throughout: one that cannot be used has no readings or a row
    of NaN, and a note names it. `metadata` has one row a series, in the same order.
    """

    ids: pd.Index
    rows: Array | None = None
    readings: Readings | None = None
    metadata: pd.DataFrame = field(default_factory=pd.DataFrame)
    name: str = "data"
    understood: str = ""
    clock: Clock = "number"
    timezone: str | None = None
    quantity: Quantity = "value"
    preparation: Preparation | None = None
    notes: tuple[Note, ...] = ()
    # The rows were the columns of one table, so a NaN is a missed reading rather than padding.
    side_by_side: bool = False

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Collection {self.name!r}: {len(self):,} series>"

    def noting(self, *notes: Note) -> Self:
        """The same collection with more notes; those that count nothing are left out."""
        return replace(self, notes=(*self.notes, *(note for note in notes if note.count != 0)))
