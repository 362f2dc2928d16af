import numpy as np
import pytest

from corrset.search.exact import search as exact
from corrset.search.exact import starts, ties


@pytest.fixture(params=["with local search", "by proof alone"])
def search_mode(request, monkeypatch):
    """Local search solves most small cases, and would hide a fault in the proof."""
    if request.param == "by proof alone":
        monkeypatch.setattr(exact, "first_set", lambda ledger, *_: ledger.seed)
        monkeypatch.setattr(ties, "first_set", lambda ledger, *_: ledger.seed)
        monkeypatch.setattr(
            starts, "improve", lambda levels, best, *_: int(levels[np.ix_(best, best)].min())
        )
