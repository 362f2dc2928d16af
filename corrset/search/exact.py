"""The exact search: find a good set, then ask for a better one until the answer is no."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from corrset.collection import Array
from corrset.search.branch import NO, UNDECIDED, YES
from corrset.search.correlations import ONE, level_of
from corrset.search.deadline import Deadline, OutOfTimeError
from corrset.search.decision import Decision
from corrset.search.graph import Graph, build_graph
from corrset.search.ledger import Candidate, Ledger
from corrset.search.starts import PATIENCE, first_set, polished
from corrset.search.warm import Warm

# Work that is done on the calling thread, before others are started: a millisecond or two.
QUICK_WORK = 200_000
# What a search that must stay short gives one decision.
LIMITED_WORK = 5_000_000
FIRST_SLICE_SECONDS = 0.2
# Copies reach this level, and nothing is better by more than rounding.
SATURATED = level_of(1)


class ExactSearch:
    """One query's work. All that it finds or proves goes into the ledger at once.

    Unless it is `patient`, it gives up on a hard decision after a fixed amount of work.
    """

    def __init__(
        self,
        ledger: Ledger,
        warm: Warm,
        deadline: Deadline,
        hints: Callable[[], Sequence[Array]] = tuple,
        patient: bool = True,
    ) -> None:
        self.ledger, self.warm, self.deadline = ledger, warm, deadline
        self.hints, self.patient = hints, patient

    def answer(self, k: int, floor: int) -> tuple[Candidate, bool]:
        """The best set of at most `k` at `floor`, and whether that is proven."""
        ledger = self.ledger
        try:
            if self.prove(k, floor):
                best = ledger.best(k, floor)
                if best.size > 1 and best.size not in ledger.answers:
                    ledger.answers[best.size] = self._by_fixed_rule(best)
                    if best.size < k:
                        self._find_next_step(best)
                return ledger.answers.get(best.size, best), True
        except OutOfTimeError:
            pass
        return ledger.best(k, floor), False

    def attempt(self, k: int, floor: int) -> bool:
        """`prove`, which is also False when time runs out."""
        try:
            return self.prove(k, floor)
        except OutOfTimeError:
            return False

    def prove(self, k: int, floor: int) -> bool:
        """Make `ledger.best(k, floor)` the optimum; False if that is out of reach."""
        ledger = self.ledger
        if not self._goal(k, floor):
            return True
        graph = self._warm_graph(k, floor)
        if graph is None:
            hints = [*self.hints(), ledger.nearest(k, floor).members]
            ledger.record(first_set(ledger, k, floor, hints))
            if not self._goal(k, floor):
                return True
            size, level = self._needed(k, floor)
            graph = self._graph_for(size, level, roomy=size < k or len(ledger.found) > 1)
            self._polish(graph, ledger.best(k, floor).members, k, floor)
        return self._climb(graph, k, floor)

    def _goal(self, k: int, floor: int) -> tuple[int, int] | None:
        """The size and level of a better set than the best known, unless none can exist."""
        best = self.ledger.best(k, floor)
        if best.size < k and self.ledger.ceilings[best.size + 1] >= floor:
            return best.size + 1, floor
        if best.level < SATURATED and not self.ledger.is_settled(best):
            return best.size, best.level + 1
        return None

    def _needed(self, k: int, floor: int) -> tuple[int, int]:
        """The size and level that a graph must cover to hold the answer."""
        best = self.ledger.best(k, floor)
        return (k, best.level) if best.size == k else (max(2, best.size), floor)

    def _graphs_for(self, size: int) -> list[Graph]:
        """The kept graphs that hold all sets of `size` down to their floors, highest floor first."""
        ledger = self.ledger
        fitting = [
            graph
            for graph in self.warm.every(Graph)
            if graph.absolute == ledger.absolute and graph.covers(ledger.scope(graph.floor), size)
        ]
        return sorted(fitting, key=lambda graph: -graph.floor)

    def _warm_graph(self, k: int, floor: int) -> Graph | None:
        """A kept graph that holds the answer, once the nearest known set is improved in it."""
        ledger = self.ledger
        for graph in self._graphs_for(k):
            if graph.floor <= max(floor, ledger.ceilings[k]):
                self._polish(graph, ledger.nearest(k, max(floor, graph.floor)).members, k, floor)
                size, level = self._needed(k, floor)
                if graph.floor <= level and graph.degree < size:
                    self.warm.keep(graph, graph)
                    return graph
        return None

    def _graph_for(self, size: int, level: int, roomy: bool = False) -> Graph:
        """A kept or new graph. A roomy one also serves the questions that a slider asks next."""
        ledger = self.ledger
        for graph in self._graphs_for(size):
            if graph.floor <= level:
                return graph
        if roomy:
            size = max(2, size * 2 // 3)
            level = max(-ONE, level - min((ONE - level) // 4, ONE // 50))
        graph = build_graph(
            ledger.sketch, ledger.scope(level), level, size - 1, ledger.absolute, self.deadline
        )
        self.warm.keep(graph, graph)
        return graph

    def _polish(
        self, graph: Graph, start: Array, k: int, floor: int, patience: int = PATIENCE
    ) -> None:
        floor = max(floor, graph.floor)
        self.ledger.record(polished(self.ledger, graph, start, k, floor, patience))

    def _climb(self, graph: Graph, k: int, floor: int) -> bool:
        ledger = self.ledger
        pins, everyone = self._vertices(graph)
        candidates, asked = everyone, (0, 0)
        while goal := self._goal(k, floor):
            self.deadline.check("Proving")
            # A graph that was cut to fit in memory can only speak for the levels that it holds.
            size, level = goal[0], max(goal[1], graph.floor)
            if ledger.ceilings[size] < level:
                self._lower_ceiling(graph, k, floor, FIRST_SLICE_SECONDS)
                return False
            if size < asked[0] or level < asked[1]:
                candidates = everyone
            decision = Decision(graph, candidates, pins, size, level)
            self._pursue(decision, graph, k, floor)
            if decision.verdict == YES:
                self._polish(graph, decision.members, k, floor)
            elif decision.verdict == NO:
                ledger.rule_out(size, level)
            elif not self.patient:
                return False
            candidates, asked = decision.open_vertices, (size, level)
        return True

    def _pursue(self, decision: Decision, graph: Graph, k: int, floor: int) -> None:
        """Work on a decision until it is made, or until a better set has turned up elsewhere."""
        if not self.patient:
            decision.attempt(LIMITED_WORK)
            return
        decision.attempt(QUICK_WORK)
        goal, seconds = self._goal(k, floor), FIRST_SLICE_SECONDS
        while decision.race(self.deadline, seconds) == UNDECIDED:
            # The proof may be out of reach, so the set and the bound get a share of the time.
            self._restart(graph, decision.open_vertices, k, floor, seconds / 4)
            self._lower_ceiling(graph, k, floor, seconds / 4)
            if self._goal(k, floor) != goal:
                return
            seconds *= 2

    def _restart(self, graph: Graph, vertices: Array, k: int, floor: int, seconds: float) -> None:
        """Search locally from random vertices."""
        until = self.deadline.elapsed + seconds
        rng = np.random.default_rng(len(vertices) + int(1000 * seconds))
        pins, _ = self._vertices(graph)
        while self.deadline.elapsed < until:
            self.deadline.check("Looking for a better set")
            start = graph.positions[np.append(pins, rng.choice(vertices))]
            nearby = polished(self.ledger, graph, start, k, max(floor, graph.floor))
            self._polish(graph, nearby.members, k, floor, 10 * PATIENCE)

    def _lower_ceiling(self, graph: Graph, k: int, floor: int, seconds: float) -> None:
        """Bisect for the lowest level at which a short decision says no."""
        ledger = self.ledger
        best = ledger.best(k, floor)
        size, low = max(2, best.size), max(graph.floor, best.level + 1 if best.size > 1 else floor)
        pins, candidates = self._vertices(graph)
        for _ in range(8):
            if ledger.ceilings[size] < low:
                return
            self.deadline.check("Bounding the best possible")
            level = (low + int(ledger.ceilings[size])) // 2
            decision = Decision(graph, candidates, pins, size, level)
            if decision.race(self.deadline, seconds / 4) == NO:
                ledger.rule_out(size, level)
            else:
                low = level + 1

    def _by_fixed_rule(self, best: Candidate) -> Candidate:
        """One of the optimal sets, chosen without regard to how the optimum was found.

        Each holds a pair exactly at the optimum. The first such pair, in row order, that lies in
        one is completed by a search on one thread.
        """
        ledger = self.ledger
        if best.size == len(ledger.pins):
            return best
        if best.level >= SATURATED:
            return self._among_copies(best)
        return self._first_at(self._graph_for(*best.merit), best)

    def _among_copies(self, best: Candidate) -> Candidate:
        """The same for a set that needed no graph, which many copies could make too large."""
        plain = first_set(self.ledger, best.size, -ONE)
        if plain.level >= SATURATED:
            return plain
        graph = self._graph_for(best.size, SATURATED)
        if graph.floor > SATURATED:
            return best
        pins, candidates = self._vertices(graph)
        candidates = candidates[np.argsort(graph.positions[candidates])]
        found = self._settle(Decision(graph, candidates, pins, best.size, SATURATED))
        return best if found is None else Candidate(found, SATURATED)

    def _first_at(self, graph: Graph, best: Candidate) -> Candidate:
        pins, candidates = self._vertices(graph)
        candidates = candidates[np.argsort(graph.positions[candidates])]
        usable = np.zeros(len(graph.positions), np.bool_)
        usable[candidates] = usable[pins] = True
        usable &= self.ledger.scope(best.level)[graph.positions]
        for pair in graph.pairs_at(best.level):
            if usable[pair].all():
                self.deadline.check("Choosing among equal sets")
                forced = np.union1d(pins, pair)
                if len(forced) <= best.size:
                    found = self._settle(Decision(graph, candidates, forced, *best.merit))
                    if found is not None:
                        return Candidate(found, best.level)
        return best

    def _settle(self, decision: Decision) -> Array | None:
        decision.attempt(QUICK_WORK)
        return decision.members if decision.race(self.deadline, np.inf, threads=1) == YES else None

    def _find_next_step(self, best: Candidate) -> None:
        """Learn how far θ may fall before the answer grows, if a kept graph can tell."""
        glance = ExactSearch(self.ledger, self.warm, self.deadline, patient=False)
        graphs = self._graphs_for(best.size)
        if graphs and best.level < SATURATED:
            with suppress(OutOfTimeError):
                glance._climb(graphs[-1], best.size + 1, graphs[-1].floor)

    def _vertices(self, graph: Graph) -> tuple[Array, Array]:
        """The pins, and the other vertices that are allowed."""
        pinned = graph.mask_of(self.ledger.pins)
        if np.count_nonzero(pinned) < len(self.ledger.pins):
            return np.empty(0, np.int64), np.empty(0, np.int64)
        return np.flatnonzero(pinned), np.flatnonzero(
            self.ledger.allowed[graph.positions] & ~pinned
        )
