"""The best level at every size.

Sizes go in bands. A set that is best anywhere in a band has at least the band's smallest size and
reaches the level of its largest, so one screening leaves few series for all the band's proofs.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from math import sqrt

import numpy as np

from corrset.collection import Array
from corrset.compute import CORES
from corrset.progress import Progress
from corrset.search.deadline import OutOfTimeError
from corrset.search.exact.decision import possible_members
from corrset.search.exact.search import ExactSearch
from corrset.search.ledger import Candidate, Ledger
from corrset.search.results import Frontier
from corrset.search.similarity.levels import ONE, SATURATED

BAND_SHARE = 0.03
AFTER_HARD = 0.7
NARROW_ENOUGH = 2_000


def trace_frontier(search: ExactSearch, k_max: int, progress: Progress) -> Frontier:
    ledger, deadline = search.ledger, search.deadline
    sizes = range(max(2, len(ledger.pins)), min(k_max, ledger.count) + 1)
    quick = search.impatient()

    def report(_: str) -> None:
        progress("Tracing the frontier", int(_table(ledger, sizes)["proven"].sum()), len(sizes))

    deadline.report = report
    # A proof costs about k, so these runs of sizes cost about the same.
    cuts = [round(len(sizes) * sqrt(core / CORES)) for core in range(CORES + 1)]
    runs = [sizes[start:stop] for start, stop in pairwise(cuts) if start < stop]
    with suppress(OutOfTimeError):
        if sizes:
            quick.prove(sizes[-1], -ONE)
        deadline.map("Tracing", partial(_prove_downwards, quick), runs)
        # Hard proofs come last, so that they cannot use up the time of the easy ones.
        for k in sizes:
            search.prove(k, -ONE)
    _fill_by_trimming(ledger, sizes)
    return _table(ledger, sizes)


def _prove_downwards(search: ExactSearch, sizes: range) -> None:
    """Sizes near a hard one are hard too, so they are skipped."""
    while sizes:
        band = sizes[-3 - int(BAND_SHARE * sizes[-1]) :]
        end = band.start if _prove_band(search, band) else int(band.start * AFTER_HARD)
        sizes = range(sizes.start, end)


def _prove_band(search: ExactSearch, band: range) -> bool:
    ledger = search.ledger
    larger = ledger.best(band.stop, -ONE)
    level = larger.level
    if larger.size < band.stop or level >= min(SATURATED, ledger.ceilings[band.start]):
        return all(search.prove(k, -ONE) for k in reversed(band))
    graph = search.graphs.holding(band.start, level, fewer=0.5)
    vertices = possible_members(graph, band.start, max(level, graph.floor))
    if len(vertices) <= NARROW_ENOUGH:
        graph = graph.narrowed(vertices, max(level, graph.floor), band.start - 1)
    return all(search.prove_in(graph, k) for k in reversed(band))


def _fill_by_trimming(ledger: Ledger, sizes: range) -> None:
    """Offer the sizes that there was no time for a larger set, less its weakest members."""
    trimmed: Iterator[Candidate] = iter(())
    for k in reversed(sizes):
        known, offered = ledger.found.get(k), next(trimmed, None) if _is_open(ledger, k) else None
        if offered and (known is None or known.level < offered.level):
            ledger.record(offered)
        elif known:
            trimmed = _trimmings(ledger, known.members)


def _is_open(ledger: Ledger, k: int) -> bool:
    return k not in ledger.found or not ledger.is_settled(ledger.found[k])


def _trimmings(ledger: Ledger, members: Array) -> Iterator[Candidate]:
    levels = ledger.pairs.levels_within(members)
    kept, weakest = np.ones(len(members), np.bool_), levels.min(axis=1)
    free = ~np.isin(members, ledger.pins)
    while True:
        dropped = np.where(kept & free, weakest, 2 * ONE).argmin()
        changed = levels[dropped] == weakest
        kept[dropped], levels[:, dropped] = False, ONE
        weakest[changed] = levels[changed].min(axis=1)
        yield Candidate(members[kept], int(weakest[kept].min()))


def _table(ledger: Ledger, sizes: range) -> Frontier:
    known = [ledger.found.get(k, ledger.seed) for k in sizes]
    own: Array = np.array(
        [s.level if s.size == k else -ONE for k, s in zip(sizes, known, strict=True)]
    )
    # Any part of a set is at least as tight as the whole.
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
