"""The choices in fitting a network. Importing this must stay quick."""

import math
from dataclasses import dataclass, field
from typing import Any

from corrset.errors import CorrsetError, option


def _switch(help: str) -> Any:
    return field(default=False, metadata={"action": "store_true", "help": help})


@dataclass(frozen=True)
class ModelOptions:
    """What the sensors are assumed to do. A field's metadata is its flag's argparse keywords."""

    brownian: bool = _switch("the paper's plain model: no reading noise and no mean reversion")
    remove_daily_cycle: bool = _switch("take out each sensor's average course over the day")
    keep_outliers: bool = _switch("leave spikes and jumps in")
    keep_prices: bool = _switch("fit prices as they are, not their logarithms")


@dataclass(frozen=True)
class SparsityOptions:
    """How links are chosen."""

    dense: bool = _switch("estimate every link; set none to zero")
    penalty: float | None = field(
        default=None,
        metadata={"type": float, "help": "about the squared z-score a link needs (default: BIC)"},
    )
    q: float = field(
        default=1.0, metadata={"type": float, "help": "the penalty's power, 0 < q ≤ 1 (default: 1)"}
    )

    def __post_init__(self) -> None:
        if not 0 < self.q <= 1:
            raise CorrsetError(f"{option('q')} must be above 0 and at most 1, not {self.q}.")
        if self.penalty is not None and not 0 <= self.penalty < math.inf:
            raise CorrsetError(
                f"{option('penalty')} must be a number from 0 up, not {self.penalty}."
            )
        if self.dense and self.penalty:
            raise CorrsetError(
                f"A dense estimate has no penalty. Give {option('dense')} or {option('penalty')}."
            )
