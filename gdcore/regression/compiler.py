"""Kernels compiled on first use, one for each update rule, and kept on disk."""

from collections.abc import Callable
from functools import cache
from threading import Event, Lock
from time import sleep

from gdcore.descent.optimizers import Optimizer, as_optimizer
from gdcore.regression.kernels import Kernel, Rule, batches_kernel, gram_kernel, sgd_kernel

_kernels: dict[tuple[Callable[[Rule], Kernel], type[Optimizer]], Kernel] = {}
_compiling = Lock()
_warming = Event()


def compiled(build: Callable[[Rule], Kernel], optimizer: Optimizer, tiny: bool = False) -> Kernel:
    """The kernel for this optimiser. A `tiny` job does not wait for `warm_up` to finish."""
    key = (build, type(optimizer))
    if key not in _kernels:
        if tiny and _warming.is_set():
            return build(type(optimizer).rule)
        with _compiling:
            if key not in _kernels:
                from gdcore.regression.machine_code import compile_kernel  # imports Numba

                _kernels[key] = compile_kernel(build, optimizer)
    return _kernels[key]


@cache
def compiled_shuffle() -> Kernel:
    from gdcore.regression.machine_code import compile_shuffle

    return compile_shuffle()


def warm_up(delay: float = 0.0) -> None:
    """Load or compile plain descent's kernels. Call it in a background thread at start-up.

    It starts after `delay` seconds, so that a first picture need not share the processor.
    Meanwhile small batch fits run the same kernel uncompiled, which may change the last digit.
    """
    _warming.set()
    try:
        sleep(delay)
        for build in (gram_kernel, sgd_kernel, batches_kernel):
            compiled(build, as_optimizer("gd"))
        compiled_shuffle()
    finally:
        _warming.clear()
