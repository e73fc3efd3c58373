"""Landscapes with their own restless motion, and no one in them."""

import numpy as np

from leeward.video.scenes.painting import Painter
from leeward.video.scenes.scene import Scene, Size
from leeward.video.scenes.weather import Sway

GARDEN_PATH = 0.725  # where feet go, as a share of the picture's height
POND = 0.8  # where the garden's water begins
BEACH = 0.93


def garden(rng: np.random.Generator, size: Size, wind: float = 1.0) -> Scene:
    """A cottage, two trees and a hedge behind a path, with a pond in front."""
    painter = Painter(rng)
    painter.block((0, 0, 1, 0.55), "6fb1e3", "e4f0ee")
    for centre, width in ((0.4, 0.16), 0.15), ((0.62, 0.09), 0.09), ((0.7, 0.25), 0.08):
        painter.cloud(centre, width)
    painter.ridge(0.37, 0.03, 0.6, "9dbfcb", "c9ded6")
    painter.ridge(0.45, 0.02, 0.6, "86b08c", "a9c795")
    painter.block((0, 0.55, 1, POND), "93b957", "5e9440", grain=4)
    _cottage(painter)
    for x in np.r_[0:0.43:0.045, 0.69:1.02:0.045].tolist():
        painter.leaves((x, 0.54 + rng.normal(0, 0.006)), (0.036, 0.05), "24502f", "6ea14c", 230, leaf=4)
    painter.specks((0, 0.6, 1, POND), ["6a9c42", "a2c566"], 1300, (3, 8))
    painter.fill([(0.535, 0.585), (0.565, 0.585), (0.59, 0.69), (0.525, 0.69)], "cdbb98", grain=5)
    painter.block((0, GARDEN_PATH - 0.04, 1, GARDEN_PATH + 0.02), "d3c19e", "dccba9", grain=5)
    painter.specks((0, 0.575, 0.42, 0.61), ["f6f1e4", "f2c744", "e58aa6"], 130, (2, 2))
    painter.specks((0.68, 0.575, 1, 0.61), ["f6f1e4", "b49be0"], 90, (2, 2))
    painter.tree((0.17, 0.655), (0.175, 0.27), 0.145, "1c4a2c", "9cc653")
    painter.tree((0.87, 0.635), (0.868, 0.33), 0.1, "8a4a1c", "f3c54e")
    painter.reflect(POND, "3d7f95", "2a6590")
    painter.specks((0, POND + 0.02, 1, 1), ["9cc8d8", "6fa9c2", "285a72"], 420, (16, 0))
    painter.specks((0, POND - 0.002, 1, POND + 0.008), ["3f7436", "578c3c", "2f5c30"], 1100, (4, 13))
    leaves = 0.004 * wind, 0.002 * wind
    layers = [
        Sway(rng, size, (0, 0, 0.36, 0.53), leaves),
        Sway(rng, size, (0.74, 0.12, 1, 0.53), leaves),
        Sway(rng, size, (0, POND + 0.005, 1, 1), (0.005 * wind, 0.002 * wind), (0.06, 0.008), (0.5, 2)),
    ]
    return Scene(painter.picture(size), layers if wind else ())


def _cottage(painter: Painter) -> None:
    painter.block((0.455, 0.43, 0.645, 0.585), "e2d6c0", "f6eedd", grain=2)
    painter.block((0.595, 0.285, 0.615, 0.36), "8f5140", grain=4)
    painter.fill([(0.44, 0.44), (0.48, 0.325), (0.62, 0.325), (0.66, 0.44)], "a9523c", "c4674a", grain=5)
    painter.block((0.536, 0.485, 0.564, 0.585), "2f5d6b")
    for x in 0.493, 0.607:
        painter.block((x - 0.018, 0.478, x + 0.018, 0.54), "47677d", "86abc0")
        painter.line([(x, 0.478), (x, 0.54)], "fbf7ee", 2)
        painter.line([(x - 0.018, 0.508), (x + 0.018, 0.508)], "fbf7ee", 2)


def shore(rng: np.random.Generator, size: Size, wind: float = 1.0) -> Scene:
    """A bay in the evening, most of it waves."""
    painter = Painter(rng)
    painter.block((0, 0, 1, 0.42), "6f9fd0", "fbdcb4")
    painter.glow((0.72, 0.27), (0.028, 0.05), "fff8e2", 1)
    for centre, width in ((0.2, 0.14), 0.16), ((0.52, 0.2), 0.09), ((0.88, 0.11), 0.11):
        painter.cloud(centre, width, "fcefe2")
    painter.ridge(0.34, 0.025, 0.42, "8e97b8", "c3b4bb")
    painter.ridge(0.385, 0.012, 0.42, "5c7390", "70839b")
    painter.reflect(0.41, "5c8fb0", "1f6484")
    painter.specks((0, 0.43, 1, 0.9), ["a9cbdc", "2a5f80", "6fa6c2", "356f90"], 2200, (18, 0))
    painter.specks((0.67, 0.42, 0.77, 0.7), ["fdeccb"], 130, (13, 0))
    painter.ridge(0.85, 0.008, 1, "f4f7f4", "9cc4c8")
    painter.ridge(0.875, 0.006, 1, "c4ab84", "e6d2a8")
    painter.specks((0, 0.9, 1, 1), ["b39a74", "f1e3c2"], 500, (2, 1))
    waves = Sway(rng, size, (0, 0.41, 1, 0.9), (0.005 * wind, 0.003 * wind), (0.08, 0.012), (0.3, 1.5))
    return Scene(painter.picture(size), [waves])
