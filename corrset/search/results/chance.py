"""How a set compares with what unrelated series reach."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from corrset.search.results.claim import format_correlation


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
