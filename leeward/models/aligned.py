"""Arrays that start on a cache line. In others, every wide vector load straddles two lines."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", bound=np.generic)

_LINE = 64  # bytes


def aligned_zeros(shape: tuple[int, ...], dtype: type[T]) -> NDArray[T]:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LINE, np.uint8)
    start = -memory.ctypes.data % _LINE
    return memory[start : start + size].view(dtype).reshape(shape)
