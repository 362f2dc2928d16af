"""Which series and which times to keep, when not all series cover all times."""

import numpy as np

from corrset.collection import Array
from corrset.errors import CorrsetError, option
from corrset.prepare.allocation import FEWEST_READINGS

# Where each value of a row came from.
MISSING, READ, INTERPOLATED = 0, 1, 2
# The shared times are never cut below this share of what a typical series covers.
LEAST_SHARED = 0.25


def best_overlap(origins: Array, place: str) -> tuple[Array, Array]:
    """Which series to keep, and the columns that all of them cover.

    Each series kept may cost the others columns. The choice maximises series × √columns, since
    the precision of a correlation grows with the root of its length.
    """
    covered = origins != MISSING
    popularity = covered.sum(axis=0)
    agreement = np.einsum("ij,j->i", covered, popularity * (popularity > 1))
    fewest = LEAST_SHARED * np.median(covered.sum(axis=1))
    columns = np.ones(origins.shape[1], bool)
    taken, best, best_columns = 0, 0.0, columns
    for series in np.argsort(-agreement, kind="stable"):
        shared = columns & covered[series]
        if np.count_nonzero(shared & (origins[series] == READ)) < FEWEST_READINGS:
            continue
        if taken >= 2 and np.count_nonzero(shared) < min(fewest, np.count_nonzero(columns)):
            continue
        taken, columns = taken + 1, shared
        worth = taken * np.sqrt(np.count_nonzero(columns))
        if worth > best and taken >= min(2, len(origins)):
            best, best_columns = worth, columns
    if not best:
        raise CorrsetError(
            f"{place}: no two series share {FEWEST_READINGS} times. Check their dates and time "
            f"zones, or raise {option('max_gap')}."
        )
    # Every series that covers the chosen columns comes at no cost.
    chosen = origins.compress(best_columns, axis=1)
    kept = chosen.all(axis=1) & ((chosen == READ).sum(axis=1) >= FEWEST_READINGS)
    return kept, best_columns
