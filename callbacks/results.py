"""From a view to the library's results, each computed once and kept while it is useful."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from corrset import limits
from corrset.collection import Array, Collection, Prepared
from corrset.errors import CorrsetError
from corrset.readers.clock import time_text
from corrset.sde.changes import change_timeline, find_changes
from corrset.sde.compare.results import Changes, ChangeTimeline
from corrset.sde.estimate import estimate_precision
from corrset.sde.results import PrecisionFit
from corrset.search.index import Index
from corrset.search.results import Answer, Chance, CorrelatedSet, Frontier
from corrset.subset import NETWORK_MEMBERS, as_sensors, moment, spread
from corrset.view import CONSTRAINING, FITTING, GROUP_COUNT, PREPARING, READING, SEARCHING, View
from corrset.workspace import Source, collection_key

from .jobs import Job, Pending, Store
from .server import Server

Result = TypeVar("Result")

HEATMAP_MEMBERS = 16
FRONTIER_SPAN = 200
# What is worked out unasked beside the answer gets less time than the answer.
FRONTIER_SECONDS = 20.0
GROUP_SECONDS = 10.0


@dataclass(frozen=True)
class Hashing:
    """What Greedy-L+ finds at one m, and the buckets that it worked from, largest first."""

    m: int
    answer: Answer
    sizes: Array
    buckets: int


@dataclass(frozen=True)
class Grouping:
    """Distinct groups, the size of each one's family, and how many series are in none."""

    answers: tuple[Answer, ...]
    families: tuple[int, ...]
    ungrouped: int


@dataclass(frozen=True)
class Results:
    """The results for one view. Each raises Pending while it, or what it needs, is under way."""

    server: Server
    view: View
    source: Source
    patience: float = 0.25
    # The view whose page this work is for, if that is another.
    wanted_for: View | None = None

    @classmethod
    def for_page(cls, server: Server, page: str, view: View) -> Self:
        view = view.but(data=view.data or server.workspace.first)
        server.follow(page, view)
        return cls(server, view, server.workspace.source(view))

    def collection(self) -> Collection:
        workspace, job = self.server.workspace, self._job(f"Reading {self.source.name}", READING)
        return self.server.jobs.result(
            collection_key(self.view),
            workspace,
            job,
            lambda _: workspace.read(self.view),
            self.patience,
        )

    def index(self) -> Index:
        workspace, key = self.server.workspace, f"{self.view.data}/index/{self.view.key(PREPARING)}"
        if isinstance(index := workspace.get(key), Index):
            return index
        collection = self.collection()
        return self.server.jobs.result(
            key,
            workspace,
            self._job(f"Preparing {self.source.name}", PREPARING),
            lambda job: Index(collection, progress=job.progress, **self.source.prepare),
            self.patience,
        )

    def found(self) -> CorrelatedSet:
        """The set on show: the best one, or the chosen one of the distinct groups."""
        index, view = self.index(), self.view
        if view.group and not view.pin and (answers := self.grouping().answers):
            return index.restore(answers[min(view.group, len(answers) - 1)])
        # The exact answer does not depend on m, so a move of m does not disturb a proof.
        hashed = ("m",) * (view.method != "exact")
        fields = (*CONSTRAINING, "k", "theta", "method", "seconds", *hashed)

        def find(job: Job) -> Answer:
            return index.find(
                view.k,
                view.theta,
                method=view.method,
                m=view.m if hashed else None,
                time_limit=view.seconds,
                watch=job.watch,
                **self._constraints(),
            ).answer

        return index.restore(self._kept("Searching", index, fields, find))

    def found_so_far(self) -> CorrelatedSet:
        """The answer or, during a long proof, the best set yet."""
        try:
            return self.found()
        except Pending as pending:
            if isinstance(pending.job.partial, CorrelatedSet):
                return pending.job.partial
            raise

    def hashing(self) -> Hashing:
        index, view = self.index(), self.view

        def find(job: Job) -> Hashing:
            m = view.m or index.default_m(view.theta)
            found = index.find(
                view.k, view.theta, method="greedy-l+", m=m, watch=job.watch, **self._constraints()
            )
            sizes = index.bucket_sizes(view.theta, m)
            return Hashing(m, found.answer, sizes[:100].copy(), len(sizes))

        return self._kept("Hashing", index, (*CONSTRAINING, "k", "theta", "m"), find)

    def frontier(self) -> Frontier:
        index = self.index()
        size = min(FRONTIER_SPAN, len(index))

        def trace(job: Job) -> Frontier:
            return index.frontier(
                size,
                time_limit=min(self.view.seconds, FRONTIER_SECONDS),
                progress=job.progress,
                **self._constraints(),
            )

        return self._kept("Tracing the frontier", index, (*CONSTRAINING, "seconds"), trace)

    def grouping(self) -> Grouping:
        index, view = self.index(), self.view

        def find(job: Job) -> Grouping:
            groups = index.groups(
                view.k,
                view.theta,
                GROUP_COUNT,
                exclude=view.exclude,
                absolute=view.absolute,
                time_limit=min(view.seconds, GROUP_SECONDS),
                progress=job.progress,
            )
            answers = tuple(group.answer for group in groups)
            return Grouping(
                answers, tuple(group.family_size for group in groups), len(groups.ungrouped)
            )

        return self._kept(
            "Finding other groups", index, (*CONSTRAINING, "k", "theta", "seconds"), find
        )

    def chance(self, found: CorrelatedSet) -> Chance | None:
        """How the set on show compares with chance; None if it is empty or the data too large."""
        index = self.index()

        def test(job: Job) -> Chance:
            return index.chance(found, time_limit=self.view.seconds, progress=job.progress)

        assert index.collection.rows is not None
        values = len(index) * index.collection.rows.shape[1]
        if not len(found) or values > limits.CHANCE_VALUES.maximum:
            return None
        # The level holds for any set of this size, so it is kept by size alone.
        fields = (*PREPARING, "absolute")
        chance = self._kept(
            "Testing against chance", index, fields, test, len(found), wanted=SEARCHING
        )
        return replace(chance, observed=found.min_correlation)

    def set_fit(self, found: CorrelatedSet) -> PrecisionFit:
        """The precision matrix of a few of the set's members."""
        members = spread(found.members, HEATMAP_MEMBERS)

        def fit(job: Job) -> PrecisionFit:
            return estimate_precision(as_sensors(found.collection, members), progress=job.progress)

        return self._kept(
            "Fitting", self.index(), PREPARING, fit, members.tolist(), wanted=SEARCHING
        )

    def sensors(self) -> Collection:
        """The series of the Network view: all of them, or members of the set on show."""
        if self.view.sensors == "all":
            collection = self.collection()
            return collection.unprepared() if isinstance(collection, Prepared) else collection
        found = self.found()
        if not len(found):
            raise CorrsetError("The current set is empty. Lower θ in the Groups view.")
        return as_sensors(found.collection, spread(found.members, NETWORK_MEMBERS))

    def times(self) -> tuple[str | None, str, str | None]:
        """The start, the split and the end that the view chooses; None leaves an end open."""
        sensors, (low, high) = self.sensors(), sorted(self.view.span)
        start, split, end = (
            time_text(sensors, moment(sensors, share)) for share in (low, self.view.split, high)
        )
        return start if low > 0 else None, split, end if high < 1 else None

    def fit(self) -> PrecisionFit:
        """The network at the view's sparsity."""
        start, _, end = self.times()
        fit = self._modelled("Fitting the network", (), estimate_precision, between=(start, end))
        if self.view.sparsity is None:
            return fit
        return replace(fit, network=fit.networks[min(self.view.sparsity, len(fit.networks) - 1)])

    def changes(self) -> Changes:
        start, split, end = self.times()
        if not min(self.view.span) < self.view.split < max(self.view.span):
            raise CorrsetError("Move the split inside the time range.")
        periods = {"before": (start, split), "after": (split, end)}
        return self._modelled(
            "Comparing the periods", ("compare", "split"), find_changes, **periods
        )

    def timeline(self) -> ChangeTimeline:
        start, _, end = self.times()
        return self._modelled(
            "Scoring each window", ("compare",), change_timeline, between=(start, end)
        )

    def _modelled(
        self, stage: str, more: tuple[str, ...], model: Callable[..., Result], **periods: Any
    ) -> Result:
        sensors, view = self.sensors(), self.view
        whole = view.sensors == "all"

        def run(job: Job) -> Result:
            return model(
                sensors,
                remove_daily_cycle=view.remove_daily_cycle,
                progress=job.progress,
                **periods,
            )

        data, members = (self.collection(), []) if whole else (self.index(), list(sensors.ids))
        return self._kept(stage, data, (*FITTING, *more), run, members, store=self.server.workspace)

    def _constraints(self) -> dict[str, Any]:
        return {
            "include": self.view.pin,
            "exclude": self.view.exclude,
            "absolute": self.view.absolute,
        }

    def _job(self, stage: str, fields: tuple[str, ...]) -> Job:
        return Job(stage, lambda: self.server.is_wanted(self.wanted_for or self.view, fields))

    def _kept(
        self,
        stage: str,
        data: Index | Collection,
        fields: tuple[str, ...],
        compute: Callable[[Job], Result],
        detail: object = None,
        *,
        wanted: tuple[str, ...] = (),
        store: Store | None = None,
    ) -> Result:
        """The result that `data`, the view's `fields` and `detail` decide."""
        key = (
            f"{self.view.data}/{self.server.edition(data)}/{stage}/{self.view.key(fields)}/{detail}"
        )
        job = self._job(stage, wanted or fields)
        return self.server.jobs.result(key, store or self.server.cache, job, compute, self.patience)
