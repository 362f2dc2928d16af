"""What an index holds and keeps warm, and how a query reaches its ledger and its search."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from corrset import limits
from corrset.atlas.atlases import Atlases
from corrset.atlas.columns import is_chosen_by_shape
from corrset.cache import Cache
from corrset.collection import Collection, Prepared
from corrset.compute import one_blas_thread
from corrset.errors import CorrsetError, within_memory
from corrset.inplace import HeldRows
from corrset.search.answers import Answering
from corrset.search.constraints import Constraints
from corrset.search.deadline import Deadline
from corrset.search.exact.search import ExactSearch
from corrset.search.greedy.search import GreedySearch
from corrset.search.ledger import Ledger
from corrset.search.names import Names
from corrset.search.query import Query
from corrset.search.screening.sketch import Sketch, sketch_rows
from corrset.search.similarity.choice import similarity_of


class Engine:
    """`prepared` is what was made of the caller's data, which is `given`."""

    def __init__(self, prepared: Prepared, given: Collection) -> None:
        if prepared.rows.shape[1] < 2:
            raise CorrsetError(f"{given.name}: a correlation needs at least 2 values a series.")
        self.held = HeldRows(prepared.rows, given.name, is_private=not _borrows(prepared, given))
        self.sketch = sketch_rows(self.held.rows)
        self.usable = self.sketch.usable()
        self.collection = _naming_left_out(prepared, self.sketch)
        if (count := len(self.sketch.positions)) < 2:
            notes = "".join(f" {note}." for note in self.collection.notes)
            raise CorrsetError(f"{given.name}: a search needs 2 usable series, not {count}.{notes}")
        self.warm = Cache(limits.WARM_BYTES.maximum)
        self.atlases = Atlases(self.collection, self.held, self.usable, self.warm)
        self.greedy = GreedySearch(self.sketch, self.warm)

    @property
    def nbytes(self) -> int:
        rows = 0 if self.held.is_mapped else self.held.rows.nbytes
        return rows + self.sketch.vectors.nbytes + self.warm.nbytes

    @contextmanager
    def working(self) -> Iterator[None]:
        with one_blas_thread(), within_memory():
            self.held.verify()
            yield
            self.held.verify(in_full=False)

    def names(self) -> Names:
        return self.warm.get_or_make("names", lambda: Names(self.collection))

    def answering(self, query: Query, constraints: Constraints | None = None) -> Answering:
        if is_chosen_by_shape(query.where):
            # Making the atlas must not use up the time that the proof is given.
            self.atlases.get(resolution=1)
        deadline = Deadline(query.time_limit)
        return Answering(self.collection, self.ledger(query, constraints), query, deadline)

    def search(self, answering: Answering) -> ExactSearch:
        # Keeping the ledger again counts what the last search added to it.
        ledger = answering.ledger
        self.warm.keep(ledger.key, ledger)
        return ExactSearch(ledger, self.warm, answering.deadline, self.greedy.warm_starts)

    def ledger(self, query: Query, constraints: Constraints | None = None) -> Ledger:
        """The ledger of `query`, under its own constraints unless others are given."""
        constraints = constraints or Constraints.of(query)
        similarity = similarity_of(query, self.collection)

        def make() -> Ledger:
            allowed = self.atlases.allowed(constraints)
            pins = constraints.pins(self.collection, self.usable, allowed)
            warm = (other.pairs for other in self.warm.every(Ledger))
            pairs = next((each for each in warm if each.similarity == similarity), None)
            return Ledger(pairs or similarity.pairs(self.sketch), constraints, pins, allowed)

        return self.warm.get_or_make((similarity, constraints), make)


def _borrows(prepared: Prepared, given: Collection) -> bool:
    """Whether preparing kept the caller's own values as the rows."""
    theirs = [given.rows, given.readings and given.readings.values]
    return any(each is not None and np.may_share_memory(prepared.rows, each) for each in theirs)


def _naming_left_out(prepared: Prepared, sketch: Sketch) -> Prepared:
    """Preparation names the rows that it empties; the rest of the unusable ones are named here."""
    emptied = np.array([np.isnan(sketch.rows[row]).all() for row in sketch.not_finite], bool)
    notes = (
        prepared.naming("Series left out as constant", sketch.flat),
        prepared.naming("Series left out as not finite", sketch.not_finite[~emptied]),
    )
    new = (note for note in notes if note not in prepared.notes)
    return replace(prepared, rows=sketch.rows).noting(*new)
