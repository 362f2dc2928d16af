"""What fitting a network gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from corrset.collection import Array
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.sde.matrices import correlation_of, partial_correlation_of

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False)
class Network:
    """One point of the penalty path. `bic` is relative to the best point's."""

    penalty: float
    precision: Array
    bic: float = 0.0

    @property
    def links(self) -> int:
        return int(np.count_nonzero(np.triu(self.precision, 1)))


@dataclass(frozen=True, eq=False, repr=False)
class PrecisionFit:
    """A network of sensors: a zero in `precision` means no direct link.

    The matrices leave out the sensors in `set_aside`, which maps each to its reason.
    `debiased` is the estimate without sparsity on which intervals are centred, and
    `debiased_partial` and `partial_errors` do the same for partial correlations. `noise` is each
    sensor's standard deviation of reading error, and `reversion` is a rate per unit of time.
    """

    network: Network
    networks: tuple[Network, ...]
    debiased: pd.DataFrame
    standard_errors: pd.DataFrame
    debiased_partial: pd.DataFrame
    partial_errors: pd.DataFrame
    noise: pd.Series
    reversion: float
    readings: int
    converged: bool
    set_aside: Mapping[str, str]
    notes: tuple[Note, ...]
    settings: Mapping[str, Any]

    @property
    def sensors(self) -> pd.Index:
        return self.noise.index

    @property
    def nbytes(self) -> int:
        matrices = len(self.networks) + 4
        return matrices * self.network.precision.nbytes

    @property
    def penalty(self) -> float:
        return self.network.penalty

    @property
    def precision(self) -> pd.DataFrame:
        return self._labelled(self.network.precision)

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariance of the sensors' random moves, per unit of time."""
        return self._labelled(np.linalg.inv(self.network.precision))

    @property
    def correlation(self) -> pd.DataFrame:
        scale_free = correlation_of(self.network.precision)
        return self._labelled(correlation_of(np.linalg.inv(scale_free)))

    @property
    def partial_correlation(self) -> pd.DataFrame:
        """Each pair's correlation once all other sensors are accounted for."""
        return self._labelled(partial_correlation_of(self.network.precision))

    @property
    def path(self) -> pd.DataFrame:
        """The penalties that `at` can show, from the sparsest network to the densest."""
        rows = [(n.penalty, n.links, n.bic, n is self.network) for n in self.networks]
        return pd.DataFrame(rows, columns=["penalty", "links", "bic", "chosen"])

    def at(self, penalty: float) -> Self:
        """The same fit at the nearest penalty on the path, without reading the data again."""
        nearest = min(self.networks, key=lambda network: abs(network.penalty - penalty))
        return replace(self, network=nearest)

    def intervals(self, level: float = 0.95) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The lower and upper confidence limits of every entry of the precision matrix."""
        reach = _normal_reach(level) * self.standard_errors
        return self.debiased - reach, self.debiased + reach

    def edges(self, level: float = 0.95) -> pd.DataFrame:
        """The links, strongest first. `low` and `high` bound the partial correlation."""
        precision = self.network.precision
        first, second = pairs = np.nonzero(np.triu(precision, 1))
        centre = self.debiased_partial.to_numpy()[pairs]
        reach = _normal_reach(level) * self.partial_errors.to_numpy()[pairs]
        partial = self.partial_correlation.to_numpy()[pairs]
        table = pd.DataFrame(
            {
                "sensor": self.sensors[first],
                "other": self.sensors[second],
                "partial_correlation": partial,
                # Links that are left out can move the sparse estimate, so the interval spans both.
                "low": np.clip(centre - reach, -1, partial),
                "high": np.clip(centre + reach, partial, 1),
                "correlation": self.correlation.to_numpy()[pairs],
                "precision": precision[pairs],
                "standard_error": self.standard_errors.to_numpy()[pairs],
            }
        )
        return table.sort_values("partial_correlation", key=abs, ascending=False, ignore_index=True)

    @property
    def summary(self) -> str:
        links = self.network.links
        found = f"{links:,} link{'s' * (links > 1)}" if links else "No links found"
        parts = [f"{found} among {len(self.sensors):,} sensors", f"{self.readings:,} readings"]
        if self.set_aside:
            parts.append(f"{len(self.set_aside):,} set aside")
        if not self.converged:
            parts.append("not converged")
        return " · ".join(parts)

    def to_frame(self) -> pd.DataFrame:
        return self.edges()

    def plot(self) -> "go.Figure":
        from corrset.plots.network import heatmap_figure

        return heatmap_figure(self)

    def __repr__(self) -> str:
        return f"<PrecisionFit: {self.summary}>"

    def _labelled(self, matrix: Array) -> pd.DataFrame:
        return pd.DataFrame(matrix, index=self.sensors, columns=self.sensors)


def _normal_reach(level: float) -> float:
    if not 0 < level < 1:
        raise CorrsetError(f"level must lie between 0 and 1, such as 0.95, not {level}.")
    return NormalDist().inv_cdf((1 + level) / 2)
