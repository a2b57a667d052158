"""Keeping NumPy's linear algebra on one thread while it makes many small calls.

Its threads wait for one another at every call. With another program busy on the same cores, that
made a pass over a million rows thirty times slower than one thread alone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import LibController, ThreadpoolController

_lock = Lock()
_usual: dict[LibController, int] = {}
_users = 0


@cache
def _libraries() -> list[LibController]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The setting belongs to the whole process, so the last thread to leave restores it."""
    global _users
    with _lock:
        if _users == 0:
            for library in _libraries():
                _usual[library] = library.num_threads
                library.set_num_threads(1)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                for library, threads in _usual.items():
                    library.set_num_threads(threads)
