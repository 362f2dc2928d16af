"""Turn any collection into rows of one length."""

from typing import Any

from corrset.collection import Collection
from corrset.prepare.options import PrepareOptions
from corrset.prepare.samples import even_rows
from corrset.progress import Progress, silent


def prepare(collection: Collection, *, progress: Progress = silent, **options: Any) -> Collection:
    """The collection with `rows` and `preparation` set; `options` are PrepareOptions' fields."""
    chosen = PrepareOptions(**options)
    if collection.preparation is not None and chosen == PrepareOptions():
        return collection
    return even_rows(collection, chosen)
