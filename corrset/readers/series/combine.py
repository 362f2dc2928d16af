"""What several tables hold, as one Collection."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from corrset.collection import Collection, Prepared
from corrset.errors import CorrsetError
from corrset.notes import Note, merged
from corrset.readers.options import ReadOptions
from corrset.readers.series.collect import collect
from corrset.readers.series.layout import Part
from corrset.readers.series.timed import Points
from corrset.readers.series.untimed import stack

CLOCKS = {"number": "numbers for times", "datetime": "dates", "days": "light curves"}


def kind_of_part(part: Part) -> str:
    """Parts of one kind can be combined."""
    if isinstance(part, Points):
        return CLOCKS[part.time_kind]
    return "prepared series" if isinstance(part, Prepared) else "no times"


def combine(parts: Sequence[Part], options: ReadOptions, notes: Iterable[Note] = ()) -> Collection:
    """Parts of one kind as one collection, with notes of the same text added up."""
    rows = [part for part in parts if isinstance(part, Collection)]
    if rows and isinstance(rows[0], Prepared):
        if len(rows) > 1:
            raise CorrsetError("prepared files cannot be joined. Prepare their sources together.")
        return rows[0].noting(*notes)
    found = stack(rows) if rows else collect([p for p in parts if isinstance(p, Points)])
    quantity: Any = options.quantity if rows and options.quantity else found.quantity
    return replace(found, notes=merged([*notes, *found.notes]), quantity=quantity)
