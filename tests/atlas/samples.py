"""Simulated collections whose kinds are known."""

import numpy as np
import pandas as pd

import corrset
from corrset.collection import Collection

PHASES = np.arange(96) / 96
SHAPES = np.array([np.sin(2 * np.pi * PHASES), PHASES, np.abs(PHASES - 0.5)])
SHAPES = SHAPES / SHAPES.std(axis=1, keepdims=True)


def three_kinds(count, seed=0, noise=0.3):
    """Noisy rows of the three SHAPES, and the kind of each."""
    rng = np.random.default_rng(seed)
    kinds = rng.integers(3, size=count)
    return SHAPES[kinds] + noise * rng.standard_normal((count, len(PHASES))), kinds


def indexed(rows, **metadata):
    ids = pd.Index([f"s{position}" for position in range(len(rows))])
    return corrset.Index(Collection(ids, rows, metadata=pd.DataFrame(metadata)))
