"""Keep the memory that a busy server has freed from piling up."""

import ctypes
import platform

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Let every thread reuse what any other has freed. Call it before starting threads.

    glibc gives threads heaps of their own and keeps each at its peak size, which inflates the
    memory of a server whose searches move from thread to thread.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
