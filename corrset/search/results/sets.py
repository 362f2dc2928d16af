"""A set of series that all correlate with each other."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Array, Prepared
from corrset.inplace import HeldRows
from corrset.search.query import Query
from corrset.search.results.claim import Answer, Claim, claim_of
from corrset.search.screening.sketch import sketch_rows
from corrset.search.similarity.levels import TOLERANCE, unit_rows


@dataclass(frozen=True, eq=False, repr=False)
class CorrelatedSet:
    """Series that all correlate with each other. Its `claim` says what is known about them."""

    collection: Prepared
    answer: Answer
    held: HeldRows

    @property
    def query(self) -> Query:
        return self.answer.query

    @property
    def members(self) -> Array:
        """Positions in the input, ascending."""
        return np.array(self.answer.members, dtype=np.int64)

    @property
    def ids(self) -> list[str]:
        return list(self.collection.ids[self.members])

    @property
    def signs(self) -> Array:
        """-1 for the members that run against the rest in an absolute search, otherwise 1."""
        return np.array(self.answer.signs, dtype=np.int64)

    @property
    def lags(self) -> pd.Series:
        """By id, each member's delay behind the first pin, or else the most central member.

        It is in seconds for dated series, in cycles for folded ones, and otherwise in the units of
        the data's own times or samples. Without `max_lag` it is 0.
        """
        lags = self.answer.similarity.lags(np.array(self.answer.shifts, np.int64))
        return pd.Series(lags, pd.Index(self.ids, dtype="str", name="id"), name="lag")

    @property
    def min_correlation(self) -> float:
        """The weakest correlation of any two members; NaN when there are none."""
        return self.answer.min_correlation

    @property
    def upper_bound(self) -> float:
        """No set of this size has a higher `min_correlation`."""
        return self.answer.upper_bound

    @property
    def proven(self) -> bool:
        """Whether it is proven that no set is larger, or better by more than 1e-6."""
        return self.answer.proven

    @property
    def seconds(self) -> float:
        return self.answer.seconds

    @property
    def claim(self) -> Claim:
        """What was found, how sure that is, and under which conditions."""
        return claim_of(self.answer, self.collection)

    @property
    def summary(self) -> str:
        """The claim as one line."""
        return str(self.claim)

    def __len__(self) -> int:
        return len(self.answer.members)

    def __repr__(self) -> str:
        return f"<CorrelatedSet: {self.summary}>"

    def shapes(self, aligned: bool = True) -> Array:
        """The members' rows with mean 0 and deviation 1, each multiplied by its sign.

        Parameters
        ----------
        aligned : bool, default True
            After a search with lags, move each row by its lag. Where a moved row has no value,
            it is NaN.
        """
        self.held.verify(in_full=False)
        units = unit_rows(self.collection.rows, self.members)
        shapes: Array = units * (self.signs[:, None] * np.sqrt(units.shape[1]))
        shifts = np.array(self.answer.shifts, np.int64) * aligned
        return self.answer.similarity.aligned(shapes, shifts)

    def correlations(self) -> Array:
        """Every pair of members' signed correlation; with lags, each at its own best shift."""
        self.held.verify(in_full=False)
        rows = self.collection.rows[self.members]
        if not len(rows):
            return np.empty((0, 0))
        pairs = self.answer.similarity.pairs(sketch_rows(rows))
        return pairs.matches_within(np.arange(len(rows))).correlations

    def to_frame(self) -> pd.DataFrame:
        """One row a member: how well it fits, which member it copies if any, and its metadata."""
        correlations = self.answer.similarity.strength(self.correlations())
        ids = self.ids
        originals = [int(np.argmax(row >= 1 - TOLERANCE)) for row in correlations]
        frame = pd.DataFrame(
            {
                "id": pd.array(ids, dtype="str"),
                "member": self.members,
                "min_correlation": correlations.min(axis=1, initial=1),
                "mean_correlation": (correlations.sum(axis=1) - 1) / max(len(ids) - 1, 1),
                "sign": self.signs,
                **({"lag": self.lags.to_numpy()} if self.query.max_lag else {}),
                "duplicate_of": pd.array(
                    [ids[first] if first < own else None for own, first in enumerate(originals)],
                    dtype="str",
                ),
            }
        )
        metadata = self.collection.metadata
        if not len(metadata):
            return frame
        renamed = metadata.iloc[self.members].rename(columns={c: f"{c}_metadata" for c in frame})
        return frame.join(renamed.reset_index(drop=True))

    def plot(self, aligned: bool = True) -> Any:
        """A plotly figure of the members, overlaid, and their mean.

        Parameters
        ----------
        aligned : bool, default True
            After a search with lags, move each curve by its lag.
        """
        from corrset.plots.curves import curves_figure

        return curves_figure(self, aligned)
