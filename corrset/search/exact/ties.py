"""Choose among equally good sets by a rule that does not depend on how the optimum was found."""

import numpy as np

from corrset.collection import Array
from corrset.search.exact.branch import YES
from corrset.search.exact.decision import QUICK_WORK, Decision
from corrset.search.exact.graphs import Graphs
from corrset.search.exact.starts import first_set
from corrset.search.ledger import Candidate
from corrset.search.screening.graph import Graph
from corrset.search.similarity.levels import ONE, SATURATED


def by_fixed_rule(graphs: Graphs, best: Candidate) -> Candidate:
    """Every optimal set holds a pair exactly at the optimum: complete the first that can be."""
    ledger = graphs.ledger
    if best.size == len(ledger.pins):
        return best
    if best.level >= SATURATED:
        return _among_copies(graphs, best)
    graph = graphs.holding(*best.merit)
    usable = ledger.scope(best.level)[graph.positions]
    for pair in graph.pairs_at(best.level):
        if usable[pair].all() and (found := _completed(graphs, graph, pair, *best.merit)):
            return found
    return best


def _among_copies(graphs: Graphs, best: Candidate) -> Candidate:
    """A search with no hints comes first, since many copies would make the graph too large."""
    plain = first_set(graphs.ledger, best.size, -ONE)
    if plain.merit >= (best.size, SATURATED):
        return plain
    graph = graphs.holding(best.size, SATURATED)
    return _completed(graphs, graph, np.empty(0, np.int64), best.size, SATURATED) or best


def _completed(
    graphs: Graphs, graph: Graph, held: Array, size: int, level: int
) -> Candidate | None:
    """The first set with the vertices `held` that one thread finds, going by row order."""
    graphs.deadline.check("Choosing among equal sets")
    candidates, pins = graphs.vertices(graph)
    forced = np.union1d(pins, held)
    if len(forced) > size:
        return None
    candidates = candidates[np.argsort(graph.positions[candidates])]
    decision = Decision(graph, candidates, forced, size, level)
    decision.attempt(QUICK_WORK)
    found = decision.race(graphs.deadline, np.inf, threads=1) == YES
    return Candidate(decision.members, level) if found else None
