"""Index: prepare a data set once, then ask it many questions."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from corrset import limits
from corrset.collection import Array, Collection, Prepared
from corrset.compute import one_blas_thread
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.prepare.rows import prepare
from corrset.progress import Progress, silent
from corrset.readers.memory import as_collection
from corrset.search.answers import exact_answer, family_of, greedy_answer
from corrset.search.constraints import check_pins, positions_of
from corrset.search.correlations import ONE
from corrset.search.deadline import Deadline
from corrset.search.exact.frontier import trace_frontier
from corrset.search.exact.search import ExactSearch
from corrset.search.greedy.search import GreedySearch
from corrset.search.ledger import Ledger
from corrset.search.query import (
    DEFAULT_K,
    DEFAULT_K_MAX,
    DEFAULT_THETA,
    DEFAULT_TIME_LIMIT,
    GROUP_COUNT,
    GROUP_K,
    GROUP_THETA,
    Query,
    checked_query,
    checked_size,
    checked_time_limit,
    whole_number,
)
from corrset.search.results import Answer, Chance, CorrelatedSet, Frontier, Group, Groups
from corrset.search.sketch import sketch_rows
from corrset.search.warm import Warm

# A caller's array up to this size is copied, so that changing it later cannot spoil an answer.
COPIED_BYTES = 2**28


class Index:
    """A data set made ready for searching. It stays warm, and threads may share it.

    `data` is a Collection, a DataFrame (one series a column) or a 2-D array (one a row), and
    `options` say how to prepare it. `collection` is the prepared data, with all its notes.
    """

    @one_blas_thread()
    def __init__(self, data: Any, *, progress: Progress = silent, **options: Any) -> None:
        collection = prepare(as_collection(data), progress=progress, **options)
        rows = collection.rows
        assert rows is not None
        if rows.shape[1] < 2:
            raise CorrsetError(
                f"{collection.name}: a correlation needs at least 2 values a series."
            )
        source = rows
        borrowed = not isinstance(data, Collection) and rows.flags.writeable
        rows = np.array(
            rows,
            np.float32 if rows.dtype.kind == "f" and rows.itemsize <= 4 else np.float64,
            order="C",
            copy=(borrowed and rows.nbytes <= COPIED_BYTES) or None,
        )
        self._sketch = sketch_rows(rows)
        self.collection = _naming_left_out(
            replace(collection, rows=self._sketch.rows), self._sketch.flat, self._sketch.not_finite
        )
        if len(self) < 2:
            notes = "".join(f" {note}." for note in self.collection.notes)
            raise CorrsetError(
                f"{collection.name}: a search needs 2 usable series, not {len(self)}.{notes}"
            )
        is_mapped = isinstance(source, np.memmap) and np.may_share_memory(source, rows)
        self._fixed_bytes = self._sketch.vectors.nbytes + (0 if is_mapped else rows.nbytes)
        self._warm = Warm()
        self._greedy = GreedySearch(self._sketch, self._warm)

    def __len__(self) -> int:
        """How many series can be searched."""
        return len(self._sketch.positions)

    def __repr__(self) -> str:
        return f"<Index of {self.collection.name!r}: {len(self):,} series>"

    @property
    def nbytes(self) -> int:
        """The memory held now: the rows unless mapped from a file, their sketch, what is warm."""
        return self._fixed_bytes + self._warm.nbytes

    @one_blas_thread()
    def find(
        self,
        k: int = DEFAULT_K,
        theta: float = DEFAULT_THETA,
        *,
        method: str = "exact",
        m: int | None = None,
        seed: int = 0,
        time_limit: float = DEFAULT_TIME_LIMIT,
        include: Any = None,
        exclude: Any = None,
        absolute: bool = False,
        watch: Callable[[CorrelatedSet], None] | None = None,
    ) -> CorrelatedSet:
        """The k series whose weakest correlation is highest or, if that is below `theta`, the
        largest set that reaches `theta`.

        `include` and `exclude` are ids, and `absolute` counts inverse relations too. `m` and `seed`
        steer the hashing of greedy-l and greedy-l+. After `time_limit` seconds the best set so far
        is returned unproven; until then `watch` is shown it now and then, and may raise to cancel.
        """
        query = checked_query(k, theta, method, m, seed, include, exclude, absolute)
        deadline = Deadline(checked_time_limit(time_limit))
        ledger = self._ledger(query)
        if query.method != "exact":
            return self.restore(greedy_answer(self._greedy, ledger, query, deadline))
        show = None if watch is None else lambda answer: watch(self.restore(answer))
        return self.restore(exact_answer(self._search(ledger, deadline), query, show))

    def restore(self, answer: Answer) -> CorrelatedSet:
        """The set for a cached `found.answer`."""
        return CorrelatedSet(self.collection, answer)

    @one_blas_thread()
    def frontier(
        self,
        k_max: int = DEFAULT_K_MAX,
        *,
        time_limit: float = DEFAULT_TIME_LIMIT,
        include: Any = None,
        exclude: Any = None,
        absolute: bool = False,
        progress: Progress = silent,
    ) -> Frontier:
        """The best minimum correlation for every k up to `k_max`, which answers every θ."""
        k_max = checked_size(k_max, "k_max")
        ledger = self._ledger(
            checked_query(k_max, -1, include=include, exclude=exclude, absolute=absolute)
        )
        deadline = Deadline(checked_time_limit(time_limit))
        return trace_frontier(self._search(ledger, deadline), k_max, progress)

    @one_blas_thread()
    def groups(
        self,
        k: int = GROUP_K,
        theta: float = GROUP_THETA,
        count: int = GROUP_COUNT,
        *,
        time_limit: float = DEFAULT_TIME_LIMIT,
        exclude: Any = None,
        absolute: bool = False,
        progress: Progress = silent,
    ) -> Groups:
        """Up to `count` distinct groups. Each is the best set once the earlier ones' families are
        set aside, and has `time_limit` seconds of its own.
        """
        query = checked_query(k, theta, exclude=exclude, absolute=absolute)
        count = whole_number("count", count, 1, limits.GROUPS)
        seconds = checked_time_limit(time_limit)
        ledger = self._ledger(query)
        groups: list[Group] = []
        while len(groups) < count and ledger.count > 1:

            def report(_: object) -> None:
                progress("Finding groups", len(groups), count)

            report(None)
            answer = exact_answer(self._search(ledger, Deadline(seconds)), query, report)
            if not answer.members:
                break
            groups.append(Group(self.collection, answer, family_of(answer, ledger)))
            allowed = ledger.allowed.copy()
            allowed[groups[-1].family] = False
            ledger = self._ledger_over(ledger.pins, allowed, query.absolute)
        return Groups(groups, self.collection, np.flatnonzero(ledger.allowed))

    @one_blas_thread()
    def chance(
        self,
        k: int | CorrelatedSet = DEFAULT_K,
        *,
        seed: int = 0,
        time_limit: float = DEFAULT_TIME_LIMIT,
        absolute: bool = False,
        progress: Progress = silent,
    ) -> Chance:
        """Whether the best k series correlate more than unrelated ones of the same kind would.

        In place of k, give a set that was found to have that very set judged.
        """
        from corrset.search.chance import chance_level

        limits.CHANCE_VALUES.check(len(self) * self._sketch.rows.shape[1], self.collection.name)
        seconds = checked_time_limit(time_limit)
        if isinstance(k, CorrelatedSet):
            query = checked_query(len(k), -1, seed=seed, absolute=k.query.absolute)
            observed = k.min_correlation
        else:
            query = checked_query(min(checked_size(k), len(self)), -1, seed=seed, absolute=absolute)
            ledger = self._ledger(query)
            self._search(ledger, Deadline(seconds)).impatient().attempt(query.k, -ONE)
            observed = ledger.best(query.k, -ONE).level / ONE
        return chance_level(self._sketch, query, observed, seconds, progress)

    @one_blas_thread()
    def default_m(self, theta: float = DEFAULT_THETA, seed: int = 0) -> int:
        """The number of hash functions that greedy-l and greedy-l+ use unless told."""
        return self._greedy.m_for(checked_query(DEFAULT_K, theta, seed=seed))

    @one_blas_thread()
    def bucket_sizes(
        self, theta: float = DEFAULT_THETA, m: int | None = None, seed: int = 0
    ) -> Array:
        """The sizes of the hash buckets, largest first."""
        query = checked_query(DEFAULT_K, theta, m=m, seed=seed)
        return np.sort(self._greedy.buckets(self._ledger(query), query).sizes)[::-1]

    def _search(self, ledger: Ledger, deadline: Deadline) -> ExactSearch:
        # What the last search added to the ledger now counts towards the warm bytes.
        self._warm.keep(ledger.key, ledger)
        return ExactSearch(ledger, self._warm, deadline, self._greedy.warm_starts)

    @cached_property
    def _usable(self) -> Array:
        return self._sketch.usable()

    def _ledger(self, query: Query) -> Ledger:
        pins, allowed = positions_of(self.collection, query.include), self._usable
        if query.exclude:
            allowed = allowed.copy()
            allowed[positions_of(self.collection, query.exclude)] = False
        for pin in pins[~allowed[pins]]:
            reason = "is excluded too" if self._usable[pin] else "was left out as unusable"
            raise CorrsetError(f"The pinned series {self.collection.ids[pin]!r} {reason}.")
        if len(pins) > query.k:
            raise CorrsetError(f"{len(pins):,} series are pinned, so k cannot be {query.k:,}.")
        ledger = self._ledger_over(pins, allowed, query.absolute)
        check_pins(self.collection, ledger, query.theta)
        return ledger

    def _ledger_over(self, pins: Array, allowed: Array, absolute: bool) -> Ledger:
        key = Ledger.key_of(pins, allowed, absolute)
        return self._warm.get(key, lambda: Ledger(self._sketch, pins, allowed, absolute))


def _naming_left_out(collection: Prepared, flat: Array, not_finite: Array) -> Prepared:
    """Preparation names the rows that it empties; the rest of the unusable ones are named here."""
    assert collection.rows is not None
    emptied = np.array([np.isnan(collection.rows[position]).all() for position in not_finite], bool)
    for positions, reason in ((flat, "constant"), (not_finite[~emptied], "not finite")):
        ids = tuple(collection.ids[positions])
        note = Note(f"series left out as {reason}", len(ids), ids)
        if note not in collection.notes:
            collection = collection.noting(note)
    return collection
