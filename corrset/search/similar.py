"""One series' exact nearest neighbours. The sketch says which few need comparing in full."""

import numpy as np
import pandas as pd

from corrset.collection import Array, Prepared
from corrset.compute import kernel
from corrset.search.ledger import Ledger
from corrset.search.results.metadata import with_metadata
from corrset.search.screening.sieve import squared_reach
from corrset.search.similarity.levels import level_of, unit_rows

# So many more than are wanted are compared first, to learn how good the last one must be.
FIRST_COMPARED = 256


def most_similar(collection: Prepared, ledger: Ledger, position: int, count: int) -> pd.DataFrame:
    """The `count` allowed series that correlate best with the one at `position`, best first."""
    pairs, similarity, sketch = ledger.pairs, ledger.pairs.similarity, ledger.pairs.sketch
    shape = unit_rows(pairs.rows, np.array([position]))[0]
    is_own = sketch.positions == position
    squares = np.empty(len(sketch.positions), np.float32)
    _least_squared_distances(sketch.vectors, int(is_own.argmax()), sketch.mirrored, squares)
    is_allowed = ledger.allowed[sketch.positions] & ~is_own
    others, squares = sketch.positions[is_allowed], squares[is_allowed]

    if len(others) > (first := count + FIRST_COMPARED):
        likeliest = others[np.argpartition(squares, first)[:first]]
        strengths = similarity.strength(pairs.matches_with(shape, likeliest).correlations)
        others = others[squares <= squared_reach(level_of(np.sort(strengths)[-count]))]
    others = np.sort(others)
    correlations, shifts = pairs.matches_with(shape, others)
    best = np.argsort(-similarity.strength(correlations), kind="stable")[:count]
    found = {
        "id": collection.ids[others[best]],
        "correlation": correlations[best],
        "lag": similarity.lags(shifts[best]),
    }
    return with_metadata(pd.DataFrame(found, others[best]), collection)


@kernel
def _least_squared_distances(vectors: Array, own: int, mirrored: bool, squares: Array) -> None:
    """From the row at `own` to every row, at the views and the sign that bring them closest."""
    views, width = vectors.shape[1:]
    for other in range(len(vectors)):
        least = np.float32(np.inf)
        for view in range(views):
            mine, theirs = vectors[own, view], vectors[other, views - 1 - view]
            same = opposed = np.float32(0)
            for axis in range(1, width):
                same += (mine[axis] - theirs[axis]) ** 2
                opposed += (mine[axis] + theirs[axis]) ** 2
            # Coordinate 0 is a length, which a change of sign leaves alone.
            square = (mine[0] - theirs[0]) ** 2 + (min(same, opposed) if mirrored else same)
            least = min(least, square)
        squares[other] = least
