"""Put each series with the group whose mean shape it fits best, or with none."""

import numpy as np

from corrset.collection import Array, Prepared
from corrset.search.ledger import Ledger
from corrset.search.results import CorrelatedSet, Group, Groups
from corrset.search.similarity.levels import TOLERANCE


class Families:
    """Takes the groups as they are found. A later group may win a series from an earlier one."""

    def __init__(self, collection: Prepared, ledger: Ledger) -> None:
        self.found: list[CorrelatedSet] = []
        self._collection, self._pairs = collection, ledger.pairs
        self._positions = np.flatnonzero(ledger.allowed)
        count = len(self._positions)
        self._numbers = np.zeros(count, np.int32)
        self._correlations = np.full(count, np.nan)
        self._is_member = np.zeros(count, np.bool_)

    def add(self, found: CorrelatedSet) -> Array:
        """Returns the series like this group: its members, and all that reach θ with its mean."""
        self.found.append(found)
        strength = self._pairs.similarity.strength
        correlations = self._pairs.matches_with(mean_shape(found), self._positions).correlations
        members = np.searchsorted(self._positions, found.members)
        is_like = strength(correlations) >= found.query.theta - TOLERANCE
        is_closer = ~(strength(correlations) <= strength(self._correlations)) & ~self._is_member
        is_like[members] = is_closer[members] = self._is_member[members] = True
        self._correlations[is_closer] = correlations[is_closer]
        self._numbers[is_closer & is_like] = len(self.found)
        return np.asarray(self._positions[is_like])

    def groups(self) -> Groups:
        groups = (
            Group(each.collection, each.answer, each.held, self._positions[self._numbers == number])
            for number, each in enumerate(self.found, 1)
        )
        return Groups(groups, self._collection, self._positions, self._numbers, self._correlations)


def mean_shape(found: CorrelatedSet) -> Array:
    """The mean of the aligned members, centred and of length 1."""
    mean: Array = np.nanmean(found.shapes(), axis=0)
    mean -= mean.mean()
    return mean / max(float(np.linalg.norm(mean)), TOLERANCE)
