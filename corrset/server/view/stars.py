"""The state of the check of a star's period, and the starting θ for outbursts."""

from typing import Any

import numpy as np

from corrset.collection import Collection, Prepared
from corrset.server.view.fields import State, Text, field

SAMPLED_ROWS = 300


class StarsState(State):
    """`trial` is a number of days, or a name such as "twice". None tries the chosen period."""

    check_period: bool = False
    trial: Text | None = field(None, reset_by=("member", "group", "prepare"))

    @staticmethod
    def suited_to(collection: Collection) -> dict[str, Any]:
        """Aligned outbursts are all alike, so θ starts near the correlation of the median pair."""
        if not isinstance(collection, Prepared) or collection.preparation.axis_kind != "peak":
            return {}
        usable = np.flatnonzero(np.isfinite(collection.rows[:, 0]))
        rows = collection.rows[usable[:: 1 + len(usable) // SAMPLED_ROWS]]
        pairs = np.atleast_2d(np.corrcoef(rows))[np.triu_indices(len(rows), 1)]
        if not len(pairs):
            return {}
        return {"theta": round(1 - float(f"{1 - np.median(pairs):.1g}"), 8)}
