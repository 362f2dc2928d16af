"""How numerical work runs: serial kernels, compiled once and spread over one pool of threads."""

from corrset.compute.kernels import kernel, working_seconds
from corrset.compute.threads import CORES, one_blas_thread, submit, thread_map

__all__ = ["CORES", "kernel", "one_blas_thread", "submit", "thread_map", "working_seconds"]
