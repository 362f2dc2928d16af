"""The choices in comparing series as they run. Importing this must stay quick."""

from dataclasses import dataclass, field
from typing import Any

from corrset.errors import CorrsetError, option
from corrset.prepare.cleaning.options import CleaningOptions, switch


@dataclass(frozen=True)
class SeriesOptions(CleaningOptions):
    """The part of PrepareOptions that chooses a time range and transforms the rows."""

    between: str | tuple[Any, Any] | None = field(
        default=None,
        metadata={
            "metavar": "START..END",
            "help": "compare only from START up to END; either may be left out",
        },
    )
    ranks: bool = switch("compare ranks, which gives Spearman's correlation")
    remove_daily_cycle: bool = switch("take out each series' average day")
    remove_common_mode: bool = switch("take out what all series have in common")

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.between, str):
            start, dots, end = self.between.partition("..")
            if not dots:
                raise CorrsetError(
                    f"{option('between')} is {self.between!r}; write it as START..END."
                )
            object.__setattr__(self, "between", (start.strip() or None, end.strip() or None))
