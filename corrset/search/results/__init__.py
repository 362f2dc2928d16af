"""What the searches return."""

from corrset.search.results.chance import Chance
from corrset.search.results.claim import Answer, Claim, format_correlation
from corrset.search.results.frontier import Frontier
from corrset.search.results.groups import Group, Groups
from corrset.search.results.sets import CorrelatedSet

__all__ = [
    "Answer",
    "Chance",
    "Claim",
    "CorrelatedSet",
    "Frontier",
    "Group",
    "Groups",
    "format_correlation",
]
