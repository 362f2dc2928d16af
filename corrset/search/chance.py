"""The chance level: what the search finds in surrogates, whose series are unrelated."""

import numpy as np
from scipy import special

from corrset import limits
from corrset.cache import Cache
from corrset.compute import thread_map
from corrset.progress import Progress
from corrset.search.constraints import Constraints
from corrset.search.deadline import Deadline
from corrset.search.exact.search import ExactSearch
from corrset.search.ledger import Ledger
from corrset.search.query import Query
from corrset.search.results import Chance
from corrset.search.screening.sketch import sketch_rows
from corrset.search.similarity.levels import ONE, TOLERANCE, chunks, unit_rows
from corrset.search.surrogates import PRESERVED, Scramble, scrambles_for

SURROGATES = 8
CONFIDENCE = 0.99


def chance_level(searched: Ledger, query: Query, observed: float, progress: Progress) -> Chance:
    """Search surrogates of the series that the ledger allows, under the same similarity."""
    k, seed, similarity, rows = query.k, query.seed, searched.pairs.similarity, searched.pairs.rows
    runs = list(chunks(rows, np.flatnonzero(searched.allowed)))
    units = thread_map(lambda run: unit_rows(rows, run).astype(np.float32), runs)

    scrambles = scrambles_for(np.vstack(units))
    total = SURROGATES + len(scrambles) - 1

    def search(scramble: Scramble, number: int) -> float:
        progress("Searching surrogates", number, total)
        seeded = [(part, np.random.default_rng([seed, number, n])) for n, part in enumerate(units)]
        surrogate = sketch_rows(np.vstack(thread_map(lambda job: scramble(*job), seeded)))
        ledger = Ledger(
            similarity.pairs(surrogate), Constraints(), np.empty(0, np.int64), surrogate.usable()
        )
        warm, deadline = Cache(limits.WARM_BYTES.maximum), Deadline(query.time_limit / total)
        ExactSearch(ledger, warm, deadline, patient=False).attempt(k, -ONE)
        return ledger.best(k, -ONE).level / ONE

    trials = {scramble: search(scramble, number) for number, scramble in enumerate(scrambles)}
    strictest = max(trials, key=lambda scramble: trials[scramble])
    values = [trials[strictest], *(search(strictest, n) for n in range(len(trials), total))]
    return Chance(k, _prediction_bound(values), observed, tuple(values), PRESERVED[strictest])


def _prediction_bound(values: list[float]) -> float:
    """Student's bound for one more value, on Fisher's scale, where they are close to normal."""
    scores = np.arctanh(np.clip(values, TOLERANCE - 1, 1 - TOLERANCE))
    spread = scores.std(ddof=1) * np.sqrt(1 + 1 / len(scores))
    bound = np.tanh(scores.mean() + special.stdtrit(len(scores) - 1, CONFIDENCE) * spread)
    return max(float(bound), *values)
