"""Kernels: plain functions on machine integers and arrays, which numba compiles where it is installed.

A kernel allocates nothing and does not recurse, since numba cannot cache recursion. Called directly, it runs
as Python. numba is imported by `compiled` alone, so that only a process that searches waits for it.
"""

import logging
import os
import sys
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

log = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, passing an array to a kernel costs no reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_kernels: list[Callable[..., Any]] = []


def kernel(function: Function) -> Function:
    _kernels.append(function)
    return function


def count(bits: int) -> int:
    """How many bits are set. Compiled, it is one instruction."""
    return int(bits).bit_count()


@cache
def compiled(entry: Function) -> Function:
    """A kernel as machine code, with all that it calls: those of its own package."""
    try:
        import numba
    except ImportError:
        return entry
    _register_count()
    while _kernels:
        numba.extending.register_jitable(no_cpython_wrapper=True, **_OPTIONS)(_kernels.pop())
    folder, usual = _cache_folder(entry), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or "")
    try:
        fast: Function = numba.njit(entry, cache=bool(folder), nogil=True, **_OPTIONS)
    finally:
        numba.config.CACHE_DIR = usual
    return fast


@cache
def _register_count() -> None:
    from numba import int64
    from numba.extending import intrinsic, overload

    def population(context: Any, bits: Any) -> Any:
        return int64(int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])

    instruction = intrinsic(population)
    overload(count)(lambda bits: lambda bits: instruction(bits))


def _cache_folder(entry: Callable[..., Any]) -> Path | None:
    """Named for the sources, since numba notices a change only in the file of the entry itself."""
    package = Path(sys.modules[entry.__module__].__file__ or "").parent
    sources = b"".join(path.read_bytes() for path in [Path(__file__), *sorted(package.glob("*.py"))])
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    for root in filter(
        None, (os.environ.get("NUMBA_CACHE_DIR"), user_cache, os.environ.get("GAMEGRADER_HOME"))
    ):
        folder = Path(root, "gamegrader-kernels", sha256(sources).hexdigest()[:16])
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(folder, os.W_OK):
            return folder
    log.warning(
        "Every process will compile its own solvers. Set NUMBA_CACHE_DIR to a folder that it can write."
    )
    return None
