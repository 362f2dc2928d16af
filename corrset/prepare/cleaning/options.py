"""The choices in cleaning readings. Importing this must stay quick."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CleaningOptions:
    """Overrides for what is otherwise guessed. A field's metadata is argparse's."""

    def __post_init__(self) -> None:
        pass
