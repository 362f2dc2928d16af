"""A question put to the search. Importing this must stay quick.

`Query` is the one list of the search's settings. The keywords of `Index`, the flags of the
commands, cache keys, links and exported code are all made from its fields.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import Field, dataclass, field, fields, replace
from datetime import timedelta
from numbers import Real
from typing import Any, Self

from corrset import limits
from corrset.errors import CorrsetError, as_flag, option
from corrset.where import Filter, filters_of

METHODS = ("exact", "greedy-m", "greedy-l", "greedy-l+")
QUESTIONS = ("find", "frontier", "groups", "chance", "similar", "buckets")
DEFAULT_K, DEFAULT_THETA, DEFAULT_K_MAX = 100, 0.8, 200
GROUP_K, GROUP_THETA, GROUP_COUNT = 50, 0.9, 5

# Takes a setting's name and value, and returns the value in its one normal form.
Check = Callable[[str, Any], Any]


def whole_number(name: str, value: Any, least: int = 0, limit: limits.Limit | None = None) -> int:
    if not _is_number(value) or not value >= least or value % 1 != 0:
        raise CorrsetError(
            f"{option(name)} must be a whole number of at least {least}, not {value!r:.60}."
        )
    if limit:
        limit.check(min(value, 1e300), option(name))
    return int(value)


def set_size(name: str, k: Any) -> int:
    return whole_number(name, k, 2, limits.SET_SIZE)


def _correlation(name: str, value: Any) -> float:
    if not _is_number(value) or not -1 <= value <= 1:
        raise CorrsetError(
            f"{option(name)} is a correlation, so it must be from -1 to 1, not {value!r:.60}."
        )
    return float(value)


def _method(name: str, method: Any) -> str:
    if str(method).lower() not in METHODS:
        raise CorrsetError(
            f"{option(name)} must be one of {', '.join(METHODS)}, not {method!r:.60}."
        )
    return str(method).lower()


def _hash_count(name: str, m: Any) -> int | None:
    return None if m is None else whole_number(name, m, 1, limits.HASH_COUNT)


def _seconds(name: str, seconds: Any) -> float:
    if not _is_number(seconds) or not seconds >= 0:
        raise CorrsetError(f"{option(name)} must be 0 or more seconds, not {seconds!r:.60}.")
    limits.QUERY_SECONDS.check(min(seconds, 1e300), option(name))
    return float(seconds)


def _ids(name: str, ids: Any) -> tuple[str, ...]:
    """One id or many, as distinct text in the order given."""
    many = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
    return () if ids is None else tuple(dict.fromkeys(map(str, many)))


def _switch(name: str, value: Any) -> bool:
    return bool(value)


def _filters(name: str, where: Any) -> tuple[Filter, ...]:
    return filters_of(where)


def _lag(name: str, lag: Any) -> int | str | None:
    """A number of samples, or else text: "any", or a duration that the data must make sense of."""
    if isinstance(lag, timedelta):
        return f"{lag.total_seconds():.15g}s"
    if isinstance(lag, str):
        try:
            lag = float(lag) if lag.strip() else None
        except ValueError:
            return "any" if lag.strip().lower() == "any" else str(lag.strip())
    return None if lag is None else whole_number(name, lag) or None


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _setting(
    default: Any, check: Check, help: str, questions: Iterable[str] = QUESTIONS, **flag: Any
) -> Any:
    """A field that `questions` accept. `flag` holds argparse's keywords for it."""
    described = {"check": check, "help": help, "questions": tuple(questions), "flag": flag}
    return field(default=default, metadata=described)


_PROVING = ("find", "frontier", "groups", "chance")
_COMPARING = (*_PROVING, "similar")


@dataclass(frozen=True)
class Query:
    """Everything that decides an answer. Making one checks it, so equal questions are equal."""

    k: int = _setting(DEFAULT_K, set_size, "how many series", ("find", "groups"), type=int)
    theta: float = _setting(
        DEFAULT_THETA,
        _correlation,
        "the least correlation of any pair",
        ("find", "groups", "buckets"),
        type=float,
    )
    method: str = _setting(
        "exact",
        _method,
        "exact, or one of greedy-m, greedy-l and greedy-l+, which prove nothing",
        ("find",),
    )
    m: int | None = _setting(
        None,
        _hash_count,
        "the number of hash functions of greedy-l and greedy-l+; by default chosen from the data",
        ("find", "buckets"),
        type=int,
    )
    seed: int = _setting(
        0,
        whole_number,
        "the seed of the hash functions and of the surrogates",
        ("find", "chance", "buckets"),
        type=int,
    )
    time_limit: float = _setting(
        10.0,
        _seconds,
        "seconds after which the best found so far is returned, unproven",
        _PROVING,
        type=float,
        metavar="SECONDS",
    )
    include: tuple[str, ...] = _setting(
        (),
        _ids,
        "the ids of series that must be members",
        ("find", "frontier"),
        action="append",
        metavar="ID",
    )
    exclude: tuple[str, ...] = _setting(
        (), _ids, "the ids of series to leave out", action="append", metavar="ID"
    )
    where: tuple[Filter, ...] = _setting(
        (),
        _filters,
        "keep only series whose metadata is in a range or among values, written as "
        '"period=0.2..1" or "class=RRab,RRc"; in Python also {"period": (0.2, 1), "class": [...]}',
        action="append",
        metavar="FILTER",
    )
    absolute: bool = _setting(
        False, _switch, "count inverse relations too, by using |ρ|", _COMPARING, action="store_true"
    )
    max_lag: int | str | None = _setting(
        None,
        _lag,
        "let each pair shift by up to this many samples, or a duration such as 2h; "
        '"any" allows every shift of folded or other periodic series',
        _COMPARING,
        metavar="LAG",
    )

    def __post_init__(self) -> None:
        for each in fields(self):
            checked = each.metadata["check"](each.name, getattr(self, each.name))
            object.__setattr__(self, each.name, checked)

    @classmethod
    def settings_of(cls, question: str) -> list[Field[Any]]:
        """The fields that one of the QUESTIONS takes."""
        return [each for each in fields(cls) if question in each.metadata["questions"]]

    @classmethod
    def asked(cls, question: str, settings: Mapping[str, Any], **own: Any) -> Self:
        """The query for a caller's keywords, which must be ones that `question` takes."""
        _refuse_unknown(settings, cls.settings_of(question))
        return cls(**settings, **own)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """The query for values from JSON or from a link, in which numbers may be text."""
        _refuse_unknown(given, fields(cls))
        known = [each for each in fields(cls) if given.get(each.name) not in (None, "")]
        return cls(**{each.name: _from_text(each, given[each.name]) for each in known})

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def for_question(self, question: str) -> Self:
        """The same query, with defaults for the settings that `question` does not depend on."""
        return type(self)(**self.keywords(question))

    def for_all_sizes(self) -> Self:
        """What the frontier depends on."""
        return self.for_question("frontier")

    def keywords(self, question: str = "find") -> dict[str, Any]:
        """The settings of `question` that are not at their defaults, as plain JSON values.

        k and theta are always given, because their defaults differ between questions.
        """
        return {
            each.name: _plain(value)
            for each in self.settings_of(question)
            if (value := getattr(self, each.name)) != each.default or each.name in ("k", "theta")
        }

    def flags(self, question: str = "find") -> list[str]:
        """`keywords` as a command's arguments, in a form in which no value can read as a flag."""
        arguments = []
        for name, value in self.keywords(question).items():
            flag = as_flag(name)
            for each in value if isinstance(value, list) else [value]:
                joined = [flag, str(each)] if len(name) == 1 else [f"{flag}={each}"]
                arguments += [flag] if each is True else joined
        return arguments


def _refuse_unknown(given: Iterable[str], known: Iterable[Field[Any]]) -> None:
    names = [each.name for each in known]
    if unknown := [name for name in given if name not in names]:
        raise CorrsetError(f"There is no setting {unknown[0]!r:.60}; use {', '.join(names)}.")


def _from_text(setting: Field[Any], value: Any) -> Any:
    if isinstance(value, str) and setting.type is bool:
        return value.lower() not in ("0", "false", "no")
    if isinstance(value, str) and "type" in setting.metadata["flag"]:
        with suppress(ValueError):
            number = float(value)
            return int(number) if math.isfinite(number) and number.is_integer() else number
    return value


def _plain(value: Any) -> Any:
    return [str(each) for each in value] if isinstance(value, tuple) else value
