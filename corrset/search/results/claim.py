"""A search's outcome, and the one place where it is put into words."""

from dataclasses import dataclass, field
from math import ceil, floor, isfinite, log10

from corrset.collection import Prepared
from corrset.notes import first_names
from corrset.search.query import Query
from corrset.search.similarity.levels import TOLERANCE
from corrset.search.similarity.plain import Similarity

NAMED_IDS = 3


def format_correlation(value: float, *, up: bool = False) -> str:
    """Three digits of the distance from 1, since real answers differ only there.

    It is rounded down, or `up` for a bound, so that "at least" and "at most" stay true.
    """
    if not isfinite(value):
        return "–"
    digits = min(7, 2 + ceil(-log10(min(0.5, max(1 - value, TOLERANCE)))))
    scaled = round(value * 10**digits, 2 if digits < 7 else 0)
    return f"{(ceil(scaled) if up else floor(scaled)) / 10**digits:.{digits}f}"


@dataclass(frozen=True)
class Answer:
    """A search's outcome in plain values, small enough to cache.

    `upper_bound` holds for every set of this size, or for every pair when there are no members.
    `best_pair` is given when no pair was found to reach θ. `searched` counts the series that
    could have been members, and `shifts` are the members' lags in samples.
    """

    query: Query
    similarity: Similarity
    searched: int
    earlier_groups: int
    upper_bound: float
    proven: bool
    members: tuple[int, ...] = ()
    signs: tuple[int, ...] = ()
    shifts: tuple[int, ...] = ()
    min_correlation: float = float("nan")
    best_pair: float | None = None
    seconds: float = field(default=0, compare=False)
    stage: str = field(default="", compare=False)


@dataclass(frozen=True)
class Claim:
    """What a result asserts. The `finding` and the `verdict` hold only under the `conditions`."""

    finding: str
    verdict: str
    conditions: tuple[str, ...]
    proven: bool

    def __str__(self) -> str:
        return f"{self.finding} · {self.verdict} {', '.join(self.conditions)}".rstrip()


def claim_of(answer: Answer, collection: Prepared) -> Claim:
    conditions = _conditions(answer)
    return Claim(
        _finding(answer, collection, bool(conditions)), _verdict(answer), conditions, answer.proven
    )


def _finding(answer: Answer, collection: Prepared, is_conditional: bool) -> str:
    """It keeps what is proven impossible apart from what was merely not found."""
    query, size = answer.query, len(answer.members)
    rho = "|ρ|" if query.absolute else "ρ"

    def none(what: str) -> str:
        what += " under these conditions" * is_conditional
        lacking = f"no {what}" if answer.proven else f"found no {what} that"
        return f"{lacking} reaches θ = {query.theta:.7g}"

    if not size:
        words = none("pair")[0].upper() + none("pair")[1:]
        if answer.best_pair is None:
            return words
        return f"{words}; the best pair has {rho} = {format_correlation(answer.best_pair)}"
    among = f"{answer.searched:,} {collection.noun}"
    if answer.searched < len(collection):
        among += f" searched ({len(collection):,} in all)"
    words = f"{size:,} of {among}, every pair {rho} ≥ {format_correlation(answer.min_correlation)}"
    return words if size == query.k else f"{words} · {none(f'set of {size + 1:,}')}"


def _verdict(answer: Answer) -> str:
    if answer.proven:
        return "proven best" if answer.members else "proven"
    if answer.query.method != "exact":
        return f"{answer.query.method}, not proven"
    if answer.upper_bound < 1:
        return f"not proven, at most {format_correlation(answer.upper_bound, up=True)}"
    return "not proven"


def _conditions(answer: Answer) -> tuple[str, ...]:
    query, earlier = answer.query, answer.earlier_groups
    groups = "group 1" if earlier == 1 else f"groups 1 to {earlier}"
    stated = {
        f"with {first_names(query.include, NAMED_IDS)} pinned": query.include,
        f"without {first_names(query.exclude, NAMED_IDS)}": query.exclude,
        f"where {' and '.join(each.words for each in query.where)}": query.where,
        f"apart from the series like {groups}": earlier,
    }
    return (*(words for words, applies in stated.items() if applies), *answer.similarity.conditions)
