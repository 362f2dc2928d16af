"""The state of the comparison of before and after, on the Network tab."""

from corrset.server.view.fields import State
from corrset.server.view.network import Share


class ChangesState(State):
    compare: bool = False
    split: Share = 0.5
