"""The choices in preparation. Importing this must stay quick."""

from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Self

from corrset import limits
from corrset.errors import CorrsetError
from corrset.prepare.series.options import SeriesOptions

COMPARISONS = ("auto", "shape", "levels", "changes", "returns")
SHORTEST_LENGTH = 5
# Beyond these, periods and gaps overflow the arithmetic that uses them.
SMALLEST, LARGEST = 1e-12, 1e12


@dataclass(frozen=True)
class PrepareOptions(SeriesOptions):
    """Overrides for what is otherwise chosen from the data. A field's metadata is argparse's."""

    compare: str = field(
        default="auto",
        metadata={
            "choices": COMPARISONS,
            "help": "compare folded shapes, or levels, changes or log returns on clock time",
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

    @classmethod
    def of(cls, options: dict[str, Any]) -> Self:
        """The options that a caller gave as keywords; None stands for the default."""
        known = [option.name for option in fields(cls)]
        for name in options:
            if name not in known:
                raise CorrsetError(f"There is no option {name!r}; use {', '.join(known)}.")
        given = {name: value for name, value in options.items() if value not in (None, "")}
        if "use_band" in given:
            given["use_band"] = str(given["use_band"])
        return cls(**given)

    @property
    def asks_for_periods(self) -> bool:
        return bool(self.find_periods or self.min_period or self.max_period)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.compare not in COMPARISONS:
            raise CorrsetError(
                f"compare is {self.compare!r}; choose from {', '.join(COMPARISONS)}."
            )
        if self.length is not None:
            if not isinstance(self.length, Integral) or self.length < SHORTEST_LENGTH:
                raise CorrsetError(
                    f"length is {self.length!r}; give a whole number, {SHORTEST_LENGTH} or more."
                )
            limits.GRID_LENGTH.check(self.length, "length")
        for name in ("max_gap", "min_period", "max_period"):
            value = getattr(self, name)
            if value is not None and not (
                isinstance(value, Real) and SMALLEST <= float(value) <= LARGEST
            ):
                raise CorrsetError(
                    f"{name} is {value!r}; give a number above 0, from {SMALLEST:g} to {LARGEST:g}."
                )
        if self.min_period and self.max_period and self.min_period >= self.max_period:
            raise CorrsetError(
                f"min_period ({self.min_period}) must be below max_period ({self.max_period})."
            )
