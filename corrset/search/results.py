"""What the searches return."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import ceil, floor, isfinite, log10
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Array, Prepared
from corrset.search.correlations import TOLERANCE, unit_rows
from corrset.search.query import Query

NATURAL_SIZES = 3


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
    `best_pair` is given when no pair was found to reach θ.
    """

    query: Query
    members: tuple[int, ...]
    signs: tuple[int, ...]
    min_correlation: float
    upper_bound: float
    proven: bool
    seconds: float = field(compare=False)
    best_pair: float | None = None
    stage: str = field(default="", compare=False)


@dataclass(frozen=True, eq=False, repr=False)
class CorrelatedSet:
    """Series that all correlate with each other."""

    collection: Prepared
    answer: Answer

    @property
    def query(self) -> Query:
        return self.answer.query

    @property
    def members(self) -> Array:
        """Positions in the input, ascending."""
        return np.array(self.answer.members, dtype=np.int64)

    @property
    def ids(self) -> list[str]:
        return list(self.collection.ids[self.members])

    @property
    def signs(self) -> Array:
        """-1 for the members that run against the rest in an absolute search, otherwise 1."""
        return np.array(self.answer.signs, dtype=np.int64)

    @property
    def min_correlation(self) -> float:
        """The weakest correlation of any two members; NaN when there are none."""
        return self.answer.min_correlation

    @property
    def upper_bound(self) -> float:
        """No set of this size has a higher `min_correlation`."""
        return self.answer.upper_bound

    @property
    def proven(self) -> bool:
        """Whether it is proven that no set is larger, or better by more than 1e-6."""
        return self.answer.proven

    @property
    def seconds(self) -> float:
        return self.answer.seconds

    @property
    def summary(self) -> str:
        """The answer in words, keeping what is impossible apart from what was not found."""
        query = self.query
        rho = "|ρ|" if query.absolute else "ρ"
        none = "no {} reaches" if self.proven else "found no {} that reaches"
        if not len(self):
            words = f"{none.format('pair').capitalize()} θ = {query.theta:.7g}"
            if self.answer.best_pair is None:
                return words
            return f"{words}; the best pair has {rho} = {format_correlation(self.answer.best_pair)}"
        parts = [
            f"{len(self):,} of {len(self.collection):,} series, "
            f"every pair {rho} ≥ {format_correlation(self.min_correlation)}"
        ]
        if len(self) < query.k:
            parts.append(f"{none.format(f'set of {len(self) + 1:,}')} θ = {query.theta:.7g}")
        if self.proven:
            parts.append("proven best")
        elif query.method != "exact":
            parts.append(f"{query.method}, not proven")
        elif self.upper_bound < 1:
            parts.append(f"not proven, at most {format_correlation(self.upper_bound, up=True)}")
        else:
            parts.append("not proven")
        return " · ".join(parts)

    def __len__(self) -> int:
        return len(self.answer.members)

    def __repr__(self) -> str:
        return f"<CorrelatedSet: {self.summary}>"

    def shapes(self) -> Array:
        """The members' rows with mean 0 and deviation 1, each multiplied by its sign."""
        units = unit_rows(self.collection.rows, self.members)
        return np.asarray(units * (self.signs[:, None] * np.sqrt(units.shape[1])))

    def to_frame(self) -> pd.DataFrame:
        """One row a member: how well it fits, which member it copies if any, and its metadata."""
        shapes = self.shapes()
        correlations = np.clip(shapes @ shapes.T / shapes.shape[1], -1, 1)
        if self.query.absolute:
            correlations = np.abs(correlations)
        ids = self.ids
        originals = [int(np.argmax(row >= 1 - TOLERANCE)) for row in correlations]
        frame = pd.DataFrame(
            {
                "id": pd.array(ids, dtype="str"),
                "member": self.members,
                "min_correlation": correlations.min(axis=1, initial=1),
                "mean_correlation": (correlations.sum(axis=1) - 1) / max(len(ids) - 1, 1),
                "sign": self.signs,
                "duplicate_of": pd.array(
                    [ids[first] if first < own else None for own, first in enumerate(originals)],
                    dtype="str",
                ),
            }
        )
        metadata = self.collection.metadata
        if not len(metadata):
            return frame
        renamed = metadata.iloc[self.members].rename(columns={c: f"{c}_metadata" for c in frame})
        return frame.join(renamed.reset_index(drop=True))

    def plot(self) -> Any:
        """A plotly figure of the members, overlaid, and their mean."""
        from corrset.plots.curves import curves_figure

        return curves_figure(self)


class Frontier(pd.DataFrame):  # type: ignore[misc]
    """The best minimum correlation at each size: k, min_correlation, upper_bound, proven."""

    @property
    def natural_sizes(self) -> list[int]:
        """Sizes after which the curve drops far more than it does nearby, largest drop first."""
        gaps = np.log(1 - self["min_correlation"] + 100 * TOLERANCE)
        drops = gaps.diff().shift(-1)[self["k"] > 2]
        usual = drops.rolling(15, center=True, min_periods=1).median()
        # A smooth curve falls by about 1/k a step, so small k needs a larger drop to stand out.
        marked = drops[drops > np.maximum(6 * usual, 0.03 + 3 / self["k"][drops.index])]
        return [int(k) for k in self.loc[marked.nlargest(NATURAL_SIZES).index, "k"]]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self)

    @property
    def plot(self) -> Any:
        """Call it for a plotly figure of the curve."""
        from corrset.plots.frontier import frontier_figure

        return lambda: frontier_figure(self)


@dataclass(frozen=True, eq=False, repr=False)
class Group(CorrelatedSet):
    """A set with its family: the members, and the series that reach θ against their mean."""

    family: Array

    @property
    def family_size(self) -> int:
        return len(self.family)

    def __repr__(self) -> str:
        return f"<Group: {self.summary} · family of {self.family_size:,}>"


class Groups(list[Group]):
    """Distinct groups, best first, and the positions of the series in no group's family."""

    def __init__(self, groups: Iterable[Group], collection: Prepared, ungrouped: Array) -> None:
        super().__init__(groups)
        self.collection = collection
        self.ungrouped = ungrouped

    @property
    def ungrouped_ids(self) -> list[str]:
        return list(self.collection.ids[self.ungrouped])

    def to_frame(self) -> pd.DataFrame:
        """The members of all groups, which are numbered from 1."""
        frames = [
            group.to_frame().assign(group=number, family_size=group.family_size)
            for number, group in enumerate(self, 1)
        ]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    def plot(self) -> Any:
        """A plotly figure of each group's curves."""
        from corrset.plots.curves import groups_figure

        return groups_figure(self)


@dataclass(frozen=True)
class Chance:
    """What the search finds at size `k` once the links between series are broken.

    `surrogates` holds its minimum correlation on each surrogate data set, `level` is the value
    that one more would rarely pass, and `observed` is what it finds on the data.
    """

    k: int
    level: float
    observed: float
    surrogates: tuple[float, ...] = field(repr=False)
    preserved: str = field(repr=False)

    @property
    def beyond_chance(self) -> bool:
        return self.observed > self.level

    @property
    def summary(self) -> str:
        verdict = "Beyond" if self.beyond_chance else "Within"
        return (
            f"{verdict} chance: the best {self.k:,} reach {format_correlation(self.observed)}, "
            f"and unrelated series up to {format_correlation(self.level)}"
        )

    def to_frame(self) -> pd.DataFrame:
        """One row a surrogate data set."""
        return pd.DataFrame({"k": self.k, "min_correlation": self.surrogates})

    def plot(self) -> Any:
        """A plotly figure of the observed value beside the surrogates'."""
        from corrset.plots.frontier import chance_figure

        return chance_figure(self)
