"""Which series a set must hold, and which it may hold."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection
from corrset.errors import CorrsetError, option
from corrset.search.query import Query
from corrset.where import Filter, passing


@dataclass(frozen=True)
class Constraints:
    """A query's pins, exclusions and filters, and the series like any earlier groups."""

    include: frozenset[str] = frozenset()
    exclude: frozenset[str] = frozenset()
    where: tuple[Filter, ...] = ()
    # Each group's look-alikes are held as bytes, so that constraints can be cache keys.
    set_aside: tuple[bytes, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, query: Query) -> Self:
        return cls(frozenset(query.include), frozenset(query.exclude), query.where)

    def without(self, alike: Array) -> Self:
        return replace(self, set_aside=(*self.set_aside, alike.astype(np.int64).tobytes()))

    def allowed(self, collection: Collection, usable: Array, facts: pd.DataFrame) -> Array:
        """Which of the `usable` series may be members, as a mask. The filters read `facts`."""
        if not (self.exclude or self.where or self.set_aside):
            return usable
        allowed: Array = usable & passing(self.where, facts, len(collection))
        if self.where and not allowed.any():
            filters = " and ".join(each.words for each in self.where)
            raise CorrsetError(f"{option('where')}: no usable series has {filters}.")
        allowed[collection.positions_of(sorted(self.exclude))] = False
        allowed[np.frombuffer(b"".join(self.set_aside), np.int64)] = False
        return allowed

    def pins(self, collection: Collection, usable: Array, allowed: Array) -> Array:
        """The positions that every set holds, ascending."""
        pins = np.sort(collection.positions_of(sorted(self.include)))
        for pin in pins[~allowed[pins]]:
            name = collection.ids[pin]
            reason = "is excluded too" if name in self.exclude else "does not pass the filter"
            raise CorrsetError(
                f"The pinned series {name!r} {reason if usable[pin] else 'cannot be searched'}."
            )
        return pins
