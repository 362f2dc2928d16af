"""The sliding windows of a timeline, and one account of what they all found."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Collection
from corrset.errors import CorrsetError, option
from corrset.limits import TIMELINE_WINDOWS
from corrset.notes import Note, merged
from corrset.readers.clock import format_times
from corrset.sde.compare.findings import Finding, Kind
from corrset.sde.compare.monitor import Span, Verdict


def parse_length(collection: Collection, value: Any, name: str, default: float) -> float:
    """The length of time that the option `name` gives."""
    if value is None:
        return default
    try:
        length = float(value)
    except (TypeError, ValueError):
        length = math.nan
        if collection.time_kind == "datetime":
            length = pd.to_timedelta(value, errors="coerce").total_seconds()
    if not 0 < length < math.inf:
        example = "12h or 30min" if collection.time_kind == "datetime" else "500"
        raise CorrsetError(
            f"{option(name)} must be a length of time, such as {example}, not {value!r}."
        )
    return length


def sliding_windows(start: float, end: float, length: float, step: float) -> list[Span]:
    """Counted back from the end, so that the newest readings are always in one.

    The first may begin a little before the data, as when eight days lack their first minute.
    """
    if not 0 < length <= end - start:
        raise CorrsetError(f"{option('window')} is longer than the data. Give a shorter one.")
    count = (end - start - length) / step + 1
    TIMELINE_WINDOWS.check(count, f"This {option('step')}")
    ends = np.nextafter(end, np.inf) - step * np.arange(int(count + 0.05))[::-1]
    return [(float(time - length), float(time)) for time in ends]


def window_labels(collection: Collection, times: Sequence[float], step: float) -> pd.Index:
    """Times without the digits that the distance between windows makes meaningless."""
    if collection.time_kind == "datetime" and step >= 1800:
        return pd.Index(format_times(collection, 60 * np.round(np.divide(times, 60))))
    digits = max(0, 2 - math.floor(math.log10(step)))
    return pd.Index(format_times(collection, np.round(times, digits)))


def joined_findings(verdicts: Sequence[Verdict]) -> list[Finding]:
    """Each change once, the earliest first.

    A change that the next window shows too is the same one, unless it had ended by then. It keeps
    its first beginning, and takes the rest from the window that shows it most clearly.
    """
    joined: list[Finding] = []
    ongoing: dict[tuple[object, ...], int] = {}
    for verdict in verdicts:
        previous, ongoing = ongoing, {}
        for finding in verdict.findings:
            key = _identity(finding)
            if key in previous and not joined[previous[key]].ended < finding.began:
                ongoing[key] = previous[key]
                known = joined[previous[key]]
                clearest = max(known, finding, key=lambda each: each.score)
                if finding.kind is Kind.LEVEL and known.kind is Kind.LEVEL:
                    clearest = replace(known, score=clearest.score)
                joined[previous[key]] = replace(clearest, began=known.began, ended=finding.ended)
            else:
                ongoing[key] = len(joined)
                joined.append(finding)
    return sorted(joined, key=lambda finding: finding.began)


def _identity(finding: Finding) -> tuple[object, ...]:
    """A link that breaks looks merely changed in the window that holds the break."""
    if finding.other is not None:
        return finding.sensor, finding.other
    return finding.sensor, finding.kind, finding.after > finding.before


def window_notes(verdicts: Sequence[Verdict]) -> list[Note]:
    """The windows' notes, each kind told once. Windows overlap, so their counts are left out."""
    notes = [note for verdict in verdicts for note in merged(verdict.notes)]
    windows = Counter(note.kind for note in notes)
    return [
        Note(f"In {windows[note.kind]:,} of {len(verdicts):,} windows. {note.kind}", ids=note.ids)
        for note in merged(notes)
    ]
