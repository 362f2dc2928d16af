"""Light curves as shapes: cleaned, folded, smoothed, and shifted to a common phase 0."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Array, Collection, Preparation, Prepared
from corrset.compute import CORES, kernel, thread_map
from corrset.errors import LimitError
from corrset.notes import Note
from corrset.prepare.allocation import blank_rows
from corrset.prepare.options import PrepareOptions
from corrset.prepare.stars.periods import FALSE_ALARMS, find_period
from corrset.prepare.stars.photometry import FEWEST_TO_FOLD, BandChoice, Photometry, photometry
from corrset.prepare.stars.smoothing import smooth
from corrset.progress import Progress

PHASES = 256
MOST_BINS = 4_096
WIDEST_PHASE_GAP = 0.4
# Stars in a task: a search is slow, and small tasks keep progress and Ctrl-C prompt.
STARS_TO_SEARCH, STARS_TO_FOLD = 16, 256
FACTS = ["period", "epoch", "fold_band", "fold_quality"]


class Outcome(IntEnum):
    FOLDED = 0
    TOO_FEW = 1
    NO_PERIOD = 2
    UNCOVERED = 3
    FLAT = 4
    TOO_LONG = 5


LEFT_OUT = {
    Outcome.TOO_FEW: f"stars left out for fewer than {FEWEST_TO_FOLD} readings in the band",
    Outcome.NO_PERIOD: "stars left out, as no period stands out from noise (try compare=levels)",
    Outcome.UNCOVERED: f"stars left out for a gap of over {WIDEST_PHASE_GAP} in phase",
    Outcome.FLAT: "stars left out, as they do not vary at their period",
    Outcome.TOO_LONG: f"stars left out, past the limit of {limits.FREQUENCIES.maximum:,} "
    f"{limits.FREQUENCIES.counts} (check their times, or raise min_period)",
}


class StarReport(NamedTuple):
    """What became of one star."""

    outcome: int
    period: float
    searched: bool
    placeholders: int
    fold_band: str | None
    outliers: int = 0
    epoch: float = np.nan
    fold_quality: float = np.nan


@dataclass(frozen=True, eq=False)
class Folds:
    """A curve and a StarReport for each star."""

    rows: Array
    reports: pd.DataFrame


def fold_stars(
    collection: Collection,
    options: PrepareOptions,
    band: BandChoice,
    progress: Progress,
    *,
    all_cores: bool = True,
) -> Folds:
    """Fold every star. A star's result depends on no other star."""
    rows = blank_rows(collection, options.length or PHASES, np.float32)
    periods = _known_periods(collection, options)
    searching = bool(np.isnan(periods).any())
    stage = "Finding periods" if searching else "Folding"
    step = STARS_TO_SEARCH if searching else STARS_TO_FOLD
    step = max(1, min(step, len(collection) // CORES))
    finished: list[int] = []

    def fold_block(start: int) -> list[StarReport]:
        stop = min(start + step, len(collection))
        stars = photometry(collection, start, stop)
        reports = [
            _fold_star(stars, star - start, periods[star], band, options, rows[star])
            for star in range(start, stop)
        ]
        finished.append(len(reports))
        progress(stage, sum(finished), len(collection))
        return reports

    progress(stage, 0, len(collection))
    starts = range(0, len(collection), step)
    blocks = thread_map(fold_block, starts) if all_cores else map(fold_block, starts)
    reports = [report for block in blocks for report in block]
    table = pd.DataFrame(reports, columns=StarReport._fields).astype({"fold_band": "str"})
    return Folds(rows, table)


def with_folds(collection: Collection, folds: Folds, band: BandChoice) -> Prepared:
    """The collection with the folded curves as its rows, and notes on what befell its stars."""
    reports, length = folds.reports, folds.rows.shape[1]
    metadata = collection.metadata.reset_index(drop=True).reindex(reports.index)
    metadata = metadata.assign(**{name: reports[name] for name in FACTS})
    if band.name is None:
        metadata = metadata.drop(columns="fold_band")
    outcomes, searched = reports["outcome"].to_numpy(), reports["searched"].to_numpy()
    origin = "found" if searched.all() else "known or found" if searched.any() else "known"
    description = (
        f"{f'band {band.name} ' if band.name else ''}flux folded at {origin} periods, "
        f"smoothed to {length:,} phases and aligned"
    )
    in_other_band = (outcomes == Outcome.FOLDED) & (reports["fold_band"] != band.name).to_numpy()
    preparation = Preparation(description, np.arange(length) / length, "phase")
    return (
        replace(collection, metadata=metadata)
        .prepared(folds.rows, preparation)
        .noting(
            Note("placeholder readings dropped", int(reports["placeholders"].sum())),
            Note("outlying readings left out of the folds", int(reports["outliers"].sum())),
            Note("periods found by search", int((searched & reports["period"].notna()).sum())),
            collection.naming(
                f"stars folded in another band, for lack of readings in {band.name}",
                in_other_band & (band.name is not None),
            ),
            *(collection.naming(text, outcomes == outcome) for outcome, text in LEFT_OUT.items()),
        )
    )


def star_points(prepared: Collection, position: int) -> pd.DataFrame:
    """One star's readings, a row each, as read and as they lie about its folded curve.

    `time`, `value`, `error` and `band` are as read. `phase`, `brightness` and `brightness_error`
    are on the axes of the curve, and `used` marks the readings that it was fitted to.
    """
    readings = prepared.readings
    assert readings is not None
    span, facts = readings.span(position), prepared.metadata.iloc[position]
    stars = photometry(prepared, position, position + 1)
    real = stars.of_star(0)
    band = facts.get("fold_band")
    chosen = real[stars.bands[real] == stars.band_code(None if pd.isna(band) else band)]
    period = facts["period"] * stars.day
    used = np.zeros(len(stars.times), bool)
    if np.isfinite(facts["epoch"]):
        used[_without_outliers(stars, chosen, 1 / period)[0]] = True
    return pd.DataFrame(
        {
            "time": stars.times,
            "value": readings.values[span],
            "error": np.nan if readings.errors is None else readings.errors[span],
            "band": None if readings.bands is None else readings.bands[span],
            "phase": (stars.times - facts["epoch"]) / period % 1,
            "brightness": stars.brightness,
            "brightness_error": stars.errors,
            "used": used,
        }
    )


def _known_periods(collection: Collection, options: PrepareOptions) -> Array:
    if options.find_periods or "period" not in collection.metadata:
        return np.full(len(collection), np.nan)
    periods = pd.to_numeric(collection.metadata["period"], errors="coerce").to_numpy(float)
    return np.where((periods > 0) & (periods < np.inf), periods, np.nan)


def _fold_star(
    stars: Photometry,
    star: int,
    period: float,
    band: BandChoice,
    options: PrepareOptions,
    row: Array,
) -> StarReport:
    """Write one star's curve into `row`, if it has one."""
    real = stars.of_star(star)
    chosen = band.select(stars, real)
    report = StarReport(
        Outcome.TOO_FEW,
        period,
        searched=bool(np.isnan(period)),
        placeholders=int(stars.offsets[star + 1] - stars.offsets[star]) - len(real),
        fold_band=stars.band_name(chosen[0]) if len(chosen) else None,
    )
    if len(chosen) < FEWEST_TO_FOLD:
        return report
    if report.searched:
        try:
            period = find_period(stars, real, options)
        except LimitError:
            # One stray date must not end a search of hours.
            return report._replace(outcome=Outcome.TOO_LONG)
        report = report._replace(period=period)
        if np.isnan(period):
            return report._replace(outcome=Outcome.NO_PERIOD)

    period *= stars.day
    kept, widest_gap = _without_outliers(stars, chosen, 1 / period)
    if widest_gap > WIDEST_PHASE_GAP:
        return report._replace(outcome=Outcome.UNCOVERED)
    start = stars.times[chosen[0]]
    bins = min(max(len(row), PHASES), MOST_BINS)
    fit = smooth(
        stars.times[kept] - start, stars.brightness[kept], stars.weights[kept], 1 / period, bins
    )
    # Smoothed and aligned, noise looks like a sine, and would match all other noise.
    if fit.log_chance() > np.log(FALSE_ALARMS):
        return report._replace(outcome=Outcome.FLAT)
    origin = _phase_zero(fit.curve)
    cells = (origin + np.arange(len(row)) * (bins / len(row))) % bins
    row[:] = np.interp(cells, np.arange(bins + 1), np.append(fit.curve, fit.curve[0]))
    return report._replace(
        outcome=Outcome.FOLDED,
        outliers=len(chosen) - len(kept),
        epoch=start + (origin + 0.5) / bins * period,
        fold_quality=1 - fit.unexplained,
    )


def _without_outliers(stars: Photometry, chosen: Array, frequency: float) -> tuple[Array, float]:
    """Those of the readings `chosen` that belong to the fold, and its widest gap in phase."""
    cycles = (stars.times[chosen] - stars.times[chosen[0]]) * frequency
    phases = cycles - np.floor(cycles)
    order = phases.argsort()
    phases, chosen = phases[order], chosen[order]
    widest_gap = max((phases[1:] - phases[:-1]).max(), 1 - phases[-1] + phases[0])
    inlying = np.empty(len(chosen), bool)
    _mark_inliers(stars.brightness[chosen], np.empty(len(chosen)), inlying)
    return chosen[inlying], widest_gap


@kernel
def _mark_inliers(values: Array, medians: Array, inlying: Array) -> None:
    """Compare `values`, in order of phase, with the running median of five.

    A running median follows an eclipse or a steep rise, which a clip about the mean would cut off.
    """
    count = len(values)
    lowest, highest, scatter = np.inf, -np.inf, 0.0
    for here in range(count):
        first, second = values[here - 4], values[here - 3]
        fourth, fifth = values[here - 1], values[here]
        low = max(min(first, second), min(fourth, fifth))
        high = min(max(first, second), max(fourth, fifth))
        median = max(min(low, high), min(max(low, high), values[here - 2]))
        medians[here - 2] = median
        lowest, highest = min(lowest, median), max(highest, median)
        scatter += abs(values[here - 2] - median) / count
    # Seven mean deviations from such a median are about five standard deviations.
    reach = 7 * scatter + (highest - lowest) / 2
    for here in range(count):
        inlying[here] = abs(values[here] - medians[here]) <= reach


def _phase_zero(curve: Array) -> float:
    """The cell, with its fraction, of maximum light or of an eclipser's deepest minimum."""
    centred = curve - curve.mean()
    first, second = np.abs(np.fft.rfft(centred)[1:3])
    squares = centred * centred
    skewness = (squares * centred).mean() / squares.mean() ** 1.5
    # Eclipsers dip twice a cycle, or briefly; pulsating stars do neither.
    is_eclipser = skewness < -0.7 or (second > first and skewness < 0.3)
    heights = -centred if is_eclipser else centred
    top = int(heights.argmax())
    before, peak, after = heights[top - 1], heights[top], heights[(top + 1) % len(heights)]
    bend = 2 * peak - before - after
    return top + (float((after - before) / (2 * bend)) if bend > 0 else 0.0)
