"""The results of the Groups tab: the set on show, and what surrounds it."""

from dataclasses import dataclass, replace

from corrset import limits
from corrset.collection import Array
from corrset.search.index import Index
from corrset.search.query import Query
from corrset.search.results import Answer, Chance, CorrelatedSet, Frontier, Groups
from corrset.server.jobs import Job, Pending
from corrset.server.results import Results
from corrset.server.view import View

FRONTIER_SIZES = 200
BUCKETS_KEPT = 100
# What is worked out unasked beside the answer gets less time than the answer.
FRONTIER_SECONDS = 20.0
GROUP_SECONDS = 10.0


@dataclass(frozen=True)
class Hashing:
    """What Greedy-L+ finds at one m, and the sizes of its largest buckets."""

    m: int
    answer: Answer
    sizes: Array
    buckets: int


def question(view: View) -> Query:
    """The view's query. An exact one leaves m out, so that moving m does not disturb a proof."""
    unhashed = view.query_ignoring("m", "seed")
    return unhashed if unhashed.method == "exact" else view.query


def shows_later_group(view: View) -> bool:
    """Groups are found by the exact search with nothing pinned. Otherwise the best set is shown."""
    query = question(view)
    return view.group > 0 and query.method == "exact" and not query.include


def found(results: Results) -> CorrelatedSet:
    """The set on show: the best one, or the chosen one of the distinct groups."""
    index, view = results.index(), results.view
    if shows_later_group(view) and (distinct := grouping(results)):
        return distinct[min(view.group, len(distinct) - 1)]
    return index.restore(results.kept("Searching", _find, index, question(view)))


def found_so_far(results: Results) -> CorrelatedSet:
    """The set on show or, during a long proof, the best set yet."""
    try:
        return found(results)
    except Pending as pending:
        if not isinstance(pending.job.partial, CorrelatedSet):
            raise
        results.is_provisional = True
        return pending.job.partial


def hashing(results: Results) -> Hashing:
    query = results.view.query_ignoring("method", "time_limit").but(method="greedy-l+")
    return results.kept("Hashing", _hash, results.index(), query)


def frontier(results: Results) -> Frontier:
    return results.kept(
        "Tracing the frontier", _trace, results.index(), frontier_query(results.view)
    )


def frontier_query(view: View) -> Query:
    query = view.query_for("frontier")
    return query.but(time_limit=min(query.time_limit, FRONTIER_SECONDS))


def grouping(results: Results) -> Groups:
    query, count = group_query(results.view), results.view.group_count
    return results.kept("Finding other groups", _group, results.index(), query, count)


def group_query(view: View) -> Query:
    query = view.query_for("groups")
    return query.but(time_limit=min(query.time_limit, GROUP_SECONDS))


def chance(results: Results) -> Chance | None:
    """How the set on show compares with chance; None if it is empty or the data too large."""
    index, shown = results.index(), found(results)
    is_large = len(index) * index.collection.rows.shape[1] > limits.CHANCE_VALUES.maximum
    if not len(shown) or (is_large and not index.collection.is_aligned):
        return None

    def test(index: Index, size: int, query: Query, progress: Job) -> Chance:
        return index.chance(shown, seed=query.seed, time_limit=query.time_limit, progress=progress)

    # What chance reaches is the same for every set of one size, so only the size is in the key.
    query = results.view.query_for("chance")
    known = results.kept("Testing against chance", test, index, len(shown), query)
    return replace(known, observed=shown.min_correlation) if known.k == len(shown) else known


def _find(index: Index, query: Query, progress: Job) -> Answer:
    return index.find(**query.keywords(), watch=progress.show).answer


def _hash(index: Index, query: Query, progress: Job) -> Hashing:
    m = query.m or index.default_m(query.theta, query.seed)
    sizes = index.bucket_sizes(**query.but(m=m).keywords("buckets"))
    return Hashing(
        m, _find(index, query.but(m=m), progress), sizes[:BUCKETS_KEPT].copy(), len(sizes)
    )


def _trace(index: Index, query: Query, progress: Job) -> Frontier:
    sizes = min(FRONTIER_SIZES, len(index))
    return index.frontier(sizes, **query.keywords("frontier"), progress=progress)


def _group(index: Index, query: Query, count: int, progress: Job) -> Groups:
    return index.groups(**query.keywords("groups"), count=count, progress=progress)
