"""What was dropped, merged, filled or assumed on the way to a result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

NAMES_SHOWN = 5


@dataclass(frozen=True)
class Note:
    """One kind of event, how often it happened, and the series that it happened to.

    `kind` is a label that reads well before any count, such as "Readings dropped".
    """

    kind: str
    count: int | None = None
    ids: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.count is None:
            return f"{self.kind}: {first_names(self.ids)}" if self.ids else self.kind
        counted = f"{self.kind}: {self.count:,}"
        return f"{counted} ({first_names(self.ids)})" if self.ids else counted


def first_names(names: Sequence[str], most: int = NAMES_SHOWN) -> str:
    """The first few names, and how many more there are."""
    hidden = len(names) - most
    return ", ".join(names[:most]) + (f" and {hidden:,} more" if hidden > 0 else "")


def merged(notes: Iterable[Note]) -> tuple[Note, ...]:
    """One note of each kind, with its counts added up. Notes that count nothing are left out."""
    by_kind = defaultdict[str, list[Note]](list)
    for note in notes:
        if note.count != 0:
            by_kind[note.kind].append(note)
    return tuple(
        Note(
            kind,
            sum(note.count or 0 for note in same) or None,
            tuple(dict.fromkeys(name for note in same for name in note.ids)),
        )
        for kind, same in by_kind.items()
    )
