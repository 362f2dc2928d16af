"""Run small problems through the kernels, so that no real query waits for the compiler."""

import numpy as np

from corrset.search.index import Index
from corrset.search.query import METHODS


def compile_search() -> None:
    walks = np.random.default_rng(0).standard_normal((80, 16)).cumsum(axis=1)
    for dtype in (np.float32, np.float64):
        index = Index(walks.astype(dtype))
        for method in METHODS:
            index.find(8, 0.5, method=method, m=2)


def compile_all() -> None:
    """The search, folding and the period search, and the sensors' likelihood."""
    from corrset.demo.plant import simulated_plant
    from corrset.demo.stars import simulated_photometry
    from corrset.sde.estimate import estimate_precision

    compile_search()
    Index(simulated_photometry(count=4, visits=80)[0])
    estimate_precision(simulated_plant())
    estimate_precision(np.random.default_rng(0).standard_normal((4, 200)).cumsum(axis=1))
