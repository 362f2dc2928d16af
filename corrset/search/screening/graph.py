"""The graph of the pairs at or above a level, kept only where a set could be."""

from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple

import numpy as np

from corrset import limits
from corrset.collection import Array
from corrset.compute import kernel
from corrset.search.deadline import Deadline
from corrset.search.screening import sieve
from corrset.search.screening.simd import LANES
from corrset.search.similarity.levels import ONE, chunks
from corrset.search.similarity.plain import Pairs, Similarity

# An edge takes 16 bytes, and one graph may fill half of what is kept warm.
MAX_EDGES = limits.WARM_BYTES.maximum // 32
BLOCK_TILES = 2
# The level of a pair that a graph does not hold: below every real one.
ABSENT = -2 * ONE


class Edges(NamedTuple):
    """Vertex v has the neighbours `offsets[v]:offsets[v + 1]`, each with its level."""

    offsets: Array
    neighbours: Array
    levels: Array


@dataclass(frozen=True, eq=False)
class Graph:
    """Holds every set within `scope` of more than `degree` series that reaches `floor`."""

    positions: Array  # each vertex's row
    edges: Edges
    scope: Array  # a mask over the rows
    floor: int
    degree: int
    similarity: Similarity

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self.positions, self.scope, *self.edges))

    def covers(self, scope: Array, size: int) -> bool:
        return self.degree < size and (scope is self.scope or not (scope & ~self.scope).any())

    def mask_of(self, positions: Array) -> Array:
        """Which vertices are among `positions`."""
        wanted = np.zeros(len(self.scope), np.bool_)
        wanted[positions] = True
        return wanted[self.positions]

    def levels_within(self, vertices: Array) -> Array:
        places = np.full(len(self.positions), len(vertices), np.int32)
        places[vertices] = np.arange(len(vertices))
        levels = np.empty((len(vertices), len(vertices)), np.int32)
        _fill_levels(self.edges, vertices, places, levels)
        return levels

    def narrowed(self, vertices: Array, floor: int, degree: int) -> "Graph":
        """The graph for a higher floor and degree, given the only vertices that can matter."""
        levels = self.levels_within(vertices)
        np.fill_diagonal(levels, ABSENT)
        linked = levels >= floor
        offsets = np.concatenate([[0], np.cumsum(np.count_nonzero(linked, axis=1))])
        neighbours = np.broadcast_to(np.arange(len(vertices), dtype=np.uint32), levels.shape)
        edges = Edges(offsets, neighbours[linked], levels[linked])
        return Graph(self.positions[vertices], edges, self.scope, floor, degree, self.similarity)

    def links(self, vertex: int) -> tuple[Array, Array]:
        """A vertex's neighbours, and its level with each."""
        run = slice(self.edges.offsets[vertex], self.edges.offsets[vertex + 1])
        return self.edges.neighbours[run], self.edges.levels[run]

    def pairs_at(self, level: int) -> Array:
        """The pairs of vertices exactly at `level`, in the order of their rows."""
        offsets, neighbours, levels = self.edges
        edges = np.flatnonzero(levels == level)
        pairs = np.column_stack([np.searchsorted(offsets, edges, "right") - 1, neighbours[edges]])
        pairs = pairs[self.positions[pairs[:, 0]] < self.positions[pairs[:, 1]]]
        return np.asarray(pairs[np.lexsort(self.positions[pairs].T[::-1])])

    def attraction(self, vertices: Array) -> Array:
        """For each vertex, how far above the floor its links with `vertices` lie, summed."""
        sums = np.zeros(len(self.positions), np.int64)
        _sum_links(self.edges, vertices, self.floor - 1, sums)
        return sums


def build_graph(pairs: Pairs, scope: Array, floor: int, degree: int, deadline: Deadline) -> Graph:
    """The graph for `floor`, or for a higher floor when its edges would not fit in memory."""
    sketch = pairs.sketch
    chosen = np.flatnonzero(scope[sketch.positions])
    chosen = sieve.survivors(sketch, chosen, floor, degree, deadline)
    positions, tiling = sketch.positions[chosen], sieve.tiled(sketch, chosen)
    details, found = pairs.details(positions), _StrongestEdges(floor)

    def link(first_tile: int) -> None:
        first = first_tile * LANES
        block = pairs.batch(positions[first : first + BLOCK_TILES * LANES])
        near = sieve.partners(tiling, details, first_tile, first_tile + BLOCK_TILES, found.floor)
        for run in chunks(sketch.rows, near):
            deadline.check(f"Correlating, {first / len(positions):.0%}")
            levels = pairs.levels(block, pairs.batch(positions[run]), found.floor)
            found.add(_edges_reaching(levels, first, run, found.floor))

    deadline.map("Correlating", link, range(0, len(tiling.alive), BLOCK_TILES))
    edges = found.by_vertex(len(positions))
    return Graph(positions, edges, scope, found.floor, degree, pairs.similarity)


class _StrongestEdges:
    """Gathers (vertex, vertex, level) rows from many threads, raising its floor when full."""

    def __init__(self, floor: int) -> None:
        self.floor = floor
        self._parts: list[Array] = []
        self._count = 0
        self._lock = Lock()

    def add(self, part: Array) -> None:
        with self._lock:
            self._parts.append(part)
            self._count += len(part)
            if self._count > MAX_EDGES:
                levels = np.concatenate([part[:, 2] for part in self._parts])
                self.floor = max(self.floor, int(np.quantile(levels, 0.25, method="lower")) + 1)
                self._parts = [part[part[:, 2] >= self.floor] for part in self._parts]
                self._count = sum(map(len, self._parts))

    def by_vertex(self, vertex_count: int) -> Edges:
        offsets = np.zeros(vertex_count + 1, np.int64)
        for part in self._parts:
            _count_ends(part, offsets)
        np.cumsum(offsets, out=offsets)
        edges = Edges(offsets, np.empty(offsets[-1], np.uint32), np.empty(offsets[-1], np.int32))
        while self._parts:
            _place_backwards(self._parts.pop(), edges)
        return edges


@kernel
def _edges_reaching(levels: Array, first: int, across: Array, floor: int) -> Array:
    most = 0
    for i in range(len(levels)):
        for j in range(len(across)):
            most += levels[i, j] >= floor
    edges = np.empty((most + 1, 3), np.int32)
    count = 0
    for i in range(len(levels)):
        for j in range(len(across)):
            # Always write and sometimes advance: a branch here would often be mispredicted.
            edges[count, 0], edges[count, 1], edges[count, 2] = first + i, across[j], levels[i, j]
            count += (levels[i, j] >= floor) & (first + i < across[j])
    return edges[:count]


@kernel
def _count_ends(part: Array, counts: Array) -> None:
    for edge in range(len(part)):
        counts[part[edge, 0]] += 1
        counts[part[edge, 1]] += 1


@kernel
def _place_backwards(part: Array, edges: Edges) -> None:
    """Offsets begin at the end of each vertex's run, and finish at its start."""
    offsets, neighbours, levels = edges
    for edge in range(len(part)):
        for end in range(2):
            vertex = part[edge, end]
            offsets[vertex] -= 1
            neighbours[offsets[vertex]] = part[edge, 1 - end]
            levels[offsets[vertex]] = part[edge, 2]


@kernel
def _fill_levels(edges: Edges, vertices: Array, places: Array, out: Array) -> None:
    offsets, neighbours, levels = edges
    row = np.empty(len(vertices) + 1, np.int32)  # the last place takes all outsiders
    for i in range(len(vertices)):
        for j in range(len(vertices)):
            row[j] = ABSENT
        row[i] = ONE
        for edge in range(np.uint64(offsets[vertices[i]]), np.uint64(offsets[vertices[i] + 1])):
            row[np.uint32(places[neighbours[edge]])] = levels[edge]
        for j in range(len(vertices)):
            out[i, j] = row[j]


@kernel
def _sum_links(edges: Edges, vertices: Array, base: int, sums: Array) -> None:
    offsets, neighbours, levels = edges
    for vertex in vertices:
        for edge in range(np.uint64(offsets[vertex]), np.uint64(offsets[vertex + 1])):
            sums[neighbours[edge]] += levels[edge] - base
