"""Choose what is compared in series that are not folded: their levels, changes or returns."""

import numpy as np

from corrset.collection import Collection, Prepared, Readings
from corrset.notes import Note
from corrset.prepare.options import PrepareOptions
from corrset.prepare.series.grid import on_common_grid
from corrset.prepare.series.samples import even_rows, with_missed_readings
from corrset.prepare.series.transforms import as_changes, without_common_mode
from corrset.prepare.wandering import wander


def compare_readings(
    collection: Collection, readings: Readings, options: PrepareOptions
) -> Prepared:
    """Rows on clock time, from readings in one band."""
    levels = on_common_grid(collection, readings, options)
    if options.compare != "auto":
        return _compared(levels, options.compare, options)
    if collection.quantity == "price" and not (levels.rows <= 0).any():
        return _compared(levels, "returns", options)
    if collection.quantity == "price" or wander(levels.rows):
        reason = Note("Changes are compared, as these series wander (compare=levels overrides)")
        return _compared(levels.noting(reason), "changes", options)
    return levels


def compare_samples(collection: Collection, options: PrepareOptions) -> Prepared:
    """Rows of one length, from a collection that has rows and no readings."""
    is_raw = not isinstance(collection, Prepared)
    if is_raw and (readings := with_missed_readings(collection)) is not None:
        gaps = Note(
            "cells without a finite value are gaps",
            np.asarray(collection.rows).size - len(readings.times),
        )
        levels = on_common_grid(collection.noting(gaps), readings, options)
    else:
        levels = even_rows(collection, options)
    return _compared(levels, options.compare, options)


def transformed(prepared: Prepared, options: PrepareOptions) -> Prepared:
    """The last step of every preparation."""
    return without_common_mode(prepared) if options.remove_common_mode else prepared


def _compared(levels: Prepared, compare: str, options: PrepareOptions) -> Prepared:
    if compare not in ("changes", "returns"):
        return levels
    return as_changes(levels, of_logs=compare == "returns", max_gap=options.max_gap)
