"""Processor instructions that numba does not reach by itself. LLVM fits them to any machine.

A *tile* holds 64 short vectors as (WIDTH, 64) float32, so that one comparison covers them all
and its outcome is one 64-bit mask. Tiles, points and boxes are numbered across all leading axes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

from corrset.collection import Array

LANES = 64
WIDTH = 32
# Distances are summed this many coordinates at a time, and given up once every lane is too far.
STRIDE = 8

_LANES = ir.VectorType(ir.FloatType(), LANES)
_MASK = ir.IntType(LANES)


def _instruction(in_python: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    """Define an instruction. `in_python` does the same, for debugging with NUMBA_DISABLE_JIT."""
    return lambda define: in_python if config.DISABLE_JIT else intrinsic(define)


def _within_point(tiles: Array, tile: int, points: Array, point: int, reach: float) -> np.uint64:
    lanes = tiles.reshape(-1, WIDTH, LANES)[tile]
    return _mask_within(lanes - points.reshape(-1, WIDTH, 1)[point], reach)


def _within_box(tiles: Array, tile: int, boxes: Array, box: int, reach: float) -> np.uint64:
    lanes = tiles.reshape(-1, WIDTH, LANES)[tile, :STRIDE]
    return _mask_within(lanes - np.clip(lanes, *boxes.reshape(-1, 2, STRIDE, 1)[box]), reach)


def _mask_within(gaps: Array, reach: float) -> np.uint64:
    near = (gaps**2).sum(axis=0) <= reach
    return np.uint64(np.packbits(near, bitorder="little").view(np.uint64)[0])


@_instruction(lambda word: int(word).bit_count())
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _c, builder, _s, values: builder.ctpop(values[0])


@_instruction(lambda word: (int(word) & -int(word)).bit_length() - 1)
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest set bit of a word that is not zero."""
    return (
        types.int64(types.uint64),
        lambda _c, builder, _s, values: builder.cttz(values[0], cgutils.true_bit),
    )


@_instruction(lambda place: np.uint64(1 << int(place) % 64))
def bit(_: Any, place: Any) -> Any:
    """The word with only bit `place % 64` set."""
    return (
        types.uint64(types.int64),
        lambda _c, builder, _s, values: builder.shl(_MASK(1), builder.and_(values[0], _MASK(63))),
    )


@_instruction(_within_point)
def near_point(_: Any, tiles: Any, tile: Any, points: Any, point: Any, reach: Any) -> Any:
    """The lanes of `tiles[tile]` within squared distance `reach` of `points[point]` (WIDTH,)."""

    def gap(builder: Any, lanes: Any, coordinate: Callable[[int], Any], axis: int) -> Any:
        return builder.fsub(lanes, coordinate(axis))

    signature = types.uint64(tiles, types.int64, points, types.int64, types.float32)
    return signature, _lanes_within(gap, axes=WIDTH, row_size=WIDTH)


@_instruction(_within_box)
def near_box(_: Any, tiles: Any, tile: Any, boxes: Any, box: Any, reach: Any) -> Any:
    """The same for `boxes[box]` (2, STRIDE): the low and high corner on the leading axes."""

    def gap(builder: Any, lanes: Any, coordinate: Callable[[int], Any], axis: int) -> Any:
        low, high = coordinate(axis), coordinate(STRIDE + axis)
        nearest = builder.select(builder.fcmp_ordered("<", lanes, low), low, lanes)
        nearest = builder.select(builder.fcmp_ordered(">", nearest, high), high, nearest)
        return builder.fsub(lanes, nearest)

    signature = types.uint64(tiles, types.int64, boxes, types.int64, types.float32)
    return signature, _lanes_within(gap, axes=STRIDE, row_size=2 * STRIDE)


def _lanes_within(gap: Callable[..., Any], axes: int, row_size: int) -> Callable[..., Any]:
    """Code that sums `gap` squared over the axes and compares it with the reach."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def row(argument: int, size: int) -> Any:
            array = context.make_array(signature.args[argument])(context, builder, values[argument])
            return builder.gep(array.data, [builder.mul(values[argument + 1], _MASK(size))])

        def in_all_lanes(value: Any) -> Any:
            first = builder.insert_element(_LANES(ir.Undefined), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

        tile, target, reach = row(0, WIDTH * LANES), row(2, row_size), in_all_lanes(values[4])

        def coordinate(axis: int) -> Any:
            return in_all_lanes(builder.load(builder.gep(target, [_MASK(axis)])))

        mask = cgutils.alloca_once(builder, _MASK)
        done = builder.append_basic_block()
        squares = _LANES(None)
        for axis in range(axes):
            address = builder.bitcast(builder.gep(tile, [_MASK(axis * LANES)]), _LANES.as_pointer())
            step = gap(builder, builder.load(address, align=4), coordinate, axis)
            square = builder.fmul(step, step, flags=["contract"])
            squares = builder.fadd(squares, square, flags=["contract"])
            if (axis + 1) % STRIDE == 0:
                near = builder.bitcast(builder.fcmp_ordered("<=", squares, reach), _MASK)
                builder.store(near, mask)
                onward = builder.append_basic_block()
                builder.cbranch(builder.icmp_unsigned("==", near, _MASK(0)), done, onward)
                builder.position_at_end(onward)
        builder.branch(done)
        builder.position_at_end(done)
        return builder.load(mask)

    return generate
