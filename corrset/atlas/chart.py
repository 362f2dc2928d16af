"""All of an atlas that does not depend on how finely it is clustered."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from corrset.atlas.features import features_of
from corrset.atlas.layout import lay_out
from corrset.atlas.neighbours import affinities, graph_of, nearest_landmarks
from corrset.collection import Array, Prepared
from corrset.errors import CorrsetError
from corrset.progress import Progress

# The graph holds at most this many series. The rest are placed beside the nearest of them.
LANDMARKS = 20_000
BATCH_ROWS = 2**15


@dataclass(frozen=True, eq=False)
class Chart:
    """For the series at `positions`: a place, an oddness, and the nearest node of `graph`."""

    positions: Array
    places: Array
    oddness: Array
    anchors: Array
    graph: Any

    @property
    def nbytes(self) -> int:
        by_series = self.positions, self.places, self.oddness, self.anchors
        return sum(int(each.nbytes) for each in (*by_series, self.graph.data, self.graph.indices))


def chart_of(collection: Prepared, positions: Array, seed: int, progress: Progress) -> Chart:
    """Chart the usable series at `positions`."""
    rng, count = np.random.default_rng(seed), len(positions)
    if count < 2:
        raise CorrsetError(f"{collection.name}: an atlas needs 2 series, not {count}.")
    landmarks = np.sort(rng.choice(count, min(count, LANDMARKS), replace=False))
    progress("Finding neighbours", 0, 1)
    features = features_of(collection, positions, landmarks, rng)
    targets = features[landmarks]
    linked, distances = nearest_landmarks(targets, targets, np.arange(len(targets)))
    graph = graph_of(linked, affinities(distances))
    landmark_places = lay_out(graph, targets, rng, progress)

    places, oddness = np.empty((count, 2), np.float32), np.empty(count, np.float32)
    anchors = np.empty(count, np.int32)
    places[landmarks], oddness[landmarks] = landmark_places, distances[:, -1]
    anchors[landmarks] = np.arange(len(landmarks))
    others = np.delete(np.arange(count), landmarks)
    for start in range(0, len(others), BATCH_ROWS):
        progress("Placing series", start, len(others))
        batch = others[start : start + BATCH_ROWS]
        linked, distances = nearest_landmarks(features[batch], targets, np.full(len(batch), -1))
        places[batch] = _among(landmark_places[linked], affinities(distances))
        oddness[batch], anchors[batch] = distances[:, -1], linked[:, 0]
    return Chart(positions, places, oddness, anchors, graph)


def _among(places: Array, weights: Array) -> Array:
    """The weighted mean of each row's `places`.

    Those far from the first count for little, or a series would fall between two islands.
    """
    weights = weights / (1 + np.square(places - places[:, :1]).sum(axis=2)) ** 2
    return np.asarray(np.einsum("ij,ijk->ik", weights, places) / weights.sum(axis=1)[:, None])
