"""The choices in fitting a network. Importing this must stay quick."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any

from corrset.errors import CorrsetError, option
from corrset.prepare.cleaning.options import CleaningOptions, switch


@dataclass(frozen=True)
class ModelOptions(CleaningOptions):
    """What the sensors are assumed to do. A field's metadata is its flag's argparse keywords."""

    brownian: bool = switch("the paper's plain model: no noise, mean reversion, factors or delays")
    remove_daily_cycle: bool = switch("take out each sensor's average course over the day")
    keep_prices: bool = switch("fit prices and flows as they are, not their logarithms")


@dataclass(frozen=True)
class NetworkOptions:
    """How delays, common factors and links are chosen."""

    dense: bool = switch("estimate every link; set none to zero")
    penalty: float | None = field(
        default=None,
        metadata={"type": float, "help": "about the squared z-score a link needs (default: BIC)"},
    )
    q: float = field(
        default=1.0, metadata={"type": float, "help": "the penalty's power, 0 < q ≤ 1 (default: 1)"}
    )
    factors: int | None = field(
        default=None,
        metadata={"type": int, "help": "the number of common factors (default: BIC)"},
    )
    max_delay: str | float | None = field(
        default=None,
        metadata={"help": "the longest delay to look for, such as 2h, or 0 (default: 24 readings)"},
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
        if self.factors is not None and not (
            isinstance(self.factors, Integral) and self.factors >= 0
        ):
            raise CorrsetError(
                f"{option('factors')} must be a whole number from 0 up, not {self.factors}."
            )
        if self.dense and self.factors:
            raise CorrsetError(
                f"A dense estimate has no factors. Give {option('dense')} or {option('factors')}."
            )


def split_options(options: Mapping[str, Any]) -> tuple[ModelOptions, NetworkOptions]:
    """The keywords of a fit, checked."""
    names = {each.name for each in fields(NetworkOptions)}
    model = ModelOptions(**{name: options[name] for name in options.keys() - names})
    return model, NetworkOptions(**{name: options[name] for name in options.keys() & names})
