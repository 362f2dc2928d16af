"""What an index keeps between queries, bounded in bytes."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from cachetools import Cache, LRUCache

from corrset import limits

Kept = TypeVar("Kept")

# Counted for each entry on top of its arrays, so that tiny ones cannot pile up.
ENTRY_BYTES = 2**17


class Warm:
    """A thread-safe store of things with `nbytes`; the least recently used go first."""

    def __init__(self) -> None:
        self._cache: LRUCache[Hashable, Any] = LRUCache(
            limits.WARM_BYTES.maximum, getsizeof=_weight
        )
        self._lock = Lock()

    @property
    def nbytes(self) -> int:
        return int(self._cache.currsize)

    def keep(self, key: Hashable, kept: Any) -> None:
        """Store a thing, or weigh it again and mark it as just used."""
        with self._lock:
            self._cache.pop(key, None)
            if _weight(kept) <= self._cache.maxsize:
                self._cache[key] = kept

    def get(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        with self._lock:
            kept: Kept | None = self._cache.get(key)
        if kept is None:
            kept = make()
            self.keep(key, kept)
        return kept

    def every(self, kind: type[Kept]) -> list[Kept]:
        """The things of one kind. Looking does not count as using them."""
        with self._lock:
            peeked = [Cache.__getitem__(self._cache, key) for key in self._cache]
        return [kept for kept in peeked if isinstance(kept, kind)]


def _weight(kept: Any) -> int:
    return int(kept.nbytes) + ENTRY_BYTES
