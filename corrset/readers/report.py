"""What was understood about a data set, in words."""

import numpy as np

from corrset.collection import Collection, Prepared
from corrset.notes import Note
from corrset.readers.clock import time_text


def describe(collection: Collection) -> list[str | Note]:
    """The layout, the series and their span, a line each. `collection.notes` has the rest."""
    lines: list[str | Note] = [collection.understood] if collection.understood else []
    lines.append(Note("Series", len(collection), tuple(collection.ids)))
    if (readings := collection.readings) is not None and len(readings.times):
        counts = np.diff(readings.offsets)
        fewest, most = counts.min(), counts.max()
        each = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
        lines.append(f"{counts.sum():,} readings, {each} a series")
        first, last = (time_text(collection, end(readings.times)) for end in (np.min, np.max))
        lines.append(f"From {first} to {last}{' (days)' if collection.time_kind == 'days' else ''}")
        if readings.bands is not None:
            lines.append(f"Bands: {', '.join(map(str, readings.bands.categories))}")
    if collection.rows is not None:
        lines.append(f"{collection.rows.shape[1]:,} samples a series")
    if collection.quantity != "value":
        lines.append(f"Quantity: {collection.quantity}")
    if isinstance(collection, Prepared):
        lines.append(f"Prepared: {collection.preparation.description}")
    if len(collection.metadata.columns):
        lines.append(f"Metadata: {', '.join(map(str, collection.metadata.columns))}")
    return lines
