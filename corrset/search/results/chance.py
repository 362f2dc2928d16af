"""How a set compares with what unrelated series reach."""

import math
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from corrset.search.results.claim import format_correlation

# Why there is no verdict. Surrogates would lack the likeness that was put in, and score too low.
ALIGNED = "aligning makes unrelated curves alike too"
CHOSEN_BY_SHAPE = "the filter chose these series for being alike"


@dataclass(frozen=True)
class Chance:
    """What the search finds at size `k` once the links between series are broken.

    Attributes
    ----------
    k : int
        The size that was judged. It is less than was asked if larger sets would take too long.
    observed : float
        The weakest correlation in the set that is judged.
    surrogates : tuple of float
        The same for the best set of each surrogate data set.
    preserved : str
        What the surrogates keep of the data.
    searched : int
        How many series each surrogate holds.
    cycles : tuple of str
        Those of "day", "week" and "year" whose average course the surrogates keep in place.
    bound : float
        The value that one more surrogate would pass about once in 100.
    with_equal_effort : float
        What the surrogates' short search reaches on the data, or 1 if theirs were all proven.
    why_untested : str
        Why there are no surrogates and no verdict, if that is so.
    """

    k: int
    observed: float
    surrogates: tuple[float, ...] = field(default=(), repr=False)
    preserved: str = field(default="", repr=False)
    searched: int = field(default=0, repr=False)
    cycles: tuple[str, ...] = field(default=(), repr=False)
    bound: float = field(default=math.nan, repr=False)
    with_equal_effort: float = field(default=1.0, repr=False)
    why_untested: str = field(default="", repr=False)

    def __repr__(self) -> str:
        return f"<Chance: {self.summary}>"

    @property
    def level(self) -> float:
        """The correlation to beat: `bound`, plus whatever a longer search gained on the data.

        It is NaN if there is no verdict.
        """
        return min(self.bound + max(self.observed - self.with_equal_effort, 0), 1.0)

    @property
    def beyond_chance(self) -> bool | None:
        """Whether unrelated series would rarely reach `observed`; None if no test is fair."""
        return self.observed > self.level if self.surrogates else None

    @property
    def null_model(self) -> str:
        """What the set was held against, in words."""
        alike = f" with the same average {' and '.join(self.cycles)}" if self.cycles else ""
        return f"the best {self.k:,} of {self.searched:,} unrelated series{alike}"

    @property
    def summary(self) -> str:
        if self.beyond_chance is None:
            return f"No verdict on chance: {self.why_untested}"
        return (
            f"{'Beyond' if self.beyond_chance else 'Within'} chance: {self.k:,} series reach "
            f"{format_correlation(self.observed)}, and {self.null_model} "
            f"up to {format_correlation(self.level)}"
        )

    def to_dict(self) -> dict[str, Any]:
        """The verdict and its grounds, as plain values."""
        names = ("k", "observed", "surrogates", "preserved", "beyond_chance", "summary")
        level = self.level if self.surrogates else None
        return {name: getattr(self, name) for name in names} | {"level": level}

    def to_frame(self) -> pd.DataFrame:
        """One row a surrogate data set."""
        return pd.DataFrame({"k": self.k, "min_correlation": self.surrogates})

    def plot(self) -> Any:
        """A plotly figure of the observed value beside the surrogates'."""
        from corrset.plots.chance import chance_figure

        return chance_figure(self)
