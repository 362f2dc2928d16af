"""Few enough points to draw at slider speed, without losing a peak or an eclipse."""

import numpy as np

from corrset.collection import Array


def kept_columns(rows: Array, points: int) -> Array:
    """For each row, the ascending columns to draw: its ends, and each stretch's low and high.

    The result has at most `points` + 2 columns.
    """
    count, length = rows.shape
    if length <= points + 2:
        return np.broadcast_to(np.arange(length), rows.shape)
    width = -(-length // max(points // 2, 1))
    starts = np.arange(0, length, width)
    if padding := -length % width:
        rows = np.pad(rows, ((0, 0), (0, padding)), mode="edge")
    stretches = rows.reshape(count, len(starts), width)
    lows, highs = stretches.argmin(axis=2) + starts, stretches.argmax(axis=2) + starts
    ends = np.broadcast_to([0, length - 1], (count, 2))
    return np.sort(np.hstack([lows, highs, ends]), axis=1)


def thinned(x: Array, y: Array, points: int) -> tuple[Array, Array]:
    """One series, cut down to about `points`."""
    columns = kept_columns(y[None], points)[0]
    return x[columns], y[columns]
