"""Turn any collection into rows of one length, in the way that suits its data."""

from dataclasses import replace
from typing import Any

from corrset.collection import Collection, Prepared
from corrset.errors import CorrsetError
from corrset.prepare.options import PrepareOptions
from corrset.prepare.series.compare import compare_readings, compare_samples, transformed
from corrset.prepare.stars.folding import fold_stars, with_folds
from corrset.prepare.stars.photometry import BandChoice, band_counts, in_one_band, is_light
from corrset.progress import Progress, silent


def prepare(collection: Collection, *, progress: Progress = silent, **options: Any) -> Prepared:
    """The collection with `rows` and `preparation` set; `options` are PrepareOptions' fields.

    A series that cannot be used gets a row of NaN, and a note names it.
    """
    chosen = PrepareOptions.of(options)
    if isinstance(collection, Prepared) and chosen == PrepareOptions():
        return collection
    if not len(collection):
        raise CorrsetError(f"{collection.name}: there are no series.")
    if collection.readings is None:
        return finish(collection, _from_rows(collection, chosen), chosen)

    raw = collection.unprepared() if isinstance(collection, Prepared) else collection
    band = BandChoice.among(band_counts(collection.readings.bands), chosen.use_band)
    if is_folded(raw, chosen):
        return finish(raw, with_folds(raw, fold_stars(raw, chosen, band, progress), band), chosen)
    return finish(raw, compare_readings(*in_one_band(raw, band), chosen), chosen)


def is_folded(collection: Collection, options: PrepareOptions) -> bool:
    """Whether the readings are compared by their folded shapes, and not on clock time."""
    if options.compare != "auto":
        return options.compare == "shape"
    # Beside a sensor's dated readings, a "period" is likelier its sampling interval.
    has_periods = "period" in collection.metadata and collection.time_kind != "datetime"
    return is_light(collection) or has_periods or options.asks_for_periods


def finish(raw: Collection, prepared: Prepared, options: PrepareOptions) -> Prepared:
    """Transform the rows as asked, and record which notes the preparation added to `raw`."""
    prepared = transformed(prepared, options)
    added = prepared.notes[len(raw.notes) :]
    return replace(prepared, preparation=replace(prepared.preparation, notes=added))


def _from_rows(collection: Collection, options: PrepareOptions) -> Prepared:
    earlier = collection.preparation if isinstance(collection, Prepared) else None
    is_shape = earlier is not None and earlier.axis_kind == "phase"
    if (
        options.use_band
        or options.asks_for_periods
        or (options.compare == "shape" and not is_shape)
    ):
        raise CorrsetError(
            f"{collection.name}: folding, periods and bands need raw readings with times, "
            "and this data has only rows of values."
        )
    return compare_samples(collection, options)
