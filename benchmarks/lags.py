"""The search with lags on real collections, beside NumPy for speed and k-Shape for quality."""

import numpy as np
from scipy import fft

import corrset
from benchmarks import peers
from benchmarks.measure import print_table, repeated
from benchmarks.search import K, load, slider_moves

CASES = {"ucr/ECG5000": 7, "ucr/MixedShapes": 20, "folded_stars/folded_stars": "any"}
TIMED_ROWS = 24
# k-Shape solves an eigenproblem of the rows' length, so it clusters rows averaged down to this.
KSHAPE_CLUSTERS, KSHAPE_ROUNDS, KSHAPE_POINTS = 10, 5, 256


def lagged_matrix(rows, max_lag, *, transposing=True):
    """One product a lag. If `transposing`, the negative lags are the others' transposes."""
    length = rows.shape[1]
    best = np.full((len(rows), len(rows)), -1, rows.dtype)
    product = np.empty_like(best)
    for lag in range(0 if transposing else -max_lag, max_lag + 1):
        parts = [
            peers.normalised(part) for part in (rows[:, : length - abs(lag)], rows[:, abs(lag) :])
        ]
        first, second = parts[::-1] if lag < 0 else parts
        np.maximum(best, np.matmul(first, second.T, out=product), out=best)
    return np.maximum(best, best.T) if transposing else best


def wrapped_matrix(spectra, others):
    """For each of `spectra`, an inverse FFT with each of `others`, on all cores."""
    return np.array([fft.irfft(one.conj() * others, workers=-1).max(axis=1) for one in spectra])


def exact_matrix(rows, max_lag):
    rows = rows.astype(np.float64)
    if max_lag != "any":
        return lagged_matrix(rows, max_lag)
    spectra = fft.rfft(peers.normalised(rows))
    return wrapped_matrix(spectra, spectra)


def numpy_seconds(rows, max_lag, transposing):
    """All pairs, then greedy growth. The FFTs of all pairs are extrapolated from a slice."""
    if max_lag != "any":
        return repeated(lambda: numpy_set(rows, max_lag, transposing), runs=3)[1].median
    spectra = fft.rfft(peers.normalised(rows))
    _, timing = repeated(lambda: wrapped_matrix(spectra[:TIMED_ROWS], spectra), runs=3)
    return timing.median * len(rows) / TIMED_ROWS / 2


def numpy_set(rows, max_lag, transposing=True):
    return peers.grown(lagged_matrix(rows, max_lag, transposing=transposing), K)


def tightest_kshape_set(rows, max_lag):
    """Of each cluster, the K series nearest its centre; the best score among those sets."""
    from tslearn.clustering import KShape

    short = rows.reshape(len(rows), -1, max(1, rows.shape[1] // KSHAPE_POINTS)).mean(axis=2)
    units = peers.normalised(short.astype(np.float64))
    model = KShape(KSHAPE_CLUSTERS, max_iter=KSHAPE_ROUNDS, random_state=0)
    labels = model.fit_predict(units * np.sqrt(units.shape[1]))
    scores = []
    for label, centre in enumerate(model.cluster_centers_[..., 0]):
        if len(cluster := np.flatnonzero(labels == label)) >= K:
            length = 2 * units.shape[1]
            spectra = fft.rfft(centre, length)[None], fft.rfft(units[cluster], length)
            nearest = cluster[np.argsort(-wrapped_matrix(*spectra)[0])[:K]]
            scores.append(exact_matrix(rows[nearest], max_lag).min())
    return max(scores)


def speed():
    table = []
    for name, max_lag in CASES.items():
        rows = load(name).astype(np.float32)
        _, cold = repeated(lambda r=rows, m=max_lag: corrset.Index(r).find(K, max_lag=m))
        plain, halved = (numpy_seconds(rows, max_lag, each) for each in (False, True))
        sizes = np.random.default_rng(0).permutation(np.arange(10, 201))
        moves, _ = slider_moves(rows, sizes, max_lag=max_lag)
        table.append(
            {
                "collection": f"{name.partition('/')[2]} ({max_lag})",
                "ms": round(1000 * cold.median),
                "NumPy ms": round(1000 * plain),
                "× NumPy": round(plain / cold.median, 1),
                "× with transposes": round(halved / cold.median, 1),
                "new k, median ms": round(1000 * np.median(moves), 1),
                "p95 ms": round(1000 * np.percentile(moves, 95)),
            }
        )
    print_table(f"With lags, from array to proof at k = {K}; then every k from 10 to 200", table)


def quality():
    table = []
    for name, max_lag in CASES.items():
        rows = load(name)
        found = corrset.Index(rows).find(K, max_lag=max_lag)
        score = exact_matrix(rows[found.members], max_lag).min()
        assert found.proven
        assert abs(score - found.min_correlation) < 1e-9
        greedy = None if max_lag == "any" else numpy_set(rows, max_lag)
        table.append(
            {
                "collection": f"{name.partition('/')[2]} ({max_lag})",
                "corrset": score,
                "NumPy greedy": greedy and exact_matrix(rows[greedy], max_lag).min(),
                "k-Shape": tightest_kshape_set(rows, max_lag),
            }
        )
    print_table(f"With lags, the weakest ρ of each method's {K} series", table)


def run() -> None:
    speed()
    quality()
