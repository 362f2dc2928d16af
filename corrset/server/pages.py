"""What each open page shows, which tells the jobs whether anybody still wants them."""

import threading
from collections.abc import Mapping
from typing import Any

from cachetools import TTLCache

MOST_PAGES = 10_000
# A page that has asked for nothing for this long is taken to have closed.
PAGE_SECONDS = 30


class Pages:
    """The latest view of each page, as plain fields. Thread-safe."""

    def __init__(self) -> None:
        self._views: TTLCache[str, Mapping[str, Any]] = TTLCache(MOST_PAGES, PAGE_SECONDS)
        self._lock = threading.Lock()

    def follow(self, page: str, view: Mapping[str, Any]) -> None:
        with self._lock:
            self._views[page] = view

    def shows(self, page: str, fields: Mapping[str, Any]) -> bool:
        """Whether `page` is open and still has these values."""
        with self._lock:
            view = self._views.get(page)
        return view is not None and all(view[name] == value for name, value in fields.items())
