"""Keep an index's rows from changing under it: copy small ones, and watch large ones."""

import mmap
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel, thread_map
from corrset.errors import DataChangedError

# Rows up to this size are copied, which is cheaper than watching them.
COPIED_BYTES = 2**28
WORDS_A_JOB = 2**20


class HeldRows:
    """Rows as the kernels read them. `verify` raises once they are no longer what they were."""

    def __init__(self, rows: Array, name: str, *, is_private: bool = False) -> None:
        """Nobody else can reach rows that are `is_private`, so those need no copy or watch."""
        dtype, is_small = _searched_type(rows), rows.nbytes <= COPIED_BYTES
        is_usable = rows.dtype == dtype and rows.flags.c_contiguous
        is_kept = is_usable and (is_private or not is_small)
        self.rows = np.asarray(rows) if is_kept else _copied(rows, dtype)
        self._name, self._changed = name, False
        self._file = _mapped_file(self.rows)
        self._is_writable = is_kept and not is_private and _is_writable(self.rows)
        self._state = self._current_state()

    @property
    def is_mapped(self) -> bool:
        return self._file is not None

    def verify(self, *, in_full: bool = True) -> None:
        """Look at the file's size and date and, if `in_full`, at every value that can change."""
        self._changed = self._changed or self._file_changed()
        if in_full and self._is_writable and not self._changed:
            self._changed = self._current_state() != self._state
        if self._changed:
            raise changed_error(self._name)

    def _file_changed(self) -> bool:
        """A file that was deleted, or replaced by another, is still mapped as it was."""
        now, then = _status(self._file), self._state[0]
        return now is not None and then is not None and now[0] == then[0] and now != then

    def _current_state(self) -> tuple[tuple[int, int, int] | None, list[int]]:
        word = f"u{min(4, self.rows.itemsize)}"
        words = self.rows.reshape(-1).view(word) if self._is_writable else np.empty(0)
        runs = (words[at : at + WORDS_A_JOB] for at in range(0, len(words), WORDS_A_JOB))
        return _status(self._file), thread_map(_checksum, runs)


def _searched_type(rows: Array) -> np.dtype[Any]:
    """Each type is compiled for separately, which pays only where it spares a large copy."""
    if rows.dtype.kind in "iu" and rows.dtype.isnative and rows.nbytes > COPIED_BYTES // 8:
        return rows.dtype
    return np.result_type(rows.dtype, np.float32) if rows.itemsize <= 4 else np.dtype(np.float64)


def _copied(rows: Array, dtype: np.dtype[Any]) -> Array:
    copy, step = np.empty(rows.shape, dtype), max(1, WORDS_A_JOB // rows.shape[1])
    runs = [slice(start, start + step) for start in range(0, len(rows), step)]
    thread_map(lambda run: np.copyto(copy[run], rows[run], casting="unsafe"), runs)
    return copy


def changed_error(name: str) -> DataChangedError:
    return DataChangedError(
        f"{name} was changed after it was opened, and it is too large to have been copied. "
        "Read it again."
    )


def refuse_if_cut_short(rows: Array | None, name: str) -> None:
    """Reading past the end of a mapped file that has shrunk would kill the process."""
    owner = _owner(rows)
    if isinstance(owner, mmap.mmap) and isinstance(rows, np.memmap):
        with suppress(OSError):
            if owner.size() < len(owner):
                raise changed_error(name)


def _bases(array: Any) -> list[Any]:
    chain = [array]
    while isinstance(chain[-1], np.ndarray) and chain[-1].base is not None:
        chain.append(chain[-1].base)
    return chain


def _owner(array: Any) -> Any:
    return _bases(array)[-1]


def _is_writable(rows: Array) -> bool:
    owner = _owner(rows)
    if isinstance(owner, mmap.mmap):
        return not memoryview(owner).readonly
    return not isinstance(owner, np.ndarray) or owner.flags.writeable


def _mapped_file(rows: Array) -> Path | None:
    maps = (base for base in _bases(rows) if isinstance(base, np.memmap))
    return next((Path(each.filename) for each in maps if each.filename), None)


def _status(file: Path | None) -> tuple[int, int, int] | None:
    if file is None or not os.access(file, os.F_OK):
        return None
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


@kernel
def _checksum(words: Array) -> int:
    """Each word is weighted by its place, so that moving values around changes the sum too."""
    total = np.uint64(0)
    for place in range(len(words)):
        total += np.uint64(words[place]) * np.uint64(np.uint32(2 * place + 1))
    return total  # type: ignore[return-value]
