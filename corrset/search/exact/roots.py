"""Ask, for each vertex of a core in turn, whether its later neighbours complete a clique."""

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.search.exact.branch import NO, choose_compatible
from corrset.search.exact.core import BitRows, Core, degree_among, peel
from corrset.search.screening.simd import bit, lowest_bit

GLANCE_NODES = 20


@kernel
def search_roots(
    core: Core,
    size: int,
    first: int,
    step: int,
    marks: Array,
    work: Array,
    stop: Array,
    screen: bool,
) -> tuple[int, int]:
    """Look for a clique that starts at `order[first]`, `order[first + step]` and so on.

    Returns the verdict and the first root not refuted; on YES, `marks` (vertices,) has the clique.
    To `screen` is to mark and keep every root that a glance cannot refute, and go on.
    """
    vertices, rows, order = core
    starts, words, masks = rows
    later = np.zeros(len(vertices) // 64 + 1, np.uint64)
    present = np.zeros(len(later), np.uint64)
    members = np.zeros(len(order), np.int64)
    places = np.zeros(len(vertices), np.int64)
    for vertex in order:
        later[vertex >> 6] |= bit(vertex)
    for rank in range(len(order)):
        root = order[rank]
        if marks[root]:
            continue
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
        count = peel(rows, members, count, present, size - 2)
        if count >= size - 1:
            conflicts = _conflicts_among(rows, members, count, present, places)
            chosen = np.zeros(conflicts.shape[1], np.uint64)
            if screen:
                work[0] = GLANCE_NODES * conflicts.size
            verdict = choose_compatible(conflicts, size - 1, chosen, work, stop)
            if verdict != NO:
                marks[root] = True
                for place in range(count):
                    marks[members[place]] |= chosen[place >> 6] & bit(place) != 0
                if not screen:
                    return verdict, rank
                later[root >> 6] ^= bit(root)
        for entry in range(starts[root], starts[root + 1]):
            present[words[entry]] = 0
    return NO, len(order)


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
        places[members[i]] = count - 1 - degree_among(rows, members[i], present)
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
