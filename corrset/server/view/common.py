"""The state that all tabs share: the look, the data set, and the chosen series."""

from typing import Any, Literal, get_type_hints

from pydantic import TypeAdapter, ValidationError, ValidationInfo, field_validator

from corrset.errors import CorrsetError, option
from corrset.prepare.options import PrepareOptions
from corrset.readers.options import ReadOptions
from corrset.server.view.fields import State, Text, field

OPTIONS = {"read": ReadOptions, "prepare": PrepareOptions}


class Look(State):
    tab: Text = field("groups", personal=True)
    theme: Literal["light", "dark"] = field("light", personal=True, linked=False)
    present: bool = field(False, personal=True)
    wide: bool = field(False, personal=True, linked=False)


class DataChoice(State):
    """A data set's key, and the visitor's corrections to how it is read and prepared."""

    data: Text = ""
    catalog: Text | None = None
    read: dict[str, Any] = field({})
    prepare: dict[str, Any] = field({})

    @field_validator("read", "prepare")
    @classmethod
    def _typed(cls, given: dict[str, Any], about: ValidationInfo) -> dict[str, Any]:
        """Options arrive as text. Give each its type, and leave out those that are blank."""
        types = get_type_hints(OPTIONS[str(about.field_name)])
        if unknown := given.keys() - types.keys():
            raise CorrsetError(f"There is no option {min(unknown)!r:.60}.")
        return {
            name: _converted(name, value, types[name])
            for name, value in sorted(given.items())
            if value not in (None, "")
        }


class Selection(State):
    """One selection links all figures and tables: a series, and perhaps a second beside it."""

    member: Text | None = field(None, reset_by=("group",))
    partner: Text | None = field(None, reset_by=("group", "member"))


def refusal(name: str, failure: ValidationError) -> CorrsetError:
    """One sentence on the value that pydantic refused, and one on what it expected."""
    error = failure.errors()[0]
    if isinstance(own := error.get("ctx", {}).get("error"), CorrsetError):
        return own
    reason = error["msg"].removeprefix("Value error, ").rstrip(".")
    return CorrsetError(f"{option(name)} cannot be {error['input']!r:.60}. {reason}.")


def _converted(name: str, value: Any, kind: Any) -> Any:
    if not str(value).isprintable():
        raise CorrsetError(f"{option(name)} must be printable text.")
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as failure:
        raise refusal(name, failure) from failure
