"""The greedy methods' inner loops, which skip a correlation when its PAA bound is too low.

A piecewise aggregate approximation (PAA) holds a row's sum over each of ten segments, divided by
the root of the segment's length. Two of them are never farther apart than their rows.
"""

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.search.similarity.levels import ONE, ROW_LENGTH, normalise, project, to_level

SEGMENTS = 10
# In levels: more than float32 summaries can be off by.
MARGIN = 64


def summaries_of(rows: Array) -> Array:
    """The PAA of every row, as (rows, SEGMENTS)."""
    length = rows.shape[1]
    segments = np.arange(length) * SEGMENTS // length == np.arange(SEGMENTS)[:, None]
    weights = segments / np.sqrt(np.maximum(1, segments.sum(axis=1, keepdims=True)))
    return project(rows, np.arange(len(rows)), weights)


@kernel
def _bound(summaries: Array, first: int, second: int) -> int:
    squares = np.float32(0)
    for segment in range(SEGMENTS):
        gap = summaries[first, segment] - summaries[second, segment]
        squares += gap * gap
    return min(ONE, int((1 - squares / 2) * ONE) + MARGIN)


@kernel
def _level(whole: Array, scales: Array, first: int, second: int) -> int:
    product = 0.0
    for j in range(whole.shape[1]):
        product += whole[first, j] * whole[second, j]
    return to_level(product, scales[first], scales[second], False)


@kernel
def closest_pair(
    rows: Array, summaries: Array, members: Array, floor: int, enough: int
) -> tuple[int, int, int]:
    """The best pair of `members` at `floor`, as (level, row, row), or the first at `enough`.

    The level is below `floor` when there is none.
    """
    whole = np.empty((len(members), rows.shape[1]))
    scales = np.zeros(len(members))
    best = (floor - 1, -1, -1)
    for i in range(len(members)):
        for j in range(i + 1, len(members)):
            if _bound(summaries, members[i], members[j]) <= best[0]:
                continue
            for place in (i, j):
                if not scales[place]:
                    scales[place] = normalise(rows, members[place], ROW_LENGTH, whole[place])
            level = np.int64(_level(whole, scales, i, j))
            if level > best[0]:
                best = (level, members[i], members[j])  # type: ignore[assignment]
                if level >= enough:
                    return best
    return best


@kernel
def best_addition(
    rows: Array,
    summaries: Array,
    whole: Array,
    scales: Array,
    members: Array,
    candidates: Array,
    state: Array,
    floor: int,
) -> int:
    """The place of the candidate whose weakest level with `members` is highest; -1 below `floor`.

    `whole` and `scales` hold the members' rows and then room for one more. `state` is
    (candidates, 3): a ceiling on that weakest level, and how many members it has taken in by
    their bound and exactly. A candidate is brought up to date only while it could still win.
    """
    ceiling, bounded, measured = 0, 1, 2
    count, favourite = len(members), 0
    for place in range(len(candidates)):
        if state[place, ceiling] >= floor:
            for member in range(state[place, bounded], count):
                bound = _bound(summaries, candidates[place], members[member])
                state[place, ceiling] = min(state[place, ceiling], bound)
            state[place, bounded] = count
        if state[place, ceiling] > state[favourite, ceiling]:
            favourite = place
    winner, best = -1, floor - 1
    # The favourite goes first, to set a high mark. Ties go to the earlier row.
    for turn in range(-1, len(candidates)):
        place = favourite if turn < 0 else turn
        mark = best + (winner < 0 or candidates[place] > candidates[winner])
        if place == winner or state[place, ceiling] < mark:
            continue
        scales[count] = normalise(rows, candidates[place], ROW_LENGTH, whole[count])
        while state[place, measured] < count and state[place, ceiling] >= mark:
            level = _level(whole, scales, count, state[place, measured])
            state[place, ceiling] = min(state[place, ceiling], level)
            state[place, measured] += 1
        if state[place, ceiling] >= mark:
            winner, best = place, state[place, ceiling]
    return winner
