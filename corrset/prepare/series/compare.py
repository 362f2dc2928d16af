"""Choose what is compared in series that are not folded: their levels, changes or returns."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array, Collection, Prepared, Readings
from corrset.errors import CorrsetError, option
from corrset.notes import Note
from corrset.prepare.allocation import blocks_of
from corrset.prepare.cleaning.clean import clean
from corrset.prepare.cleaning.cleaned import Cleaned
from corrset.prepare.cleaning.outliers import ALL_TIME, without_jumps, without_spikes
from corrset.prepare.options import PrepareOptions
from corrset.prepare.series.changes import as_changes, as_logarithms
from corrset.prepare.series.cycles import LESS_THE_DAY, without_daily_cycle
from corrset.prepare.series.drivers import follow_the_day
from corrset.prepare.series.grid import on_common_grid
from corrset.prepare.series.samples import are_read_together, even_rows
from corrset.prepare.series.transforms import (
    AS_RANKS,
    LESS_COMMON_MODE,
    as_ranks,
    described,
    without_common_mode,
)
from corrset.prepare.wandering import wander
from corrset.readers.clock import parse_range, time_text

NOT_POSITIVE = "Series left out, as log returns need positive values"
# How a description begins, for each comparison that cannot be undone.
COMPARED = {"changes": "changes", "rates": "changes", "log returns": "returns"}


def compare_readings(
    collection: Collection, readings: Readings, options: PrepareOptions
) -> Prepared:
    """Rows on clock time, from readings in one band."""
    compare, within = options.compare, _time_range(collection, options)
    cleaned = _cleaned(collection, readings, options)
    changing = cleaned.is_counter.copy()
    if compare in ("changes", "returns") or cleaned.in_logarithms.any():
        changing[:] = True
    elif compare == "auto":
        changing |= collection.quantity == "price"

    def gridded(cleaned: Cleaned) -> Prepared:
        return on_common_grid(collection, _during(collection, cleaned, within), options)

    is_open = compare == "auto" and not changing.all()
    levels = gridded(cleaned) if is_open else None
    reasons = []
    # A few days of a daily cycle have the slow swings of a walk, but they do return.
    if levels is not None and wander(levels.rows, among=~changing) and not follow_the_day(levels):
        changing[:] = True
        remedy = option("compare", "levels")
        reasons.append(Note(f"Changes are compared, as these series wander; {remedy} overrides"))
    steady = cleaned
    if changing.any() and _drops_outliers(options):
        steady = without_jumps(cleaned, changing, within)
    if levels is None or steady is not cleaned:
        levels = gridded(steady)

    levels = _accounted_for(levels, steady).noting(*reasons)
    if compare == "returns":
        levels = _leaving_out(levels, ~steady.in_logarithms & (steady.counts > 0))
    if changing.any():
        levels = as_changes(levels, changing, steady.is_counter, options.max_gap)
    return _with_range(_named(levels, steady, changing), within)


def compare_samples(collection: Collection, options: PrepareOptions) -> Prepared:
    """Rows of one length, from a collection that has rows and no readings."""
    if are_read_together(collection) and _needs_cleaning(collection, options):
        readings = collection.as_readings()
        missed = np.size(np.asarray(collection.rows)) - len(readings.times)
        noted = collection.noting(Note("Cells without a finite value, taken as gaps", missed))
        return compare_readings(noted, readings, _without_guessing(options))

    compare, within = _left_to_compare(collection, options), _time_range(collection, options)
    levels = even_rows(collection if within == ALL_TIME else collection.during(*within), options)
    if within[0] > 0 and not isinstance(collection, Prepared):
        axis = levels.preparation.axis + np.ceil(within[0])
        levels = replace(levels, preparation=replace(levels.preparation, axis=axis))
    if compare in ("changes", "returns"):
        name, everyone = "changes", np.ones(len(levels), bool)
        if compare == "returns":
            name = "log returns"
            levels = as_logarithms(_leaving_out(levels, levels.rows.min(axis=1) <= 0))
        levels = as_changes(levels, everyone, ~everyone, options.max_gap)
        levels = described(levels, f"{name} of {levels.preparation.description}")
    return _with_range(levels, within)


def transformed(prepared: Prepared, options: PrepareOptions) -> Prepared:
    """The last step of every preparation: what was asked for, unless the rows already have it."""
    done = prepared.preparation.description
    if options.remove_daily_cycle and LESS_THE_DAY not in done:
        prepared = without_daily_cycle(prepared)
    if options.remove_common_mode and LESS_COMMON_MODE not in done:
        prepared = without_common_mode(prepared)
    return as_ranks(prepared) if options.ranks and AS_RANKS not in done else prepared


def _left_to_compare(collection: Collection, options: PrepareOptions) -> str:
    """Rows that were prepared without keeping their readings may be changes already."""
    done = collection.preparation.description if isinstance(collection, Prepared) else ""
    earlier = next((COMPARED[words] for words in COMPARED if done.startswith(words)), None)
    if earlier is None:
        return options.compare
    if options.compare not in ("auto", earlier):
        raise CorrsetError(
            f"{collection.name} holds only {done}, so {option('compare', options.compare)} needs "
            "the data that it was prepared from."
        )
    return "auto"


def _cleaned(collection: Collection, readings: Readings, options: PrepareOptions) -> Cleaned:
    logarithms = None if options.compare == "auto" else options.compare == "returns"
    counters = options.compare != "levels"
    cleaned = clean(collection, readings, options, logarithms=logarithms, counters=counters)
    if not _drops_outliers(options):
        return cleaned
    return without_spikes(cleaned, _time_range(collection, options))


def _drops_outliers(options: PrepareOptions) -> bool:
    """Ranks limit the weight of any one reading by themselves."""
    return not (options.keep_outliers or options.ranks)


def _without_guessing(options: PrepareOptions) -> PrepareOptions:
    """Without times, columns may as well be shapes as logs, so their levels are compared."""
    return replace(options, compare="levels") if options.compare == "auto" else options


def _needs_cleaning(table: Collection, options: PrepareOptions) -> bool:
    """Looked at block by block, so that a large table that is clean is never copied."""
    rows = np.asarray(table.rows)
    if options.compare in ("changes", "returns"):
        return True
    for block in blocks_of(rows):
        count, length = rows[block].shape
        values = np.ascontiguousarray(rows[block], np.float64).ravel()
        if not np.isfinite(values).all():
            return True
        times = np.tile(np.arange(length, dtype=np.float64), count)
        readings = Readings(length * np.arange(count + 1), times, values)
        part = replace(table, ids=table.ids[block])
        if len(_cleaned(part, readings, _without_guessing(options)).set_aside):
            return True
    return False


def _time_range(collection: Collection, options: PrepareOptions) -> tuple[float, float]:
    return ALL_TIME if options.between is None else parse_range(collection, options.between)


def _during(collection: Collection, cleaned: Cleaned, within: tuple[float, float]) -> Cleaned:
    """The readings in a time range. A value that is held into the range starts with it."""
    if within == ALL_TIME:
        return cleaned
    (start, end), times = within, cleaned.readings.times.copy()
    if not ((times >= start) & (times < end)).any():
        first, last = (time_text(collection, time) for time in (times.min(), times.max()))
        raise CorrsetError(
            f"{option('between')} holds no readings; the data run from {first} to {last}."
        )
    for series in np.flatnonzero(cleaned.is_held).tolist():
        own = times[cleaned.readings.span(series)]
        if earlier := own.searchsorted(start, side="right"):
            own[earlier - 1] = start
    moved = replace(cleaned, readings=replace(cleaned.readings, times=times))
    return moved.keeping((times >= start) & (times < end))


def _accounted_for(levels: Prepared, cleaned: Cleaned) -> Prepared:
    preparation = replace(levels.preparation, set_aside=cleaned.set_aside)
    return replace(levels, preparation=preparation).noting(*cleaned.notes)


def _leaving_out(levels: Prepared, not_positive: Array) -> Prepared:
    if not not_positive.any():
        return levels
    rows = np.where(not_positive[:, None], np.nan, levels.rows)
    return replace(levels, rows=rows).noting(levels.naming(NOT_POSITIVE, not_positive))


def _named(prepared: Prepared, cleaned: Cleaned, changing: Array) -> Prepared:
    """Say what most rows hold, and name the series whose rows hold something else."""
    is_compared = np.isfinite(prepared.rows[:, 0])
    kinds = {
        "log returns": cleaned.in_logarithms,
        "rates": cleaned.is_counter,
        "changes": changing & ~cleaned.in_logarithms & ~cleaned.is_counter,
        "levels": ~changing,
    }
    main, *others = sorted(kinds, key=lambda name: -(kinds[name] & is_compared).sum())
    text = prepared.preparation.description
    text = text if main == "levels" else text.replace("levels at", f"{main} between")
    for name in others:
        if (which := kinds[name] & is_compared).any():
            text += f"; {name} for {which.sum():,} series"
            prepared = prepared.noting(prepared.naming(f"Series compared by their {name}", which))
    if held := (cleaned.is_held & is_compared).sum():
        text += f"; {held:,} series held between readings"
    return described(prepared, text)


def _with_range(prepared: Prepared, within: tuple[float, float]) -> Prepared:
    ends = zip(("from", "up to"), within, strict=True)
    said = [f"{word} {time_text(prepared, time)}" for word, time in ends if np.isfinite(time)]
    said = [text.removesuffix(" 00:00:00") for text in said]
    if not said:
        return prepared
    return described(prepared, f"{prepared.preparation.description}, {' '.join(said)}")
