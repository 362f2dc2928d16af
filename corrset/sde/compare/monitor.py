"""Compare periods of a collection with a first one, whichever sensors each period has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Collection
from corrset.notes import Note
from corrset.progress import Progress
from corrset.readers.clock import format_times
from corrset.sde.compare.baseline import Baseline
from corrset.sde.compare.results import Changes
from corrset.sde.fit.fitting import NOT_CONVERGED
from corrset.sde.fit.objective import prior_weight
from corrset.sde.options import ModelOptions
from corrset.sde.sensors import cleaning, redundancy
from corrset.sde.sensors.screening import (
    SHORT,
    Screened,
    fault_of,
    require_two,
    screen,
    set_aside_notes,
)
from corrset.sde.sensors.series import Sensor, span_of

Span = tuple[float, float]

# A frozen sensor's divergence is infinite. It is given this many thresholds, or the top score.
FROZEN_THRESHOLDS = 10


class Monitor:
    """`later` are the periods that will be compared with `before`."""

    def __init__(
        self,
        collection: Collection,
        sensors: Sequence[Sensor],
        before: Span,
        later: Sequence[Span],
        options: ModelOptions,
        progress: Progress,
    ) -> None:
        self._collection, self._options, self._progress = collection, options, progress
        # Only copies throughout are set aside: a copy that parts from its twin is a finding.
        whole = [
            sensor.during(np.min([before, *later]), np.max([before, *later])) for sensor in sensors
        ]
        copies = redundancy.determined([sensor for sensor in whole if not fault_of(sensor)])
        self._sensors = {sensor.name: sensor for sensor in sensors if sensor.name not in copies}
        self._before, self._first = before, self._screen(before, "first period")
        self._copies = copies
        readings = min(self._readings(before), np.median([self._readings(p) for p in later]))
        self._prior_share = prior_weight(self._first.sensors) / max(readings, 10)
        self._baselines: dict[tuple[str, ...], Baseline] = {}

    def compare(self, period: Span, false_rate: float) -> Changes:
        second = self._screen(period, "second period")
        first = {sensor.name: sensor for sensor in self._first.sensors}
        common = [sensor for sensor in second.sensors if sensor.name in first]
        require_two(common, second.set_aside, f"{self._collection.name}, in both periods")
        names = tuple(sensor.name for sensor in common)
        if names not in self._baselines:
            shared = [first[name] for name in names]
            baseline = Baseline(shared, self._options.brownian, self._prior_share, self._progress)
            # The usual set of sensors comes first and stays; each baseline holds much memory.
            self._baselines = dict(list(self._baselines.items())[:1]) | {names: baseline}
        comparison = self._baselines[names].compare(common, false_rate)

        threshold = float(comparison.levels.median())
        scores = comparison.divergences * threshold / comparison.levels
        frozen = [name for name in first if self._froze(name, second, period)]
        top = max(FROZEN_THRESHOLDS * threshold, scores.max())
        scores = pd.Series(dict.fromkeys(frozen, top) | scores.to_dict(), name="score")
        notes = set_aside_notes(second.set_aside) + second.notes
        notes += [Note("Froze, which counts as a change", ids=tuple(frozen))] * bool(frozen)
        notes += [NOT_CONVERGED] * (not comparison.converged)
        return Changes(
            scores=scores.rename_axis("sensor").sort_values(ascending=False, kind="stable"),
            threshold=threshold,
            links=comparison.links,
            before=self._shown(self._first),
            after=self._shown(second),
            converged=comparison.converged,
            notes=tuple(notes),
            settings={},
        )

    def notes(self) -> list[Note]:
        """About the first period, once a later one has been compared with it."""
        fitting = next(iter(self._baselines.values())).fitting
        own = set_aside_notes(self._first.set_aside) + self._first.notes + fitting.notes()
        return set_aside_notes(self._copies) + labelled("First period", own)

    def _screen(self, period: Span, name: str) -> Screened:
        named = replace(self._collection, name=f"{self._collection.name}, {name}")
        sensors = [sensor.during(*period) for sensor in self._sensors.values()]
        return screen(named, sensors, self._options, keep_redundant=True)

    def _readings(self, period: Span) -> float:
        sensors = (self._sensors[sensor.name] for sensor in self._first.sensors)
        return float(np.mean([len(sensor.during(*period).times) for sensor in sensors]))

    def _froze(self, name: str, second: Screened, period: Span) -> bool:
        """Whether a sensor stood still for far longer than it ever did in the first period."""
        if second.set_aside.get(name, SHORT) == SHORT:
            return False
        now, then = (_longest_rest(self._sensors[name].during(*p)) for p in (period, self._before))
        return now > 5 * then

    def _shown(self, screened: Screened) -> tuple[Any, Any]:
        first, last = pd.Index(format_times(self._collection, span_of(screened.sensors))).tolist()
        return first, last


def _longest_rest(sensor: Sensor) -> int:
    """The most readings in a row with one value."""
    moved = np.flatnonzero(cleaning.moves(sensor))
    return int(np.diff(moved, prepend=-1, append=len(sensor.times) - 1).max())


def labelled(period: str, notes: Sequence[Note]) -> list[Note]:
    return [Note(f"{period}. {replace(note, ids=())}", ids=note.ids) for note in notes]
