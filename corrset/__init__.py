"""Proven-best sets of correlated time series, and sparse networks of asynchronous sensors."""

from importlib import import_module
from typing import TYPE_CHECKING

from corrset.errors import CorrsetError, DataChangedError, LimitError

if TYPE_CHECKING:
    from corrset.collection import Collection
    from corrset.prepare.stars.check import check_period
    from corrset.prepare.stars.metadata import period_catalog
    from corrset.prepare.stars.results import PeriodCheck
    from corrset.readers.read import read
    from corrset.sde.changes import change_timeline, find_changes
    from corrset.sde.estimate import estimate_precision
    from corrset.search.index import Index
    from corrset.search.results import CorrelatedSet

__all__ = [
    "Collection",
    "CorrelatedSet",
    "CorrsetError",
    "DataChangedError",
    "Index",
    "LimitError",
    "PeriodCheck",
    "change_timeline",
    "check_period",
    "estimate_precision",
    "find_changes",
    "period_catalog",
    "read",
]

# Imported on first use, so that `corrset --help` does not wait for pandas and numba.
_MODULES = {
    "Collection": "corrset.collection",
    "CorrelatedSet": "corrset.search.results",
    "Index": "corrset.search.index",
    "PeriodCheck": "corrset.prepare.stars.results",
    "change_timeline": "corrset.sde.changes",
    "check_period": "corrset.prepare.stars.check",
    "estimate_precision": "corrset.sde.estimate",
    "find_changes": "corrset.sde.changes",
    "period_catalog": "corrset.prepare.stars.metadata",
    "read": "corrset.readers.read",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'corrset' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
