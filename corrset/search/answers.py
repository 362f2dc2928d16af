"""Run a query, and state its outcome in correlations that are recomputed in float64."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from corrset.collection import Array
from corrset.errors import CorrsetError
from corrset.search.correlations import ONE, TOLERANCE, level_of, project, unit_rows
from corrset.search.deadline import Deadline
from corrset.search.exact.search import ExactSearch
from corrset.search.greedy.search import GreedySearch
from corrset.search.ledger import Ledger
from corrset.search.query import Query
from corrset.search.results import Answer


def exact_answer(
    search: ExactSearch, query: Query, show: Callable[[Answer], None] | None = None
) -> Answer:
    """`show` is given the best answer so far while the search goes on."""
    ledger, deadline, floor = search.ledger, search.deadline, level_of(query.theta)

    def stated(members: Array, proven: bool) -> Answer:
        ceiling = min(1.0, (int(ledger.ceilings[max(2, len(members))]) + 1) / ONE)
        return _measured(ledger, query, members, ceiling, proven, deadline)

    if show:
        deadline.report = lambda stage: show(
            replace(stated(ledger.best(query.k, floor).members, False), stage=stage)
        )
    best, proven = search.answer(query.k, floor)
    if best.size > 1 or ledger.count < 2:
        return stated(best.members, proven)
    is_best_pair = search.attempt(2, -ONE)
    best_pair = ledger.best(2, -ONE).level / ONE if is_best_pair else None
    return replace(stated(best.members, proven), best_pair=best_pair)


def greedy_answer(search: GreedySearch, ledger: Ledger, query: Query, deadline: Deadline) -> Answer:
    if query.absolute:
        raise CorrsetError(f"{query.method} cannot count inverse relations; use the exact method.")
    if query.method != "greedy-m":
        query = replace(query, m=search.m_for(query))
    return _measured(ledger, query, search.members(ledger, query, deadline), 1.0, False, deadline)


def family_of(answer: Answer, ledger: Ledger) -> Array:
    """The members, and the allowed rows that reach θ against their mean shape."""
    rows, members = ledger.sketch.rows, np.array(answer.members)
    others = np.flatnonzero(ledger.allowed)
    mean = np.array(answer.signs) @ unit_rows(rows, members)
    correlations = project(rows, others, mean[None] / max(np.linalg.norm(mean), TOLERANCE))[:, 0]
    closeness = np.abs(correlations) if ledger.absolute else correlations
    return np.union1d(members, others[closeness >= answer.query.theta - TOLERANCE])


def _measured(
    ledger: Ledger, query: Query, members: Array, ceiling: float, proven: bool, deadline: Deadline
) -> Answer:
    if len(members) < 2:
        return Answer(query, (), (), np.nan, ceiling, proven, deadline.elapsed)
    units = unit_rows(ledger.sketch.rows, members)
    correlations = units @ units.T
    signs = np.ones(len(members), np.int64)
    if query.absolute:
        signs = _signs(correlations, np.isin(members, ledger.pins))
        correlations = np.abs(correlations)
    weakest = float(np.clip(correlations.min(), -1, 1))
    bound = weakest if proven else max(weakest, ceiling)
    plain = tuple(members.tolist()), tuple(signs.tolist())
    return Answer(query, *plain, weakest, bound, proven, deadline.elapsed)


def _signs(correlations: Array, is_pin: Array) -> Array:
    """Taken against the most central member; the first pin, or else the majority, is +1."""
    central = np.abs(correlations).sum(axis=0).argmax()
    signs = np.where(correlations[central] < 0, -1, 1)
    if is_pin.any() or not signs.sum():
        return np.asarray(signs * signs[is_pin.argmax()])
    return signs if signs.sum() > 0 else -signs
