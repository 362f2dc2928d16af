"""Shrink a graph at one level to its core: the vertices with enough neighbours in it."""

from typing import NamedTuple

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.search.screening.graph import Edges
from corrset.search.screening.simd import bit, count_bits


class BitRows(NamedTuple):
    """Each vertex's neighbours as a bitset, of which only the words that are not 0 are kept."""

    starts: Array
    words: Array
    masks: Array


class Core(NamedTuple):
    """`order` lists the places in `vertices` that may be in a clique, the least linked first."""

    vertices: Array
    rows: BitRows
    order: Array


def core_of(edges: Edges, candidates: Array, level: int, size: int) -> Core:
    """The result depends only on the core itself and on the order of `candidates`."""
    degrees = np.empty(len(candidates), np.int64)
    _count_degrees(edges, candidates, level, degrees)
    vertices, degrees = candidates[degrees >= size - 1], degrees[degrees >= size - 1]
    word_count = len(vertices) // 64 + 1
    # Outsiders all land in one spare word past the end.
    places = np.full(len(edges.offsets) - 1, 64 * word_count, np.uint32)
    places[vertices] = np.arange(len(vertices))
    room = np.minimum(degrees, word_count).sum()
    starts = np.zeros(len(vertices) + 1, np.uint64)
    rows = BitRows(starts, np.empty(room, np.uint32), np.empty(room, np.uint64))
    _fill_bit_rows(edges, vertices, places, level, rows)
    return Core(vertices, rows, _peeling_order(rows, size - 1))


@kernel
def _count_degrees(edges: Edges, vertices: Array, level: int, degrees: Array) -> None:
    offsets, _, levels = edges
    for i in range(len(vertices)):
        degree = 0
        for edge in range(np.uint64(offsets[vertices[i]]), np.uint64(offsets[vertices[i] + 1])):
            degree += levels[edge] >= level
        degrees[i] = degree


@kernel
def _fill_bit_rows(edges: Edges, vertices: Array, places: Array, level: int, rows: BitRows) -> None:
    offsets, neighbours, levels = edges
    starts, words, masks = rows
    row = np.zeros(len(vertices) // 64 + 2, np.uint64)
    count = 0
    for i in range(len(vertices)):
        for edge in range(np.uint64(offsets[vertices[i]]), np.uint64(offsets[vertices[i] + 1])):
            place = places[neighbours[edge]]
            row[place >> np.uint32(6)] |= bit(place) * np.uint64(levels[edge] >= level)
        for word in range(len(row) - 1):
            if row[word]:
                words[count], masks[count], row[word] = word, row[word], 0
                count += 1
        starts[i + 1] = count


@kernel
def degree_among(rows: BitRows, vertex: int, present: Array) -> int:
    starts, words, masks = rows
    degree = 0
    for entry in range(starts[vertex], starts[vertex + 1]):
        degree += count_bits(masks[entry] & present[words[entry]])
    return degree


@kernel
def peel(rows: BitRows, members: Array, count: int, present: Array, least: int) -> int:
    """Drop members with fewer than `least` neighbours until none is left; return how many stay."""
    before = -1
    while least < count != before:
        before, count = count, 0
        for i in range(before):
            vertex = members[i]
            if degree_among(rows, vertex, present) >= least:
                members[count] = vertex
                count += 1
            else:
                present[vertex >> 6] ^= bit(vertex)
                if count + before - i - 1 <= least:
                    return 0
    return count if count > least else 0


@kernel
def _peeling_order(rows: BitRows, least: int) -> Array:
    """The `least`-core in nearly degeneracy order: each sweep takes the least linked few."""
    count = len(rows.starts) - 1
    members = np.zeros(count, np.int64)
    present = np.zeros(count // 64 + 1, np.uint64)
    for vertex in range(count):
        members[vertex] = vertex
        present[vertex >> 6] |= bit(vertex)
    count = peel(rows, members, count, present, least)
    order = np.zeros(count, np.int64)
    placed, cut = 0, least
    while count:
        before, count, fewest, total = count, 0, count, 0
        for i in range(before):
            vertex = members[i]
            degree = degree_among(rows, vertex, present)
            if degree <= cut:
                present[vertex >> 6] ^= bit(vertex)
                order[placed] = vertex
                placed += 1
            else:
                members[count] = vertex
                count, fewest, total = count + 1, min(fewest, degree), total + degree
        cut = fewest + (total // max(count, 1) - fewest) // 8
    return order
