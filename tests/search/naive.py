"""Slow, obviously right twins of the searches. They share no code with them."""

from itertools import combinations

import numpy as np

SLACK = 1e-7


def correlations(rows, absolute=False):
    matrix = np.corrcoef(np.asarray(rows, float))
    return np.abs(matrix) if absolute else matrix


def lagged_correlations(rows, max_lag, absolute=False, slots=None):
    """Each pair's best correlation, and by how much the second then lags. Small shifts win ties."""
    count, length = rows.shape
    slots = np.arange(length) if slots is None else slots
    reach = length // 2 if max_lag == "any" else max_lag
    best, shifts = np.full((count, count), -np.inf), np.zeros((count, count), int)
    for shift in sorted(range(-reach, reach + 1), key=lambda shift: (abs(shift), -shift)):
        first, second = rows, np.roll(rows, -shift, axis=1)
        if max_lag != "any":
            first, second = (rows[:, np.isin(slots + s, slots)] for s in (shift, -shift))
        with np.errstate(all="ignore"):
            matrix = correlations(np.vstack([first, second]), absolute)[:count, count:]
        matrix[np.ptp(first, axis=1) == 0] = matrix[:, np.ptp(second, axis=1) == 0] = -np.inf
        better = matrix > best + SLACK / 2
        best[better], shifts[better] = matrix[better], shift
    return best, shifts


def weakest(matrix, members):
    return min(matrix[i, j] for i, j in combinations(members, 2))


def best_of_size(matrix, size, include=(), exclude=()):
    """The highest minimum correlation of any allowed set of that size, or -inf."""
    free = [i for i in range(len(matrix)) if i not in include and i not in exclude]
    sets = combinations(free, size - len(include))
    return max((weakest(matrix, (*include, *rest)) for rest in sets), default=-np.inf)


def best_set(matrix, k, theta, include=(), exclude=()):
    """The size and minimum correlation of the right answer."""
    for size in range(min(k, len(matrix)), max(1, len(include) - 1), -1):
        value = best_of_size(matrix, size, include, exclude)
        if value >= theta - SLACK:
            return size, value
    return 0, np.nan


def has_clique(linked, size):
    def extend(open_vertices, need):
        return need == 0 or any(
            extend([v for v in open_vertices[i + 1 :] if linked[u, v]], need - 1)
            for i, u in enumerate(open_vertices[: max(0, len(open_vertices) - need + 1)])
        )

    return extend(list(range(len(linked))), size)


def buckets(rows, theta, directions, shifts):
    table = {}
    for position, row in enumerate(rows):
        unit = (row - row.mean()) / np.linalg.norm(row - row.mean())
        key = np.floor(directions @ unit / np.sqrt(2 * (1 - theta)) + shifts)
        table.setdefault(tuple(key), []).append(position)
    return table


def greedy_m(matrix, k, theta):
    rows = range(len(matrix))
    return _grow(matrix, _best_pair(matrix, combinations(rows, 2), theta), k, theta, lambda _: rows)


def greedy_l(matrix, k, theta, table):
    pairs = [pair for bucket in table.values() for pair in combinations(bucket, 2)]
    return _grow(matrix, _best_pair(matrix, pairs, theta), k, theta, lambda _: range(len(matrix)))


def greedy_l_plus(matrix, k, theta, table):
    def near(key, among):
        return [other for other in among if np.not_equal(key, other).sum() <= 1]

    pairs = {key: _best_pair(matrix, combinations(rows, 2), theta) for key, rows in table.items()}
    reaching = [key for key in table if pairs[key]]
    if not reaching:
        return []
    start = max(
        reaching,
        key=lambda key: matrix[pairs[key]] * sum(len(table[n]) for n in near(key, reaching)),
    )

    def candidates(members):
        own = [key for key, rows in table.items() if set(rows) & set(members)]
        return sorted({row for key in own for other in near(key, table) for row in table[other]})

    return _grow(matrix, pairs[start], k, theta, candidates)


def _best_pair(matrix, pairs, theta):
    return max((p for p in pairs if matrix[p] >= theta), key=lambda p: matrix[p], default=())


def _grow(matrix, pair, k, theta, candidates):
    members = list(pair)
    while 0 < len(members) < k:
        scores = {c: matrix[c, members].min() for c in candidates(members) if c not in members}
        best = max(scores, key=scores.get, default=None)
        if best is None or scores[best] < theta:
            break
        members.append(best)
    return sorted(members)
