"""What is known about a series beside its values, for the tables that results give."""

import numpy as np
import pandas as pd

from corrset.collection import Array, Collection


def with_metadata(frame: pd.DataFrame, collection: Collection) -> pd.DataFrame:
    """`frame`, which is indexed by position, with each series' metadata beside it."""
    if not len(collection.metadata):
        return frame
    facts = collection.metadata.iloc[frame.index].set_axis(frame.index)
    return frame.join(facts.rename(columns={name: f"{name}_metadata" for name in frame}))


def reasons_left_out(collection: Collection, usable: Array) -> pd.Series:
    """By position, why each series that is not `usable` was left out."""
    positions = np.flatnonzero(~usable)
    reasons = dict.fromkeys(collection.ids[positions], "Series left out")
    for note in collection.notes:
        # A note that also names usable series tells of a repair, which left nothing out.
        if all(name in reasons for name in note.ids):
            reasons |= dict.fromkeys(note.ids, note.kind)
    return pd.Series(list(reasons.values()), positions, dtype="str")
