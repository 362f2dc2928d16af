"""Branch and bound: are there `need` vertices with no conflict among them?

`conflicts` is (vertices, words) uint64, one bitset a vertex. Close to the best level conflicts
are few, and the question is a vertex cover that reductions and bounds mostly settle at the root.
"""

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.search.screening.simd import bit, count_bits, lowest_bit

NO, YES, UNDECIDED = 0, 1, 2


@kernel
def choose_compatible(conflicts: Array, need: int, chosen: Array, work: Array, stop: Array) -> int:
    """On YES, `chosen` (words,) holds them. Gives up when `work[0]` runs out or on `stop[0]`."""
    count, words = conflicts.shape
    # A stack and no recursion, which numba cannot load from its cache.
    opens = np.zeros((count + 2, words), np.uint64)
    takens = np.zeros((count + 2, words), np.uint64)
    needs = np.zeros(count + 2, np.int64)
    scratch = np.zeros((2, words), np.uint64)
    matching = np.zeros((3, count + 1), np.int64)
    for vertex in range(count):
        opens[0, vertex >> 6] |= bit(vertex)
    needs[0], top = need, 0
    while top >= 0:
        work[0] -= count * words
        if work[0] < 0 or stop[0]:
            return UNDECIDED
        remaining, taken = opens[top], takens[top]
        need, size, worst = _reduce(conflicts, remaining, taken, needs[top])
        if need <= 0:
            for word in range(words):
                chosen[word] = taken[word]
            return YES
        if (
            size < need
            or _covered_by_fewer(conflicts, remaining, need, scratch)
            or (
                size < 2 * need
                and _matches_more(conflicts, remaining, size - need, matching, scratch)
            )
        ):
            top -= 1
            continue
        # Go on without the worst vertex, and leave the branch that takes it on the stack.
        remaining[worst >> 6] ^= bit(worst)
        for word in range(words):
            opens[top + 1, word], takens[top + 1, word] = remaining[word], taken[word]
            remaining[word] &= ~conflicts[worst, word]
        taken[worst >> 6] |= bit(worst)
        needs[top], needs[top + 1] = need - 1, need
        top += 1
    return NO


@kernel
def _reduce(conflicts: Array, remaining: Array, taken: Array, need: int) -> tuple[int, int, int]:
    """Take vertices with at most one conflict, and drop those with too few partners.

    Returns how many are still needed, how many remain, and the one with most conflicts.
    """
    words = len(remaining)
    size = 0
    for word in range(words):
        size += count_bits(remaining[word])
    before, worst = -1, -1
    while size != before:
        before, most = size, 0
        for place in range(words):
            unseen = remaining[place]
            while unseen:
                if need <= 0 or size < need:
                    return need, size, worst
                vertex = place * 64 + lowest_bit(unseen)
                clashes = 0
                for word in range(words):
                    clashes += count_bits(conflicts[vertex, word] & remaining[word])
                if size - clashes < need:
                    remaining[place] ^= bit(vertex)
                    size -= 1
                elif clashes <= 1:
                    taken[place] |= bit(vertex)
                    remaining[place] ^= bit(vertex)
                    for word in range(words):
                        remaining[word] &= ~conflicts[vertex, word]
                    need, size = need - 1, size - 1 - clashes
                elif clashes > most:
                    most, worst = clashes, vertex
                unseen &= remaining[place] & ~bit(vertex)
    return need, size, worst


@kernel
def _covered_by_fewer(conflicts: Array, remaining: Array, need: int, scratch: Array) -> bool:
    """Whether fewer than `need` groups in mutual conflict cover all: each can give only one."""
    words = len(remaining)
    uncovered, joinable = 0, 1
    for word in range(words):
        scratch[uncovered, word] = remaining[word]
    groups = 0
    for first in range(words):
        while scratch[uncovered, first]:
            groups += 1
            if groups >= need:
                return False
            for word in range(first, words):
                scratch[joinable, word] = scratch[uncovered, word]
            for place in range(first, words):
                while scratch[joinable, place]:
                    vertex = place * 64 + lowest_bit(scratch[joinable, place])
                    scratch[uncovered, place] ^= bit(vertex)
                    for word in range(place, words):
                        scratch[joinable, word] &= conflicts[vertex, word]
    return True


@kernel
def _matches_more(
    conflicts: Array, remaining: Array, spare: int, matching: Array, scratch: Array
) -> bool:
    """Whether the linear relaxation of vertex cover must drop more than `spare` vertices.

    Its value is half the largest matching between two copies of the vertices.
    """
    words = len(remaining)
    free, unvisited = 0, 1
    owner, path, via = matching[0], matching[1], matching[2]
    unmatched = -2 * spare - 1  # how many more may fail before the bound is out of reach
    for word in range(words):
        scratch[free, word] = scratch[unvisited, word] = remaining[word]
        unmatched += count_bits(remaining[word])
    for place in range(words):
        unseen = remaining[place]
        while unseen:
            path[0], depth = place * 64 + lowest_bit(unseen), 0
            unseen ^= bit(path[0])
            while depth >= 0:
                end = _first_shared(conflicts, path[depth], scratch, free)
                if end >= 0:
                    scratch[free, end >> 6] ^= bit(end)
                    via[depth] = end
                    for step in range(depth + 1):
                        owner[via[step]] = path[step]
                    # After a failure the visited stay marked: they lead to nothing free.
                    for word in range(words):
                        scratch[unvisited, word] = remaining[word]
                    break
                onward = _first_shared(conflicts, path[depth], scratch, unvisited)
                if onward < 0:
                    depth -= 1
                else:
                    scratch[unvisited, onward >> 6] ^= bit(onward)
                    via[depth], path[depth + 1] = onward, owner[onward]
                    depth += 1
            if depth < 0:
                unmatched -= 1
                if unmatched < 0:
                    return False
    return unmatched >= 0


@kernel
def _first_shared(conflicts: Array, vertex: int, sets: Array, which: int) -> int:
    for word in range(conflicts.shape[1]):
        shared = conflicts[vertex, word] & sets[which, word]
        if shared:
            return int(word * 64 + lowest_bit(shared))
    return -1
