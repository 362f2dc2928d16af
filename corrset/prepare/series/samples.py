"""Series that come as rows of samples: aligned, ragged or with gaps."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array, Collection, Preparation, Prepared
from corrset.compute import thread_map
from corrset.notes import Note
from corrset.prepare.allocation import FEWEST_READINGS, blank_rows, blocks_of
from corrset.prepare.options import PrepareOptions

# Up to this share of a row may be filled in, and a gap this short is bridged in any long row.
MOST_FILLED = 0.5
SHORT_GAP_SHARE = 0.02


def even_rows(collection: Collection, options: PrepareOptions) -> Prepared:
    """Rows of one length without gaps. Rows that already are so are not copied."""
    source = np.asanyarray(collection.rows)
    width = source.shape[1]
    length = options.length or width
    incomplete = _incomplete_rows(source)
    if len(incomplete) == len(source) and (unread := _unread_samples(source)).any():
        note = Note("Samples left out, which no series has", int(unread.sum()))
        return even_rows(replace(collection, rows=source[:, ~unread]).noting(note), options)
    if length == width and all(np.isnan(source[position]).all() for position in incomplete):
        if not isinstance(collection, Prepared):
            collection = collection.noting(collection.naming("Empty series left out", incomplete))
        return collection.prepared(source, _preparation(collection, None, width))

    longest_gap = max(options.max_gap - 1, SHORT_GAP_SHARE * width)
    ends = np.full(len(source), width)
    ends[incomplete] = _ends(source, incomplete, longest_gap)
    rows = blank_rows(collection, length, np.result_type(source.dtype, np.float32))
    for block in blocks_of(rows if length > width else source):
        rows[block] = _resample(source[block], length)
    filled = np.zeros(len(source), np.int64)
    unusable = np.zeros(len(source), bool)
    for position in incomplete:
        samples = source[position, : ends[position]]
        known = np.flatnonzero(~np.isnan(samples))
        if not _can_bridge(known, len(samples), longest_gap):
            unusable[position] = True
            rows[position] = np.nan
            continue
        filled[position] = len(samples) - len(known)
        rows[position] = _resample(
            np.interp(np.arange(len(samples)), known, samples[known]), length
        )

    resampled = ~unusable & (ends != length)
    change = "rows with short gaps filled" if filled.any() else None
    if resampled.any():
        shortest, longest = ends[~unusable].min(), ends[~unusable].max()
        sizes = f"{shortest:,}" if shortest == longest else f"{shortest:,} to {longest:,}"
        change = f"rows of {sizes} samples resampled to {length:,}"
    preparation = _preparation(collection, change, length)
    return collection.prepared(rows, preparation).noting(
        Note(f"Series resampled to {length:,} samples", int(resampled.sum())),
        replace(
            collection.naming("Missing values filled in from their neighbours", filled > 0),
            count=int(filled.sum()),
        ),
        collection.naming("Series left out for too few values or too long a gap", unusable),
    )


def are_read_together(collection: Collection) -> bool:
    """Whether the rows are readings at times 0, 1, 2 and so on, with NaN for a missed one.

    The columns of a table are, unless most of them just end at different lengths.
    """
    if isinstance(collection, Prepared) or not collection.side_by_side:
        return False
    known = np.isfinite(np.asarray(collection.rows))
    if known.all():
        return bool(known.size)
    counts = known.sum(axis=1)
    only_ends = not (known[:, 1:] > known[:, :-1]).any()
    return bool(known.any()) and not (only_ends and np.median(counts) < counts.max())


def _preparation(collection: Collection, change: str | None, length: int) -> Preparation:
    if not isinstance(collection, Prepared):
        return Preparation(change or "rows as given", np.arange(length, dtype=np.float64))
    earlier = collection.preparation
    if change is None:
        return earlier
    description = f"{earlier.description}; {change}"
    return Preparation(description, _resample(earlier.axis, length), earlier.axis_kind)


def _incomplete_rows(rows: Array) -> Array:
    """The positions of rows with NaN, in one pass that allocates next to nothing."""
    if rows.dtype.kind != "f" or not rows.size:
        return np.empty(0, np.intp)

    def scan(span: slice) -> Array:
        block = rows[span]
        # A block's minimum is NaN if any value is, and is quicker to find than each row's.
        suspects = np.isnan(block).any(axis=1) if np.isnan(block.min()) else np.empty(0, bool)
        return int(span.start) + np.flatnonzero(suspects)

    return np.concatenate(thread_map(scan, blocks_of(rows)))


def _unread_samples(rows: Array) -> Array:
    """The samples that every row lacks, as in an outage. Those at the end are padding."""
    missing = np.isnan(np.fmax.reduce(rows, axis=0))
    unread: Array = missing & ~np.logical_and.accumulate(missing[::-1])[::-1]
    return unread


def _ends(rows: Array, incomplete: Array, longest_gap: float) -> Array:
    """Where each incomplete row ends: before its trailing NaN if that is padding.

    Padding comes only at the end. Where rows start late as well, the columns are shared times,
    and stretching a row that stops early would move its values to other times.
    """
    width = rows.shape[1]
    missing = np.array([np.isnan(rows[row]) for row in incomplete], bool).reshape(-1, width)
    leading, trailing = missing.argmin(axis=1), missing[:, ::-1].argmin(axis=1)
    only_trailing = (missing.sum(axis=1) == trailing) | missing.all(axis=1)
    stop_early, start_late = (trailing > longest_gap).sum(), (leading > longest_gap).sum()
    padded = only_trailing.all() or stop_early > 2 * start_late
    ends: Array = width - trailing * padded
    return ends


def _can_bridge(known: Array, size: int, longest_gap: float) -> bool:
    if len(known) < max(FEWEST_READINGS, size * (1 - MOST_FILLED)):
        return False
    return bool(np.diff(known, prepend=-1, append=size).max() - 1 <= longest_gap)


def _resample(samples: Array, length: int) -> Array:
    """Along the last axis, interpolate up, or average down so that noise does not alias."""
    size = samples.shape[-1]
    if length == size:
        return samples
    # Measured from its first value, a constant row stays exactly constant.
    first = samples[..., :1].astype(np.float64)
    with np.errstate(invalid="ignore"):
        if length > size:
            offsets = _stretched(samples - first, length)
        else:
            totals = np.cumulative_sum(samples - first, axis=-1, include_initial=True)
            offsets = np.diff(_stretched(totals, length + 1)) * (length / size)
        resampled: Array = first + offsets
    return resampled


def _stretched(samples: Array, length: int) -> Array:
    last = samples.shape[-1] - 1
    below, share = np.divmod(np.linspace(0, last, length), 1)
    lower, upper = (samples.take(below.astype(int) + step, -1, mode="clip") for step in (0, 1))
    stretched: Array = lower + share * (upper - lower)
    return stretched
