"""What several tables hold, as one Collection."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from corrset.collection import Collection, Note
from corrset.errors import CorrsetError
from corrset.readers.options import ReadOptions
from corrset.readers.series.collect import collect
from corrset.readers.series.layout import Part
from corrset.readers.series.timed import Points
from corrset.readers.series.untimed import stack

CLOCKS = {"number": "numbers for times", "datetime": "dates", "days": "light curves"}


def kind_of_part(part: Part) -> str:
    """Parts of one kind can be combined."""
    if isinstance(part, Points):
        return CLOCKS[part.clock]
    return "no times" if part.preparation is None else "prepared series"


def combine(parts: Sequence[Part], options: ReadOptions, notes: Iterable[Note] = ()) -> Collection:
    """Parts of one kind as one collection, with notes of the same text added up."""
    rows = [part for part in parts if isinstance(part, Collection)]
    if rows and rows[0].preparation is not None:
        if len(rows) > 1:
            raise CorrsetError("prepared files cannot be joined. Prepare their sources together.")
        return rows[0].noting(*notes)
    found = stack(rows) if rows else collect([p for p in parts if isinstance(p, Points)])
    quantity: Any = options.quantity if rows and options.quantity else found.quantity
    return replace(found, notes=added_up([*notes, *found.notes]), quantity=quantity)


def added_up(notes: list[Note]) -> tuple[Note, ...]:
    """Notes of the same text as one, without those that count nothing."""
    alike = defaultdict[str, list[Note]](list)
    for note in notes:
        if note.count != 0:
            alike[note.text].append(note)
    return tuple(
        Note(
            text,
            sum(note.count or 0 for note in same) or None,
            tuple(dict.fromkeys(name for note in same for name in note.ids)),
        )
        for text, same in alike.items()
    )
