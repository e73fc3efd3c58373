"""The coarse grid of cells on which masks are studied."""

import cv2
import numpy as np

from leeward.arrays import Picture

SMALL_PICTURE = 40_000  # pixels; up to here a cell is one pixel, and above it two by two


def cell_size(shape: tuple[int, ...]) -> int:
    return 2 if shape[0] * shape[1] > SMALL_PICTURE and min(shape[:2]) > 1 else 1


def pooled(picture: Picture, side: int) -> Picture:
    """A new array of the means of whole squares of `side` pixels, which OpenCV is quick at."""
    rows, columns = max(1, picture.shape[0] // side), max(1, picture.shape[1] // side)
    whole = picture[: rows * side, : columns * side]
    return np.asarray(cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)
