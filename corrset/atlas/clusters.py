"""Split the graph of neighbours into clusters, by the Leiden method."""

from numbers import Real
from typing import Any

import numpy as np
from graspologic_native import leiden_csr

from corrset.collection import Array
from corrset.errors import CorrsetError, option

COARSEST, FINEST = 0.01, 100
# At a fixed resolution, modularity cuts a larger sample of the same kinds into more clusters.
# Dividing by the root of the sample's size undoes that; at this size, the two resolutions agree.
REFERENCE_SIZE = 150
ITERATIONS = 3


def checked_resolution(resolution: object) -> float:
    if not isinstance(resolution, Real) or not COARSEST <= float(resolution) <= FINEST:
        raise CorrsetError(
            f"{option('resolution')} must be from {COARSEST} to {FINEST}, not {resolution!r:.60}."
        )
    return float(resolution)


def clusters_of(graph: Any, anchors: Array, resolution: float, seed: int) -> Array:
    """The cluster of the node at each of `anchors`. They are numbered from 1, largest first."""
    size = graph.shape[0]
    _, communities = leiden_csr(
        graph.indptr.astype(np.int64),
        graph.indices.astype(np.int32),
        graph.data,
        size,
        resolution=resolution * np.sqrt(REFERENCE_SIZE / max(size, REFERENCE_SIZE)),
        iterations=ITERATIONS,
        seed=seed % 2**64,
    )
    labels = np.array([communities[node] for node in range(size)], np.int32)[anchors]
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    return np.asarray(np.argsort(by_size).astype(np.int32)[labels] + 1)
