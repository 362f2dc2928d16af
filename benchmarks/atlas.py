"""The atlas against known classes and beside umap-learn, and look-ups among a million series."""

import warnings

import numpy as np
import pandas as pd
from scipy.spatial import cKDTree

import corrset
from benchmarks import peers
from benchmarks.measure import SHARED, print_table, repeated, timed
from corrset.demo.stars import simulated_stars

VOTERS = 10
SIZES = (1_000, 10_000, 100_000, 1_000_000)
LENGTH = 128


def neighbours_vote(places, classes):
    """The share of series whose class is the commonest among their nearest on the map."""
    nearest = cKDTree(places).query(places, VOTERS + 1)[1][:, 1:]
    return np.mean([np.bincount(classes[row]).argmax() for row in nearest] == classes)


def beside_umap():
    import umap
    from sklearn.decomposition import PCA

    stars = np.load(SHARED / "data" / "folded_stars" / "folded_stars.npz")
    rows, classes = stars["X"], stars["y"]

    def umap_of_components():
        return umap.UMAP().fit_transform(PCA(20).fit_transform(peers.normalised(rows)))

    methods = {
        "corrset: index, map, clusters and oddness": lambda: (
            corrset.Index(rows).atlas().to_frame()[["x", "y"]].to_numpy()
        ),
        "umap-learn on 20 principal components, unseeded, all cores": umap_of_components,
    }
    table = []
    for name, method in methods.items():
        with warnings.catch_warnings(action="ignore"):
            places, timing = repeated(method, runs=3)
        vote = round(neighbours_vote(places, classes), 3)
        table.append({"method": name, "seconds": round(timing.median, 2), "neighbours' vote": vote})
    print_table("The map of folded_stars, by shape alone, after one run to warm up", table)


def against_classes():
    """The atlas sees the photometry alone, and finds the periods itself."""
    from sklearn.metrics import adjusted_rand_score

    table = []
    for survey in ("asas_mixed", "debosscher"):
        folder = SHARED / "data" / "variable_stars" / survey
        stars = corrset.Index(corrset.read(folder / "photometry.parquet")).atlas().to_frame()
        placed = stars.dropna(subset="x").merge(pd.read_csv(folder / "catalog.csv", dtype=str))
        classes = pd.factorize(placed["class"])[0]
        scores = {
            "placed": len(placed) / len(stars),
            "adjusted Rand": adjusted_rand_score(classes, placed["cluster"].to_numpy(int)),
            "neighbours' vote": neighbours_vote(placed[["x", "y"]].to_numpy(), classes),
        }
        table.append({"survey": survey} | {name: round(each, 2) for name, each in scores.items()})
    print_table("Clusters and map against the catalogues' classes", table)


def growth():
    table = []
    for size in SIZES:
        index = corrset.Index(simulated_stars(size, LENGTH))
        name = index.collection.ids[size // 2]
        _, seconds = timed(index.atlas)
        _, similar = repeated(lambda index=index, name=name: index.similar(name))
        _, lookup = repeated(lambda index=index, name=name: index.lookup(name[:-2]))
        table.append(
            {
                "series": f"{size:,}",
                "atlas s": round(seconds, 2),
                "similar ms": round(1000 * similar.median, 1),
                "lookup ms": round(1000 * lookup.median, 1),
            }
        )
    print_table(f"Simulated stars of {LENGTH} points", table)


def without_structure():
    """The sketch rules out nothing in white noise, so every series is compared in full."""
    index = corrset.Index(np.random.default_rng(0).standard_normal((SIZES[-1], LENGTH), "float32"))
    _, timing = repeated(lambda: index.similar(0), runs=3)
    row = {"series": f"{len(index):,}", "similar ms": round(1000 * timing.median)}
    print_table(f"White noise of {LENGTH} points", [row])


def run() -> None:
    against_classes()
    beside_umap()
    growth()
    without_structure()
