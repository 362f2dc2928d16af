"""The results of the Network tab's fit, and of the heatmap beside a set."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array, Collection, Prepared
from corrset.errors import CorrsetError
from corrset.progress import Progress
from corrset.readers.clock import time_text
from corrset.sde.estimate import estimate_precision
from corrset.sde.results import PrecisionFit
from corrset.search.results import CorrelatedSet
from corrset.server.results import Results
from corrset.server.results.groups import found

HEATMAP_MEMBERS = 16
NETWORK_MEMBERS = 40


def set_fit(results: Results, shown: CorrelatedSet) -> PrecisionFit:
    """The precision matrix of a few of a set's members."""
    return results.kept("Fitting", estimate_precision, _members(results, shown, HEATMAP_MEMBERS))


def sensors(results: Results) -> Collection:
    """The series of the Network tab: all of them, or members of the set on show."""
    if results.view.sensors == "all":
        return results.collection()
    shown = found(results)
    if not len(shown):
        raise CorrsetError("The current set is empty. Lower θ in the Groups view.")
    return _members(results, shown, NETWORK_MEMBERS)


def time_range(results: Results) -> tuple[str | None, str | None]:
    """The start and the end that the view chooses; None leaves an end open."""
    series, (low, high) = sensors(results), sorted(results.view.span)
    start, end = (time_text(series, moment(series, share)) for share in (low, high))
    return start if low > 0 else None, end if high < 1 else None


def fit(results: Results) -> PrecisionFit:
    """The network at the view's sparsity."""
    view = results.view
    best = results.kept(
        "Fitting the network",
        estimate_precision,
        sensors(results),
        between=time_range(results),
        remove_daily_cycle=view.remove_daily_cycle,
    )
    if view.sparsity is None:
        return best
    penalty = float(best.path["penalty"].iloc[min(view.sparsity, len(best.path) - 1)])
    return results.kept("Fitting these links", PrecisionFit.at, best, penalty)


def moment(series: Collection, share: float) -> float:
    """The time that lies a `share` of the way through the readings."""
    if series.readings is None:
        return float(round(share * np.shape(np.asarray(series.rows))[1]))
    first, last = time_span(series)
    time = first + share * (last - first)
    # Whole seconds read better, wherever they are finer than a slider's step.
    return float(round(time)) if last - first > 10_000 else time


def time_span(series: Collection) -> tuple[float, float]:
    if series.readings is None:
        return 0, moment(series, 1)
    return float(series.readings.times.min()), float(series.readings.times.max())


def _members(results: Results, shown: CorrelatedSet, most: int) -> Collection:
    """At most `most` of the members, evenly spaced among them, as sensors."""
    picks = np.linspace(0, len(shown) - 1, min(most, len(shown))).round().astype(int)
    return results.kept("Fitting", _as_sensors, shown.collection, shown.members[picks])


def _as_sensors(collection: Prepared, positions: Array, progress: Progress) -> Collection:
    """Series keep their own time stamps, unless it is their aligned shapes that are compared."""
    some = replace(collection.take(positions), notes=())
    return replace(some, readings=None) if some.is_aligned else some
