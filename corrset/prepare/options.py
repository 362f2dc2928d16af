"""The choices in preparation. Importing this must stay quick."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Self

from corrset import limits
from corrset.errors import CorrsetError, option
from corrset.prepare.series.options import SeriesOptions

COMPARISONS = ("auto", "shape", "outburst", "levels", "changes", "returns")
# The comparisons of aligned shapes, and the axis that each gives.
ALIGNED = {"shape": "phase", "outburst": "peak"}
SEARCH_OPTIONS = ("find_periods", "min_period", "max_period")
SHORTEST_LENGTH = 5
# Beyond these, periods and gaps overflow the arithmetic that uses them.
SMALLEST, LARGEST = 1e-12, 1e12
# In a text of several corrected periods, a semicolon after a number starts the next.
NEXT_ENTRY = re.compile(r"(?<=\d)\s*;\s*")


@dataclass(frozen=True)
class PrepareOptions(SeriesOptions):
    """Overrides for what is otherwise chosen from the data. A field's metadata is argparse's."""

    compare: str = field(
        default="auto",
        metadata={
            "choices": COMPARISONS,
            "help": "compare folded shapes, outbursts aligned on their peaks, or levels, changes "
            "or log returns on clock time",
        },
    )
    length: int | None = field(
        default=None, metadata={"type": int, "help": "points that each series is resampled to"}
    )
    max_gap: float = field(
        default=5.0,
        metadata={"type": float, "help": "longest gap to bridge, in a series' usual steps (5)"},
    )
    use_band: str | None = field(
        default=None, metadata={"help": "the band whose curves are compared (the best observed)"}
    )
    find_periods: bool = field(
        default=False,
        metadata={"action": "store_true", "help": "search even for periods that are known"},
    )
    min_period: float | None = field(
        default=None, metadata={"type": float, "help": "shortest period to search for, in days"}
    )
    max_period: float | None = field(
        default=None, metadata={"type": float, "help": "longest period to search for, in days"}
    )
    periods: Mapping[Any, float] | list[str] | str | None = field(
        default=None,
        metadata={
            "action": "append",
            "metavar": "ID=DAYS",
            "help": "corrected periods by star, used in place of those given or found",
        },
    )

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        """The options that a caller gave as keywords; None stands for the default."""
        known = [each.name for each in fields(cls)]
        for name in options:
            if name not in known:
                raise CorrsetError(f"There is no option {name!r}; use {', '.join(known)}.")
        given = {name: value for name, value in options.items() if not _is_blank(value)}
        if "use_band" in given:
            given["use_band"] = str(given["use_band"])
        return cls(**given)

    @property
    def asks_for_periods(self) -> bool:
        return any(getattr(self, name) for name in SEARCH_OPTIONS)

    @property
    def corrected(self) -> dict[str, float]:
        """`periods` by id, from a mapping, a pandas Series or texts such as "a=1.5; b=0.3"."""
        given: Any = () if self.periods is None else self.periods
        if hasattr(given, "items"):
            pairs = list(given.items())
        else:
            texts = given if isinstance(given, list | tuple) else [given]
            entries = [part for text in texts for part in NEXT_ENTRY.split(str(text)) if part]
            pairs = [entry.rpartition("=")[::2] for entry in entries]
        if any(name == "" for name, _ in pairs):
            raise CorrsetError(f"{option('periods')} is {given!r}; write each as ID=DAYS.")
        return {str(name): as_days(f"{option('periods')} for {name}", days) for name, days in pairs}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.compare not in COMPARISONS:
            raise CorrsetError(
                f"{option('compare')} is {self.compare!r}; choose from {', '.join(COMPARISONS)}."
            )
        if self.length is not None:
            if not isinstance(self.length, Integral) or self.length < SHORTEST_LENGTH:
                raise CorrsetError(
                    f"{option('length')} is {self.length!r}; "
                    f"give a whole number, {SHORTEST_LENGTH} or more."
                )
            limits.GRID_LENGTH.check(self.length, option("length"))
        for name in ("max_gap", "min_period", "max_period"):
            value = getattr(self, name)
            if value is not None and not (
                isinstance(value, Real) and SMALLEST <= float(value) <= LARGEST
            ):
                raise CorrsetError(
                    f"{option(name)} is {value!r}; "
                    f"give a number above 0, from {SMALLEST:g} to {LARGEST:g}."
                )
        if self.min_period and self.max_period and self.min_period >= self.max_period:
            raise CorrsetError(
                f"{option('min_period')} ({self.min_period}) must be below "
                f"{option('max_period')} ({self.max_period})."
            )
        if self.periods is not None:
            object.__setattr__(self, "periods", self.corrected or None)


def split_at_search(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Options for a first preparation that finds the periods, and for a second that reuses them.

    Corrected periods and the choice between folds and outbursts need no new search.
    """
    reusing = {"periods", "compare"} if options.get("compare") in ALIGNED else {"periods"}
    first = {name: value for name, value in options.items() if name not in reusing}
    return first, {name: value for name, value in options.items() if name not in SEARCH_OPTIONS}


def periods_as_text(periods: Mapping[str, float]) -> str:
    """Corrected periods as one text, for a link or a form."""
    return "; ".join(f"{name}={days:.10g}" for name, days in periods.items())


def as_days(place: str, given: Any, words: Iterable[str] = ()) -> float:
    """A period that was given as a number or as text. `words` are what else `place` may be."""
    with suppress(TypeError, ValueError):
        if SMALLEST <= float(given) <= LARGEST:
            return float(given)
    others = f", or one of {', '.join(words)}" if words else ""
    raise CorrsetError(f"{place} is {given!r}; give a number of days above 0{others}.")


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value)
