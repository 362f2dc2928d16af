"""From the ids that a user pins or excludes to rows, with a message when that cannot be."""

import numpy as np

from corrset.collection import Array, Collection
from corrset.errors import CorrsetError
from corrset.search.correlations import ONE, level_of, levels_within
from corrset.search.ledger import Ledger
from corrset.search.results import format_correlation


def positions_of(collection: Collection, ids: tuple[str, ...]) -> Array:
    if not ids:
        return np.empty(0, np.int64)
    positions: Array = collection.ids.get_indexer(ids)
    if (positions < 0).any():
        raise CorrsetError(
            f"{collection.name} has no series with the id {ids[positions.argmin()]!r}; "
            f"its ids look like {collection.ids[0]!r}."
        )
    return np.sort(positions)


def check_pins(collection: Collection, ledger: Ledger, theta: float) -> None:
    """Refuse pins that no set at `theta` can hold."""
    pins = ledger.pins
    if ledger.seed.level < level_of(theta):
        levels = levels_within(ledger.sketch.rows, pins, ledger.absolute)
        first, second = collection.ids[pins[list(np.unravel_index(levels.argmin(), levels.shape))]]
        raise CorrsetError(
            f"The pinned series {first!r} and {second!r} correlate at only "
            f"{format_correlation(levels.min() / ONE)}, below θ = {theta:.7g}. "
            "Unpin one of them, or lower θ."
        )
