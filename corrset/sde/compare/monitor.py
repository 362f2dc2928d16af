"""Compare time ranges of a collection with a reference, for every kind of change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from corrset.collection import Collection
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.progress import Progress
from corrset.sde.compare.alone import lapses
from corrset.sde.compare.alone.watch import LEAST_REFERENCE, SensorWatch
from corrset.sde.compare.course import DailyCourse
from corrset.sde.compare.findings import Finding, Kind
from corrset.sde.compare.links.watch import LinkCheck, LinkWatch
from corrset.sde.options import ModelOptions
from corrset.sde.sensors import redundancy
from corrset.sde.sensors.screening import fault_of, set_aside_notes
from corrset.sde.sensors.series import Sensor, instants_of

# What the fits leave out or clean away is still seen when each sensor is watched by itself.
FOR_LINKS = "For links only"

# A time range on the readings' own clock.
Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Verdict:
    """What one time range shows. Scores and findings are sorted, the strongest first."""

    scores: pd.Series
    findings: list[Finding]
    links: pd.DataFrame
    converged: bool
    notes: list[Note]


class Monitor:
    """`later` are the time ranges that will be compared with the reference `before`."""

    def __init__(
        self,
        collection: Collection,
        sensors: Sequence[Sensor],
        before: Span,
        later: Sequence[Span],
        options: ModelOptions,
        progress: Progress,
    ) -> None:
        self._sensors, self._options = sensors, options
        self._reference = {sensor.name: sensor.during(*before) for sensor in sensors}
        self._instants = instants_of(list(self._reference.values()))
        self._codes = lapses.new_codes(collection, options, before)
        self._courses = {n: DailyCourse.of(collection, s) for n, s in self._reference.items()}
        # A sensor's readings in each later time range.
        counts = np.array([np.diff(np.searchsorted(s.times, later))[:, 0] for s in sensors])
        self._watches = {
            name: SensorWatch(reference, self._courses[name], int(watched))
            for (name, reference), watched in zip(
                self._reference.items(), counts.sum(axis=1), strict=True
            )
            if len(reference.times) >= LEAST_REFERENCE
        }
        if not self._watches:
            raise CorrsetError(
                f"{collection.name}: the first time range has too little data to calibrate a "
                f"threshold on. It needs a sensor with {LEAST_REFERENCE} readings or more."
            )
        # Only copies throughout are left out: a copy that parts from its twin is a finding.
        whole = [s.during(np.min([before, *later]), np.max([before, *later])) for s in sensors]
        self._copies = redundancy.determined([sensor for sensor in whole if not fault_of(sensor)])
        reference = self._for_links(list(self._reference.values()))
        readings = float(np.median(counts.mean(axis=0)))
        self._links = LinkWatch(collection, reference, readings, options, progress)

    def compare(self, span: Span, false_rate: float) -> Verdict:
        """`false_rate` is the share of false alarms that the test of links aims at."""
        later = [sensor.during(*span) for sensor in self._sensors]
        lapsed = self._lapses(later)
        # A sensor that has lapsed would seem to lose its links, and its neighbours theirs.
        failed = {finding.sensor for finding in lapsed}
        working = [sensor for sensor in later if sensor.name not in failed]
        linked = self._links.check(self._for_links(working), false_rate)

        dropouts = self._dropouts(later, span)
        lapsed = [finding for finding in lapsed if not _is_due_to(finding, dropouts)] + dropouts
        scores = [*linked.scores.items(), *((f.sensor, f.score) for f in lapsed)]
        findings = [*lapsed, *linked.findings]
        for sensor in later:
            if sensor.name in self._watches and len(sensor.times):
                score, own = self._check(sensor, linked)
                scores.append((sensor.name, score))
                findings += [f for f in own if not _is_due_to(f, lapsed)]
        best = pd.DataFrame(scores, columns=["sensor", "score"]).groupby("sensor", sort=False).max()
        unscored = tuple(sensor.name for sensor in later if sensor.name not in best.index)
        by_name = {sensor.name: sensor for sensor in later}
        findings = [_in_own_units(finding, by_name[finding.sensor]) for finding in findings]
        return Verdict(
            scores=best["score"].sort_values(ascending=False, kind="stable"),
            findings=sorted(findings, key=lambda finding: -finding.score),
            links=linked.links,
            converged=linked.converged,
            notes=[
                *labelled(FOR_LINKS, linked.notes),
                Note("Sensors with too few readings", len(unscored), unscored),
            ],
        )

    def notes(self) -> list[Note]:
        """About the reference, once a later time range has been compared with it."""
        short = tuple(name for name in self._reference if name not in self._watches)
        own = [
            *labelled(FOR_LINKS, self._links.notes()),
            Note("Sensors with too few readings", len(short), short),
        ]
        return labelled(FOR_LINKS, set_aside_notes(self._copies)) + labelled(
            "First time range", own
        )

    def _lapses(self, later: Sequence[Sensor]) -> list[Finding]:
        instants = instants_of(later)
        found = []
        for sensor in later:
            if sensor.name in self._watches:
                reference = self._reference[sensor.name]
                found.append(lapses.frozen(reference, sensor))
                found.append(lapses.stopped(reference, sensor, self._instants, instants))
        return [finding for finding in found if finding]

    def _dropouts(self, later: Sequence[Sensor], span: Span) -> list[Finding]:
        within = self._codes[self._codes["time"].between(*span, inclusive="left")]
        codes = dict(list(within.groupby("id")))
        watched = (s for s in later if s.name in codes and s.name in self._watches)
        return [lapses.dropout(sensor, codes[sensor.name]) for sensor in watched]

    def _check(self, sensor: Sensor, linked: LinkCheck) -> tuple[float, list[Finding]]:
        """The sensor by itself, with any change of spread that only the fits could see."""
        watch = self._watches[sensor.name]
        score, findings = watch.check(sensor, linked.is_gaussian)
        if sensor.name in linked.respread and all(f.kind is not Kind.SPREAD for f in findings):
            findings.append(watch.spread_since_onset(sensor, linked.scores[sensor.name]))
        return score, findings

    def _for_links(self, sensors: Sequence[Sensor]) -> list[Sensor]:
        kept = [s for s in sensors if s.name in self._watches and s.name not in self._copies]
        if self._options.remove_daily_cycle:
            return [self._courses[sensor.name].removed_from(sensor) for sensor in kept]
        return kept


def _in_own_units(finding: Finding, later: Sensor) -> Finding:
    """Undo the logarithms by which prices and flows are watched."""
    if not later.in_logarithms or finding.other is not None or finding.kind is Kind.DROPOUT:
        return finding
    values = np.array([finding.before, finding.after])
    if finding.kind is Kind.SPREAD:
        before, after = values * np.exp(later.values.mean())
    else:
        before, after = np.exp(values)
    return replace(finding, before=before, after=after)


def _is_due_to(finding: Finding, lapsed: Sequence[Finding]) -> bool:
    return any(finding.sensor == lapse.sensor and finding.overlaps(lapse) for lapse in lapsed)


def labelled(label: str, notes: Sequence[Note]) -> list[Note]:
    return [replace(note, kind=f"{label}. {note.kind}") for note in notes if note.count != 0]
