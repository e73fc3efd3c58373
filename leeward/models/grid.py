"""Where a region model's windows lie on the picture."""

from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", bound=np.generic)


@dataclass(frozen=True)
class Grid:
    """Square cells of `stride` pixels that cover a picture. A window is centred on each."""

    height: int
    width: int
    stride: int

    @property
    def shape(self) -> tuple[int, int]:
        return -(-self.height // self.stride), -(-self.width // self.stride)

    def pad(self, image: NDArray[T], window_height: int, window_width: int) -> NDArray[T]:
        """Mirror the edges, so that the window of cell (i, j) starts at pixel (i, j) * stride."""
        rows, columns = self.shape
        top, left = window_height // 2, window_width // 2
        skipped = (self.stride - 1) // 2
        padded = cv2.copyMakeBorder(
            np.asarray(image), top, top + self.stride, left, left + self.stride, cv2.BORDER_REFLECT
        )
        height = (rows - 1) * self.stride + window_height
        width = (columns - 1) * self.stride + window_width
        return np.ascontiguousarray(padded[skipped : skipped + height, skipped : skipped + width])

    def sample(self, image: NDArray[T]) -> NDArray[T]:
        """The value at the centre of each cell."""
        return np.ascontiguousarray(self.pad(image, 1, 1)[:: self.stride, :: self.stride])

    def stretch(self, cells: NDArray[T]) -> NDArray[T]:
        """A value for each pixel, interpolated between the cells' centres."""
        stretched = cv2.resize(np.asarray(cells), None, fx=self.stride, fy=self.stride)
        return np.ascontiguousarray(stretched[: self.height, : self.width])
