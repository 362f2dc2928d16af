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
