"""The chance level: what the search finds in surrogates, whose series are unrelated."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import special

from corrset import limits
from corrset.cache import Cache
from corrset.collection import Array, Prepared
from corrset.compute import thread_map
from corrset.progress import Progress
from corrset.search.chance.surrogates import Kind, Surrogates
from corrset.search.constraints import Constraints
from corrset.search.deadline import Deadline
from corrset.search.exact.search import ExactSearch
from corrset.search.ledger import Ledger
from corrset.search.query import Query
from corrset.search.results import Chance
from corrset.search.screening.sketch import sketch_rows
from corrset.search.similarity.levels import ONE, TOLERANCE, chunks, unit_rows
from corrset.search.similarity.plain import Similarity

CONFIDENCE = 0.99
# The best set among few series varies much from one surrogate to the next, but is quickly found.
FEW_SERIES = 50
# How often each kind of surrogate is tried, and how many of the strictest are searched in all.
RUNS, RUNS_IF_FEW = (1, 8), (4, 24)


class Reached(NamedTuple):
    """The weakest correlation in the best set that a search found."""

    correlation: float
    proven: bool


def chance_level(
    prepared: Prepared, searched: Ledger, query: Query, observed: float, progress: Progress
) -> Chance:
    """Search surrogates of the series that the ledger allows, under the same similarity."""
    similarity, rows = searched.pairs.similarity, searched.pairs.rows
    runs = list(chunks(rows, np.flatnonzero(searched.allowed)))
    units = np.vstack(thread_map(lambda run: unit_rows(rows, run).astype(np.float32), runs))
    surrogates = Surrogates(units, prepared)
    kinds = surrogates.kinds(may_rotate=similarity.is_broken_by_rotation)
    trials, runs_in_all = RUNS_IF_FEW if len(units) <= FEW_SERIES else RUNS
    total, numbers = runs_in_all + trials * (len(kinds) - 1) + 1, count()

    def search(make: Callable[[list[int]], Array]) -> Reached:
        number = next(numbers)
        progress("Searching surrogates", number, total)
        seconds = query.time_limit / total
        return _best_of(make([query.seed, number]), similarity, query.k, seconds)

    def searches(kind: Kind, times: int) -> list[Reached]:
        return [search(lambda seed: surrogates.drawn(kind, seed)) for _ in range(times)]

    tried = {kind: searches(kind, trials) for kind in kinds}
    strictest = max(kinds, key=lambda kind: sum(each.correlation for each in tried[kind]))
    reached = tried[strictest] + searches(strictest, runs_in_all - trials)
    values = tuple(each.correlation for each in reached)
    # Unproven surrogates fall short of their optimum, so they are held against an equal search.
    are_exact = all(each.proven for each in reached)
    with_equal_effort = 1.0 if are_exact else search(lambda _: units).correlation
    return Chance(
        k=query.k,
        observed=observed,
        surrogates=values,
        preserved=surrogates.preserved_by(strictest),
        searched=len(units),
        cycles=surrogates.cycle_names,
        bound=_prediction_bound(values),
        with_equal_effort=with_equal_effort,
    )


def _best_of(rows: Array, similarity: Similarity, k: int, seconds: float) -> Reached:
    """A short search that starts from nothing."""
    sketch = sketch_rows(rows)
    ledger = Ledger(similarity.pairs(sketch), Constraints(), np.empty(0, np.int64), sketch.usable())
    search = ExactSearch(ledger, Cache(limits.WARM_BYTES.maximum), Deadline(seconds), patient=False)
    proven = search.attempt(k, -ONE)
    return Reached(ledger.best(k, -ONE).level / ONE, proven)


def _prediction_bound(values: tuple[float, ...]) -> float:
    """Student's bound for one more value, on Fisher's scale, where they are close to normal."""
    scores = np.arctanh(np.clip(values, TOLERANCE - 1, 1 - TOLERANCE))
    error = scores.std(ddof=1) * np.sqrt(1 + 1 / len(scores))
    bound = np.tanh(scores.mean() + special.stdtrit(len(scores) - 1, CONFIDENCE) * error)
    return max(float(bound), *values)
