"""What `Index.atlas` returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from corrset.atlas.chart import Chart
from corrset.atlas.columns import CLUSTER, MAP, cells_of
from corrset.atlas.features import scales_of
from corrset.collection import Array, Prepared
from corrset.inplace import HeldRows
from corrset.notes import Note
from corrset.search.results import Groups
from corrset.search.results.metadata import reasons_left_out, with_metadata
from corrset.search.similarity.levels import chunks, unit_rows

COLUMNS = ("x", "y", "cluster", "oddness")


@dataclass(frozen=True, eq=False, repr=False)
class Atlas:
    """A place on a map, a cluster and an oddness for each series.

    Any collection is divided into clusters, so they describe it and prove nothing. See how alike
    each one's series are in `clusters()`.

    Attributes
    ----------
    collection : Prepared
    resolution : float
    """

    collection: Prepared
    held: HeldRows
    usable: Array
    chart: Chart
    # The cluster of each series on the chart.
    labels: Array
    resolution: float

    def __len__(self) -> int:
        """How many series are on the map."""
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<Atlas: {self.summary}>"

    @property
    def nbytes(self) -> int:
        """The chart is shared between resolutions, so the index counts it by itself."""
        return int(self.labels.nbytes + 8 * self.labels.max() * self.collection.rows.shape[1])

    @property
    def summary(self) -> str:
        """What was placed, and by what, as one line."""
        *first, last = "shape", *scales_of(self.collection)
        inputs = f"{', '.join(first)} and {last}" if first else last
        count = int(self.labels.max())
        clusters = "1 cluster" if count == 1 else f"{count:,} clusters"
        among = f"{len(self):,} of {len(self.collection):,} {self.collection.noun}"
        return f"{among} in {clusters}, by {inputs}"

    @property
    def notes(self) -> tuple[Note, ...]:
        """The series that are not on the map, by reason."""
        by_reason = self.unplaced().groupby("reason")["id"]
        return tuple(Note(str(reason), len(ids), tuple(ids)) for reason, ids in by_reason)

    def column(self, name: str) -> pd.Series:
        """`x`, `y`, `cluster` or `oddness` for every series; missing for those not placed."""
        chart = self.chart
        columns = *chart.places.T, pd.array(self.labels, "Int32"), chart.oddness
        cells = pd.Series(columns[COLUMNS.index(name)], chart.positions)
        return cells.reindex(pd.RangeIndex(len(self.collection)))

    def to_frame(self, groups: Groups | None = None) -> pd.DataFrame:
        """One row for every series, in the order of the input.

        Parameters
        ----------
        groups : Groups, optional
            A result of `Index.groups`. It adds each series' `group`, and its `correlation` with
            that group's mean shape.

        Returns
        -------
        pandas.DataFrame
            `id`, `x`, `y`, `cluster`, `oddness`, `left_out` and the metadata. `left_out` says why
            a series has no place.
        """
        frame = pd.DataFrame({"id": self.collection.ids} | {n: self.column(n) for n in COLUMNS})
        if groups is not None:
            frame = frame.merge(groups.families()[["id", "group", "correlation"]], "left", "id")
        return with_metadata(frame.assign(left_out=self.unplaced()["reason"]), self.collection)

    def unplaced(self) -> pd.DataFrame:
        """The `id` of each series that is not on the map, and the `reason`, by position."""
        positions = np.delete(np.arange(len(self.collection)), self.chart.positions)
        reasons = reasons_left_out(self.collection, self.usable).reindex(positions)
        reasons = reasons.fillna("Series left out by the filters").astype("str")
        return pd.DataFrame({"id": self.collection.ids[positions], "reason": reasons})

    def oddest(self, count: int = 10) -> pd.DataFrame:
        """The series that are farthest from all others, oddest first, indexed by position."""
        chosen = np.argsort(-self.chart.oddness, kind="stable")[: max(count, 0)]
        positions = self.chart.positions[chosen]
        found = {"oddness": self.chart.oddness[chosen], "cluster": self.labels[chosen]}
        frame = pd.DataFrame({"id": self.collection.ids[positions], **found}, positions)
        return with_metadata(frame, self.collection)

    def clusters(self) -> pd.DataFrame:
        """One row a cluster: its number, its `size` and the `mean_correlation` of its pairs."""
        sizes = np.bincount(self.labels)[1:]
        # The squared length of a sum of unit rows is the sum of all their correlations.
        totals, pairs = np.square(self._sums).sum(axis=1) - sizes, sizes * (sizes - 1.0)
        means = totals / np.where(pairs > 0, pairs, np.nan)
        numbers = np.arange(1, len(sizes) + 1)
        return pd.DataFrame({"cluster": numbers, "size": sizes, "mean_correlation": means})

    def mean_shapes(self) -> Array:
        """One row a cluster: the mean of its series, each with mean 0 and deviation 1."""
        sizes = np.bincount(self.labels)[1:, None]
        return np.asarray(self._sums * np.sqrt(self._sums.shape[1]) / sizes)

    def mix(self, column: str) -> pd.DataFrame:
        """How many series of each cluster (rows) have each value of a metadata column."""
        cells = cells_of(self, column).iloc[self.chart.positions]
        counts = cells.groupby(self.labels).value_counts().unstack(fill_value=0)
        numbers = pd.RangeIndex(1, self.labels.max() + 1, name="cluster")
        return counts.reindex(numbers, fill_value=0)

    def plot(self, x: str = MAP[0], y: str = MAP[1], colour: str = CLUSTER) -> Any:
        """A plotly figure with a dot for each series. Each argument may be a metadata column."""
        from corrset.plots.atlas import atlas_figure

        return atlas_figure(self, x, y, colour)

    @cached_property
    def _sums(self) -> Array:
        self.held.verify(in_full=False)
        rows, count = self.collection.rows, int(self.labels.max())
        sums = np.zeros((count, rows.shape[1]))
        for run in chunks(rows, np.arange(len(self))):
            ones = np.ones(len(run)), self.labels[run] - 1, np.arange(len(run) + 1)
            sums += sparse.csc_array(ones, (count, len(run))) @ unit_rows(
                rows, self.chart.positions[run]
            )
        return sums
