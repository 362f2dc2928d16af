"""Short vectors that are never farther apart than the rows they stand for.

Coordinate 0 is the length of what the leading principal axes leave out of a unit row, and the
others are its projections on those axes. Poor axes make the search slower, never wrong.
"""

from dataclasses import dataclass

import numpy as np

from corrset.collection import Array
from corrset.compute import thread_map
from corrset.search.screening.simd import LANES, STRIDE, WIDTH
from corrset.search.similarity.levels import chunks, unit_rows, whole_rows

SAMPLE_ROWS = 384
SAMPLE_VALUES = 2**23
# Unit rows at this scale differ by less than 16 bits hold, and their squared distances fit 32.
DETAIL_SCALE = 16_000
# Details are compared in runs of this many columns, until the distance is too large.
DETAIL_RUN, DETAIL_RUNS = 128, 2


@dataclass(frozen=True, eq=False)
class Sketch:
    """`vectors[i]` stands for `rows[positions[i]]`; similar rows lie close in this order.

    A row has an odd number of *views*, such as one for each shift, so `vectors` is (rows, views,
    WIDTH). Two rows can reach a level only if some view of one is near the opposite view of the
    other or, if `mirrored`, near its negative. The middle view is opposite to itself.

    Rows that are `flat` or `not_finite` have no correlation, and are not among `positions`.
    """

    rows: Array
    positions: Array
    vectors: Array
    flat: Array
    not_finite: Array
    mirrored: bool = False

    @property
    def middle_views(self) -> Array:
        return self.vectors[:, self.vectors.shape[1] // 2]

    def usable(self) -> Array:
        """`positions` as a mask over the rows."""
        mask = np.ones(len(self.rows), np.bool_)
        mask[self.flat] = mask[self.not_finite] = False
        return mask


def sketch_rows(rows: Array) -> Sketch:
    # Memory maps are read-only, and numba would compile again for rows that are not.
    rows = rows.view()
    rows.flags.writeable = False
    axes = principal_axes(rows)
    vectors = np.empty((len(rows), WIDTH), np.float32)
    scales = np.empty(len(rows))

    def fill(run: Array) -> None:
        part = slice(run[0], run[-1] + 1)
        values, scales[part] = whole_rows(rows, run)
        vectors[part] = short_vectors(values @ axes * scales[part, None])

    thread_map(fill, chunks(rows, np.arange(len(rows))))
    usable = np.flatnonzero(scales > 0)
    positions = usable[tree_order(vectors[usable, :STRIDE])]
    flat, not_finite = np.flatnonzero(scales == 0), np.flatnonzero(np.isnan(scales))
    return Sketch(rows, positions, vectors.take(positions, axis=0)[:, None], flat, not_finite)


def short_vectors(projected: Array) -> Array:
    """Unit rows' projections on orthonormal axes, after the length of what those leave out."""
    vectors = np.zeros((len(projected), WIDTH), np.float32)
    vectors[:, 1 : 1 + projected.shape[1]] = projected
    vectors[:, 0] = np.sqrt(np.maximum(0, 1 - np.einsum("ij,ij->i", projected, projected)))
    return vectors


def details_of(rows: Array, positions: Array) -> Array:
    """Evenly spaced columns of the unit rows as small integers: (rows, runs, DETAIL_RUN).

    Like short vectors, they are never farther apart than their rows. They also see the noise that
    the principal axes leave out, which is what parts most pairs in a large survey.
    """
    columns = np.arange(0, rows.shape[1], -(-rows.shape[1] // (DETAIL_RUN * DETAIL_RUNS)))
    details = np.zeros((len(positions), -(-len(columns) // DETAIL_RUN), DETAIL_RUN), np.int16)

    def fill(run: Array) -> None:
        units = np.rint(unit_rows(rows, positions[run])[:, columns] * DETAIL_SCALE)
        details.reshape(len(details), -1)[run[0] : run[-1] + 1, : len(columns)] = units

    thread_map(fill, chunks(rows, np.arange(len(positions))))
    return details


def sample_of(rows: Array) -> Array:
    """A seeded sample of the rows, at length 1. Unusable ones are zeros."""
    count = min(len(rows), SAMPLE_ROWS, max(WIDTH, SAMPLE_VALUES // rows.shape[1]))
    chosen = np.random.default_rng(0).choice(len(rows), count, replace=False)
    return np.nan_to_num(unit_rows(rows, np.sort(chosen)))


def principal_axes(rows: Array) -> Array:
    """Orthonormal columns near the leading axes, by subspace iteration on a sample."""
    sample = sample_of(rows)
    start = np.random.default_rng(0).standard_normal((len(sample), WIDTH + STRIDE))
    mixture = np.linalg.qr(sample @ (sample.T @ start))[0]
    basis = np.linalg.qr(sample.T @ mixture)[0]
    projected = sample @ basis
    rotation = np.linalg.eigh(projected.T @ projected)[1][:, ::-1]
    return np.asarray(basis @ rotation[:, : WIDTH - 1])


def tree_order(points: Array) -> Array:
    """The order of a k-d tree over `points`, whose leaves are whole tiles."""
    coordinates = np.ascontiguousarray(points.T)
    order = np.arange(coordinates.shape[1])

    def split(node: Array) -> list[Array]:
        if len(node) <= LANES:
            return []
        sample = coordinates.take(node[:: 1 + len(node) // 256], axis=1)
        sample -= sample.sum(axis=1, keepdims=True) / sample.shape[1]
        widest = np.einsum("ij,ij->i", sample, sample).argmax()
        middle = -(-len(node) // (2 * LANES)) * LANES
        node[:] = node[coordinates[widest].take(node).argpartition(middle)]
        return [node[:middle], node[middle:]]

    def split_fully(node: Array) -> None:
        for child in split(node):
            split_fully(child)

    # Small nodes are mostly interpreter time, which threads cannot share.
    nodes = [order]
    while len(nodes[-1]) > 2**14:
        nodes = [child for children in thread_map(split, nodes) for child in children]
    for node in nodes:
        split_fully(node)
    return order
