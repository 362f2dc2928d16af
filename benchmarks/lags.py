"""The search with lags on real collections, beside NumPy for speed and k-Shape for quality."""

import numpy as np
from scipy import fft

import corrset
from benchmarks import peers
from benchmarks.measure import print_table, repeated, timed
from benchmarks.search import K, load, slider_moves

CASES = {"ucr/ECG5000": 7, "ucr/MixedShapes": 20, "folded_stars/folded_stars": "any"}
TIMED_ROWS = 24
KSHAPE_CLUSTERS, KSHAPE_ROUNDS = 10, 5


def lagged_matrix(rows, max_lag):
    """One product for each lag from 0 up; the transpose holds the negative lags."""
    length = rows.shape[1]
    best = np.full((len(rows), len(rows)), -1, rows.dtype)
    product = np.empty_like(best)
    for lag in range(max_lag + 1):
        early, late = (peers.normalised(part) for part in (rows[:, : length - lag], rows[:, lag:]))
        np.maximum(best, np.matmul(early, late.T, out=product), out=best)
    return np.maximum(best, best.T)


def wrapped_matrix(spectra, others):
    """For each of `spectra`, an inverse FFT with each of `others`, on all cores."""
    return np.array([fft.irfft(one.conj() * others, workers=-1).max(axis=1) for one in spectra])


def exact_matrix(rows, max_lag):
    rows = rows.astype(np.float64)
    if max_lag != "any":
        return lagged_matrix(rows, max_lag)
    spectra = fft.rfft(peers.normalised(rows))
    return wrapped_matrix(spectra, spectra)


def numpy_seconds(rows, max_lag):
    """The baseline's time and set. All pairs' FFTs are extrapolated from a slice, with no set."""
    rows = rows.astype(np.float32)
    if max_lag != "any":
        members, timing = repeated(lambda: peers.grown(lagged_matrix(rows, max_lag), K), runs=3)
        return timing.median, members
    spectra = fft.rfft(peers.normalised(rows))
    _, timing = repeated(lambda: wrapped_matrix(spectra[:TIMED_ROWS], spectra), runs=3)
    return timing.median * len(rows) / TIMED_ROWS / 2, None


def tightest_kshape_set(rows, max_lag):
    """Of each cluster, the K series nearest its centre; the best score among those sets."""
    from tslearn.clustering import KShape

    units = peers.normalised(rows.astype(np.float64))
    model = KShape(KSHAPE_CLUSTERS, max_iter=KSHAPE_ROUNDS, random_state=0)
    labels = model.fit_predict(units * np.sqrt(rows.shape[1]))
    scores = []
    for label, centre in enumerate(model.cluster_centers_[..., 0]):
        if len(cluster := np.flatnonzero(labels == label)) >= K:
            length = 2 * rows.shape[1]
            spectra = fft.rfft(centre, length)[None], fft.rfft(units[cluster], length)
            nearest = cluster[np.argsort(-wrapped_matrix(*spectra)[0])[:K]]
            scores.append(exact_matrix(rows[nearest], max_lag).min())
    return max(scores)


def run() -> None:
    table = []
    for name, max_lag in CASES.items():
        rows = load(name)
        found, cold = repeated(lambda r=rows, m=max_lag: corrset.Index(r).find(K, max_lag=m))
        score = exact_matrix(rows[found.members], max_lag).min()
        assert found.proven
        assert abs(score - found.min_correlation) < 1e-9
        seconds, members = numpy_seconds(rows, max_lag)
        greedy = np.nan if members is None else exact_matrix(rows[members], max_lag).min()
        sizes = np.random.default_rng(0).permutation(np.arange(10, 201))
        moves, _ = slider_moves(rows, sizes, max_lag=max_lag)
        kshape, kshape_seconds = timed(tightest_kshape_set, rows, max_lag)
        table.append(
            {
                "collection": f"{name.partition('/')[2]} ({max_lag})",
                "ρ": f"{score:.6f}",
                "ms": round(1000 * cold.median),
                "NumPy ρ": f"{greedy:.6f}",
                "NumPy ms": round(1000 * seconds),
                "× NumPy": round(seconds / cold.median, 1),
                "new k, median ms": round(1000 * np.median(moves), 1),
                "p95 ms": round(1000 * np.percentile(moves, 95)),
                "k-Shape ρ": f"{kshape:.6f}",
                "k-Shape s": round(kshape_seconds),
            }
        )
    print_table(f"With lags, from array to proof at k = {K}; then every k from 10 to 200", table)
