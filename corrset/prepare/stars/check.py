"""Check one star's period by eye: its periodogram, and its fold at any other period."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corrset.collection import Collection
from corrset.errors import CorrsetError
from corrset.prepare.options import PrepareOptions
from corrset.prepare.stars.candidates import PEAK_WIDTH
from corrset.prepare.stars.metadata import known_periods
from corrset.prepare.stars.periodogram import periodogram
from corrset.prepare.stars.periods import SAME_CYCLE, find_period, search_inputs
from corrset.prepare.stars.photometry import (
    FEWEST_READINGS,
    BandChoice,
    LightCurves,
    band_counts,
)
from corrset.prepare.stars.points import observed_points
from corrset.prepare.stars.results import PeriodCheck


def check_period(
    data: Collection,
    id: object,
    *,
    use_band: str | None = None,
    min_period: float | None = None,
    max_period: float | None = None,
) -> PeriodCheck:
    """Search one star's period again, to see how it was chosen and to try others.

    Parameters
    ----------
    data : Collection
        Light curves with their readings, from `read` or `Index.collection`.
    id : str
        The star.
    use_band : str, optional
        The band to fold. By default, the one that is compared.
    min_period, max_period : float, optional
        The range of the search in days. By default, from 0.05 days to half the time span.

    Returns
    -------
    PeriodCheck

    Raises
    ------
    CorrsetError
        If the id is unknown, or the star has too few readings.

    Examples
    --------
    >>> check = corrset.check_period(index.collection, "SIM-00007")
    >>> check.at("twice").plot()
    >>> index = corrset.Index(index.collection, periods={check.id: 2 * check.chosen})
    """
    options = PrepareOptions(min_period=min_period, max_period=max_period)
    if data.readings is None:
        raise CorrsetError(f"{data.name} holds no raw readings, which a period's check needs.")
    one = data.take(data.positions_of([id]))
    name, star = one.ids[0], LightCurves(one)[0]
    compared = one.metadata.get("fold_band", pd.Series()).dropna()
    choice = BandChoice.among(band_counts(one.as_readings().bands), use_band)
    band = choice.select(star) if use_band or compared.empty else star.band(compared[0])
    if band is None or len(band) < FEWEST_READINGS:
        raise CorrsetError(f"{name} has fewer than {FEWEST_READINGS} readings in the band.")

    found, known = find_period(star, options), known_periods(one, PrepareOptions())[0][0]
    chosen = found.period if np.isnan(known) else known
    # The search may disagree with a catalogue or a correction, and is then the best alternative.
    drifts = np.abs(1 / found.period - SAME_CYCLE / chosen) * np.ptp(band.days)
    runner_up = found.period if drifts.min() > PEAK_WIDTH else found.runner_up
    period = runner_up if np.isnan(chosen) else chosen
    confidence = found.confidence if chosen == found.period else np.nan
    numbers = float(chosen), float(runner_up), float(period), confidence
    check = PeriodCheck(name, *numbers, one, observed_points(one, 0, star), band)
    if inputs := search_inputs(star, options):
        signal, grid = inputs
        return replace(check, power=periodogram(*signal, grid), grid=grid)
    return check
