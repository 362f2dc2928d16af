"""Private temporary folders that do not outlive a process that was killed."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

PREFIX = "corrset-"
# The system releases a lock when its process dies, which is how an abandoned folder is known.
LOCK = ".lock"
# Written once the lock is held, so that a folder that is being made is never taken for abandoned.
MARK = ".in-use"


class TemporaryFolder(TemporaryDirectory[str]):
    """Making one also removes those that this user's killed processes have left behind."""

    def __init__(self) -> None:
        super().__init__(prefix=PREFIX, ignore_cleanup_errors=True)
        self.path = Path(self.name)
        self._lock = FileLock(self.path / LOCK, thread_local=False)
        self._lock.acquire()
        (self.path / MARK).touch()
        for other in self.path.parent.glob(f"{PREFIX}*"):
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
