"""Describe each series by a short vector, so that near vectors mean series of one kind."""

import numpy as np
import pandas as pd

from corrset.collection import Array, Prepared
from corrset.search.similarity.levels import chunks, project, unit_rows

COMPONENTS = 20
# Subspace iteration finds the leading axes sooner when it carries a few more.
SPARE_AXES, ITERATIONS = 10, 3
# Aligning and normalising take these out of a light curve's shape, yet they tell classes apart.
SCALES = ("period", "amplitude")


def scales_of(collection: Prepared) -> tuple[str, ...]:
    """The metadata columns that count beside shape. No other column is ever an input."""
    known = [name for name in SCALES if name in collection.metadata]
    known = [name for name in known if _positive(collection.metadata[name]).notna().any()]
    # Bare rows with a catalogue of periods are light curves that were folded elsewhere.
    is_folded = "period" in known and collection.preparation.axis_kind == "sample"
    return tuple(known) if collection.is_aligned or is_folded else ()


def features_of(
    collection: Prepared, positions: Array, landmarks: Array, rng: np.random.Generator
) -> Array:
    """One row for each of `positions`: its unit shape's principal components, and its scales.

    The last shape feature is the length of what the components leave out. Without it, a shape
    that is unlike all others would be taken for an average one.
    """
    axes = _principal_axes(collection.rows, positions[landmarks], rng)
    components = project(collection.rows, positions, axes.T, np.float64)
    rest = np.sqrt(np.maximum(0, 1 - np.einsum("ij,ij->i", components, components)))
    scales = [_log_scale(collection.metadata[n].iloc[positions]) for n in scales_of(collection)]
    features = np.column_stack([components, rest, *scales])
    features -= features.mean(axis=0)
    return features.astype(np.float32)


def _principal_axes(rows: Array, positions: Array, rng: np.random.Generator) -> Array:
    """Orthonormal columns, by subspace iteration on the unit rows' second moments."""
    axes = rng.standard_normal((rows.shape[1], min(COMPONENTS + SPARE_AXES, rows.shape[1])))
    for _ in range(ITERATIONS):
        basis = np.linalg.qr(axes)[0]
        axes = np.zeros_like(basis)
        for run in chunks(rows, positions):
            units = unit_rows(rows, run)
            axes += units.T @ (units @ basis)
    return np.asarray(np.linalg.svd(axes, full_matrices=False)[0][:, :COMPONENTS])


def _log_scale(cells: pd.Series) -> Array:
    """log10, so that a factor of ten counts like a correlation of 0.5. Unknown is the median."""
    logs = np.log10(_positive(cells))
    return np.asarray(logs.fillna(logs.median() if logs.notna().any() else 0))


def _positive(cells: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    return numbers.where(numbers.between(0, np.inf, "neither"))
