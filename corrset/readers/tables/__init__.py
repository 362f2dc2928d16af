"""Named columns, and their cells as numbers, labels and times."""

from corrset.readers.tables.cells import kind_of_cell
from corrset.readers.tables.names import has_word, key
from corrset.readers.tables.table import Table, choose, listed, numbered

__all__ = ["Table", "choose", "has_word", "key", "kind_of_cell", "listed", "numbered"]
