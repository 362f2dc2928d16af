"""Other ways to a correlated set, and the float64 score that judges every answer alike."""

import numpy as np


def score(rows, members):
    if len(members) < 2:
        return np.nan
    assert len(set(members)) == len(members)
    return np.corrcoef(rows[np.sort(members)].astype(np.float64)).min()


def normalised(rows):
    centred = rows - rows.mean(axis=1, keepdims=True)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-30)
    return centred


def numpy_greedy(rows, k):
    """All pairs in float32 on all cores, the best pair, then greedy growth."""
    units = normalised(rows.astype(np.float32, copy=False))
    return grown(units @ units.T, k)


def grown(matrix, k):
    np.fill_diagonal(matrix, -2)
    members = list(np.unravel_index(matrix.argmax(), matrix.shape))
    closeness = np.minimum(*matrix[members])
    while len(members) < k:
        members.append(closeness.argmax())
        np.minimum(closeness, matrix[members[-1]], out=closeness)
    return members


def faiss_ball(rows, k):
    """The series whose (k - 1)-th neighbour is closest, with those neighbours."""
    import faiss

    units = normalised(rows.astype(np.float32, copy=False))
    similarities, neighbours = faiss.knn(units, units, k, metric=faiss.METRIC_INNER_PRODUCT)
    return neighbours[similarities[:, -1].argmax()]


def complete_linkage(rows, k):
    """The first cluster to reach k series, less those that fit it worst."""
    from scipy.cluster.hierarchy import linkage, to_tree
    from scipy.spatial.distance import squareform

    units = normalised(rows.astype(np.float32, copy=False))
    merges = linkage(squareform(np.maximum(0, 1 - units @ units.T), checks=False), "complete")
    nodes = to_tree(merges, rd=True)[1]
    members = np.array(nodes[len(rows) + np.argmax(merges[:, 3] >= k)].pre_order())
    while len(members) > k:
        matrix = units[members] @ units[members].T
        members = np.delete(members, np.lexsort([matrix.mean(axis=1), matrix.min(axis=1)])[0])
    return members
