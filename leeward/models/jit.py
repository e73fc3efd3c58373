"""The one way kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "nogil": True,  # cameras share a process, one thread each
    "error_model": "numpy",  # a check for division by zero would stop loops from vectorising
    "fastmath": {"nsz", "arcp", "contract", "afn", "reassoc"},  # NaN and infinity keep their meaning
}


def kernel(function: F) -> F:
    """Compile on first call, and keep the machine code on disk."""
    return cast(F, numba.njit(cache=True, **_OPTIONS)(function))


def inline(function: F) -> F:
    """Compile into each kernel that calls it, so that the caller's loop still vectorises.

    The disk cache watches only the caller's file: touch that after editing a function in another.
    """
    return cast(F, numba.njit(forceinline=True, **_OPTIONS)(function))
