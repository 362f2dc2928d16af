"""The best level at every size. Each size starts from its neighbour's set, in a shared graph."""

from contextlib import suppress

import numpy as np

from corrset.progress import Progress
from corrset.search.correlations import ONE
from corrset.search.deadline import OutOfTimeError
from corrset.search.exact import SATURATED, ExactSearch
from corrset.search.results import Frontier


def trace_frontier(search: ExactSearch, k_max: int, progress: Progress) -> Frontier:
    ledger = search.ledger
    sizes = np.arange(max(2, len(ledger.pins)), min(k_max, ledger.count) + 1)

    def report(done: int, total: int) -> None:
        progress("Tracing the frontier", done, total)
        search.deadline.report = lambda _: report(done, total)

    quick = ExactSearch(ledger, search.warm, search.deadline, patient=False)
    with suppress(OutOfTimeError):
        # The largest set comes first, since it gives every smaller size a value. Hard proofs
        # come last, so that they cannot use up the time of the easy ones.
        hard = []
        for done, k in enumerate(sizes[::-1].tolist()):
            report(done, len(sizes))
            if not quick.prove(k, -ONE):
                hard.append(k)
        for done, k in enumerate(reversed(hard), len(sizes) - len(hard)):
            report(done, len(sizes))
            search.prove(k, -ONE)

    found = [ledger.best(k, -ONE) for k in sizes.tolist()]
    own = np.array(
        [best.level if best.size == k else -ONE for k, best in zip(sizes, found, strict=True)]
    )
    levels = np.maximum.accumulate(own[::-1])[::-1]
    ceilings = ledger.ceilings[sizes]
    proven = (ceilings <= levels) | (levels >= SATURATED)
    return Frontier(
        {
            "k": sizes,
            "min_correlation": levels / ONE,
            "upper_bound": np.where(proven, levels, np.minimum(ONE, ceilings + 1)) / ONE,
            "proven": proven,
        }
    )
