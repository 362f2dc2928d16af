"""Private temporary folders that do not outlive a process that was killed."""

import platform
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

PREFIX = "corrset-"
# The system releases a lock when its process dies, which is how an abandoned folder is known.
LOCK = ".lock"
# Written once the lock is held, so that a folder that is being made is never taken for abandoned.
# It names the machine, because a shared disk may not show one machine's locks to another.
MARK = f".in-use-on-{platform.node()}"


class TemporaryFolder(TemporaryDirectory[str]):
    """A folder in the system's temporary folder, or a hidden one in `parent`.

    Making one also removes those that this user's killed processes have left in the same place.
    """

    def __init__(self, parent: Path | None = None) -> None:
        prefix = f".{PREFIX}" if parent else PREFIX
        super().__init__(prefix=prefix, dir=parent, ignore_cleanup_errors=True)
        self.path = Path(self.name)
        self._lock = FileLock(self.path / LOCK, thread_local=False)
        # On a disk that has no locks the folder goes unmarked, and only its maker removes it.
        with suppress(OSError, NotImplementedError):
            self._lock.acquire()
            (self.path / MARK).touch()
        for other in self.path.parent.glob(f"{prefix}*"):
            with suppress(OSError):
                if other.lstat().st_uid == self.path.stat().st_uid and (other / MARK).exists():
                    _remove_unless_locked(other)

    def cleanup(self) -> None:
        self._lock.release()
        super().cleanup()


def _remove_unless_locked(folder: Path) -> None:
    with FileLock(folder / LOCK, blocking=False):
        (folder / MARK).unlink()
    shutil.rmtree(folder)
