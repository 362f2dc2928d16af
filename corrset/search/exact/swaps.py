"""Local search: make a set larger, then tighter, by swapping members within a pool."""

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.search.similarity.levels import ONE

BARRED = 2**30
# Levels read in one call, which cannot be interrupted: a few tenths of a second.
MOST_WORK = 2**29


@kernel
def improve(
    levels: Array, best: Array, pinned: int, size: int, floor: int, patience: int, seed: int
) -> int:
    """Grow the set `best` towards `size` members at `floor`, then raise its weakest level.

    `levels` is the pool's symmetric matrix, and `best` (n,) marks a set that reaches `floor`. The
    first `pinned` stay. The search ends after `patience` swaps without gain; it returns the level.
    """
    pool = len(levels)
    count, level = _grow(levels, best, size, floor)
    inside = np.zeros(pool, np.bool_)
    conflicts = np.zeros(pool, np.int32)
    free_at = np.zeros(pool, np.int32)
    stride, work = 1, 0
    while pinned < count < pool and (level < ONE or count < size) and work < MOST_WORK:
        work += count * pool
        target = floor if count < size else min(ONE, level + stride)
        for vertex in range(pool):
            inside[vertex], conflicts[vertex] = best[vertex], 0
            free_at[vertex] = BARRED if vertex < pinned else 0
        for vertex in range(pool):
            if inside[vertex]:
                _shift(levels, vertex, target, conflicts, 1)
        clashes = 0
        for vertex in range(pool):
            clashes += conflicts[vertex] * inside[vertex]
        clashes //= 2

        # A tabu search for a set with no pair below the target. A long stride is only a gamble.
        held, wanted = count, min(size, count + 1)
        for turn in range(2 * (patience if stride == 1 else min(patience, 8 + count // 8))):
            if held == wanted and not clashes:
                break
            seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
            leaving = held == wanted
            vertex = _pick(conflicts, inside, free_at, turn, leaving, seed)
            if vertex < 0:
                continue
            change = -1 if leaving else 1
            inside[vertex], held = not leaving, held + change
            clashes += change * conflicts[vertex]
            free_at[vertex] = turn + (4 + (seed >> 8) % 16 if leaving else 2 + (seed >> 8) % 4)
            _shift(levels, vertex, target, conflicts, change)

        if held == wanted and not clashes:
            for vertex in range(pool):
                best[vertex] = inside[vertex]
            before, was_full = level, count == size
            count, level = _grow(levels, best, size, floor)
            stride = 2 * (level - before) if was_full else 1
        elif stride > 1:
            stride = 1
        else:
            break
    return level


@kernel
def _grow(levels: Array, inside: Array, size: int, floor: int) -> tuple[int, int]:
    """Add the closest outsider while one reaches `floor`. Returns the size and weakest level."""
    pool = len(levels)
    closeness = np.zeros(pool, np.int32)
    for vertex in range(pool):
        closeness[vertex] = ONE
    count = 0
    for vertex in range(pool):
        if inside[vertex]:
            count += 1
            for other in range(pool):
                closeness[other] = min(closeness[other], levels[vertex, other])
    while count < size:
        closest, reached = -1, floor - 1
        for vertex in range(pool):
            if closeness[vertex] > reached and not inside[vertex]:
                closest, reached = vertex, closeness[vertex]
        if closest < 0:
            break
        inside[closest], count = True, count + 1
        for other in range(pool):
            closeness[other] = min(closeness[other], levels[closest, other])
    level = ONE
    for vertex in range(pool):
        level = min(level, closeness[vertex] if inside[vertex] else ONE)
    return count, level


@kernel
def _shift(levels: Array, vertex: int, target: int, conflicts: Array, change: int) -> None:
    for other in range(len(conflicts)):
        conflicts[other] += change if levels[vertex, other] < np.int32(target) else 0


@kernel
def _pick(
    conflicts: Array, inside: Array, free_at: Array, turn: int, leaving: bool, seed: int
) -> int:
    """The free member with most conflicts, or the free outsider with fewest; -1 if none is free.

    The count and a scrambled place share one 32-bit key, so that the scan is vectorised.
    """
    scramble = (seed >> 12) & 0x3FFF
    lowest = np.int32(BARRED)
    for vertex in range(len(conflicts)):
        cost = 0x3FFF - conflicts[vertex] if leaving else conflicts[vertex]
        free = (inside[vertex] == leaving) & (free_at[vertex] <= np.int32(turn))
        lowest = min(lowest, np.int32((cost << 14) | (vertex ^ scramble) if free else BARRED))
    return -1 if lowest == BARRED else int((lowest & 0x3FFF) ^ scramble)
