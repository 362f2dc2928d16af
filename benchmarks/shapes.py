"""Simulated inputs of many kinds, to show where proofs are quick and where out of reach."""

import numpy as np

import corrset
from benchmarks import peers
from benchmarks.measure import print_table
from corrset.warmup import compile_search

SIZES = (2, 10, 100, 1000)
TIME_LIMIT = 5


def inputs(rng):
    normal = rng.standard_normal
    shapes = normal((20, 128)).cumsum(axis=1)
    shapes /= shapes.std(axis=1, keepdims=True)
    yield "random walks", normal((20_000, 250)).cumsum(axis=1)
    yield "long random walks", normal((2_000, 20_000), dtype=np.float32).cumsum(axis=1)
    yield "300 walks, copied", normal((300, 64)).cumsum(axis=1)[rng.integers(300, size=30_000)]
    yield "shifted sines", np.sin(np.arange(200) / 10 + rng.uniform(0, 2 * np.pi, (10_000, 1)))
    yield "20 shapes, heavy noise", shapes[rng.integers(20, size=10_000)] + normal((10_000, 128))
    yield "short noise", normal((20_000, 6))
    yield "white noise", normal((10_000, 100))


def run() -> None:
    compile_search()
    table = []
    for name, rows in inputs(np.random.default_rng(0)):
        table.append({"simulated input": name, "shape": "{:,} × {:,}".format(*rows.shape)})
        for k in SIZES:
            found = corrset.Index(rows).find(k, -1, time_limit=TIME_LIMIT)
            reached = peers.score(rows, found.members)
            table[-1][f"k = {k}"] = (
                f"{found.seconds:.2f} s"
                if found.proven
                else f"{reached:.2f} to {found.upper_bound:.2f}"
            )
    print_table(f"Seconds to the proof, or the bounds after {TIME_LIMIT} s", table)
