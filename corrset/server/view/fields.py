"""How a part of the page declares its state."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from corrset.collection import Collection

Text = Annotated[str, Field(max_length=1000)]


class State(BaseModel):
    """The fields that belong to one part of the page. `View` inherits from all of these."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, validate_default=True)

    @staticmethod
    def suited_to(collection: Collection) -> dict[str, Any]:
        """Starting values that depend on the data, for the fields that a link leaves out."""
        return {}


def field(
    default: Any,
    *,
    linked: bool = True,
    personal: bool = False,
    reset_by: tuple[str, ...] = (),
    **checks: Any,
) -> Any:
    """A field that the browser treats specially; `checks` are those of pydantic's `Field`.

    It is part of a link, and so of the browser's history, unless `linked` is false. A `personal`
    one keeps its value when another data set opens. It returns to its default when one of the
    fields in `reset_by` changes.
    """
    behaviour: dict[str, Any] = {"linked": linked, "personal": personal, "resetBy": list(reset_by)}
    return Field(default, json_schema_extra=behaviour, **checks)
