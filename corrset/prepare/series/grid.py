"""Time-stamped series on one grid of times, with no values invented across long gaps."""

from itertools import compress, count

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Array, Collection, Preparation, Prepared
from corrset.compute import kernel, thread_map
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.prepare.allocation import FEWEST_READINGS, blank_rows
from corrset.prepare.cleaning.cleaned import Cleaned, shared_times, usual_gap
from corrset.prepare.options import PrepareOptions
from corrset.prepare.series.overlap import INTERPOLATED, READ, best_overlap

# However sparse a series, its usual gap counts as no more than this share of the typical span.
LONGEST_GAP_SHARE = 0.02
# A held value should cover several points of the grid, so that how long it lasts counts.
POINTS_A_HELD_VALUE = 4
SERIES_A_TASK = 512


def on_common_grid(collection: Collection, cleaned: Cleaned, options: PrepareOptions) -> Prepared:
    """Rows over the times that the series share. Those that share too few are left out."""
    together = None if options.length else shared_times(cleaned.readings)
    if together is not None and 2 < len(together) <= limits.GRID_LENGTH.maximum:
        rows = cleaned.readings.values.reshape(-1, len(together))
        return collection.prepared(rows, _preparation(collection, cleaned, together, 0))

    usable = cleaned.counts >= np.where(cleaned.is_held, 2, FEWEST_READINGS)
    if not usable.any():
        raise CorrsetError(
            f"{collection.name}: no series has {FEWEST_READINGS} readings or more to compare."
        )
    gaps, spans = _usual_gaps(cleaned, usable)
    step = float(np.quantile(gaps[usable], 0.5, method="lower"))
    grid, width = _grid(cleaned, usable, step, options.length)
    longest = max(step, LONGEST_GAP_SHARE * np.median(spans[usable]))
    # The margin keeps a gap of exactly max_gap steps from hanging on a rounding error.
    bridges = options.max_gap * np.minimum(gaps, longest) * 1.001
    rows = blank_rows(collection, len(grid))
    origins = np.zeros(rows.shape, np.uint8)

    def fill(start: int) -> None:
        for series in compress(count(start), usable[start : start + SERIES_A_TASK]):
            times, values = cleaned.series(series)
            if cleaned.is_held[series]:
                rows[series] = _held(times, values, grid, width, options.max_gap)
                origins[series] = READ * np.isfinite(rows[series])
            else:
                # A counter's mean over a cell would depend on where in it the readings fall.
                cell = 0.0 if cleaned.is_counter[series] else width
                _sample(times, values, grid, cell, bridges[series], rows[series], origins[series])

    thread_map(fill, range(0, len(collection), SERIES_A_TASK))
    kept, columns = best_overlap(origins, collection.name)
    if not columns.all():
        rows, origins = rows.compress(columns, axis=1), origins.compress(columns, axis=1)
    rows[~kept] = np.nan
    interpolated = int(np.count_nonzero(origins[kept] == INTERPOLATED))
    preparation = _preparation(collection, cleaned, grid[columns], width)
    return collection.prepared(rows, preparation).noting(
        Note("Values interpolated across short gaps", interpolated),
        Note("Times left out, which fall in a gap of some series", int((~columns).sum())),
        collection.naming("Series left out for too little time shared with the others", ~kept),
    )


def _preparation(
    collection: Collection, cleaned: Cleaned, axis: Array, width: float
) -> Preparation:
    if not width:
        times = "times, matched by date" if cleaned.by_date else "times"
        return Preparation(f"levels at {len(axis):,} shared {times}", axis, "time")
    size, unit = width, " days" * (collection.time_kind == "days")
    if collection.time_kind == "datetime":
        units = ((86_400, " days"), (3_600, " h"), (60, " min"))
        seconds, unit = next((pair for pair in units if width >= pair[0]), (1, " s"))
        size = width / seconds
    return Preparation(f"levels at {len(axis):,} times {size:.3g}{unit} apart", axis, "time")


def _usual_gaps(cleaned: Cleaned, usable: Array) -> tuple[Array, Array]:
    """The grid step that suits each series, and the time from its first reading to its last."""
    gaps, spans = np.zeros(len(usable)), np.zeros(len(usable))
    for series in compress(count(), usable):
        times = cleaned.series(series)[0]
        spans[series] = times[-1] - times[0]
        if cleaned.is_held[series]:
            gaps[series] = spans[series] / (len(times) - 1) / POINTS_A_HELD_VALUE
        else:
            gaps[series] = usual_gap(times)
    return gaps, spans


def _grid(cleaned: Cleaned, usable: Array, step: float, length: int | None) -> tuple[Array, float]:
    """The times to compare at, and the width of their cells: 0 for the series' own stamps."""
    times = cleaned.readings.times
    counts = pd.Series(times).value_counts(sort=False)
    popular = counts[counts >= max(2, counts.max() / 2)]
    if 2 * cleaned.is_held[usable].sum() > usable.sum():
        # Held values are known at all times, not only where they were stored.
        spans = np.array([cleaned.series(each)[0][[0, -1]] for each in compress(count(), usable)])
        first, last = np.quantile(spans[:, 0], 0.5, method="lower"), spans[:, 1].max()
        points = min((last - first) / step, POINTS_A_HELD_VALUE * len(times))
        grid, width = np.linspace(first, last, int(points) + 2, retstep=True)
    elif 2 * popular.sum() > len(times):
        grid, width = np.sort(popular.index), 0.0
    else:
        # Only cells with readings are laid out, so that one stray date costs nothing.
        start = np.quantile(times[:: 1 + len(times) // 1_000], 0.5, method="lower")
        cells = pd.unique(np.rint((times - start) / step))
        grid, width = start + np.sort(cells) * step, step
    if length or len(grid) > limits.GRID_LENGTH.maximum:
        points = length or limits.GRID_LENGTH.maximum
        grid, width = np.linspace(grid[0], grid[-1], points, retstep=True)
    return grid, float(width)


def _held(times: Array, values: Array, grid: Array, width: float, max_gap: float) -> Array:
    """The value in force at each time, or its mean over a cell in which it changed repeatedly.

    The last value holds for `max_gap` times the longest that any other did.
    """
    row = values[np.maximum(times.searchsorted(grid, side="right") - 1, 0)]
    starts, ends = grid - width / 2, grid + width / 2
    busy = times.searchsorted(ends) - times.searchsorted(starts) > 1
    if busy.any():
        knots = np.append(times, times[-1] + width)
        areas = np.cumulative_sum((values - values[0]) * np.diff(knots), include_initial=True)
        starts, ends = np.maximum(starts[busy], times[0]), ends[busy]
        area = np.interp(ends, knots, areas) - np.interp(starts, knots, areas)
        row[busy] = values[0] + area / (ends - starts)
    row[(grid < times[0]) | (grid > times[-1] + max_gap * np.diff(times).max())] = np.nan
    return np.asarray(row)


@kernel
def _sample(
    times: Array,
    values: Array,
    grid: Array,
    width: float,
    longest_bridge: float,
    row: Array,
    origins: Array,
) -> None:
    """Fill one row: the mean of a cell's readings, or else the line between two near enough."""
    first = following = 0
    for column in range(len(grid)):
        time = grid[column]
        while first < len(times) and times[first] < time - width / 2:
            first += 1
        last, total = first, 0.0
        while last < len(times) and (times[last] < time + width / 2 or times[last] == time):
            total += values[last] - values[first]
            last += 1
        passed = following
        while following < len(times) and times[following] <= time:
            following += 1
        previous = following - 1
        bridged = (
            0 < following < len(times) and times[following] - times[previous] <= longest_bridge
        )
        is_new = last > first or (width == 0 and following > passed)
        if bridged and last - first < 2:
            share = (time - times[previous]) / (times[following] - times[previous])
            row[column] = values[previous] + share * (values[following] - values[previous])
            origins[column] = READ if is_new else INTERPOLATED
        elif last > first:
            row[column] = values[first] + total / (last - first)
            origins[column] = READ
