"""Run a query, and state its outcome in correlations that are recomputed in float64."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from corrset.collection import Array, Collection
from corrset.errors import CorrsetError, option
from corrset.inplace import changed_error
from corrset.search.deadline import Deadline
from corrset.search.exact.search import ExactSearch
from corrset.search.greedy.search import GreedySearch
from corrset.search.ledger import Candidate, Ledger
from corrset.search.query import Query
from corrset.search.results import Answer, format_correlation
from corrset.search.similarity.levels import ONE, PROMISE, level_of


@dataclass(frozen=True)
class Answering:
    """One query on one ledger. Making it refuses pins that no answer could hold."""

    collection: Collection
    ledger: Ledger
    query: Query
    deadline: Deadline

    def __post_init__(self) -> None:
        pins, query = self.ledger.pins, self.query
        if len(pins) > query.k:
            raise CorrsetError(
                f"{len(pins):,} series are pinned, so {option('k')} cannot be {query.k:,}."
            )
        if self.ledger.seed.level < level_of(query.theta):
            levels = self.ledger.pairs.levels_within(pins)
            weakest = list(np.unravel_index(levels.argmin(), levels.shape))
            first, second = self.collection.ids[pins[weakest]]
            raise CorrsetError(
                f"The pinned series {first!r} and {second!r} correlate at only "
                f"{format_correlation(levels.min() / ONE)}, below θ = {query.theta:.7g}. "
                f"Unpin one of them, or lower {option('theta')}."
            )

    def exactly(self, search: ExactSearch, show: Callable[[Answer], None] | None) -> Answer:
        """`show` is given the best answer so far while the search goes on."""
        ledger, k, floor = self.ledger, self.query.k, level_of(self.query.theta)
        if show:
            self.deadline.report = lambda stage: show(
                replace(self._stated(ledger.best(k, floor), False), stage=stage)
            )
        best, proven = search.answer(k, floor)
        if best.size > 1 or ledger.count < 2:
            return self._stated(best, proven)
        is_best_pair = proven and search.attempt(2, -ONE)
        best_pair = ledger.best(2, -ONE).level / ONE if is_best_pair else None
        return replace(self._stated(best, proven), best_pair=best_pair)

    def greedily(self, search: GreedySearch) -> Answer:
        query = self.query
        for name in ("absolute", "max_lag"):
            if getattr(query, name):
                raise CorrsetError(
                    f"{query.method} cannot search with {option(name)}; use the exact method."
                )
        if query.method != "greedy-m":
            query = query.but(m=search.m_for(query))
        members = search.members(self.ledger, query, self.deadline)
        return replace(self._measured(members, 1.0, False), query=query)

    def _stated(self, best: Candidate, proven: bool) -> Answer:
        ceiling = min(1.0, (int(self.ledger.ceilings[max(2, best.size)]) + 1) / ONE)
        answer = self._measured(best.members, ceiling, proven)
        if abs(answer.min_correlation - best.level / ONE) > PROMISE:
            raise changed_error(self.collection.name)
        return answer

    def _measured(self, members: Array, ceiling: float, proven: bool) -> Answer:
        ledger, similarity = self.ledger, self.ledger.pairs.similarity
        earlier_groups = len(ledger.constraints.set_aside)
        answer = Answer(self.query, similarity, ledger.count, earlier_groups, ceiling, proven)
        if len(members) < 2:
            return replace(answer, seconds=self.deadline.elapsed)
        correlations, shifts = ledger.pairs.matches_within(members)
        strengths = similarity.strength(correlations)
        weakest, central = float(strengths.min()), int(strengths.sum(axis=0).argmax())
        first_pin = np.searchsorted(members, self.collection.positions_of(self.query.include[:1]))
        reference = first_pin[0] if len(first_pin) else central
        signs = np.where((correlations[reference] < 0) & similarity.absolute, -1, 1)
        return replace(
            answer,
            members=tuple(members.tolist()),
            signs=tuple((signs if len(first_pin) else _by_majority(signs)).tolist()),
            shifts=tuple(shifts[reference].tolist()),
            min_correlation=weakest,
            upper_bound=weakest if proven else max(weakest, ceiling),
            seconds=self.deadline.elapsed,
        )


def _by_majority(signs: Array) -> Array:
    """The signs turned so that most of them, or else the first, are +1."""
    upright: int = np.sign(signs.sum()) or signs[0]
    return signs * upright
