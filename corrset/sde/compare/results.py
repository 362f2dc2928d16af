"""What a comparison of two time ranges, and a timeline of comparisons, give back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from corrset.notes import NAMES_SHOWN, Note

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class Changes:
    """How the sensors' relations differ between two periods, the largest change first.

    `links` has the columns sensor, other, before, after and change (partial correlations),
    z (the change in standard errors) and changed. `before` and `after` are each period's
    first and last time.
    """

    scores: pd.Series
    threshold: float
    links: pd.DataFrame
    before: tuple[Any, Any]
    after: tuple[Any, Any]
    converged: bool
    notes: tuple[Note, ...]
    settings: Mapping[str, Any]

    @property
    def changed(self) -> list[str]:
        """The sensors whose score is past the threshold."""
        return list(self.scores.index[self.scores > self.threshold])

    @property
    def alarm(self) -> bool:
        return bool(self.changed)

    @property
    def summary(self) -> str:
        if not self.alarm:
            return f"No change found among {len(self.scores):,} sensors"
        count = f"{len(self.changed):,} of {len(self.scores):,} sensors changed"
        return f"Alarm: {Note(count, ids=tuple(self.changed))}"

    def to_frame(self) -> pd.DataFrame:
        """One row a sensor: sensor, score and changed."""
        table = self.scores.rename_axis("sensor").reset_index(name="score")
        return table.assign(changed=table["score"] > self.threshold)

    def plot(self) -> "go.Figure":
        from corrset.plots.changes import changes_figure

        return changes_figure(self)

    def __repr__(self) -> str:
        return f"<Changes: {self.summary}>"


@dataclass(frozen=True, eq=False, repr=False)
class ChangeTimeline:
    """Change scores over sliding windows, each compared with the period `before`.

    `scores` has a column a sensor and a row a window, labelled by the window's end; `starts`
    holds the windows' beginnings. A score is NaN where a window has too few readings.
    """

    scores: pd.DataFrame
    starts: pd.Index
    threshold: float
    before: tuple[Any, Any]
    notes: tuple[Note, ...]
    settings: Mapping[str, Any]

    @property
    def alarms(self) -> pd.Series:
        """For each window, whether any sensor's score is past the threshold."""
        return (self.scores > self.threshold).any(axis="columns")

    @property
    def alarm(self) -> bool:
        return bool(self.alarms.any())

    @property
    def first_alarm(self) -> Any | None:
        """The end of the first window that raises an alarm."""
        return self.alarms.idxmax() if self.alarm else None

    @property
    def summary(self) -> str:
        if not self.alarm:
            return f"No change found in {len(self.scores):,} windows"
        scores = self.scores.loc[self.first_alarm].nlargest(NAMES_SHOWN)
        names = ", ".join(scores.index[scores > self.threshold])
        return (
            f"Alarm in {self.alarms.sum():,} of {len(self.scores):,} windows, "
            f"first in the one that ends at {self.first_alarm}: {names}"
        )

    def to_frame(self) -> pd.DataFrame:
        """One row a window and sensor: start, end, sensor, score and changed."""
        windows = pd.MultiIndex.from_arrays(
            [self.starts, self.scores.index], names=["start", "end"]
        )
        scores = self.scores.set_axis(windows).rename_axis(columns="sensor")
        table = scores.stack().reset_index(name="score")
        return table.assign(changed=table["score"] > self.threshold)

    def plot(self) -> "go.Figure":
        from corrset.plots.changes import timeline_figure

        return timeline_figure(self)

    def __repr__(self) -> str:
        return f"<ChangeTimeline: {self.summary}>"
