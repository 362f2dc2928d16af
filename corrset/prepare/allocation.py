"""Room for prepared rows: the limits on their size, blank rows, and blocks to work in."""

import numpy as np
from numpy.typing import DTypeLike

from corrset import limits
from corrset.collection import Array, Collection

# Fewer readings than this correlate well with almost anything once they are interpolated.
FEWEST_READINGS = 5
BLOCK_VALUES = 1 << 20


def check_size(collection: Collection, length: int) -> None:
    """Refuse rows of this length if they would be past the limits."""
    place = f"{collection.name} (a smaller length would fit)"
    limits.GRID_LENGTH.check(length, place)
    limits.PREPARED_VALUES.check(len(collection) * length, place)


def blank_rows(collection: Collection, length: int, dtype: DTypeLike = np.float64) -> Array:
    """A row of NaN for each series."""
    check_size(collection, length)
    return np.full((len(collection), length), np.nan, dtype)


def blocks_of(rows: Array) -> list[slice]:
    """Runs of rows small enough that copies of them cost little memory."""
    step = max(1, BLOCK_VALUES // rows.shape[1])
    return [slice(start, start + step) for start in range(0, len(rows), step)]
