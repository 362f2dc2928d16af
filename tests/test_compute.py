import subprocess
import sys

import pytest
from threadpoolctl import threadpool_info

from corrset.compute import one_blas_thread, thread_map


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_thread_map_keeps_the_order():
    assert thread_map(lambda n: n * n, range(200)) == [n * n for n in range(200)]


@pytest.mark.parametrize("failing", [0, 1, 7])
def test_thread_map_raises_what_any_thread_raises(failing):
    with pytest.raises(ZeroDivisionError):
        thread_map(lambda n: 1 / (n - failing), range(8))


def test_blas_threads_come_back_after_the_last_caller():
    before = blas_threads()
    with one_blas_thread:
        thread_map(abs, range(4))
        assert set(blas_threads()) <= {1}
    assert blas_threads() == before


def test_a_kept_kernel_follows_its_callee_and_announces_only_real_compiling(tmp_path):
    def write(name, imports, expression):
        head = f"from corrset.compute import kernel\n{imports}\n"
        (tmp_path / f"{name}.py").write_text(f"{head}@kernel\ndef {name}(): return {expression}")

    def call():
        code = "import logging, outer; logging.basicConfig(level=20); print(outer.outer())"
        done = subprocess.run([sys.executable, "-B", "-c", code], cwd=tmp_path, capture_output=True)
        return int(done.stdout), done.stderr.count(b"Compiling")

    write("outer", "from inner import inner", "inner()")
    write("inner", "", 1)
    assert [call(), call()] == [(1, 1), (1, 0)]
    write("inner", "", 2)
    assert call() == (2, 1)
