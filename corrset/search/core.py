"""Shrink a graph at one level to its core, and ask vertex by vertex for a clique in it."""

from typing import NamedTuple

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.search.branch import NO, YES, choose_compatible
from corrset.search.graph import Edges
from corrset.search.simd import bit, count_bits, lowest_bit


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
def search_roots(
    core: Core, size: int, first: int, step: int, clique: Array, work: Array, stop: Array
) -> tuple[int, int]:
    """Look for a clique that starts at `order[first]`, `order[first + step]` and so on.

    Returns the verdict and the first root not refuted. On YES, `clique` holds the vertices.
    """
    vertices, rows, order = core
    starts, words, masks = rows
    later = np.zeros(len(vertices) // 64 + 1, np.uint64)
    present = np.zeros(len(later), np.uint64)
    members = np.zeros(len(order), np.int64)
    places = np.zeros(len(vertices), np.int64)
    for vertex in order:
        later[vertex >> 6] |= bit(vertex)
    for rank in range(len(order) - size + 1):
        root = order[rank]
        later[root >> 6] ^= bit(root)
        if rank < first or (rank - first) % step:
            continue
        count = 0
        for entry in range(starts[root], starts[root + 1]):
            mask = present[words[entry]] = masks[entry] & later[words[entry]]
            while mask:
                members[count] = 64 * np.int64(words[entry]) + lowest_bit(mask)
                mask ^= bit(members[count])
                count += 1
        work[0] -= count
        count = _peel(rows, members, count, present, size - 2)
        if count >= size - 1:
            conflicts = _conflicts_among(rows, members, count, present, places)
            chosen = np.zeros(conflicts.shape[1], np.uint64)
            verdict = choose_compatible(conflicts, size - 1, chosen, work, stop)
            if verdict == YES:
                clique[0], taken = vertices[root], 1
                for place in range(count):
                    if chosen[place >> 6] & bit(place):
                        clique[taken] = vertices[members[place]]
                        taken += 1
            if verdict != NO:
                return verdict, rank
        for entry in range(starts[root], starts[root + 1]):
            present[words[entry]] = 0
    return NO, len(order)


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
def _degree(rows: BitRows, vertex: int, present: Array) -> int:
    starts, words, masks = rows
    degree = 0
    for entry in range(starts[vertex], starts[vertex + 1]):
        degree += count_bits(masks[entry] & present[words[entry]])
    return degree


@kernel
def _peel(rows: BitRows, members: Array, count: int, present: Array, least: int) -> int:
    """Drop members with fewer than `least` neighbours until none is left; return how many stay."""
    before = -1
    while least < count != before:
        before, count = count, 0
        for i in range(before):
            vertex = members[i]
            if _degree(rows, vertex, present) >= least:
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
    count = _peel(rows, members, count, present, least)
    order = np.zeros(count, np.int64)
    placed, cut = 0, least
    while count:
        before, count, fewest, total = count, 0, count, 0
        for i in range(before):
            vertex = members[i]
            degree = _degree(rows, vertex, present)
            if degree <= cut:
                present[vertex >> 6] ^= bit(vertex)
                order[placed] = vertex
                placed += 1
            else:
                members[count] = vertex
                count, fewest, total = count + 1, min(fewest, degree), total + degree
        cut = fewest + (total // max(count, 1) - fewest) // 8
    return order


@kernel
def _conflicts_among(
    rows: BitRows, members: Array, count: int, present: Array, places: Array
) -> Array:
    """Bitsets of the missing links. Members are first sorted, those with most conflicts last."""
    starts, words, masks = rows
    slots = np.zeros(count + 1, np.int64)
    unsorted = np.zeros(count, np.int64)
    for i in range(count):
        unsorted[i] = members[i]
        places[members[i]] = count - 1 - _degree(rows, members[i], present)
        slots[places[members[i]] + 1] += 1
    for clashes in range(count):
        slots[clashes + 1] += slots[clashes]
    for vertex in unsorted:
        clashes = places[vertex]
        places[vertex], members[slots[clashes]] = slots[clashes], vertex
        slots[clashes] += 1

    conflicts = np.zeros((count, (count + 63) // 64), np.uint64)
    linked = np.zeros(len(present), np.uint64)
    for i in range(count):
        vertex = members[i]
        for entry in range(starts[vertex], starts[vertex + 1]):
            linked[words[entry]] = masks[entry]
        linked[vertex >> 6] |= bit(vertex)
        for word in range(unsorted[0] >> 6, (unsorted[-1] >> 6) + 1):
            missing, linked[word] = present[word] & ~linked[word], 0
            while missing:
                other = lowest_bit(missing)
                missing ^= bit(other)
                place = places[64 * word + other]
                conflicts[i, place >> 6] |= bit(place)
    return conflicts
