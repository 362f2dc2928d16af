"""Everything that decides what the dashboard shows. A link is a View written as a query."""

import hashlib
import json
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from corrset import limits
from corrset.errors import CorrsetError
from corrset.prepare.options import PrepareOptions
from corrset.readers.options import ReadOptions

Text = Annotated[str, Field(max_length=1000)]
Share = Annotated[float, Field(ge=0, le=1)]
Method = Literal["exact", "greedy-m", "greedy-l", "greedy-l+"]

# The fields that each step depends on: they key its results, and say when a panel is stale.
READING = ("data", "catalog", "read")
PREPARING = (*READING, "prepare")
CONSTRAINING = (*PREPARING, "pin", "exclude", "absolute")
SEARCHING = (*CONSTRAINING, "k", "theta", "method", "m", "seconds", "group")
FITTING = (*PREPARING, "sensors", "span", "remove_daily_cycle")
LOOK = ("theme", "present", "wide")

GROUP_COUNT = 6
_OPTIONS = {"read": ReadOptions, "prepare": PrepareOptions}


class View(BaseModel):
    """Whatever a browser sends becomes one of these, or one clear error."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, validate_default=True)

    tab: Literal["groups", "network", "data"] = "groups"
    theme: Literal["light", "dark"] = "light"
    present: bool = False
    wide: bool = False

    data: Text = ""
    catalog: Text | None = None
    read: dict[str, Any] = {}
    prepare: dict[str, Any] = {}

    k: int = Field(default=100, ge=2, le=limits.SET_SIZE.maximum)
    theta: float = Field(default=0.8, ge=-1, le=1)
    m: int | None = Field(default=None, ge=1, le=limits.HASH_COUNT.maximum)
    method: Method = "exact"
    absolute: bool = False
    seconds: float = Field(default=60, gt=0, le=limits.QUERY_SECONDS.maximum)
    pin: tuple[Text, ...] = ()
    exclude: tuple[Text, ...] = ()
    group: int = Field(default=0, ge=0, lt=GROUP_COUNT)

    member: Text | None = None
    partner: Text | None = None
    zoom: tuple[float | Text, ...] = Field(default=(), max_length=2)
    matrix: Literal["partial", "precision", "correlation"] = "partial"

    sensors: Literal["all", "set"] = "all"
    remove_daily_cycle: bool = False
    sparsity: int | None = Field(default=None, ge=0, le=1000)
    # Moments are shares of the data's whole span, so that a slider can hold them.
    span: tuple[Share, Share] = (0, 1)
    compare: bool = False
    split: Share = 0.5

    @classmethod
    def of(cls, sent: Any) -> Self:
        try:
            return cls.model_validate(sent)
        except ValidationError as failure:
            error = failure.errors()[0]
            name = error["loc"][0] if error["loc"] else "The view"
            reason = error["msg"].removeprefix("Value error, ").rstrip(".")
            shown = f"{error['input']!r:.60}"
            raise CorrsetError(f"{name} cannot be {shown}. {reason}.") from failure

    @field_validator("read", "prepare")
    @classmethod
    def _known_options(cls, given: dict[str, Any], field: Any) -> dict[str, Any]:
        """Options arrive as text; give each its type, and leave out those left blank."""
        known = get_type_hints(_OPTIONS[field.field_name])
        if unknown := given.keys() - known.keys():
            raise ValueError(f"There is no option {min(unknown)!r:.60}")
        if not all(str(value).isprintable() for value in given.values()):
            raise ValueError("Options must be printable text")
        return {
            name: TypeAdapter(known[name]).validate_python(value)
            for name, value in sorted(given.items())
            if value not in (None, "")
        }

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def key(self, names: Iterable[str]) -> str:
        """The same text exactly when the named fields are the same."""
        values = json.dumps([getattr(self, name) for name in names]).encode()
        return hashlib.blake2b(values, digest_size=16).hexdigest()
