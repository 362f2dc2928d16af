"""Distinct groups, each with its family."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from corrset.collection import Array, Prepared
from corrset.search.results.sets import CorrelatedSet


@dataclass(frozen=True, eq=False, repr=False)
class Group(CorrelatedSet):
    """A set with its family: the members, and the series that reach θ against their mean."""

    family: Array

    @property
    def family_size(self) -> int:
        return len(self.family)

    def __repr__(self) -> str:
        return f"<Group: {self.summary} · family of {self.family_size:,}>"


class Groups(list[Group]):
    """Distinct groups, best first, and the positions of the series in no group's family."""

    def __init__(self, groups: Iterable[Group], collection: Prepared, ungrouped: Array) -> None:
        super().__init__(groups)
        self.collection = collection
        self.ungrouped = ungrouped

    @property
    def ungrouped_ids(self) -> list[str]:
        return list(self.collection.ids[self.ungrouped])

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
