"""Choose how light curves are compared: folded, aligned on their peaks, or on clock time."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Array, Collection, Preparation, Prepared
from corrset.errors import CorrsetError, option
from corrset.notes import Note
from corrset.prepare.options import PrepareOptions
from corrset.prepare.series.compare import compare_readings
from corrset.prepare.stars.folding import WIDEST_GAP
from corrset.prepare.stars.metadata import Source, with_facts
from corrset.prepare.stars.outbursts import is_outburst, outburst_of, shared_reach
from corrset.prepare.stars.photometry import (
    FEWEST_READINGS,
    BandChoice,
    LightCurves,
    day_length,
    in_one_band,
)
from corrset.prepare.stars.survey import Folds, Outcome

# A period is sure if no more than this many as sure would be wrong in the whole collection.
DOUBT = 0.01
TOO_FEW = f"Stars left out for fewer than {FEWEST_READINGS} readings in the band"


def compare_stars(
    collection: Collection, folds: Folds, choice: BandChoice, options: PrepareOptions
) -> Prepared:
    """The comparison that was asked for, or else the one that suits what the stars are."""
    facts = folds.reports
    described = replace(collection, metadata=with_facts(collection, facts))
    kinds = facts["variability"].to_numpy(object)
    outbursts = np.count_nonzero(kinds == "outburst")
    is_open = options.compare == "auto" and collection.readings is not None
    is_mostly_outbursts = 2 * outbursts > facts["variability"].count()
    if options.compare == "outburst" or (is_open and is_mostly_outbursts):
        prepared = _on_peaks(collection, folds, choice)
    elif not is_open or _is_worth_folding(facts, described.metadata):
        prepared = _folded(described, folds, choice)
    else:
        prepared = _on_clock_time(described, choice, options)
        if outbursts > np.count_nonzero(np.isfinite(prepared.rows[:, 0])):
            prepared = _on_peaks(collection, folds, choice)
    return prepared.noting(*_census(prepared, facts, kinds))


def _is_worth_folding(facts: pd.DataFrame, metadata: pd.DataFrame) -> bool:
    """Whether the folds are more than the few that noise gives in a large collection."""
    is_folded = facts["outcome"].to_numpy() == Outcome.FOLDED
    if 2 * is_folded.sum() >= len(facts):
        return True
    doubts = 1 - np.asarray(metadata.get("period_confidence", facts["period_confidence"]), float)
    # A period that was given, not found, has no confidence and is not in doubt.
    return bool(is_folded.sum() > 1 and not (doubts[is_folded] > DOUBT / len(facts)).all())


def _folded(collection: Collection, folds: Folds, choice: BandChoice) -> Prepared:
    facts, length = folds.reports, folds.rows.shape[1]
    outcomes, sources = facts["outcome"].to_numpy(), facts["period_source"].to_numpy(object)
    is_found = sources == Source.SEARCH
    is_known = np.isfinite(facts["period"].to_numpy()) & ~is_found
    origin = "found" if not is_known.any() else "known or found" if is_found.any() else "known"
    description = (
        f"{_flux(facts, choice, outcomes == Outcome.FOLDED)} folded at {origin} periods, "
        f"smoothed to {length:,} phases and aligned"
    )
    left_out = {
        Outcome.TOO_FEW: TOO_FEW,
        Outcome.NO_PERIOD: "Stars left out, as no period stands out from red noise",
        Outcome.UNCOVERED: f"Stars left out for a gap of over {WIDEST_GAP} in phase",
        Outcome.FLAT: "Stars left out, as they do not vary at their period",
        Outcome.TOO_LONG: f"Stars left out, past the limit of {limits.FREQUENCIES.maximum:,} "
        f"{limits.FREQUENCIES.counts} (check their times, or raise {option('min_period')})",
    }
    preparation = Preparation(description, np.arange(length) / length, "phase")
    return collection.prepared(folds.rows, preparation).noting(
        *_notes_on_bands(collection, facts, choice, outcomes == Outcome.FOLDED),
        Note("Outlying readings left out of the folds", int(facts["outliers"].sum())),
        Note("Periods found by search", int(is_found.sum())),
        collection.naming("Periods corrected", sources == Source.CORRECTED),
        collection.naming(
            "Stars too faint to see for much of each cycle, bridged at the faintest light seen",
            facts["is_partly_unseen"].to_numpy(),
        ),
        *(collection.naming(kind, outcomes == outcome) for outcome, kind in left_out.items()),
    )


def _on_peaks(collection: Collection, folds: Folds, choice: BandChoice) -> Prepared:
    """The outbursts on a shared axis of days since the peak."""
    facts, length = folds.reports, folds.rows.shape[1]
    has_few = facts["outcome"].to_numpy() == Outcome.TOO_FEW
    stars = LightCurves(collection)
    bands = {
        position: band
        for position in np.flatnonzero(~has_few).tolist()
        if (band := choice.select(stars[position])) and is_outburst(band)
    }
    if not bands:
        raise CorrsetError(
            f"{collection.name}: no light curve is a single outburst, with a rise and a fall in "
            f"{FEWEST_READINGS} readings or more. Leave out {option('compare', 'outburst')}."
        )
    outbursts = {position: outburst_of(band) for position, band in bands.items()}
    before, after = shared_reach(list(outbursts.values()))
    axis = np.linspace(-before, after, length)
    rows, (peaks, durations) = np.full_like(folds.rows, np.nan), np.full((2, len(facts)), np.nan)
    for position, outburst in outbursts.items():
        peaks[position], durations[position] = outburst.peak, outburst.duration
        curve = np.interp(axis, outburst.days, outburst.curve, left=np.nan, right=np.nan)
        if np.isfinite(curve).all():
            rows[position] = bands[position].brightness(curve)

    is_single, has_row = np.isfinite(peaks), np.isfinite(rows[:, 0])
    facts = facts.assign(epoch=peaks * day_length(collection), duration=durations)
    reach = f"from {before:.3g} days before the peak to {after:.3g} after"
    description = f"{_flux(facts, choice, has_row)} of outbursts, smoothed and aligned, {reach}"
    described = replace(collection, metadata=with_facts(collection, facts))
    return described.prepared(rows, Preparation(description, axis, "peak")).noting(
        *_notes_on_bands(collection, facts, choice, has_row),
        collection.naming(TOO_FEW, has_few),
        collection.naming(
            "Stars left out, as they are not single outbursts", ~is_single & ~has_few
        ),
        collection.naming(
            f"Outbursts left out, as they were not seen {reach}", is_single & ~has_row
        ),
    )


def _on_clock_time(collection: Collection, choice: BandChoice, options: PrepareOptions) -> Prepared:
    """Light curves as plain series. Those that were never seen together each start at day 0."""
    noted, readings = in_one_band(collection, choice)
    noted = noted.noting(Note("Light curves are not folded, as too few have a sure period"))
    with suppress(CorrsetError):
        prepared = compare_readings(noted, readings, options)
        if np.count_nonzero(np.isfinite(prepared.rows[:, 0])) >= min(len(collection), 2):
            return prepared
    counts = np.diff(readings.offsets)
    starts = np.repeat(readings.times[readings.offsets[:-1][counts > 0]], counts[counts > 0])
    shifted = replace(readings, times=(readings.times - starts) / day_length(collection))
    prepared = compare_readings(
        replace(noted, time_kind="number"), shifted, replace(options, between=None)
    )
    description = f"{prepared.preparation.description}, in days since each star's first reading"
    preparation = replace(prepared.preparation, description=description, axis_kind="sample")
    return replace(prepared, time_kind=collection.time_kind, preparation=preparation)


def _census(prepared: Prepared, facts: pd.DataFrame, kinds: Array) -> list[Note]:
    """For a mixed collection, how many stars there are of each kind, and how to compare them."""
    compared = {"phase": "periodic", "peak": "outburst"}.get(prepared.preparation.axis_kind)
    if (kinds[facts["variability"].notna()] == compared).all():
        return []
    labels = {"periodic": "Periodic stars", "outburst": "Single outbursts"}
    comparisons = {"periodic": "shape", "outburst": "outburst"}
    notes = []
    for kind, label in labels.items():
        offer = f" (to compare these, use {option('compare', comparisons[kind])})"
        notes.append(Note(label + offer * (kind != compared), int((kinds == kind).sum())))
    return [*notes, Note("Neither periodic nor single outbursts", int((kinds == "neither").sum()))]


def _notes_on_bands(
    collection: Collection, facts: pd.DataFrame, choice: BandChoice, has_row: Array
) -> list[Note]:
    notes = [Note("Placeholder readings dropped", int(facts["placeholders"].sum()))]
    if choice.name is not None:
        in_other_band = has_row & (facts["fold_band"].to_numpy(object) != choice.name)
        kind = f"Stars compared in another band, for lack of readings in {choice.name}"
        notes.append(collection.naming(kind, in_other_band))
    if facts["colour"].notna().any():
        notes.append(Note("Colour is {} − {}".format(*choice.colour)))
    return notes


def _flux(facts: pd.DataFrame, choice: BandChoice, has_row: Array) -> str:
    """The band is named unless most of the rows come from others."""
    in_band = np.count_nonzero(has_row & (facts["fold_band"].to_numpy(object) == choice.name))
    return f"band {choice.name} flux" if choice.name and 2 * in_band >= has_row.sum() else "flux"
