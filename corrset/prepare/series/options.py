"""The choices in comparing series as they run. Importing this must stay quick."""

from dataclasses import dataclass, field

from corrset.prepare.cleaning.options import CleaningOptions


@dataclass(frozen=True)
class SeriesOptions(CleaningOptions):
    """The part of PrepareOptions that says what is done to the rows."""

    remove_common_mode: bool = field(
        default=False,
        metadata={"action": "store_true", "help": "take out what all series have in common"},
    )
