"""Lay a graph out in the plane, by UMAP's stochastic descent (McInnes, Healy and Melville, 2018).

Linked points attract each other, and random pairs repel. Two points at distance d count as linked
with probability 1 / (1 + d²), which needs no powers, unlike the paper's fitted curve.
"""

from typing import Any

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.progress import Progress

EPOCHS = 200
EPOCHS_A_REPORT = 20
REPELLERS = 5
START_RADIUS, LONGEST_STEP = 5.0, 4.0
# Keeps the repulsion of two points at one place finite.
SOFTENING = 0.001
# A pull to the middle. Without it, unlinked islands drift off and the map is mostly empty.
GRAVITY = 0.03


def lay_out(graph: Any, features: Array, rng: np.random.Generator, progress: Progress) -> Array:
    """A place for each node. It starts on two principal axes, which keeps the broad picture."""
    axes = np.linalg.eigh(features.T.astype(float) @ features)[1][:, :-3:-1]
    start = features @ axes
    start *= START_RADIUS / max(start.std(), 1e-12)
    places = (start + 0.01 * rng.standard_normal(start.shape)).astype(np.float32)
    links = graph.tocoo()
    heads, tails = links.row.astype(np.int32), links.col.astype(np.int32)
    for first in range(0, EPOCHS, EPOCHS_A_REPORT):
        progress("Drawing the map", first, EPOCHS)
        for epoch in range(first, first + EPOCHS_A_REPORT):
            # A link of weight w pulls in that share of the epochs.
            due = np.flatnonzero(rng.random(len(heads), np.float32) < links.data)
            repellers = rng.integers(len(places), size=(len(due), REPELLERS), dtype=np.int32)
            rate = 1 - epoch / EPOCHS
            _descend(places, heads[due], tails[due], repellers, rate)
            places *= 1 - GRAVITY * rate
    return np.asarray(places - places.mean(axis=0))


@kernel
def _descend(places: Array, heads: Array, tails: Array, repellers: Array, rate: float) -> None:
    for link in range(len(heads)):
        head, tail = heads[link], tails[link]
        x, y = places[head, 0], places[head, 1]
        dx, dy = x - places[tail, 0], y - places[tail, 1]
        pull = 2 * rate / (1 + dx * dx + dy * dy)
        places[tail, 0] += pull * dx
        places[tail, 1] += pull * dy
        step_x, step_y = -pull * dx, -pull * dy
        for which in range(REPELLERS):
            other = repellers[link, which]
            dx, dy = x - places[other, 0], y - places[other, 1]
            square = dx * dx + dy * dy
            push = 2 / ((SOFTENING + square) * (1 + square))
            step_x += rate * min(max(push * dx, -LONGEST_STEP), LONGEST_STEP)
            step_y += rate * min(max(push * dy, -LONGEST_STEP), LONGEST_STEP)
        places[head, 0], places[head, 1] = x + step_x, y + step_y
