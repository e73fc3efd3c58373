"""The coarse grid of cells on which masks are studied."""

import cv2
import numpy as np

from leeward.arrays import Mask, Picture
from leeward.models.jit import kernel

SMALL_PICTURE = 40_000  # pixels; up to here a cell is one pixel, and above it two by two


def cell_size(shape: tuple[int, ...]) -> int:
    return 2 if shape[0] * shape[1] > SMALL_PICTURE and min(shape[:2]) > 1 else 1


@kernel
def occupied(mask: Mask, side: int) -> tuple[Mask, float]:
    """The cells that a mask covers at least half of, and the share of the picture that it covers."""
    grid = np.empty((mask.shape[0] // side, mask.shape[1] // side), np.uint8)
    pixels, marked = mask.ravel(), np.int32(0)
    for i in range(len(pixels)):
        marked = np.int32(marked + (pixels[i] & 1))
    if side == 1:
        return mask.copy(), float(marked / mask.size)
    for y in range(grid.shape[0]):
        for x in range(grid.shape[1]):
            a, b, c, d = (
                mask[2 * y, 2 * x],
                mask[2 * y, 2 * x + 1],
                mask[2 * y + 1, 2 * x],
                mask[2 * y + 1, 2 * x + 1],
            )
            grid[y, x] = (a & b) | (c & d) | ((a | b) & (c | d))
    return grid, float(marked / mask.size)


def pooled(picture: Picture, side: int) -> Picture:
    """A new array of the means of whole squares of `side` pixels, which OpenCV is quick at."""
    rows, columns = max(1, picture.shape[0] // side), max(1, picture.shape[1] // side)
    whole = picture[: rows * side, : columns * side]
    return np.asarray(cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)
