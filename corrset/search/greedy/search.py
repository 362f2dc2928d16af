"""Greedy-M, Greedy-L and Greedy-L+ of Amagata and Hara: a first pair, then the best addition."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from corrset.cache import Cache
from corrset.collection import Array
from corrset.search.deadline import Deadline, OutOfTimeError
from corrset.search.greedy.lsh import Buckets, Projections, projections_of, suggested_m
from corrset.search.greedy.paa import best_addition, summaries_of
from corrset.search.greedy.pairs import FirstPairs
from corrset.search.ledger import Ledger
from corrset.search.query import Query
from corrset.search.screening.sketch import Sketch
from corrset.search.similarity.levels import ONE, level_of, whole_rows

NO_ROWS = np.empty(0, np.int64)
WARM_STARTS = 2

# Gives the candidates that a new member brings in.
Admit = Callable[[int], Array]


class GreedySearch:
    """The three methods, with their projections, bucket tables and first pairs kept warm."""

    def __init__(self, sketch: Sketch, warm: Cache) -> None:
        self.sketch, self.warm = sketch, warm

    @cached_property
    def summaries(self) -> Array:
        return summaries_of(self.sketch.rows)

    def projections(self, seed: int) -> Projections:
        return self.warm.get_or_make(
            ("projections", seed), lambda: projections_of(self.sketch, seed)
        )

    def m_for(self, query: Query) -> int:
        """The query's m, or else one that suits the data and θ."""

        def suggested() -> np.int64:
            return np.int64(suggested_m(self.projections(query.seed), query.theta))

        return query.m or int(self.warm.get_or_make(("m", query.theta, query.seed), suggested))

    def buckets(self, ledger: Ledger, query: Query) -> Buckets:
        theta, m, seed = query.theta, self.m_for(query), query.seed
        key = ("buckets", ledger.key, theta, m, seed)
        return self.warm.get_or_make(
            key, lambda: Buckets(self.projections(seed), ledger.allowed, theta, m)
        )

    def warm_starts(self) -> list[Array]:
        """The pairs that Greedy-L+ chose in the latest bucket tables, for the exact search."""
        pairs = [table.first_pairs.get("greedy-l+") for table in self.warm.every(Buckets)]
        return [pair for pair in pairs if pair is not None][-WARM_STARTS:]

    def members(self, ledger: Ledger, query: Query, deadline: Deadline) -> Array:
        """The set, or as much of it as there was time for. Pins stand in for the first pair."""
        floor, members = level_of(query.theta), []
        with suppress(OutOfTimeError):
            start, admit = self._start(
                ledger, query, FirstPairs(self.sketch, self.summaries, floor, deadline)
            )
            for member in self._grow(start, query.k, floor, admit, deadline):
                members.append(member)
        return np.union1d(np.array(members, np.int64), ledger.pins)

    def _start(self, ledger: Ledger, query: Query, pairs: FirstPairs) -> tuple[Array, Admit]:
        start, rows = ledger.pins, np.flatnonzero(ledger.allowed)
        if query.method == "greedy-m":
            if not len(start):
                key = ("best pair", ledger.key, query.theta)
                start = self.warm.get_or_make(key, lambda: pairs.best_pair(rows, pairs.floor)[1])
            return start, _everyone(rows)
        buckets = self.buckets(ledger, query)
        is_plus = query.method == "greedy-l+"
        if not len(start):
            if query.method not in buckets.first_pairs:
                choose = pairs.pair_in_the_crowd if is_plus else pairs.best_pair_in_a_bucket
                buckets.first_pairs[query.method] = choose(buckets)
            start = buckets.first_pairs[query.method]
        return start, _neighbours(buckets) if is_plus else _everyone(rows)

    def _grow(
        self, start: Array, k: int, floor: int, admit: Admit, deadline: Deadline
    ) -> Iterator[int]:
        """Yield the members one by one."""
        rows = self.sketch.rows
        whole, scales = np.empty((k + 1, rows.shape[1])), np.empty(k + 1)
        members, candidates = np.empty(k, np.int64), np.empty(0, np.int64)
        state = np.empty((0, 3), np.int32)
        for count in range(k if len(start) else 0):
            if count < len(start):
                member = start[count]
            else:
                deadline.check("Growing the set")
                arrays = whole, scales, members[:count], candidates, state
                place = best_addition(rows, self.summaries, *arrays, floor)
                if place < 0:
                    return
                member, state[place, 0] = candidates[place], -2 * ONE
            yield int(member)
            members[count] = member
            whole[count : count + 1], scales[count : count + 1] = whole_rows(rows, members[[count]])
            if len(admitted := admit(member)):
                fresh = np.zeros((len(admitted), 3), np.int32)
                fresh[:, 0] = np.where(np.isin(admitted, start), -2 * ONE, ONE)
                candidates, state = np.append(candidates, admitted), np.vstack([state, fresh])


def _everyone(positions: Array) -> Admit:
    """Greedy-M and Greedy-L choose from all rows."""
    waiting = [positions]
    return lambda _: waiting.pop() if waiting else NO_ROWS


def _neighbours(buckets: Buckets) -> Admit:
    """Greedy-L+ chooses from its members' buckets and from those that differ in one hash."""
    visited: set[int] = set()
    admitted = np.zeros(len(buckets.sizes), np.bool_)

    def admit(member: int) -> Array:
        bucket = buckets.bucket_of[np.searchsorted(buckets.positions, member)]
        if bucket in visited:
            return NO_ROWS
        visited.add(bucket)
        fresh = buckets.near(bucket) & ~admitted
        admitted[fresh] = True
        return buckets.positions[fresh[buckets.bucket_of]]

    return admit
