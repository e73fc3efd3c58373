"""The one way kernels are compiled."""

import ast
import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import is_jitted

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "nogil": True,  # cameras share a process, one thread each
    "error_model": "numpy",  # a check for division by zero would stop loops from vectorising
    "fastmath": {"nsz", "arcp", "contract", "afn", "reassoc"},  # NaN and infinity keep their meaning
}


def kernel(function: F) -> F:
    """Compile on first call, and keep the machine code on disk until any source that went into it changes."""
    compiled = numba.njit(cache=True, **_OPTIONS)(function)
    if is_jitted(compiled):  # not under NUMBA_DISABLE_JIT
        # Numba watches the kernel's own file alone, and has no public way to watch more.
        cast(Any, compiled)._cache._cache_file._source_stamp = _digest(function.__module__)
    return cast(F, compiled)


def inline(function: F) -> F:
    """Compile into each kernel that calls it, so that the caller's loop still vectorises."""
    return cast(F, numba.njit(forceinline=True, **_OPTIONS)(function))


@cache
def _digest(module: str) -> bytes:
    """Of a module's source and that of all which it imports, however indirectly, from its package or ours."""
    packages = {name.partition(".")[0] for name in (module, __name__)}
    digest, modules = hashlib.sha256(), [module]
    for name in modules:
        source, imported = _read(name)
        digest.update(source)
        modules += sorted(
            other
            for other in imported.difference(modules)
            if other.partition(".")[0] in packages and other in sys.modules
        )
    return digest.digest()


@cache
def _read(module: str) -> tuple[bytes, set[str]]:
    """A module's source, and the names at its top level that may be imported modules."""
    source = Path(inspect.getfile(sys.modules[module])).read_bytes()
    imported = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), sys.modules[module].__package__)
            imported |= {origin, *(f"{origin}.{alias.name}" for alias in node.names)}
    return source, imported
