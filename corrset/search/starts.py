"""Good sets, found quickly. The better they are, the less is left to prove."""

from collections.abc import Sequence

import numpy as np

from corrset.collection import Array
from corrset.compute import thread_map
from corrset.search.correlations import ONE, levels_within
from corrset.search.graph import Graph
from corrset.search.ledger import Candidate, Ledger
from corrset.search.simd import LANES
from corrset.search.swaps import improve

DENSE_PLACES = 8
REFINED = 2
PATIENCE = 300


def first_set(ledger: Ledger, k: int, floor: int, hints: Sequence[Array] = ()) -> Candidate:
    """The best set around the densest places of the sketch and around `hints`, sets of rows.

    Places are compared on estimated correlations, and the best few are searched on true ones.
    """
    sketch, pins = ledger.sketch, ledger.pins
    chosen = np.flatnonzero(ledger.scope(floor)[sketch.positions])
    positions = sketch.positions[chosen]
    # Coordinate 0 stands for what is left out, which is best guessed to be unrelated.
    vectors = sketch.vectors if len(chosen) == len(sketch.vectors) else sketch.vectors[chosen]
    vectors = vectors[:, 1:]

    def similarity(down: Array, across: Array) -> Array:
        products = down @ across.T
        return np.abs(products) if ledger.absolute else products

    def pool_around(place: Array) -> Array:
        group = vectors[place]
        signs = np.sign(group @ group[0]) if ledger.absolute else np.ones(len(group), np.float32)
        return _highest(similarity(vectors, signs @ group), _pool_size(k))

    def explore(place: Array) -> tuple[int, Array]:
        for _ in range(2):
            pool = pool_around(place)
            estimates = (similarity(vectors[pool], vectors[pool]) * ONE).astype(np.int32)
            estimates = np.minimum(estimates, estimates.T, order="C")
            np.fill_diagonal(estimates, ONE)
            place, level = _improved(estimates, pool, 1, 0, k, -2 * ONE, PATIENCE // 10)
        return level, place

    def refine(pool: Array) -> Candidate:
        pool = np.concatenate([pins, pool[~np.isin(pool, pins)]])
        levels = levels_within(sketch.rows, pool, ledger.absolute)
        if not len(pins):
            # Begin at the row with most partners, which matters when few pairs reach the floor.
            first = np.count_nonzero(levels >= floor, axis=1).argmax()
            pool[[0, first]], levels[[0, first]] = pool[[first, 0]], levels[[first, 0]]
            levels[:, [0, first]] = levels[:, [first, 0]]
        return _improved(levels, pool, max(1, len(pins)), len(pins), k, floor, PATIENCE)

    if len(pins):
        return refine(positions[_highest(ledger.pin_levels[positions], _pool_size(k))])
    hinted = [np.flatnonzero(np.isin(positions, hint, kind="table")) for hint in hints]
    places = _dense_places(vectors, k) + [place for place in hinted if len(place)]
    explored = sorted(thread_map(explore, places), key=lambda found: -found[0])
    distinct = [explored[0][1]]
    for _, place in explored:
        if len(distinct) < REFINED and np.isin(place, distinct[0]).mean() < 0.5:
            distinct.append(place)
    refined = thread_map(lambda place: refine(positions[pool_around(place)]), distinct)
    return max(refined, key=lambda candidate: candidate.merit)


def polished(
    ledger: Ledger, graph: Graph, start: Array, k: int, floor: int, patience: int = PATIENCE
) -> Candidate:
    """The best set that swaps reach in `graph` from the rows `start`, a set at `floor`."""
    pinned, held = graph.mask_of(ledger.pins), graph.mask_of(start)
    if np.count_nonzero(pinned) < len(ledger.pins) or not held.any():
        return ledger.seed
    scores = graph.attraction(np.flatnonzero(held)) * ledger.allowed[graph.positions]
    # The pool begins with the pins, then the start's most central members.
    scores += (held.astype(np.int64) + pinned) << 50
    pool = _highest(scores, min(_pool_size(k), np.count_nonzero(scores)))
    count = min(k, np.count_nonzero(held))
    levels = graph.levels_within(pool)
    found = _improved(levels, graph.positions[pool], count, len(ledger.pins), k, floor, patience)
    return found if found.level >= floor else ledger.seed


def _improved(
    levels: Array, pool: Array, start: int, pinned: int, k: int, floor: int, patience: int
) -> Candidate:
    """Search from the pool's first `start` entries."""
    inside = np.arange(len(pool)) < start
    level = improve(levels, inside, int(pinned), k, floor, patience, int(pool.sum()) % 2**31)
    return Candidate(np.sort(pool[inside]), level)


def _pool_size(k: int) -> int:
    return k + min(k + k // 2, 600) + 48


def _highest(scores: Array, count: int) -> Array:
    """The places of the `count` highest scores, highest first."""
    top = (
        np.argpartition(scores, -count)[-count:] if count < len(scores) else np.arange(len(scores))
    )
    return top[np.argsort(-scores[top], kind="stable")]


def _dense_places(vectors: Array, k: int) -> list[Array]:
    """Runs of about k neighbours with the longest mean vector: the highest mean correlation."""
    run = min(len(vectors), max(LANES // 4, 2 ** (k.bit_length() - 1)))
    runs = vectors[: len(vectors) // run * run].reshape(-1, run, vectors.shape[1])
    sums = np.ones(run, np.float32) @ runs
    densest = _highest(np.einsum("ij,ij->i", sums, sums), DENSE_PLACES)
    return [np.arange(first, first + run) for first in densest * run]
