"""Rows as ranks, or without the movement that all of them share."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corrset.collection import Array, Prepared
from corrset.compute import thread_map
from corrset.prepare.allocation import blocks_of

# What is left of a row is only rounding if it is this much smaller than the row was.
ROUNDING = 1e-6
AS_RANKS, LESS_COMMON_MODE = "as ranks", "less their common mode"


def described(prepared: Prepared, description: str) -> Prepared:
    return replace(prepared, preparation=replace(prepared.preparation, description=description))


def with_rows(prepared: Prepared, rows: Array, change: str) -> Prepared:
    """New rows, with the `change` that made them added to the description."""
    return described(replace(prepared, rows=rows), f"{prepared.preparation.description}, {change}")


def as_ranks(prepared: Prepared) -> Prepared:
    """Each value's rank in its row, so that Pearson's correlation becomes Spearman's."""
    source = prepared.rows
    # Ranks are whole or half numbers, which float32 holds exactly at any length that is accepted.
    rows = np.empty(source.shape, np.float32)

    def rank(block: slice) -> None:
        rows[block] = pd.DataFrame(source[block].T, dtype=np.float64).rank().to_numpy().T

    thread_map(rank, blocks_of(rows))
    return with_rows(prepared, rows, AS_RANKS)


def standardised(rows: Array) -> Array:
    """Rows with mean 0 and variance 1. A constant row becomes 0."""
    with np.errstate(all="ignore"):
        # Taking off the first value leaves a constant row exactly 0.
        centred = np.subtract(rows, rows[:, :1], dtype=np.float64)
        centred -= centred.mean(axis=1, keepdims=True)
        deviation = centred.std(axis=1, keepdims=True)
        return np.where(deviation == 0, 0, centred / deviation)


def without_common_mode(prepared: Prepared) -> Prepared:
    """Rows less their least-squares multiple of the mean standardised row."""
    source = prepared.rows
    rows = np.empty(source.shape, np.result_type(source.dtype, np.float32))
    blocks = blocks_of(rows)
    common = np.zeros(rows.shape[1])
    for block in blocks:
        rows[block] = standardised(source[block])
        common += np.nansum(rows[block], axis=0, dtype=np.float64)
    common /= np.linalg.norm(common) or 1
    for block in blocks:
        own = rows[block]
        own -= np.outer(own @ common, common)
        own[own.std(axis=1) < ROUNDING] = 0
    return with_rows(prepared, rows, LESS_COMMON_MODE)
