import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy  # noqa: F401 (it loads the BLAS that is limited)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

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
    with one_blas_thread():
        thread_map(abs, range(4))
        assert set(blas_threads()) <= {1}
    assert blas_threads() == before


def limited():
    with one_blas_thread():
        return set(blas_threads())


def test_every_thread_gets_the_limit_whichever_had_it_first():
    before = blas_threads()
    with ThreadPoolExecutor(1) as other:
        assert [limited(), other.submit(limited).result(), limited()] == [{1}] * 3
        assert blas_threads() == before


def test_the_last_caller_out_may_be_another_thread_than_the_first_in():
    before, first, second = blas_threads(), one_blas_thread(), one_blas_thread()
    with ThreadPoolExecutor(1) as other:
        first.__enter__()
        other.submit(second.__enter__).result()
        first.__exit__(None, None, None)
        assert set(other.submit(blas_threads).result()) == {1}
        other.submit(second.__exit__, None, None, None).result()
        assert blas_threads() == before


def test_the_users_own_limits_keep_working():
    before = blas_threads()
    with ThreadPoolExecutor(1) as other:
        other.submit(limited).result()
        with threadpool_limits(3, "blas"):
            assert set(blas_threads()) == {3}
            assert limited() == {1}
            other.submit(limited).result()
            assert set(blas_threads()) == {3}
    assert blas_threads() == before


def test_a_kept_kernel_follows_its_callee_and_announces_only_real_compiling(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kept"))
    package = tmp_path / "package"
    package.mkdir()

    def write(name, imports, expression):
        head = f"from corrset.compute import kernel\n{imports}\n"
        (package / f"{name}.py").write_text(f"{head}@kernel\ndef {name}(): return {expression}")

    def call():
        code = "import logging, package.outer as o; logging.basicConfig(level=20); print(o.outer())"
        done = subprocess.run([sys.executable, "-B", "-c", code], cwd=tmp_path, capture_output=True)
        return int(done.stdout), done.stderr.count(b"Compiling")

    write("outer", "from package.inner import inner", "inner()")
    write("inner", "", 1)
    assert [call(), call()] == [(1, 1), (1, 0)]
    write("inner", "", 2)
    assert call() == (2, 1)
