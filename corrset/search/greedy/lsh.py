"""Locality-sensitive hashing: rows whose m rounded projections all agree share a bucket."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrset import limits
from corrset.collection import Array
from corrset.compute import kernel
from corrset.search.screening.sketch import Sketch
from corrset.search.similarity.levels import TOLERANCE, project

MAX_HASHES = limits.HASH_COUNT.maximum
SAMPLE_ROWS = 2048
# A key's code is the sum of its hashes times these, so that leaving one out is a subtraction.
MULTIPLIERS = np.random.default_rng(0).integers(2**62, size=MAX_HASHES) * 2 + 1


@dataclass(frozen=True, eq=False)
class Projections:
    """a·t for every usable row and every hash function: the same for all θ and m."""

    positions: Array  # ascending
    values: Array  # (rows, MAX_HASHES)
    shifts: Array  # b of each hash function

    @property
    def nbytes(self) -> int:
        return int(self.positions.nbytes + self.values.nbytes)

    def keys(self, places: Array, theta: float, m: int) -> Array:
        """h(t) = ⌊a·t / w + b⌋, with w the distance at which ρ falls to θ."""
        bucket_width = np.sqrt(2 * max(1 - theta, TOLERANCE))
        keys = np.empty((len(places), m), np.int32)
        _fill_keys(self.values, places, self.shifts, bucket_width, keys)
        return keys


def hash_functions(length: int, seed: int) -> tuple[Array, Array]:
    """The standard normal vectors a, one a row, and the shifts b in [0, 1)."""
    rng = np.random.default_rng(seed)
    return rng.standard_normal((MAX_HASHES, length)), rng.random(MAX_HASHES)


def projections_of(sketch: Sketch, seed: int) -> Projections:
    directions, shifts = hash_functions(sketch.rows.shape[1], seed)
    positions = np.sort(sketch.positions)
    return Projections(positions, project(sketch.rows, positions, directions), shifts)


def suggested_m(projections: Projections, theta: float) -> int:
    """The fewest hashes that leave no bucket with more than about 4√n rows, judged on a sample."""
    count = len(projections.positions)
    sample = np.arange(0, count, -(-count // SAMPLE_ROWS))
    codes = np.cumsum(projections.keys(sample, theta, MAX_HASHES) * MULTIPLIERS, axis=1)
    codes = np.sort(codes.T, axis=1)
    most = max(2, int(4 * len(sample) / np.sqrt(count)))
    crowded = (codes[:, most:] == codes[:, :-most]).any(axis=1)
    return min(MAX_HASHES, 1 + int(np.count_nonzero(crowded)))


class Buckets:
    """The table for one θ and m. Bucket b holds `members(b)`; buckets go by their first row.

    `first_pairs` keeps the start of each greedy method for the next k.
    """

    def __init__(self, projections: Projections, allowed: Array, theta: float, m: int) -> None:
        places = np.flatnonzero(allowed[projections.positions])
        keys = projections.keys(places, theta, m)
        codes = np.einsum("ij,j->i", keys, MULTIPLIERS[:m], dtype=np.int64)
        _, firsts, inverse = np.unique(codes, return_index=True, return_inverse=True)
        firsts, self.bucket_of = np.unique(firsts[inverse], return_inverse=True)
        self.keys = keys[firsts]
        self.positions = projections.positions[places]
        self.sizes = np.bincount(self.bucket_of)
        self.offsets = np.concatenate([[0], np.cumsum(self.sizes)])
        self.first_pairs: dict[str, Array] = {}

    @property
    def nbytes(self) -> int:
        return int(self.keys.nbytes + 3 * self.positions.nbytes + 2 * self.sizes.nbytes)

    @cached_property
    def grouped(self) -> Array:
        """The rows, bucket by bucket."""
        return self.positions[np.argsort(self.bucket_of, kind="stable")]

    def members(self, bucket: int) -> Array:
        return self.grouped[self.offsets[bucket] : self.offsets[bucket + 1]]

    def near(self, bucket: int) -> Array:
        """Which buckets differ from this one in at most one hash."""
        near = np.empty(len(self.keys), np.bool_)
        _mark_near(self.keys, bucket, near)
        return near

    def neighbourhood_sizes(self, buckets: Array) -> Array:
        """Each bucket's size plus those of the others that differ from it in one hash."""
        sizes, keys = self.sizes[buckets], self.keys[buckets]
        parts = keys * MULTIPLIERS[: keys.shape[1]]
        codes, totals = parts.sum(axis=1), sizes.copy()
        for left_out in parts.T:
            _, group = np.unique(codes - left_out, return_inverse=True)
            totals += np.bincount(group, sizes)[group].astype(np.int64) - sizes
        return totals


@kernel
def _fill_keys(
    values: Array, places: Array, shifts: Array, bucket_width: float, keys: Array
) -> None:
    for i in range(len(places)):
        for j in range(keys.shape[1]):
            keys[i, j] = np.floor(values[places[i], j] / bucket_width + shifts[j])


@kernel
def _mark_near(keys: Array, bucket: int, near: Array) -> None:
    for other in range(len(keys)):
        differences = 0
        for j in range(keys.shape[1]):
            differences += keys[other, j] != keys[bucket, j]
        near[other] = differences <= 1
