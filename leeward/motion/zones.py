"""A camera's zones, drawn at the size of its pictures."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask
from leeward.schema.detection import Detection
from leeward.schema.zone import Zone

INSIDE = 0.15  # of an object, or of the zone if that is smaller, must overlap for the object to be in it
SUBPIXEL_BITS = 8


class ZoneMap:
    def __init__(self, settings: Detection, shape: tuple[int, int], grid: tuple[int, int]) -> None:
        """`shape` and `grid` are the rows and columns of the picture and of its cells."""
        enabled = [zone for zone in settings.zones if zone.enabled]
        named = [zone for zone in enabled if not zone.ignore]
        ignored = [_drawn(zone, shape) for zone in enabled if zone.ignore]
        self.watched: Mask | None = ~np.bitwise_or.reduce(ignored) if ignored else None
        """255 on the pixels outside all ignore zones, if there are any."""
        self.bits: NDArray[np.uint32] = np.zeros(grid, np.uint32)
        """For each cell, a bit for each zone that holds it."""
        self.sensitivity = np.full(grid, settings.sensitivity, np.float32)
        """For each cell. Where zones overlap, the later one's."""
        self._min_area = settings.min_area
        self._zones: list[tuple[str, float, float]] = []
        for index, zone in enumerate(named):
            inside = _drawn(zone, grid) > 0
            self.bits[inside] |= np.uint32(1 << index)
            if zone.sensitivity is not None:
                self.sensitivity[inside] = zone.sensitivity
            min_area = settings.min_area if zone.min_area is None else zone.min_area
            self._zones.append((zone.name, min_area, float(inside.mean())))
        self.smallest = min([settings.min_area, *(min_area for _, min_area, _ in self._zones)])
        """No smaller object counts anywhere."""

    def __len__(self) -> int:
        return len(self._zones)

    def place(self, area: float, overlaps: Sequence[float]) -> tuple[str, ...] | None:
        """The zones in which an object counts, or None if it is too small for where it is.

        `overlaps` is its area outside all zones and then in each, all as shares of the picture.
        """
        names = tuple(
            name
            for (name, min_area, extent), overlap in zip(self._zones, overlaps[1:], strict=True)
            if area >= min_area and overlap > INSIDE * min(area, extent)
        )
        return names if names or (area >= self._min_area and 2 * overlaps[0] >= area) else None


def _drawn(zone: Zone, shape: tuple[int, int]) -> Mask:
    centres = np.multiply(zone.polygon, shape[::-1]) - 0.5
    corners = (centres * (1 << SUBPIXEL_BITS)).round().astype(np.int32)
    mask = np.zeros(shape, np.uint8)
    cv2.fillPoly(mask, [corners], 255, shift=SUBPIXEL_BITS)
    return mask
