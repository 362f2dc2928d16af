"""The state of the Atlas tab, and of the sheet that opens at the side of any tab."""

from typing import Literal

from corrset import limits
from corrset.atlas.clusters import COARSEST, FINEST
from corrset.atlas.columns import CLUSTER, MAP
from corrset.search.query import GROUP_COUNT
from corrset.server.view.fields import State, Text, field

Sheet = Literal["series", "filters", "filtered", "family", "ungrouped"]


class AtlasState(State):
    across: Text = MAP[0]
    up: Text = MAP[1]
    colour: Text = CLUSTER
    resolution: float = field(1.0, ge=COARSEST, le=FINEST)
    drag: Literal["lasso", "zoom"] = field("lasso", linked=False)
    sheet: Sheet | None = None
    group_count: int = field(GROUP_COUNT, ge=1, le=limits.GROUPS.maximum)
