"""Distinct groups, each with its family."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Array, Prepared
from corrset.search.results.metadata import with_metadata
from corrset.search.results.sets import CorrelatedSet


@dataclass(frozen=True, eq=False, repr=False)
class Group(CorrelatedSet):
    """A set with its `family`, as positions.

    That is its members, and the series that reach θ with their mean shape and fit no other
    group's better.
    """

    family: Array

    @property
    def family_size(self) -> int:
        return len(self.family)

    def __repr__(self) -> str:
        return f"<Group: {self.summary} · family of {self.family_size:,}>"


class Groups(list[Group]):
    """Distinct groups, best first. Every series that was searched is in one family, or in none."""

    def __init__(
        self,
        groups: Iterable[Group],
        collection: Prepared,
        searched: Array,
        numbers: Array,
        correlations: Array,
    ) -> None:
        """Each `searched` series has a group's number, or 0, and a correlation with its mean."""
        super().__init__(groups)
        self.collection = collection
        self._searched, self._numbers, self._correlations = searched, numbers, correlations

    @property
    def nbytes(self) -> int:
        return int(2 * self._searched.nbytes + self._numbers.nbytes + self._correlations.nbytes)

    @property
    def ungrouped(self) -> Array:
        """The positions of the series in no family."""
        return np.asarray(self._searched[self._numbers == 0])

    @property
    def ungrouped_ids(self) -> list[str]:
        return list(self.collection.ids[self.ungrouped])

    def families(self) -> pd.DataFrame:
        """One row for each series that was searched, indexed by its position in the input.

        Returns
        -------
        pandas.DataFrame
            `id`, `group`, `correlation`, `is_member` and the metadata. `group` is numbered from 1,
            and is missing for a series in no family. `correlation` is with that group's mean
            shape, or else with the nearest one.
        """
        members = [member for group in self for member in group.answer.members]
        columns = {
            "id": self.collection.ids[self._searched],
            "group": pd.arrays.IntegerArray(self._numbers.copy(), self._numbers == 0),
            "correlation": self._correlations,
            "is_member": np.isin(self._searched, members),
        }
        return with_metadata(pd.DataFrame(columns, self._searched), self.collection)

    def to_frame(self) -> pd.DataFrame:
        """The members of all groups, which are numbered from 1."""
        frames = [
            group.to_frame().assign(group=number, family_size=group.family_size)
            for number, group in enumerate(self, 1)
        ]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    def plot(self) -> Any:
        """A plotly figure of each group's curves."""
        from corrset.plots.curves import groups_figure

        return groups_figure(self)
