import threading

import pytest

from claimstream.models.sharing import map_shared


def test_results_keep_their_order_and_two_threads_work_at_once():
    both = threading.Barrier(2, timeout=30)

    def work(number):
        both.wait()
        return number * 2

    assert map_shared(work, range(6), threads=2) == [0, 2, 4, 6, 8, 10]


def test_a_caller_does_not_wait_for_a_helper_that_another_caller_holds():
    held, done = threading.Barrier(3, timeout=30), threading.Event()

    def hold(_):
        held.wait()
        done.wait(30)

    other = threading.Thread(target=map_shared, args=(hold, range(2), 2))
    other.start()
    held.wait()
    workers = map_shared(lambda _: threading.current_thread(), range(3), threads=2)
    done.set()
    other.join()
    assert workers == [threading.current_thread()] * 3


def test_a_helpers_error_reaches_the_caller():
    caller, both = threading.current_thread(), threading.Barrier(2, timeout=30)

    def work(_):
        both.wait()
        if threading.current_thread() is not caller:
            raise MemoryError

    with pytest.raises(MemoryError):
        map_shared(work, range(2), threads=2)
