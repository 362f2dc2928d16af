"""How far hopeless questions on simulated noise overrun their time limits."""

import numpy as np

import corrset
from benchmarks.measure import print_table, timed
from corrset.warmup import compile_search

# The shape of the noise, the question, its arguments and its time limit.
CASES = [
    ((10_000, 100), "find", {"k": 5_000, "theta": -1}, 0.5),
    ((10_000, 100), "find", {"k": 5_000, "theta": -1}, 5),
    ((10_000, 100), "frontier", {"k_max": 5_000}, 0.5),
    ((10_000, 100), "chance", {"k": 2_000}, 0.5),
    ((10_000, 100), "find", {"k": 2_000, "theta": -1, "max_lag": 10}, 2),
    ((3_000, 20_000), "find", {"k": 2_500, "theta": -1}, 0.5),
    ((3_000, 20_000), "find", {"k": 2_500, "theta": -1}, 2),
    ((1_000_000, 32), "find", {"k": 2, "theta": 0.9}, 2),
]


def run() -> None:
    compile_search()
    rng, table = np.random.default_rng(0), []
    corrset.Index(rng.standard_normal((80, 30), np.float32)).chance(5, max_lag=1)
    for shape, question, arguments, limit in CASES:
        index = corrset.Index(rng.standard_normal(shape, np.float32))
        _, seconds = timed(getattr(index, question), time_limit=limit, **arguments)
        asked = ", ".join(f"{name}={value}" for name, value in arguments.items())
        table.append(
            {
                "noise": "{:,} × {:,}".format(*shape),
                "question": f"{question}({asked})",
                "limit s": limit,
                "took s": round(seconds, 2),
                "within 25% + 0.3 s": seconds <= 1.25 * limit + 0.3,
            }
        )
    print_table("Time limits", table)
