"""What all requests share: the workspace, the cache, the jobs, and what each page shows."""

import itertools
import threading
from weakref import WeakKeyDictionary

from cachetools import TTLCache
from flask_caching import Cache

from corrset.collection import Collection
from corrset.search.index import Index
from corrset.view import View
from corrset.workspace import Workspace

from .jobs import Jobs

# A page that waits for something asks several times a second, so silence means it has gone.
PAGE_SECONDS = 30


class Server:
    """Small results go in `cache`, and large ones in the workspace."""

    def __init__(self, workspace: Workspace, cache: Cache) -> None:
        self.workspace, self.cache, self.jobs = workspace, cache, Jobs()
        self.compiling = False
        self._views: TTLCache[str, View] = TTLCache(10_000, PAGE_SECONDS)
        self._editions: WeakKeyDictionary[object, int] = WeakKeyDictionary()
        self._count = itertools.count()
        self._lock = threading.Lock()

    def follow(self, page: str, view: View) -> None:
        """Note what `page` now shows. Work for what it showed before is dropped."""
        with self._lock:
            self._views[page] = view

    def is_wanted(self, view: View, fields: tuple[str, ...]) -> bool:
        """Whether any page agrees with `view` on these fields."""
        with self._lock:
            views = list(self._views.values())
        agrees = (all(getattr(view, f) == getattr(other, f) for f in fields) for other in views)
        return threading.main_thread().is_alive() and any(agrees)

    def edition(self, data: Index | Collection) -> int:
        """A number for one reading of a data set, whose files may differ at the next."""
        with self._lock:
            return self._editions.setdefault(data, next(self._count))
