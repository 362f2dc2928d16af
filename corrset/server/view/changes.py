"""The state of the comparison of before and after, on the Network tab."""

from corrset.server.view.fields import State, Text, field
from corrset.server.view.network import Share


class ChangesState(State):
    compare: bool = False
    # The slider gives the split as a share of the time; a typed or clicked time overrides it.
    split: Share = 0.5
    split_at: Text | None = field(None, reset_by=("sensors",))
