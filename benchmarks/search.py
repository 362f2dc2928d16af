"""The search on real collections: quality and speed beside the alternatives."""

import numpy as np

import corrset
from benchmarks import peers
from benchmarks.measure import SHARED, Timing, print_table, repeated, timed
from corrset.warmup import compile_search

K, THETA = 100, 0.8
UCR = ("ECG5000", "MixedShapes", "FordA", "Crop")


def load(name):
    return np.load(SHARED / "data" / f"{name}.npz")["X"]


def slider_moves(rows, sizes, theta=THETA, **settings):
    """Seconds for each new k on an index that has answered one query, and the share proven."""
    index = corrset.Index(rows)
    index.find(K, theta, **settings)
    moves = [timed(index.find, int(k), theta, **settings) for k in sizes if k != K]
    for found, _ in [] if settings else moves:
        assert abs(peers.score(rows, found.members) - found.min_correlation) < 1e-9
    return [seconds for _, seconds in moves], np.mean([found.proven for found, _ in moves])


def side_by_side(stars):
    methods = {
        "corrset exact": lambda: corrset.Index(stars).find(K, THETA).members,
        "NumPy greedy": lambda: peers.numpy_greedy(stars, K),
        "FAISS tightest ball": lambda: peers.faiss_ball(stars, K),
        "scipy complete linkage": lambda: peers.complete_linkage(stars, K),
    }
    for method in ("greedy-m", "greedy-l", "greedy-l+"):
        methods[f"corrset {method}"] = lambda method=method: (
            corrset.Index(stars).find(K, THETA, method=method).members
        )
    outcomes = {name: repeated(method, runs=7) for name, method in methods.items()}
    baseline = outcomes["NumPy greedy"][1].median
    rows = [
        {"method": name, "size": len(members), "min ρ": f"{peers.score(stars, members):.6f}"}
        | speeds(timing, baseline)
        for name, (members, timing) in outcomes.items()
    ]
    print_table(f"folded_stars, from array to answer at k = {K}, θ = {THETA}", rows)
    return baseline


def speeds(timing, baseline):
    return {
        "median ms": round(1000 * timing.median, 1),
        "p95 ms": round(1000 * timing.p95, 1),
        "× NumPy greedy": round(baseline / timing.median, 1),
        "× at p95": round(baseline / timing.p95, 1),
    }


def warm(stars, baseline):
    rng = np.random.default_rng(0)
    orders = [rng.permutation(np.arange(10, 201)) for _ in range(5)]
    rows = []
    for label, count in (("every k, shuffled", None), ("the first 20 moves only", 20)):
        seconds = [s for order in orders for s in slider_moves(stars, order[:count])[0]]
        rows.append({"new k from 10 to 200": label} | speeds(Timing.of(seconds), baseline))
    print_table("folded_stars, warm", rows)


def frontier(stars):
    rng, together, apart = np.random.default_rng(0), [], []
    for _ in range(5):
        index = corrset.Index(stars)
        index.find(K, THETA)
        together.append(timed(index.frontier, 200)[1])
        apart.append(sum(slider_moves(stars, rng.permutation(np.arange(2, 201)), -1)[0]))
    together, apart = np.median(together), np.median(apart)
    _, groups = repeated(lambda: corrset.Index(stars).groups(50, 0.95, 5), runs=3)
    _, chance = repeated(lambda: index.chance(K), runs=3)
    seconds = {
        "frontier to k = 200, warm": together,
        "each k on its own, warm, shuffled": apart,
        "five groups of 50, from the array": groups.median,
        f"chance level at k = {K}": chance.median,
    }
    rows = [{"question": name, "median s": round(value, 3)} for name, value in seconds.items()]
    print_table(f"folded_stars: the frontier costs {together / apart:.2f} of its parts", rows)


def other_collections():
    rows = []
    for name in UCR:
        data = load(f"ucr/{name}")
        found, cold = repeated(lambda data=data: corrset.Index(data).find(K, THETA), runs=3)
        seconds, proven = slider_moves(data, np.random.default_rng(0).permutation(199) + 2)
        rows.append(
            {
                "collection": name,
                "size": len(found),
                "min ρ": f"{peers.score(data, found.members):.6f}",
                "cold ms": round(1000 * cold.median),
                "warm median ms": round(1000 * np.median(seconds), 1),
                "warm slowest ms": round(1000 * max(seconds)),
                "proven": f"{proven:.0%}",
            }
        )
    print_table(f"UCR collections at θ = {THETA}: cold k = {K}, then every k to 200", rows)


def run() -> None:
    compile_search()
    stars = load("folded_stars/folded_stars")
    warm(stars, side_by_side(stars))
    frontier(stars)
    other_collections()
