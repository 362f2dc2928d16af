"""Files that visitors drop on the page, kept in a private temporary folder."""

import os
import secrets
import shutil
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from corrset import limits
from corrset.errors import CorrsetError
from corrset.temporary import TemporaryFolder

# Files arrive in pieces, so that no request is large. assets/panels/uploads.js cuts them.
PIECE_BYTES = 2**20
GONE = (
    "This data is no longer on the server: uploads are removed when it stops, when their owner "
    f"closes them, or after {limits.UPLOAD_IDLE_HOURS.maximum} hours unused. Open the files again."
)


@dataclass(eq=False)
class Upload:
    """One drop of files. Whoever has its key may read it once sealed; only its owner changes it."""

    key: str
    owner: str
    folder: Path
    size: int
    written: int = 0
    names: list[str] = field(default_factory=list)
    # Files of the upload that this one extends. A new file of the same name replaces one.
    inherited: set[str] = field(default_factory=set)
    sealed: bool = False
    # None until somebody has tried to open it.
    is_readable: bool | None = None
    used: float = field(default_factory=time.monotonic)


class Uploads:
    """All uploads of one server, within the limits on their size and age. Thread-safe."""

    def __init__(self) -> None:
        self._root = TemporaryFolder()
        self._uploads: dict[str, Upload] = {}
        self._lock = threading.RLock()

    def begin(self, owner: str, size: int, count: int, extending: str | None = None) -> Upload:
        """Make room for `count` files of `size` bytes in all, beside those of an earlier upload."""
        limits.UPLOAD_BYTES.check(size, "These files")
        limits.ARCHIVE_FILES.check(count, "These files")
        with self._lock:
            earlier = self._owned(extending, owner) if extending else None
            inherited = earlier.written if earlier else 0
            kept = sum(upload.size for upload in self._uploads.values())
            limits.STORED_UPLOAD_BYTES.check(kept + size + inherited, "The uploads on this server")
            key = secrets.token_hex(16)
            upload = Upload(key, owner, self._root.path / key, size + inherited, inherited)
            if earlier:
                shutil.copytree(earlier.folder, upload.folder, copy_function=os.link)
                upload.names += earlier.names
                upload.inherited = set(earlier.names)
            upload.folder.mkdir(exist_ok=True)
            self._uploads[key] = upload
        return upload

    def add(self, key: str, owner: str, name: str, piece: bytes, offset: int = 0) -> None:
        """Store one piece of a file. `name` may hold folders, but cannot leave the upload's own."""
        upload = self._owned(key, owner)
        if upload.sealed:
            raise CorrsetError("This upload is complete; drop the files again to change it.")
        parts = name.replace("\\", "/").split("/")
        path, name = upload.folder.joinpath(*parts), "/".join(parts)
        if {"", ".", ".."} & set(parts) or not path.is_relative_to(upload.folder):
            raise CorrsetError(f"{name!r} is not a file's name.")
        try:
            self._drop_inherited(upload, name)
            self._count(upload, len(piece))
            _append(path, piece, offset)
        except (OSError, ValueError) as error:
            # Half a file must never be read as if it were all of it.
            self.remove(key, owner)
            reason = getattr(error, "strerror", None) or str(error).rstrip(".")
            raise CorrsetError(f"{name!r} could not be stored: {reason}.") from error
        if not offset:
            upload.names.append(name)
        if len(upload.names) > limits.ARCHIVE_FILES.maximum:
            self.remove(key, owner)
            limits.ARCHIVE_FILES.check(len(upload.names), "These files")

    def seal(self, key: str, owner: str) -> None:
        """End an upload. From here on its key stands for the same bytes, so results can be kept."""
        upload = self._owned(key, owner)
        if not upload.names or upload.written != upload.size:
            self.remove(key, owner)
            raise CorrsetError("Not all of the files arrived. Drop them again.")
        upload.names.sort()
        upload.sealed = True

    def get(self, key: str) -> Upload:
        """A sealed upload, which now counts as just used."""
        upload = self._uploads.get(key)
        if upload is None or not upload.sealed:
            raise CorrsetError(GONE)
        upload.used = time.monotonic()
        return upload

    def note_outcome(self, key: str, is_readable: bool) -> None:
        """Record how opening a data set went, if it is an upload. One success is enough."""
        if upload := self._uploads.get(key):
            upload.is_readable = upload.is_readable or is_readable

    def owned_by(self, owner: str) -> list[Upload]:
        with self._lock:
            return [each for each in self._uploads.values() if each.sealed and each.owner == owner]

    def remove(self, key: str, owner: str) -> None:
        with self._lock:
            upload = self._uploads.pop(self._owned(key, owner).key)
        shutil.rmtree(upload.folder, ignore_errors=True)

    def remove_idle(self) -> list[str]:
        """Remove the uploads that nobody has used for a long time, and return their keys."""
        oldest = time.monotonic() - limits.UPLOAD_IDLE_HOURS.maximum * 3600
        with self._lock:
            idle = [upload for upload in self._uploads.values() if upload.used < oldest]
            for upload in idle:
                self.remove(upload.key, upload.owner)
        return [upload.key for upload in idle]

    def close(self) -> None:
        self._root.cleanup()

    def _owned(self, key: str, owner: str) -> Upload:
        upload = self._uploads.get(key)
        if upload is None or upload.owner != owner:
            raise CorrsetError("You have no such upload on this server.")
        return upload

    def _drop_inherited(self, upload: Upload, name: str) -> None:
        with self._lock:
            if name in upload.inherited:
                size = (upload.folder / name).stat().st_size
                (upload.folder / name).unlink()
                upload.inherited.remove(name)
                upload.names.remove(name)
                upload.size -= size
                upload.written -= size

    def _count(self, upload: Upload, size: int) -> None:
        with self._lock:
            upload.written += size
            if upload.written > upload.size:
                raise CorrsetError("it is larger than was announced")


def _append(path: Path, piece: bytes, offset: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("r+b" if offset else "xb") as file:
        if file.seek(0, os.SEEK_END) != offset:
            raise CorrsetError("a piece of it is missing")
        file.write(piece)
