"""A server's only long-lived state: the data sets on offer, and those that are open."""

import hashlib
import mmap
import os
import threading
from collections import ChainMap, OrderedDict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from corrset import limits
from corrset.collection import Collection
from corrset.demo.examples import EXAMPLES, example_collection
from corrset.errors import CorrsetError
from corrset.readers.read import read as read_files
from corrset.search.index import Index
from corrset.uploads import Upload, Uploads
from corrset.view import READING, View

FILES_OFFERED_SINGLY = 12
MOST_KEPT = 64

# Bytes by the identity of what holds them, so that shared arrays count once.
Footprint = dict[int, int]


@dataclass(frozen=True)
class Source:
    """A data set on offer. A browser knows it by key only, and so can never name a path."""

    key: str
    name: str
    files: tuple[str, ...] = ()
    catalog: str | None = None
    read: Mapping[str, Any] = field(default_factory=dict)
    prepare: Mapping[str, Any] = field(default_factory=dict)
    folder: Path | None = None

    @property
    def is_example(self) -> bool:
        return self.key in EXAMPLES

    @property
    def is_upload(self) -> bool:
        return self.folder is not None


class Workspace:
    """Offers the examples, the files named at start-up, and uploads. Thread-safe.

    What is built from them is kept within `budget` bytes, the least recently used going first.
    """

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
        self._budget = budget
        self._kept: OrderedDict[str, tuple[Any, Footprint]] = OrderedDict()
        self._lock = threading.Lock()
        self._sources = {key: Source(key, name) for key, name in EXAMPLES.items()}
        self.first = example or next(iter(EXAMPLES))
        if files:
            named = Source("", "", tuple(files), catalog, read or {}, prepare or {})
            self._offer(named)
        else:
            self._sources[self.first] = replace(self._sources[self.first], prepare=prepare or {})
        self.uploads = Uploads()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.uploads.close()

    def sources(self, visitor: str) -> list[Source]:
        """What one visitor may list: their own uploads, and what is offered to all."""
        own = [_uploaded(upload) for upload in self.uploads.owned_by(visitor)]
        return [*reversed(own), *self._sources.values()]

    def source(self, view: View) -> Source:
        """The data set that `view` names, with the view's corrections to how it is read."""
        source = self._sources.get(view.data) or _uploaded(self.uploads.get(view.data))
        if view.catalog is not None:
            if view.catalog not in source.files or len(source.files) < 2:
                raise CorrsetError("The catalogue must be one of the data set's several files.")
            others = tuple(name for name in source.files if name != view.catalog)
            source = replace(source, files=others, catalog=view.catalog)
        return replace(
            source, read={**source.read, **view.read}, prepare={**source.prepare, **view.prepare}
        )

    def read(self, view: View) -> Collection:
        """Read the data set that `view` names."""
        source = self.source(view)
        if source.is_example:
            return example_collection(source.key)
        folder = source.folder or Path()
        files = [folder / name for name in source.files]
        catalog = folder / source.catalog if source.catalog else None
        try:
            return read_files(files, catalog=catalog, **source.read)
        except CorrsetError as error:
            if not source.is_upload:
                raise
            # Visitors know their files by name; where the server keeps them is its own affair.
            raise type(error)(str(error).replace(f"{source.folder}{os.sep}", "")) from error

    def remove_upload(self, key: str, visitor: str) -> None:
        self.uploads.remove(key, visitor)
        self._forget(key)

    def remove_idle_uploads(self) -> None:
        for key in self.uploads.remove_idle():
            self._forget(key)

    def get(self, key: str) -> Any:
        """What was kept under `key`, or None."""
        with self._lock:
            if key not in self._kept:
                return None
            self._kept.move_to_end(key)
            return self._kept[key][0]

    def set(self, key: str, value: Any) -> None:
        """Keep `value` under a key that starts with its data set's, and make room for it."""
        footprint = _footprint(value)
        limits.WORKSPACE_BYTES.check(sum(footprint.values()), "This data set")
        with self._lock:
            self._kept[key] = (value, footprint)
            while len(self._kept) > MOST_KEPT or (len(self._kept) > 1 and self._overfull()):
                self._kept.popitem(last=False)

    def _overfull(self) -> bool:
        held = ChainMap(*(footprint for _, footprint in self._kept.values()))
        return sum(held.values()) > self._budget

    def _forget(self, source_key: str) -> None:
        with self._lock:
            for key in [key for key in self._kept if key.startswith(source_key)]:
                del self._kept[key]

    def _offer(self, named: Source) -> None:
        """Offer the files as one data set if they read as one, and a few also one by one."""
        few = 1 < len(named.files) <= FILES_OFFERED_SINGLY
        together = _keyed(named)
        singly = [_keyed(replace(named, files=(name,))) for name in named.files if few]
        self._sources = {each.key: each for each in (together, *singly)} | self._sources
        if singly:
            with suppress(CorrsetError):
                return self._open_first(together)
            del self._sources[together.key]
        for source in reversed(singly or [together]):
            self._open_first(source)
        return None

    def _open_first(self, source: Source) -> None:
        view = View(data=source.key)
        self.set(collection_key(view), self.read(view))
        self.first = source.key


def collection_key(view: View) -> str:
    return f"{view.data}/collection/{view.key(READING)}"


def _keyed(source: Source) -> Source:
    """Key by path, so that a link still works after a restart on the same files."""
    paths = b"\0".join(os.fsencode(Path(name).resolve()) for name in source.files)
    key = hashlib.blake2b(paths, digest_size=6).hexdigest()
    return replace(source, key=key, name=_title(source.files))


def _uploaded(upload: Upload) -> Source:
    return Source(upload.key, _title(upload.names), tuple(upload.names), folder=upload.folder)


def _title(files: Sequence[str]) -> str:
    names = [Path(name).resolve().name for name in files[:2]]
    return " + ".join(names) if len(files) <= 2 else f"{names[0]} and {len(files) - 1:,} more"


def _footprint(value: Any) -> Footprint:
    """What `value` holds in arrays and tables. Memory-mapped files cost nothing."""
    if isinstance(value, Index):
        # An index warms up after it is kept, so it counts for all that it may come to hold.
        rows = np.asarray(value.collection.rows)
        own = value.nbytes - rows.nbytes + limits.WARM_BYTES.maximum
        return _footprint(value.collection) | {id(value): own}
    if isinstance(value, np.ndarray):
        if isinstance(value.base, np.ndarray):
            return _footprint(value.base)
        return {} if isinstance(value.base, mmap.mmap) else {id(value): value.nbytes}
    if isinstance(value, pd.DataFrame | pd.Series | pd.Index | pd.Categorical):
        return {id(value): int(np.sum(value.memory_usage(deep=True)))}
    if is_dataclass(value):
        value = [getattr(value, each.name) for each in fields(value) if each.name != "notes"]
    return dict(ChainMap(*map(_footprint, value))) if isinstance(value, list | tuple) else {}
