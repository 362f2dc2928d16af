"""Order points as a k-d tree does, so that each tile holds close neighbours."""

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel, thread_map
from corrset.search.screening.simd import LANES

SAMPLED_POINTS = 256
# Nodes up to this size are finished by one thread.
POINTS_A_JOB = 2**12


def tree_order(points: Array) -> Array:
    """The order of a k-d tree over `points`, whose leaves are whole tiles."""
    points, order = np.ascontiguousarray(points), np.arange(len(points))

    def halves(node: Array) -> tuple[Array, Array]:
        middle = _split(points, node)
        return node[:middle], node[middle:]

    nodes = [order]
    while len(nodes[-1]) > POINTS_A_JOB:
        nodes = [half for pair in thread_map(halves, nodes) for half in pair]
    thread_map(lambda node: _split_fully(points, node), nodes)
    return order


@kernel
def _split_fully(points: Array, order: Array) -> None:
    # The ends of the nodes that wait. A stack, because numba cannot cache a recursive kernel.
    ends, top, start = np.zeros(64, np.int64), 0, 0
    ends[0] = len(order)
    while top >= 0:
        if ends[top] - start > LANES:
            ends[top + 1] = start + _split(points, order[start : ends[top]])
            top += 1
        else:
            start, top = ends[top], top - 1


@kernel
def _split(points: Array, node: Array) -> int:
    """Part a node along its widest axis, at the tile boundary nearest its middle; return that."""
    widest, most, step = 0, -1.0, 1 + len(node) // SAMPLED_POINTS
    for axis in range(points.shape[1]):
        count = total = squares = 0.0
        for place in range(0, len(node), step):
            value = np.float64(points[node[place], axis])
            count, total, squares = count + 1, total + value, squares + value * value
        if squares - total * total / count > most:
            widest, most = axis, squares - total * total / count
    keys = np.empty(len(node), np.float32)
    for place in range(len(node)):
        keys[place] = points[node[place], widest]
    middle = -(-len(node) // (2 * LANES)) * LANES
    _select(keys, node, middle)
    return middle


@kernel
def _select(keys: Array, node: Array, rank: int) -> None:
    """Hoare's quickselect: afterwards, no key before `rank` is above one from `rank` on."""
    low, high = 0, len(keys) - 1
    while low < high:
        pivot, left, right = keys[(low + high) // 2], low, high
        while left <= right:
            while keys[left] < pivot:
                left += 1
            while keys[right] > pivot:
                right -= 1
            if left <= right:
                keys[left], keys[right] = keys[right], keys[left]
                node[left], node[right] = node[right], node[left]
                left, right = left + 1, right - 1
        if right < rank:
            low = left
        if rank < left:
            high = right
