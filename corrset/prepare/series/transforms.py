"""What is compared in rows of levels: their changes or log returns, and what is theirs alone."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array, Prepared
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.prepare.allocation import FEWEST_READINGS, blocks_of


def as_changes(collection: Prepared, *, of_logs: bool, max_gap: float) -> Prepared:
    """Rows of differences between neighbouring columns, or between their logarithms."""
    rows, preparation = collection.rows, collection.preparation
    rows = rows.astype(np.result_type(rows.dtype, np.float32), copy=False)
    not_positive = (rows.min(axis=1) <= 0) & of_logs
    with np.errstate(all="ignore"):
        changes = np.log(rows[:, 1:] / rows[:, :-1]) if of_logs else np.diff(rows)
    changes[not_positive] = np.nan
    if not of_logs:
        _flatten_rounding(changes, rows)

    # One jump across a long pause would outweigh all the ordinary steps.
    steps = np.diff(preparation.axis)
    short = steps <= max(max_gap, 1) * np.quantile(steps, 0.9, method="lower") * 1.001
    if short.sum() < FEWEST_READINGS - 1:
        raise CorrsetError(f"{collection.name}: too few steps for changes; use compare=levels.")
    name = "log returns" if of_logs else "changes"
    preparation = replace(
        preparation,
        description=f"{name} of {preparation.description}".replace("of levels at", "between"),
        axis=preparation.axis[1:][short],
    )
    changes = changes if short.all() else changes.compress(short, axis=1)
    return replace(collection, rows=changes, preparation=preparation).noting(
        Note(f"{name} across long gaps left out", int((~short).sum())),
        collection.naming("series left out, as log returns need positive values", not_positive),
    )


def _flatten_rounding(changes: Array, rows: Array) -> None:
    """A straight line changes by a constant, give or take rounding, which must not correlate."""
    size = np.maximum(np.abs(rows.max(axis=1)), np.abs(rows.min(axis=1)))
    straight = np.ptp(changes, axis=1) <= 8 * np.finfo(rows.dtype).eps * size
    changes[straight] = changes[straight, :1]


def without_common_mode(collection: Prepared) -> Prepared:
    """Rows less their least-squares multiple of the mean standardised row."""
    source, preparation = collection.rows, collection.preparation
    rows = np.empty(source.shape, np.result_type(source.dtype, np.float32))
    blocks = blocks_of(rows)
    common = np.zeros(rows.shape[1])
    with np.errstate(all="ignore"):
        for block in blocks:
            # Taking off the first value leaves a constant row exactly 0, and so out of the mean.
            centred = np.subtract(source[block], source[block, :1], dtype=np.float64)
            centred -= centred.mean(axis=1, keepdims=True)
            spread = centred.std(axis=1, keepdims=True)
            rows[block] = np.where(spread == 0, 0, centred / spread)
            common += np.nansum(rows[block], axis=0, dtype=np.float64)
    common /= np.linalg.norm(common) or 1
    for block in blocks:
        own = rows[block]
        own -= np.outer(own @ common, common)
        # What is left of a row that is all common mode is rounding.
        own[own.std(axis=1) < 1e-6] = 0
    description = f"{preparation.description}, less their common mode"
    return replace(collection, rows=rows, preparation=replace(preparation, description=description))
