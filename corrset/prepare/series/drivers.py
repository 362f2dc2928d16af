"""Whether the day, or one common movement, drives most series and so hides their groups."""

from typing import Literal

import numpy as np

from corrset.collection import Array, Prepared
from corrset.prepare.series.cycles import Cycle
from corrset.prepare.series.transforms import standardised

# A driver explains at least this share of the variance of most series.
DRIVEN_SHARE = 0.15
# Among fewer series, taking out their mean makes the rest look anticorrelated.
FEWEST_FOR_COMMON_MODE = 8
VALUES_JUDGED = 2_000_000

# Each is named after the option that takes it out.
Remedy = Literal["remove_daily_cycle", "remove_common_mode"]


def remedy_for_driver(prepared: Prepared) -> Remedy | None:
    """The option that takes out what drives most series, if anything does."""
    # Shapes, such as heartbeats or folded stars, are meant to have much in common.
    if prepared.preparation.axis_kind != "time" and not prepared.side_by_side:
        return None
    if follow_the_day(prepared):
        return "remove_daily_cycle"
    rows = _sample(prepared)
    if len(rows) >= FEWEST_FOR_COMMON_MODE and np.median(_common_shares(rows)) >= DRIVEN_SHARE:
        return "remove_common_mode"
    return None


def follow_the_day(prepared: Prepared) -> bool:
    day = Cycle.along(prepared, "day")
    if day is None or not len(rows := _sample(prepared)):
        return False
    return bool(np.median(_daily_shares(rows, day)) >= DRIVEN_SHARE)


def _sample(prepared: Prepared) -> Array:
    most = max(VALUES_JUDGED // prepared.rows.shape[1], 2 * FEWEST_FOR_COMMON_MODE)
    rows = standardised(prepared.rows[:: 1 + len(prepared) // most])
    return np.asarray(rows[rows.var(axis=1) > 0])


def _daily_shares(rows: Array, day: Cycle) -> Array:
    """The share of each row's variance in its average day, beyond what any average would hold."""
    by_chance = (day.slots.max() + 1) / len(day.slots)
    return np.asarray((day.course(rows).var(axis=1) - by_chance) / (1 - by_chance))


def _common_shares(rows: Array) -> Array:
    """The share of each row's variance that follows the mean of the other rows."""
    correlations = (rows * standardised(rows.sum(axis=0) - rows)).mean(axis=1)
    return np.asarray(np.maximum(correlations, 0) ** 2)
