"""The state of the Network tab's fit, and of the heatmaps."""

from typing import Annotated, Any, Literal

from pydantic import Field

from corrset.collection import Collection
from corrset.server.view.fields import State, Text, field
from corrset.server.view.groups import is_aligned

# A moment is held as a share of the data's whole time range, so that a slider can hold it.
Share = Annotated[float, Field(ge=0, le=1)]

# With more sensors than this a fit takes minutes, so the tab starts on the current set.
SENSORS_FITTED_UNASKED = 120


class NetworkState(State):
    matrix: Literal["partial", "precision", "correlation"] = field("partial", personal=True)
    sensor_matrix: Literal["partial", "precision", "model", "correlation"] = field(
        "partial", personal=True
    )
    sensors: Literal["all", "set"] = "all"
    remove_daily_cycle: bool = field(False, reset_by=("sensors",))
    sparsity: int | None = field(None, reset_by=("sensors",), ge=0, le=1000)
    # The slider gives the time range as shares of the time; a typed end overrides its own.
    span: tuple[Share, Share] = field((0, 1), reset_by=("sensors",))
    start_at: Text | None = field(None, reset_by=("sensors",))
    end_at: Text | None = field(None, reset_by=("sensors",))

    @staticmethod
    def suited_to(collection: Collection) -> dict[str, Any]:
        few = len(collection) <= SENSORS_FITTED_UNASKED
        return {"sensors": "all" if few and not is_aligned(collection) else "set"}
