"""All that has been found and proven under one similarity and one set of constraints."""

from functools import cached_property
from threading import Lock
from typing import NamedTuple

import numpy as np

from corrset import limits
from corrset.collection import Array
from corrset.search.constraints import Constraints
from corrset.search.similarity.levels import ONE
from corrset.search.similarity.plain import Pairs


class Candidate(NamedTuple):
    """A set of rows, ascending, and its weakest level."""

    members: Array
    level: int

    @property
    def size(self) -> int:
        return len(self.members)

    @property
    def merit(self) -> tuple[int, int]:
        """Among the sets that reach θ, larger is better, and then tighter."""
        return self.size, self.level


class Ledger:
    """Sets hold all of `pins` and come from the rows that `allowed` marks.

    `found` has the best known set of each size, `answers` the proven ones that are handed out,
    and no set of s series is above `ceilings[s]`. Searches on many threads share one ledger.
    """

    def __init__(self, pairs: Pairs, constraints: Constraints, pins: Array, allowed: Array) -> None:
        self.pairs, self.constraints, self.pins, self.allowed = pairs, constraints, pins, allowed
        self.key = pairs.similarity, constraints
        self.count = int(np.count_nonzero(allowed))
        level = pairs.levels_within(pins).min() if len(pins) > 1 else ONE
        self.seed = Candidate(pins if len(pins) else np.flatnonzero(allowed)[:1], int(level))
        self.found: dict[int, Candidate] = {}
        self.answers: dict[int, Candidate] = {}
        self.ceilings = np.full(limits.SET_SIZE.maximum + 2, level, np.int32)
        self._lock = Lock()
        self.rule_out(self.count + 1, -ONE)

    @property
    def nbytes(self) -> int:
        sets = 8 * (sum(list(self.found)) + sum(list(self.answers)))
        by_row = self.allowed.nbytes * (5 if len(self.pins) else 1)
        return sets + by_row + self.ceilings.nbytes + self.pairs.nbytes

    def scope(self, level: int) -> Array:
        """The rows that may be in a set at `level`."""
        return self.allowed & (self.pin_levels >= level) if len(self.pins) else self.allowed

    @cached_property
    def pin_levels(self) -> Array:
        """Each row's weakest level with the pins."""
        return self.pairs.weakest_levels(self.pins)

    def record(self, candidate: Candidate) -> None:
        with self._lock:
            known = self.found.get(candidate.size)
            if known is None or known.level < candidate.level:
                self.found[candidate.size] = candidate

    def rule_out(self, size: int, level: int) -> None:
        """No set of `size`, and so no larger one, reaches `level`."""
        with self._lock:
            np.minimum(self.ceilings[size:], level - 1, out=self.ceilings[size:])

    def is_settled(self, candidate: Candidate) -> bool:
        """Whether no set of its size is better."""
        return bool(self.ceilings[candidate.size] <= candidate.level)

    def best(self, k: int, floor: int) -> Candidate:
        """The largest known set of at most `k` that reaches `floor`."""
        fitting = (self.found.get(size) for size in range(k, 1, -1))
        return next((found for found in fitting if found and found.level >= floor), self.seed)

    def nearest(self, k: int, floor: int) -> Candidate:
        """The known set at `floor` whose size is closest to `k`."""
        with self._lock:
            fitting = [size for size, found in self.found.items() if found.level >= floor]
            return (
                self.found[min(fitting, key=lambda size: abs(size - k))] if fitting else self.seed
            )
