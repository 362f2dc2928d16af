"""An index's atlases, each made once, and the filters that depend on them."""

from dataclasses import dataclass, field
from threading import RLock

import numpy as np

from corrset.atlas.chart import chart_of
from corrset.atlas.clusters import checked_resolution, clusters_of
from corrset.atlas.columns import facts_of
from corrset.atlas.results import Atlas
from corrset.cache import Cache
from corrset.collection import Array, Prepared
from corrset.inplace import HeldRows
from corrset.progress import Progress, silent
from corrset.search.constraints import Constraints

EVERY_SERIES = Constraints()


@dataclass(frozen=True, eq=False)
class Atlases:
    collection: Prepared
    held: HeldRows
    usable: Array
    warm: Cache
    # A second thread that wants the same atlas waits for it, and does not make it again.
    _making: RLock = field(default_factory=RLock)

    def get(
        self,
        resolution: float,
        seed: int = 0,
        constraints: Constraints = EVERY_SERIES,
        progress: Progress = silent,
    ) -> Atlas:
        resolution = checked_resolution(resolution)

        def make() -> Atlas:
            positions = np.flatnonzero(self.allowed(constraints))
            chart = self.warm.get_or_make(
                ("chart", constraints, seed),
                lambda: chart_of(self.collection, positions, seed, progress),
            )
            labels = clusters_of(chart.graph, chart.anchors, resolution, seed)
            return Atlas(self.collection, self.held, self.usable, chart, labels, resolution)

        with self._making:
            return self.warm.get_or_make(("atlas", constraints, seed, resolution), make)

    def allowed(self, constraints: Constraints) -> Array:
        """The series that pass `constraints`, whose filters may name the default atlas' columns."""
        columns = (column for each in constraints.where for column in each.columns)
        facts = facts_of(self.collection, columns, self.get)
        return constraints.allowed(self.collection, self.usable, facts)
