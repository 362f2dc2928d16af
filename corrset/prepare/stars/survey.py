"""Go through a collection star by star: find its period, fold it, and report what it is."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection
from corrset.compute import CORES, thread_map
from corrset.errors import LimitError
from corrset.prepare.allocation import blank_rows
from corrset.prepare.options import PrepareOptions
from corrset.prepare.stars.folding import PHASES, WIDEST_GAP, fold
from corrset.prepare.stars.metadata import Source, known_periods
from corrset.prepare.stars.outbursts import is_outburst
from corrset.prepare.stars.periods import find_period
from corrset.prepare.stars.photometry import (
    FEWEST_READINGS,
    Band,
    BandChoice,
    LightCurve,
    LightCurves,
    day_length,
)
from corrset.progress import Progress

# Stars in a task: a search is slow, and small tasks keep progress and Ctrl-C prompt.
STARS_TO_SEARCH, STARS_TO_FOLD = 16, 256


class Outcome(IntEnum):
    FOLDED = 0
    TOO_FEW = 1
    NO_PERIOD = 2
    UNCOVERED = 3
    FLAT = 4
    TOO_LONG = 5


class StarReport(NamedTuple):
    """What became of one star. The fields from `period` on become its metadata."""

    outcome: int
    placeholders: int
    outliers: int = 0
    is_partly_unseen: bool = False
    period: float = np.nan
    period_source: str | None = None
    period_confidence: float = np.nan
    variability: str | None = None
    amplitude: float = np.nan
    mean_magnitude: float = np.nan
    colour: float = np.nan
    readings: int = 0
    epoch: float = np.nan
    fold_band: str | None = None
    fold_quality: float = np.nan


@dataclass(frozen=True, eq=False)
class Folds:
    """A curve and a StarReport for each star."""

    rows: Array
    reports: pd.DataFrame


def fold_stars(
    collection: Collection,
    options: PrepareOptions,
    choice: BandChoice,
    progress: Progress,
    *,
    all_cores: bool = True,
) -> Folds:
    """Fold every star that has a period. A star's result depends on no other star."""
    rows = blank_rows(collection, options.length or PHASES, np.float32)
    periods, sources = known_periods(collection, options)
    is_searching = None in sources
    stage = "Finding periods" if is_searching else "Folding"
    step = STARS_TO_SEARCH if is_searching else STARS_TO_FOLD
    step = max(1, min(step, len(collection) // CORES))
    stars = LightCurves(collection)
    finished: list[int] = []

    def report_on(position: int) -> StarReport:
        star = stars[position]
        band = choice.select(star)
        report = _described(star, band, choice, periods[position], sources[position])
        if band is None or len(band) < FEWEST_READINGS:
            return report
        is_wanted_as_it_is = options.compare == "outburst" and is_outburst(band)
        if report.period_source is None and not is_wanted_as_it_is:
            report = _searched(report, star, options)
        if np.isfinite(report.period):
            report = _folded(report, band, day_length(collection), rows[position])
        return _classified(report, band)

    def report_on_block(start: int) -> list[StarReport]:
        reports = list(map(report_on, range(start, min(start + step, len(collection)))))
        finished.append(len(reports))
        progress(stage, sum(finished), len(collection))
        return reports

    progress(stage, 0, len(collection))
    starts = range(0, len(collection), step)
    blocks = thread_map(report_on_block, starts) if all_cores else map(report_on_block, starts)
    return Folds(rows, _table([report for block in blocks for report in block]))


def _described(
    star: LightCurve, band: Band | None, choice: BandChoice, period: float, source: str | None
) -> StarReport:
    """What can be said of a star before it is folded."""
    return StarReport(
        Outcome.NO_PERIOD if band and len(band) >= FEWEST_READINGS else Outcome.TOO_FEW,
        star.placeholders,
        period=period,
        period_source=source,
        mean_magnitude=band.mean_magnitude if band else np.nan,
        colour=choice.colour_of(star),
        readings=sum(map(len, star.bands)),
        fold_band=band.name if band else None,
    )


def _searched(report: StarReport, star: LightCurve, options: PrepareOptions) -> StarReport:
    try:
        period, confidence, _ = find_period(star, options)
    except LimitError:
        # One stray date must not end a search of hours.
        return report._replace(outcome=Outcome.TOO_LONG)
    source = Source.NONE_FOUND if np.isnan(period) else Source.SEARCH
    return report._replace(period=period, period_source=source, period_confidence=confidence)


def _folded(report: StarReport, band: Band, day: float, row: Array) -> StarReport:
    """Write the star's shape into `row`, if it has one."""
    shape = fold(band, report.period, len(row))
    if not shape.is_covered:
        return report._replace(outcome=Outcome.UNCOVERED)
    if shape.is_flat:
        return report._replace(outcome=Outcome.FLAT)
    row[:] = band.brightness(shape.curve)
    return report._replace(
        outcome=Outcome.FOLDED,
        outliers=len(band) - int(shape.used.sum()),
        is_partly_unseen=shape.gap > WIDEST_GAP,
        amplitude=band.amplitude(shape.curve),
        epoch=shape.epoch * day,
        fold_quality=shape.quality,
    )


def _classified(report: StarReport, band: Band) -> StarReport:
    if report.outcome == Outcome.FOLDED:
        return report._replace(variability="periodic")
    is_single = is_outburst(band)
    # A found period stands on all bands, even if the fold in this one is flat.
    is_periodic = report.outcome == Outcome.UNCOVERED or report.period_source == Source.SEARCH
    # Without a curve, the range of the readings stands in, less the most extreme of the scatter.
    extremes = band.values if is_single else np.quantile(band.values, [0.025, 0.975])
    return report._replace(
        variability="periodic" if is_periodic else "outburst" if is_single else "neither",
        amplitude=band.amplitude(extremes),
    )


def _table(reports: list[StarReport]) -> pd.DataFrame:
    """The reports with the same types in every part of a data set, even where a column is empty."""
    texts = ("period_source", "variability", "fold_band")
    columns = zip(StarReport._fields, zip(*reports, strict=True), strict=True)
    return pd.DataFrame(
        {
            name: pd.array(cells, "str") if name in texts else np.array(cells)
            for name, cells in columns
        }
    )
