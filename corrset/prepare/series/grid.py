"""Time-stamped series on one grid of times, with no values invented across long gaps."""

from itertools import compress, count

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Array, Collection, Preparation, Prepared, Readings
from corrset.compute import kernel, thread_map
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.prepare.allocation import FEWEST_READINGS, blank_rows
from corrset.prepare.options import PrepareOptions

# A series' usual step is one that nine in ten of its steps stay within, so bursts do not set it.
USUAL_SHARE = 0.9
# However sparse a series, its usual step counts as no more than this share of the typical span.
LONGEST_STEP_SHARE = 0.02
# The shared times are never cut below this share of what a typical series covers.
LEAST_SHARED = 0.25
SERIES_A_TASK = 512

MISSING, READ, INTERPOLATED = 0, 1, 2


def on_common_grid(collection: Collection, readings: Readings, options: PrepareOptions) -> Prepared:
    """Rows over the times that the series share. Those that share too few are left out."""
    together = _read_together(readings)
    if options.length is None and 2 < together <= limits.GRID_LENGTH.maximum:
        preparation = _timed(collection, readings.times[:together], 0)
        rows = readings.values.reshape(-1, together)
        return collection.prepared(rows, preparation)

    usable = np.diff(readings.offsets) >= FEWEST_READINGS
    if not usable.any():
        raise CorrsetError(
            f"{collection.name}: no series has {FEWEST_READINGS} readings or more to compare."
        )
    steps, spans = _usual_steps(readings, usable)
    step = float(np.quantile(steps[usable], 0.5, method="lower"))
    grid, width = _grid(readings, step, options.length)
    longest_step = max(step, LONGEST_STEP_SHARE * np.median(spans[usable]))
    # The margin keeps a gap of exactly max_gap steps from hanging on a rounding error.
    reach = options.max_gap * np.minimum(steps, longest_step) * 1.001
    rows = blank_rows(collection, len(grid))
    origins = np.zeros(rows.shape, np.uint8)

    def fill(start: int) -> None:
        for series in compress(count(start), usable[start : start + SERIES_A_TASK]):
            times, values = (a[readings.span(series)] for a in (readings.times, readings.values))
            _sample(times, values, grid, width, reach[series], rows[series], origins[series])

    thread_map(fill, range(0, len(collection), SERIES_A_TASK))
    kept, columns = _overlap(origins, collection.name)
    if not columns.all():
        rows, origins = rows.compress(columns, axis=1), origins.compress(columns, axis=1)
    rows[~kept] = np.nan
    interpolated = int(np.count_nonzero(origins[kept] == INTERPOLATED))
    preparation = _timed(collection, grid[columns], width)
    return collection.prepared(rows, preparation).noting(
        Note("values interpolated across short gaps", interpolated),
        Note("times left out, which fall in a gap of some series", int((~columns).sum())),
        collection.naming("series left out for too little time shared with the others", ~kept),
    )


def _timed(collection: Collection, axis: Array, width: float) -> Preparation:
    if not width:
        return Preparation(f"levels at {len(axis):,} shared times", axis, "time")
    size, unit = width, " days" * (collection.time_kind == "days")
    if collection.time_kind == "datetime":
        units = ((86_400, " days"), (3_600, " h"), (60, " min"))
        seconds, unit = next((pair for pair in units if width >= pair[0]), (1, " s"))
        size = width / seconds
    return Preparation(f"levels at {len(axis):,} times {size:.3g}{unit} apart", axis, "time")


def _read_together(readings: Readings) -> int:
    """The number of times, if all series were read at the very same ones; otherwise 0."""
    counts = np.diff(readings.offsets)
    if (counts != counts[0]).any():
        return 0
    times = readings.times.reshape(len(counts), counts[0])
    return int(counts[0]) if (times == times[0]).all() else 0


def _usual_steps(readings: Readings, usable: Array) -> tuple[Array, Array]:
    """Each series' usual step between readings, and the time from its first to its last."""
    steps, spans = np.zeros(len(usable)), np.zeros(len(usable))
    for series in compress(count(), usable):
        times = readings.times[readings.span(series)]
        between = times[1:] - times[:-1]
        rank = int(USUAL_SHARE * (len(between) - 1))
        steps[series], spans[series] = np.partition(between, rank)[rank], times[-1] - times[0]
    return steps, spans


def _grid(readings: Readings, step: float, length: int | None) -> tuple[Array, float]:
    """The times to compare at, and the width of their cells: 0 for the series' own stamps."""
    times = readings.times
    counts = pd.Series(times).value_counts(sort=False)
    popular = counts[counts >= max(2, counts.max() / 2)]
    if 2 * popular.sum() > len(times):
        grid, width = np.sort(popular.index), 0.0
    else:
        # Only cells with readings are laid out, so that one stray date costs nothing.
        start = np.quantile(times[:: 1 + len(times) // 1_000], 0.5, method="lower")
        cells = pd.unique(np.rint((times - start) / step))
        grid, width = start + np.sort(cells) * step, step
    if length is None and len(grid) <= limits.GRID_LENGTH.maximum:
        return grid, width
    grid, width = np.linspace(grid[0], grid[-1], length or limits.GRID_LENGTH.maximum, retstep=True)
    return grid, float(width)


@kernel
def _sample(
    times: Array,
    values: Array,
    grid: Array,
    width: float,
    reach: float,
    row: Array,
    origins: Array,
) -> None:
    """Fill one row: the mean of a cell's readings, or else the line between two within reach."""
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
        bridged = 0 < following < len(times) and times[following] - times[previous] <= reach
        is_new = last > first or (width == 0 and following > passed)
        if bridged and last - first < 2:
            share = (time - times[previous]) / (times[following] - times[previous])
            row[column] = values[previous] + share * (values[following] - values[previous])
            origins[column] = READ if is_new else INTERPOLATED
        elif last > first:
            row[column] = values[first] + total / (last - first)
            origins[column] = READ


def _overlap(origins: Array, place: str) -> tuple[Array, Array]:
    """Which series to keep, and the columns that all of them cover.

    Each series kept may cost the others columns. The choice maximises series × √columns, since
    the precision of a correlation grows with the root of its length.
    """
    covered = origins != MISSING
    popularity = covered.sum(axis=0)
    fit = np.einsum("ij,j->i", covered, popularity * (popularity > 1))
    fewest = LEAST_SHARED * np.median(covered.sum(axis=1))
    columns = np.ones(origins.shape[1], bool)
    taken, best, best_columns = 0, 0.0, columns
    for series in np.argsort(-fit, kind="stable"):
        shared = columns & covered[series]
        if np.count_nonzero(shared & (origins[series] == READ)) < FEWEST_READINGS:
            continue
        if taken >= 2 and np.count_nonzero(shared) < min(fewest, np.count_nonzero(columns)):
            continue
        taken, columns = taken + 1, shared
        worth = taken * np.sqrt(np.count_nonzero(columns))
        if worth > best and taken >= min(2, len(origins)):
            best, best_columns = worth, columns
    if not best:
        raise CorrsetError(
            f"{place}: no two series share {FEWEST_READINGS} times. Check their dates and time "
            "zones, or raise max_gap."
        )
    # Every series that covers the chosen columns comes at no cost.
    chosen = origins.compress(best_columns, axis=1)
    kept = chosen.all(axis=1) & ((chosen == READ).sum(axis=1) >= FEWEST_READINGS)
    return kept, best_columns
