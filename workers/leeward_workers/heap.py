"""Each decoder and encoder leaves holes in glibc's heap that the next does not fill, and glibc keeps them."""

import ctypes
import time

TRIM_INTERVAL = 5.0  # seconds, for the whole process

_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
_trimmed = -float("inf")


def return_freed_memory() -> None:
    global _trimmed
    if _malloc_trim and time.monotonic() - _trimmed > TRIM_INTERVAL:
        _trimmed = time.monotonic()
        _malloc_trim(0)
