"""Each series' nearest landmarks, and the graph that joins the landmarks to each other."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from corrset.collection import Array
from corrset.compute import kernel, thread_map

NEIGHBOURS = 15
BLOCK_ROWS = 64
BISECTIONS = 24


class Neighbours(NamedTuple):
    """One row a series: its nearest landmarks' numbers and their distances, nearest first."""

    landmarks: Array
    distances: Array


def nearest_landmarks(features: Array, targets: Array, own: Array) -> Neighbours:
    """Compare each row of `features` with all the landmarks' `targets` but its `own`, if any."""
    # A small collection gets fewer neighbours, or every series would be every other's.
    count = min(NEIGHBOURS, round(np.sqrt(len(targets))))
    columns, half_squares = targets.T.copy(), np.square(targets).sum(axis=1) / 2
    shape = len(features), count
    found = Neighbours(np.empty(shape, np.int32), np.empty(shape, np.float32))

    def fill(start: int) -> None:
        block = slice(start, start + BLOCK_ROWS)
        nearest = found.landmarks[block]
        _keep_nearest(features[block] @ columns, half_squares, own[block], nearest)
        # The products rank the landmarks, but are too coarse to give small distances.
        found.distances[block] = np.linalg.norm(targets[nearest] - features[block, None], axis=2)

    thread_map(fill, range(0, len(features), BLOCK_ROWS))
    return found


@kernel
def _keep_nearest(products: Array, half_squares: Array, own: Array, nearest: Array) -> None:
    """For one row a, |a - b|² grows with |b|²/2 - a·b. The least are kept by insertion."""
    count = nearest.shape[1]
    kept = np.empty(count, np.float32)
    for row in range(len(products)):
        kept[:] = np.inf
        farthest = kept[-1]
        for landmark in range(len(half_squares)):
            remoteness = half_squares[landmark] - products[row, landmark]
            if remoteness < farthest and landmark != own[row]:
                rank = count - 1
                while rank and kept[rank - 1] > remoteness:
                    kept[rank], nearest[row, rank] = kept[rank - 1], nearest[row, rank - 1]
                    rank -= 1
                kept[rank], nearest[row, rank] = remoteness, landmark
                farthest = kept[-1]


def affinities(distances: Array) -> Array:
    """UMAP's weights: 1 for the nearest neighbour, and falling so that a row sums to log2 k."""
    weights = np.empty_like(distances)
    _fill_affinities(distances, np.log2(distances.shape[1] + 1), weights)
    return weights


@kernel
def _fill_affinities(distances: Array, wanted: float, weights: Array) -> None:
    for row in range(len(distances)):
        nearest = distances[row].min()
        low, high = 0.0, 2 * (distances[row].max() - nearest) + 1e-12
        for _ in range(BISECTIONS):
            width, total = (low + high) / 2, 0.0
            for rank in range(distances.shape[1]):
                weights[row, rank] = np.exp((nearest - distances[row, rank]) / width)
                total += weights[row, rank]
            low, high = (low, width) if total > wanted else (width, high)


def graph_of(neighbours: Array, weights: Array) -> Any:
    """The symmetric sparse graph of the landmarks. A link counts if either end lists it."""
    size, count = neighbours.shape
    starts = np.arange(size + 1) * count
    listed = sparse.csr_array((weights.ravel(), neighbours.ravel(), starts), (size, size), float)
    return (listed + listed.T - listed.multiply(listed.T)).tocsr()
