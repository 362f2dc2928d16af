"""Where to put sensors so that linked ones lie together."""

import numpy as np

from corrset.collection import Array

ROUNDS = 120


def block_order(links: Array) -> Array:
    """An order of the sensors in which strong links lie near the diagonal."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(links) < 3:
        return np.arange(len(links))
    distances = 1 - np.minimum(np.abs(links[np.triu_indices(len(links), 1)]), 1)
    return np.asarray(leaves_list(linkage(distances, "average", optimal_ordering=True)))


def node_positions(links: Array) -> Array:
    """Points in the square from −1 to 1 whose distances follow path lengths (stress majorisation).

    The start is a circle in block order, so the same network always gives the same picture.
    """
    from scipy.sparse.csgraph import shortest_path

    count = len(links)
    strength = np.abs(links - np.diag(np.diag(links)))
    strength /= strength.max(initial=1e-9)
    wanted = shortest_path(np.where(strength > 0, 1 / np.sqrt(strength + 0.05), 0), directed=False)
    # Unconnected parts lie as far apart as the ends of the longest path, and no farther.
    wanted = np.minimum(wanted, max(wanted[np.isfinite(wanted)].max(), 2.0))
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    angles = np.argsort(block_order(links)) * 2 * np.pi / count
    points = np.exp(1j * angles) * wanted.max() / 2
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(ROUNDS):
        offsets = points[:, None] - points
        directions = offsets / np.maximum(np.abs(offsets), 1e-9)
        points = solver @ (weights * wanted * directions).sum(axis=1)
    places = np.column_stack([points.real, points.imag])
    places -= (places.max(axis=0) + places.min(axis=0)) / 2
    return np.asarray(
        places / np.maximum(np.abs(places).max(axis=0), 0.3 * np.abs(places).max() + 1e-9)
    )
