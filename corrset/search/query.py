"""A question put to the search, checked. Importing this must stay quick."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from corrset import limits
from corrset.errors import CorrsetError

METHODS = ("exact", "greedy-m", "greedy-l", "greedy-l+")
DEFAULT_K = 100
DEFAULT_THETA = 0.8
DEFAULT_TIME_LIMIT = 10.0
DEFAULT_K_MAX = 200
GROUP_K, GROUP_THETA, GROUP_COUNT = 50, 0.9, 5


@dataclass(frozen=True)
class Query:
    """Everything that decides an answer. `include` and `exclude` are ids."""

    k: int
    theta: float
    method: str = "exact"
    m: int | None = None
    seed: int = 0
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    absolute: bool = False


def checked_query(
    k: Any,
    theta: Any,
    method: Any = "exact",
    m: Any = None,
    seed: Any = 0,
    include: Any = None,
    exclude: Any = None,
    absolute: Any = False,
) -> Query:
    return Query(
        checked_size(k),
        _checked_theta(theta),
        _checked_method(method),
        None if m is None else whole_number("m", m, 1, limits.HASH_COUNT),
        whole_number("seed", seed, 0),
        _as_ids(include),
        _as_ids(exclude),
        bool(absolute),
    )


def whole_number(name: str, value: Any, least: int, limit: limits.Limit | None = None) -> int:
    if not _is_number(value) or not value >= least or value % 1 != 0:
        raise CorrsetError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    if limit:
        limit.check(min(value, 1e300), name)
    return int(value)


def checked_size(k: Any, name: str = "k") -> int:
    return whole_number(name, k, 2, limits.SET_SIZE)


def _checked_theta(theta: Any) -> float:
    if not _is_number(theta) or not -1 <= theta <= 1:
        raise CorrsetError(f"theta is a correlation, so it must be from -1 to 1, not {theta!r}.")
    return float(theta)


def checked_time_limit(seconds: Any) -> float:
    if not _is_number(seconds) or not seconds >= 0:
        raise CorrsetError(f"time_limit must be 0 or more seconds, not {seconds!r}.")
    limits.QUERY_SECONDS.check(min(seconds, 1e300), "time_limit")
    return float(seconds)


def _checked_method(method: Any) -> str:
    if str(method).lower() not in METHODS:
        raise CorrsetError(f"method must be one of {', '.join(METHODS)}, not {method!r}.")
    return str(method).lower()


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _as_ids(ids: Any) -> tuple[str, ...]:
    """One id or many, as distinct sorted text."""
    if ids is None:
        return ()
    many = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
    return tuple(sorted({str(one) for one in many}))
