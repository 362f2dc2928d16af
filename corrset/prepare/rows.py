"""Turn any collection into rows of one length, in the way that suits its data."""

from dataclasses import replace
from typing import Any

from corrset.collection import Collection, Prepared
from corrset.errors import CorrsetError
from corrset.prepare.options import ALIGNED, PrepareOptions
from corrset.prepare.series.compare import compare_readings, compare_samples, transformed
from corrset.prepare.stars.compare import compare_stars
from corrset.prepare.stars.photometry import BandChoice, band_counts, in_one_band, is_light
from corrset.prepare.stars.survey import fold_stars
from corrset.progress import Progress, silent
from corrset.readers.clock import parse_range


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
    if not is_folded(raw, chosen):
        return finish(raw, compare_readings(*in_one_band(raw, band), chosen), chosen)
    # An unknown id is refused now, and not after a long search.
    raw.positions_of(chosen.corrected)
    stars = within_range(raw, chosen)
    folds = fold_stars(stars, chosen, band, progress)
    return finish(raw, compare_stars(stars, folds, band, chosen), chosen)


def is_folded(collection: Collection, options: PrepareOptions) -> bool:
    """Whether the readings are light curves, which are folded if they prove to have periods."""
    if options.compare != "auto":
        return options.compare in ALIGNED
    # Beside a sensor's dated readings, a "period" is likelier its sampling interval.
    has_periods = "period" in collection.metadata and collection.time_kind != "datetime"
    return is_light(collection) or has_periods or options.asks_for_periods or bool(options.periods)


def within_range(collection: Collection, options: PrepareOptions) -> Collection:
    if options.between is None:
        return collection
    return collection.during(*parse_range(collection, options.between))


def finish(raw: Collection, prepared: Prepared, options: PrepareOptions) -> Prepared:
    """Transform the rows as asked, and record which notes the preparation added to `raw`."""
    prepared = transformed(prepared, options)
    added = prepared.notes[len(raw.notes) :]
    return replace(prepared, preparation=replace(prepared.preparation, notes=added))


def _from_rows(collection: Collection, options: PrepareOptions) -> Prepared:
    axis_kind = collection.preparation.axis_kind if isinstance(collection, Prepared) else None
    realigns = ALIGNED.get(options.compare, axis_kind) != axis_kind
    if realigns or options.use_band or options.asks_for_periods or options.periods:
        raise CorrsetError(
            f"{collection.name}: folds, outbursts, periods and bands need raw readings with times, "
            "and this data has only rows of values."
        )
    return compare_samples(collection, options)
