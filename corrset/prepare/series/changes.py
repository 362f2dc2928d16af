"""Rows of changes from one time to the next, in place of levels."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array, Prepared
from corrset.errors import CorrsetError, option
from corrset.notes import Note
from corrset.prepare.allocation import FEWEST_READINGS

ROUNDING_ERRORS = 8


def as_logarithms(levels: Prepared) -> Prepared:
    return replace(levels, rows=np.log(levels.rows, dtype=np.float64))


def as_changes(levels: Prepared, changing: Array, per_time: Array, max_gap: float) -> Prepared:
    """Differences between neighbouring columns, in the rows that the mask `changing` marks.

    Those that `per_time` marks become rates, counted per median step of the axis.
    """
    axis = levels.preparation.axis
    steps = np.diff(axis)
    # One change across a long pause would outweigh all the ordinary ones.
    short = steps <= max(max_gap, 1) * np.quantile(steps, 0.9, method="lower") * 1.001
    if short.sum() < FEWEST_READINGS - 1:
        raise CorrsetError(
            f"{levels.name}: too few steps for changes; use {option('compare', 'levels')}."
        )
    rows = levels.rows.astype(np.result_type(levels.rows.dtype, np.float32), copy=False)
    with np.errstate(invalid="ignore", over="ignore"):
        changes = np.diff(rows)
        sizes = np.maximum(np.abs(rows.max(axis=1)), np.abs(rows.min(axis=1)))
        if per_time.any():
            step = np.median(steps)
            changes[per_time] *= step / steps
            # A rate also carries the rounding of the times, and a short step magnifies both.
            sizes[per_time] += np.abs(changes[per_time, 0]) * np.abs(axis).max() / step
            sizes[per_time] *= step / steps.min()
        # A straight line changes by a constant, give or take rounding, which must not correlate.
        straight = np.ptp(changes, axis=1) <= ROUNDING_ERRORS * np.finfo(rows.dtype).eps * sizes
    changes[straight] = changes[straight, :1]
    changes[~changing] = rows[~changing, 1:]
    return replace(
        levels,
        rows=changes if short.all() else changes.compress(short, axis=1),
        preparation=replace(levels.preparation, axis=axis[1:][short]),
    ).noting(Note("Changes across long gaps left out", int((~short).sum())))
