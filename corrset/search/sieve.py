"""Rule out, from the sketch alone, the series and the pairs that cannot reach a level."""

from functools import partial
from typing import NamedTuple

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel, thread_map
from corrset.search.correlations import ONE
from corrset.search.deadline import Deadline
from corrset.search.simd import (
    LANES,
    STRIDE,
    WIDTH,
    bit,
    count_bits,
    lowest_bit,
    near_box,
    near_point,
)

# Added to every distance: far more than float32 storage and sums can be off by.
MARGIN = 2e-5
TILES_A_JOB = 16
JOBS_A_WAVE = 32
# Sieving again pays only while a round removes at least this share.
WORTHWHILE = 0.15


class Tiling(NamedTuple):
    """Short vectors in tiles of 64, with each tile's bounding box on the leading axes."""

    tiles: Array  # (tiles, WIDTH, LANES)
    boxes: Array  # (tiles, 2, STRIDE)
    corners: Array  # the boxes as (2, STRIDE, tiles), to test many at once
    alive: Array  # (tiles,) masks of the lanes still in play


def tiled(vectors: Array, chosen: Array) -> Tiling:
    count = -(-len(chosen) // LANES)
    tiles = np.empty((count, WIDTH, LANES), np.float32)
    boxes = np.empty((count, 2, STRIDE), np.float32)
    alive = np.zeros(count, np.uint64)
    _fill_tiles(vectors, chosen, tiles, boxes, alive)
    return Tiling(tiles, boxes, np.ascontiguousarray(boxes.transpose(1, 2, 0)), alive)


def squared_reach(level: int) -> np.float32:
    """No two rows at or above `level` have short vectors farther apart than this."""
    return np.float32((np.sqrt(2 * (ONE - level + 1) / ONE) + MARGIN) ** 2)


def survivors(
    vectors: Array, chosen: Array, level: int, degree: int, absolute: bool, deadline: Deadline
) -> Array:
    """Those of `chosen` that may have `degree` neighbours at `level` among each other."""
    reach = squared_reach(level)
    while len(chosen):
        tiling = tiled(vectors, chosen)
        jobs = range(0, len(tiling.alive), TILES_A_JOB)
        for start in range(0, len(jobs), JOBS_A_WAVE):
            # Drops count from the next wave on, so that the outcome does not depend on threads.
            kept = tiling.alive.copy()
            deadline.check(f"Bounding, {start / len(jobs):.0%}")
            drop = partial(_drop_lonely, tiling, reach, degree, absolute, kept)
            thread_map(drop, jobs[start : start + JOBS_A_WAVE])
            tiling.alive[:] = kept
        before, chosen = len(chosen), chosen[_set_bits(tiling.alive)]
        if len(chosen) > (1 - WORTHWHILE) * before:
            break
    return chosen


def partners(tiling: Tiling, first: int, last: int, level: int, absolute: bool) -> Array:
    """The vectors from tile `first` on that may reach `level` with one in tiles first:last."""
    masks = np.zeros_like(tiling.alive)
    _mark_partners(tiling, first, last, squared_reach(level), absolute, masks)
    return _set_bits(masks[first:]) + first * LANES


def _set_bits(masks: Array) -> Array:
    return np.flatnonzero(np.unpackbits(masks.view(np.uint8), bitorder="little").view(bool))


@kernel
def _fill_tiles(vectors: Array, chosen: Array, tiles: Array, boxes: Array, alive: Array) -> None:
    for tile in range(len(tiles)):
        for lane in range(LANES):
            place = tile * LANES + lane
            if place < len(chosen):
                alive[tile] |= bit(lane)
            # Spare lanes repeat the last vector, which leaves the box as it is.
            vector = chosen[min(place, len(chosen) - 1)]
            for axis in range(WIDTH):
                tiles[tile, axis, lane] = vectors[vector, axis]
        for axis in range(STRIDE):
            low = high = tiles[tile, axis, 0]
            for lane in range(LANES):
                low, high = min(low, tiles[tile, axis, lane]), max(high, tiles[tile, axis, lane])
            boxes[tile, 0, axis], boxes[tile, 1, axis] = low, high


class _Probe(NamedTuple):
    """One tile, or its mirror image, laid out to be compared with all the others."""

    tile: Array  # (1, WIDTH, LANES)
    points: Array  # (LANES, WIDTH)
    box_gaps: Array  # (tiles,) squared distances between its box and theirs


@kernel
def _probe(tiles: Array, corners: Array, own: int, mirrored: bool) -> _Probe:
    tile = np.empty((1, WIDTH, LANES), np.float32)
    points = np.empty((LANES, WIDTH), np.float32)
    box_gaps = np.zeros(len(tiles), np.float32)
    for axis in range(WIDTH):
        # Coordinate 0 is a length, which a change of sign leaves alone.
        sign = np.float32(-1 if mirrored and axis else 1)
        for lane in range(LANES):
            tile[0, axis, lane] = points[lane, axis] = sign * tiles[own, axis, lane]
        if axis < STRIDE:
            ends = sign * corners[0, axis, own], sign * corners[1, axis, own]
            low, high = min(ends), max(ends)
            for other in range(len(tiles)):
                gap = max(corners[0, axis, other] - high, low - corners[1, axis, other])
                box_gaps[other] += gap * gap if gap > 0 else np.float32(0)
    return _Probe(tile, points, box_gaps)


@kernel
def _drop_lonely(
    tiling: Tiling, reach: np.float32, degree: int, absolute: bool, kept: Array, first: int
) -> None:
    """Clear, in `kept`, the lanes with too few neighbours."""
    tiles, boxes, corners, alive = tiling
    for own in range(first, min(first + TILES_A_JOB, len(tiles))):
        lonely = alive[own]
        counts = np.zeros(LANES, np.int64)
        for side in range(1 + absolute):
            tile, points, box_gaps = _probe(tiles, corners, own, side == 1)
            for step in range(len(tiles)):
                # Close tiles come first, so that crowded lanes are done with early.
                other = own + step if own + step < len(tiles) else len(tiles) - 1 - step
                if box_gaps[other] > reach or not alive[other]:
                    continue
                lanes = lonely & near_box(tile, 0, boxes, other, reach)
                while lanes:
                    lane = lowest_bit(lanes)
                    lanes ^= bit(lane)
                    near = near_point(tiles, other, points, lane, reach)
                    counts[lane] += count_bits(near & alive[other])
                    if counts[lane] > degree:  # each lane also counts itself
                        lonely ^= bit(lane)
                if not lonely:
                    break
        kept[own] ^= lonely


@kernel
def _mark_partners(
    tiling: Tiling, first: int, last: int, reach: np.float32, absolute: bool, masks: Array
) -> None:
    tiles, boxes, corners, alive = tiling
    for own in range(first, min(last, len(tiles))):
        for side in range(1 + absolute):
            tile, points, box_gaps = _probe(tiles, corners, own, side == 1)
            for other in range(own, len(tiles)):
                if box_gaps[other] > reach:
                    continue
                lanes = near_box(tile, 0, boxes, other, reach)
                while lanes and masks[other] != alive[other]:
                    lane = lowest_bit(lanes)
                    lanes ^= bit(lane)
                    masks[other] |= near_point(tiles, other, points, lane, reach) & alive[other]
