"""Loose readings from any number of tables as one Collection: named, sorted and merged."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from corrset import limits
from corrset.collection import Array, Collection, Quantity, Readings
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.readers.series.timed import MAGNITUDES_PER_E_FOLD, Points

# Files continue one another when their spans of time overlap by less than this share.
CONTINUING_OVERLAP = 0.1


def collect(parts: Sequence[Points]) -> Collection:
    points = _joined(parts)
    codes, ids = pd.factorize(_final_ids(points))
    limits.SERIES.check(len(ids), "the data")
    is_renamed = len(ids) < len(codes)
    series = codes.astype(np.int32)[points.series] if is_renamed else points.series
    usable = np.isfinite(points.values)
    if not usable.any():
        dropped = "".join(f" {note}." for note in points.notes if note.count)
        raise CorrsetError(f"no readings are left. {points.understood}.{dropped}")

    rows = slice(None) if usable.all() else np.flatnonzero(usable)
    readings, unsorted = _sorted(points, series, rows, len(ids))
    readings, merged = _merged(readings)
    empty = tuple(ids[np.diff(readings.offsets) == 0])
    facts = points.names.drop(columns=["id", "file"]).groupby(codes).first()
    return Collection(
        pd.Index(ids),
        readings=readings,
        metadata=facts.reset_index(drop=True),
        understood=points.understood,
        time_kind=points.time_kind,
        timezone=points.timezone,
        quantity=cast(Quantity, points.quantity),
    ).noting(
        *points.notes,
        Note("Infinite values dropped", int(np.isinf(points.values).sum())),
        Note("Series sorted by time", unsorted),
        Note("Readings at a repeated time merged into the mean", merged),
        Note("Series without readings", len(empty), empty),
    )


def _joined(parts: Sequence[Points]) -> Points:
    if len(parts) == 1:
        return parts[0]
    quantities = {part.quantity for part in parts}
    if quantities == {"magnitude", "flux"}:
        parts = [_as_flux(part) if part.quantity == "magnitude" else part for part in parts]
    if len({part.julian_day_zero for part in parts} - {None}) > 1:
        parts = list(map(_in_julian_days, parts))
    starts = np.cumsum([0, *(len(part.names) for part in parts)])
    zones = {part.timezone for part in parts}
    notes = [note for part in parts for note in part.notes]
    if None in zones and len(zones) > 1:
        raise CorrsetError("only some files state their zone. Give the others' with --timezone.")
    errors = bands = None
    if any(part.errors is not None for part in parts):
        errors = np.concatenate(
            [np.full(len(p.times), np.nan) if p.errors is None else p.errors for p in parts]
        )
    if any(part.bands is not None for part in parts):
        unnamed = pd.Categorical(["unnamed"])
        bands = union_categoricals(
            [unnamed.repeat(len(p.times)) if p.bands is None else p.bands for p in parts]
        )
    understood = list(dict.fromkeys(part.understood for part in parts))
    more = f" | {len(understood) - 3:,} more kinds of table" if len(understood) > 3 else ""
    return Points(
        pd.concat([part.names for part in parts], ignore_index=True),
        np.concatenate([part.series + start for part, start in zip(parts, starts, strict=False)]),
        np.concatenate([part.times for part in parts]),
        np.concatenate([part.values for part in parts]),
        errors,
        bands,
        parts[0].time_kind,
        zones.pop() if len(zones) == 1 else "UTC",
        parts[0].quantity if len({part.quantity for part in parts}) == 1 else "value",
        understood=" | ".join(understood[:3]) + more,
        notes=tuple(notes),
    )


def _as_flux(points: Points) -> Points:
    """Magnitudes as flux, not the reverse: a flux may be negative."""
    flux = np.exp((25 - points.values) / MAGNITUDES_PER_E_FOLD)
    errors = None if points.errors is None else points.errors * flux / MAGNITUDES_PER_E_FOLD
    note = Note("Series turned from magnitudes into flux, like the others", len(points.names))
    return replace(points, values=flux, errors=errors, quantity="flux", notes=(*points.notes, note))


def _in_julian_days(points: Points) -> Points:
    if not points.julian_day_zero:
        return points
    note = Note("Series with times turned into full Julian days", len(points.names))
    return replace(points, times=points.times + points.julian_day_zero, notes=(*points.notes, note))


def _final_ids(points: Points) -> pd.Series:
    """A column of one name in several files is one series, unless the files cover the same time."""
    names = points.names
    by_column = names["file"] != ""
    if not (names["id"].duplicated() & by_column).any():
        return names["id"]
    spans = pd.Series(points.times).groupby(points.series).agg(["min", "max"]).reindex(names.index)
    by_id = spans.assign(length=spans["max"] - spans["min"]).groupby(names["id"])
    whole = by_id["max"].transform("max") - by_id["min"].transform("min")
    overlaps = whole < (1 - CONTINUING_OVERLAP) * by_id["length"].transform("sum")
    is_alone = ~names["file"].duplicated(keep=False)
    qualified = names["file"].where(is_alone, names["file"] + "/" + names["id"])
    return qualified.where(overlaps & by_column, names["id"])


def _sorted(points: Points, series: Array, rows: Array | slice, count: int) -> tuple[Readings, int]:
    """The chosen rows by series and time, and the number of series that were out of order."""
    series = series[rows]
    if (series[1:] < series[:-1]).any():
        order = np.argsort(series.astype(np.min_scalar_type(count)), kind="stable")
        series, rows = series[order], order if isinstance(rows, slice) else rows[order]
    offsets = np.searchsorted(series, np.arange(count + 1, dtype=series.dtype))
    times = points.times[rows]
    bands = None if points.bands is None else points.bands.codes[rows]

    inside = series[1:] == series[:-1]
    backward = inside & (times[1:] < times[:-1])
    # Band after band, each in order, is how surveys publish; it is not worth a note.
    unsorted = backward if bands is None else backward & (bands[1:] == bands[:-1])
    if bands is not None:
        backward = backward | (inside & (times[1:] == times[:-1]))
    if backward.any():
        rows = np.arange(len(times)) if isinstance(rows, slice) else rows
        # Many small sorts are several times quicker than one sort on two keys.
        for position in np.unique(series[1:][backward]):
            span = slice(offsets[position], offsets[position + 1])
            keys = (times[span],) if bands is None else (bands[span], times[span])
            rows[span] = rows[span][np.lexsort(keys)]
        times = points.times[rows]
    errors = None if points.errors is None else points.errors[rows]
    kept_bands = None if points.bands is None else points.bands[rows]
    readings = Readings(offsets, times, points.values[rows], errors, kept_bands)
    return readings, len(np.unique(series[1:][unsorted]))


def _merged(readings: Readings) -> tuple[Readings, int]:
    """Readings of one series, time and band as their mean, and the number that this removes."""
    is_new = np.ones(len(readings.times) + 1, bool)
    is_new[1:-1] = readings.times[1:] != readings.times[:-1]
    if readings.bands is not None:
        is_new[1:-1] |= np.diff(readings.bands.codes) != 0
    is_new[readings.offsets] = True
    if is_new.all():
        return readings, 0
    edges = np.flatnonzero(is_new)
    starts, counts = edges[:-1], np.diff(edges)
    errors = readings.errors
    return Readings(
        np.searchsorted(edges, readings.offsets),
        readings.times[starts],
        np.add.reduceat(readings.values, starts) / counts,
        None if errors is None else np.sqrt(np.add.reduceat(errors**2, starts)) / counts,
        None if readings.bands is None else readings.bands[starts],
    ), len(readings.times) - len(starts)
