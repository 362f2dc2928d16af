"""Watch the links between whichever sensors can be fitted in both time ranges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection
from corrset.notes import Note
from corrset.progress import Progress
from corrset.sde.compare.findings import Finding, Kind
from corrset.sde.compare.links.baseline import LINK_COLUMNS, Baseline
from corrset.sde.compare.stretches import onset
from corrset.sde.delays.alignment import Alignment
from corrset.sde.fit.fitting import NOT_CONVERGED
from corrset.sde.fit.objective import prior_weight
from corrset.sde.options import ModelOptions
from corrset.sde.sensors.screening import (
    LEAST_READINGS,
    Screened,
    TooLittleDataError,
    fault_of,
    screen,
    set_aside_notes,
)
from corrset.sde.sensors.series import Sensor

NOT_COMPARED = Note("Not compared, as too few sensors vary and are read often enough")
# A link has broken, or is new, if it is this many times weaker in one of the time ranges.
BROKEN_RATIO = 2.5


@dataclass(frozen=True, eq=False)
class LinkCheck:
    """`respread` names the sensors whose score is mostly due to their own spread.

    `is_gaussian` says whether every sensor fits the model in the reference.
    """

    scores: Mapping[str, float] = field(default_factory=dict)
    links: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=LINK_COLUMNS))
    findings: Sequence[Finding] = ()
    respread: Sequence[str] = ()
    is_gaussian: bool = False
    converged: bool = True
    notes: Sequence[Note] = (NOT_COMPARED,)


class LinkWatch:
    """`readings` is how many readings a sensor has in a typical later time range."""

    def __init__(
        self,
        collection: Collection,
        reference: Sequence[Sensor],
        readings: float,
        options: ModelOptions,
        progress: Progress,
    ) -> None:
        self._collection, self._readings, self._progress = collection, readings, progress
        self._first = self._screen(reference, options)
        # Later time ranges may be too short to show a daily cycle, so they come without theirs.
        self._options = replace(options, remove_daily_cycle=False)
        self._alignment = None
        if self._first.sensors and not options.brownian:
            self._alignment = Alignment.of(self._first.sensors, progress=progress)
        self._baselines: dict[tuple[str, ...], Baseline] = {}

    def check(self, later: Sequence[Sensor], false_rate: float) -> LinkCheck:
        fitted = {sensor.name for sensor in self._first.sensors}
        screened = self._screen([s for s in later if s.name in fitted], self._options)
        try:
            aligned = self._aligned(screened.sensors)
            baseline = self._baseline(tuple(sensor.name for sensor in aligned))
            comparison = baseline.compare(aligned, false_rate)
        except TooLittleDataError:
            return LinkCheck()
        first, second = ({s.name: s for s in each} for each in (baseline.fitting.sensors, aligned))
        scores, links = comparison.scores, comparison.links
        relinked = scores[(scores > 1) & ~comparison.is_own]
        explained = links["sensor"].map(relinked).combine(links["other"].map(relinked), np.fmax)
        # Each sensor's alarm is put down to its clearest link, and to any other that is clear.
        ends = links[["sensor", "other"]].stack()
        clearest = ends[ends.isin(relinked.index)].drop_duplicates().index.get_level_values(0)
        changed = explained.notna() & (links["changed"] | links.index.isin(clearest))
        findings = [
            _finding(link, score, first, second)
            for link, score in zip(
                links[changed].to_dict("records"), explained[changed], strict=True
            )
        ]
        notes = set_aside_notes(screened.set_aside) + screened.notes
        return LinkCheck(
            scores=scores.to_dict(),
            links=links.assign(changed=changed),
            findings=findings,
            respread=list(scores.index[(scores > 1) & comparison.is_own]),
            is_gaussian=not baseline.fitting.is_misfit.any(),
            converged=comparison.converged,
            notes=notes + [NOT_CONVERGED] * (not comparison.converged),
        )

    def notes(self) -> list[Note]:
        """About the reference. Those on its fit come once a later time range has been checked."""
        fitted = [baseline.fitting.notes() for baseline in list(self._baselines.values())[:1]]
        return sum(fitted, set_aside_notes(self._first.set_aside) + self._first.notes)

    def _screen(self, sensors: Sequence[Sensor], options: ModelOptions) -> Screened:
        try:
            return screen(self._collection, sensors, options, keep_redundant=True)
        except TooLittleDataError:
            return Screened([], {}, [])

    def _aligned(self, sensors: Sequence[Sensor]) -> list[Sensor]:
        """Each sensor moved back by the delay that it has in the reference."""
        if self._alignment is not None and sensors:
            names = [sensor.name for sensor in self._first.sensors]
            delays = self._alignment.delays[[names.index(sensor.name) for sensor in sensors]]
            sensors = replace(self._alignment, delays=delays).aligned(sensors)
        if len(sensors) < 2 or any(map(fault_of, sensors)):
            raise TooLittleDataError
        return list(sensors)

    def _baseline(self, names: tuple[str, ...]) -> Baseline:
        if names not in self._baselines:
            first = self._first.sensors
            fewest = min(fmean(len(sensor.times) for sensor in first), self._readings)
            prior_share = prior_weight(first) / max(fewest, LEAST_READINGS)
            shared = self._aligned([sensor for sensor in first if sensor.name in names])
            baseline = Baseline(shared, self._options.brownian, prior_share, self._progress)
            # The usual set of sensors comes first and stays; each baseline holds much memory.
            self._baselines = dict(list(self._baselines.items())[:1]) | {names: baseline}
        return self._baselines[names]


def _finding(
    link: Mapping[str, Any], score: float, first: Mapping[str, Sensor], second: Mapping[str, Sensor]
) -> Finding:
    before, after = link["before"], link["after"]
    kind = Kind.CHANGED_LINK
    if abs(before) > BROKEN_RATIO * abs(after):
        kind = Kind.BROKEN_LINK
    elif abs(after) > BROKEN_RATIO * abs(before):
        kind = Kind.NEW_LINK
    slow, fast = sorted((link["sensor"], link["other"]), key=lambda name: len(first[name].times))
    then, now = (_joint_steps(sensors[slow], sensors[fast]) for sensors in (first, second))
    scale = np.sqrt(np.mean(then**2, axis=1, keepdims=True)) + np.finfo(float).tiny
    correlation, (one, other) = np.prod(then / scale, axis=0).mean(), now / scale
    # These have a mean of zero for as long as the two move together as they did.
    departures = 2 * one * other - correlation * (one**2 + other**2)
    began = second[slow].times[onset(departures)]
    return Finding(link["sensor"], kind, began, np.nan, before, after, score, link["other"])


def _joint_steps(slow: Sensor, fast: Sensor) -> Array:
    """Both sensors' steps between the readings of the one that is read less often."""
    levels = [slow.values, np.interp(slow.times, fast.times, fast.values)]
    return np.asarray(np.diff(levels) / np.sqrt(np.diff(slow.times) + slow.usual_gap))
