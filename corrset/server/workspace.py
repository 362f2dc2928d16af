"""A server's only long-lived state: its data sets, its results, and the work in progress."""

import itertools
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass, replace
from typing import Any, Protocol, Self
from weakref import WeakKeyDictionary

import numpy as np

from corrset import limits
from corrset.cache import Cache
from corrset.demo.examples import EXAMPLES
from corrset.errors import CorrsetError
from corrset.search.index import Index
from corrset.server.datasets import Dataset
from corrset.server.jobs import Jobs
from corrset.server.pages import Pages
from corrset.server.uploads import Uploads
from corrset.server.view.common import DataChoice

FILES_OFFERED_SINGLY = 12


class AnswerCache(Protocol):
    """A cache of small values. The app supplies Flask-Caching's."""

    def get(self, key: str, /) -> Any: ...
    def set(self, key: str, value: Any, /) -> Any: ...


class Workspace:
    """Offers the examples, the files named at start-up, and uploads. Thread-safe.

    Results that know their `nbytes` are kept within `budget` bytes, and all others in `answers`.
    Opening data sets and answering questions have a queue each, so neither holds up the other.
    """

    answers: AnswerCache | None = None

    def __init__(
        self,
        files: Sequence[str] = (),
        *,
        catalog: str | None = None,
        example: str | None = None,
        read: Mapping[str, Any] | None = None,
        prepare: Mapping[str, Any] | None = None,
        budget: int = limits.WORKSPACE_BYTES.maximum,
    ) -> None:
        self.pages, self.openings, self.questions = Pages(), Jobs(), Jobs()
        self.is_compiling = False
        self._sized = Cache(budget)
        self._serials: WeakKeyDictionary[object, int] = WeakKeyDictionary()
        self._counter = itertools.count()
        self._lock = threading.Lock()
        self._offered = {key: Dataset(key, name) for key, name in EXAMPLES.items()}
        self.first = example or next(iter(EXAMPLES))
        if files:
            self._offer(files, catalog=catalog, reading=read or {}, preparing=prepare or {})
        else:
            self._offered[self.first] = replace(self._offered[self.first], preparing=prepare or {})
        self.uploads = Uploads()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.openings.close()
        self.questions.close()
        self.uploads.close()

    def datasets(self, visitor: str) -> list[Dataset]:
        """What one visitor may list: their own uploads, and what is offered to all."""
        own = [Dataset.uploaded(upload) for upload in self.uploads.owned_by(visitor)]
        return [*reversed(own), *self._offered.values()]

    def dataset(self, choice: DataChoice) -> Dataset:
        """The data set that a view names, or else the first, with the view's corrections."""
        key = choice.data or self.first
        return (self._offered.get(key) or Dataset.uploaded(self.uploads.get(key))).corrected(choice)

    def remove_upload(self, key: str, visitor: str) -> None:
        self.uploads.remove(key, visitor)
        self.forget(key)

    def remove_idle_uploads(self) -> None:
        for key in self.uploads.remove_idle():
            self.forget(key)

    def get(self, key: str) -> Any:
        """What was kept under `key`, or None."""
        kept = self._sized.get(key)
        if isinstance(kept, Index):
            # An index grows as it warms up, so it is weighed again each time that it is used.
            self._sized.keep(key, kept)
        return self.answers.get(key) if kept is None and self.answers else kept

    def keep(self, key: str, value: Any) -> None:
        """Keep `value` under a key that starts with its data set's."""
        if hasattr(value, "nbytes"):
            limits.WORKSPACE_BYTES.check(value.nbytes, "This data set")
            self._sized.keep(key, value)
        elif self.answers:
            self.answers.set(key, value)

    def forget(self, dataset_key: str) -> None:
        """Drop what was built from a data set. Its files are read again when next needed."""
        self._sized.forget(lambda key: key.startswith(dataset_key))

    def fingerprint(self, value: Any) -> str:
        """Text for a cache key, which is the same only for the same value.

        Plain values, and dataclasses that compare by value, count by their content. Others, such
        as an index, count by identity, so no result of one reading of a file outlives that reading.
        """
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if is_dataclass(value) and type(value).__eq__ is not object.__eq__:
            value = (type(value).__name__, vars(value))
        if isinstance(value, Mapping):
            value = sorted(value.items())
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self.fingerprint, value))}]"
        if isinstance(value, str | int | float | None):
            return repr(value)
        with self._lock:
            return f"#{self._serials.setdefault(value, next(self._counter))}"

    def _offer(self, files: Sequence[str], **settings: Any) -> None:
        """Offer the files as one data set if they read as one, and a few also one by one."""
        few = 1 < len(files) <= FILES_OFFERED_SINGLY
        together = Dataset.named(files, **settings)
        singly = [Dataset.named([file], **settings) for file in files if few]
        self._offered = {each.key: each for each in (together, *singly)} | self._offered
        if singly:
            with suppress(CorrsetError):
                return self._open_first(together)
            del self._offered[together.key]
        for dataset in reversed(singly or [together]):
            self._open_first(dataset)
        return None

    def _open_first(self, dataset: Dataset) -> None:
        self.keep(dataset.collection_key, dataset.read())
        self.first = dataset.key
