"""Correlations that come out the same to the last bit, however they are batched.

Rows are centred, scaled and rounded to whole numbers. Every partial sum of a dot product is then a
whole number below 2**53, so float64 BLAS is exact in any order. The search compares *levels*:
those correlations in whole units of 2**-24.

Rounding errors add up along a row, so a long row is cut into blocks. Each block is rounded on a
finer grid of its own and multiplied by itself, and the blocks' products are added in order.
"""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from corrset.collection import Array
from corrset.compute import kernel, thread_map

ONE = 2**24
# A correlation reaches θ when it is within this of it, so that rounding cannot hide a tie.
TOLERANCE = 1e-7
# No set is better than a proven one by more than this.
PROMISE = 1e-6
# Its square is just below 2**53.
ROW_LENGTH = 9.4e7
# Up to these lengths, rounding turns a row by at most 2.1e-7 radians. Four rows are involved when
# two pairs are compared, so the PROMISE holds in the worst case.
LONGEST_UNCUT, BLOCK_COLUMNS = 1536, 384
FINEST_GRID = 2.0**40
# Deviations this small beside the values themselves are rounding, not signal.
FLAT = 2 * np.finfo(np.float64).eps
CHUNK_VALUES = 2**17


def level_of(theta: float) -> int:
    """The lowest level that reaches `theta`."""
    return max(-ONE, ceil((theta - TOLERANCE) * ONE))


# Copies reach this level, and nothing is better by more than rounding.
SATURATED = level_of(1)


@kernel
def normalise(rows: Array, position: int, length: float, unit: Array) -> float:
    """Fill `unit` with a row, centred, scaled to `length` and rounded; return 1 / its length.

    A flat row returns 0 and one that is not finite NaN; both leave zeros.
    """
    count = rows.shape[1]
    first = np.float64(rows[position, 0])
    total = deviations = 0.0
    for j in range(count):
        unit[j] = rows[position, j] - first
        total += unit[j]
        deviations += abs(unit[j])
    if not FLAT * count * abs(first) + 1e-300 < deviations < np.inf:
        for j in range(count):
            unit[j] = 0.0
        return 0.0 if deviations < np.inf else np.nan
    mean, shrink, squares = total / count, 1 / deviations, 0.0
    for j in range(count):
        unit[j] = (unit[j] - mean) * shrink
        squares += unit[j] * unit[j]
    stretch = length / np.sqrt(squares)
    if count <= LONGEST_UNCUT:
        return float(1 / np.sqrt(_round(unit, stretch, 1.0)))
    squares = 0.0
    for start in range(0, count, BLOCK_COLUMNS):
        block, own = unit[start : start + BLOCK_COLUMNS], 0.0
        for j in range(len(block)):
            own += block[j] * block[j]
        # A power of two keeps the block's products exact.
        finer = 2.0 ** np.floor(np.log2(length / (stretch * np.sqrt(own))))
        squares += _round(block, stretch, min(max(finer, 1.0), FINEST_GRID))
    return float(1 / np.sqrt(squares))


@kernel
def _round(values: Array, stretch: float, finer: float) -> float:
    """Stretch `values`, round them to multiples of 1 / `finer`, and return their squares' sum."""
    up, down, squares = stretch * finer, 1 / finer, 0.0
    for j in range(len(values)):
        values[j] = np.rint(values[j] * up) * down
        squares += values[j] * values[j]
    return squares


@kernel
def to_level(product: float, scale: float, other_scale: float, absolute: bool) -> int:
    correlation = product * (scale * other_scale)
    return np.int32(np.rint((abs(correlation) if absolute else correlation) * ONE))  # type: ignore[return-value]


@kernel
def _normalise_all(rows: Array, positions: Array, length: float, out: Array, scales: Array) -> None:
    for i in range(len(positions)):
        scales[i] = normalise(rows, positions[i], length, out[i])


@kernel
def _fill_levels(products: Array, down: Array, across: Array, absolute: bool, out: Array) -> None:
    for i in range(len(down)):
        for j in range(len(across)):
            out[i, j] = to_level(products[i, j], down[i], across[j], absolute)


class WholeRows(NamedTuple):
    """Rounded rows, and the factors that bring each to length 1."""

    values: Array
    scales: Array


def whole_rows(rows: Array, positions: Array, length: float = ROW_LENGTH) -> WholeRows:
    whole = WholeRows(np.empty((len(positions), rows.shape[1])), np.empty(len(positions)))
    _normalise_all(rows, np.ascontiguousarray(positions, np.int64), length, *whole)
    return whole


def unit_rows(rows: Array, positions: Array) -> Array:
    """Centred rows of length 1 in full float64 precision, for the values that are reported."""
    values, scales = whole_rows(rows, positions, length=2.0**70)
    values *= scales[:, None]
    return values


def levels_between(down: WholeRows, across: WholeRows, absolute: bool) -> Array:
    levels = np.empty((len(down.scales), len(across.scales)), np.int32)
    length = down.values.shape[1]
    width = length if length <= LONGEST_UNCUT else BLOCK_COLUMNS
    products = down.values[:, :width] @ across.values[:, :width].T
    for start in range(width, length, width):
        block = slice(start, start + width)
        products += down.values[:, block] @ across.values[:, block].T
    _fill_levels(products, down.scales, across.scales, absolute, levels)
    return levels


def chunks(rows: Array, positions: Array) -> Iterator[Array]:
    """`positions` in runs whose rows fit the processor's cache."""
    step = max(32, CHUNK_VALUES // rows.shape[1])
    return (positions[start : start + step] for start in range(0, len(positions), step))


def project(rows: Array, positions: Array, axes: Array, dtype: DTypeLike = np.float32) -> Array:
    """Each unit row's dot products with the rows of `axes`, on all cores.

    Flat rows give 0, and rows that are not finite NaN.
    """
    projected = np.empty((len(positions), len(axes)), dtype)

    def fill(run: Array) -> None:
        values, scales = whole_rows(rows, positions[run])
        projected[run[0] : run[-1] + 1] = values @ axes.T * scales[:, None]

    thread_map(fill, chunks(rows, np.arange(len(positions))))
    return projected
