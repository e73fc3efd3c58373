"""Masks against labels: pixels, false frames and objects found."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask
from leeward.evaluation.sequence import Region, Truth

SMALLEST_ALARM = 0.0005  # share of the frame below which a blob of the mask is not a false alarm
SMALLEST_OBJECT = 0.001  # share of the frame below which an object need not be found

Scores = dict[str, float | None]


def share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


class Blobs:
    """The 8-connected parts of a region that cover at least a share of the frame."""

    def __init__(self, region: Region, smallest: float) -> None:
        self.labels = np.zeros(region.shape, np.int32)
        self.ids: set[int] = set()
        if np.count_nonzero(region) >= smallest * region.size:
            cv2.connectedComponents(region.view(np.uint8), self.labels)
            areas = np.bincount(self.labels[region])
            self.ids = set(np.flatnonzero(areas >= smallest * region.size).tolist())

    def within(self, where: Region | tuple[slice, slice]) -> set[int]:
        """The ids of those with a pixel there."""
        if not self.ids:
            return set()
        there: NDArray[np.int32] = self.labels[where].ravel()
        return self.ids.intersection(np.flatnonzero(np.bincount(there)).tolist())


@dataclass
class MaskTally:
    """Counts summed over a sequence's scored frames."""

    frames: int = 0
    false_frames: int = 0
    true_pixels: int = 0
    false_pixels: int = 0
    object_pixels: int = 0
    objects: int = 0
    found: int = 0

    def add(self, mask: Mask, truth: Truth) -> None:
        marked = (mask == 255) & truth.watched
        alarms, objects = Blobs(marked, SMALLEST_ALARM), Blobs(truth.objects, SMALLEST_OBJECT)
        self.frames += 1
        self.false_frames += alarms.within(truth.excused) != alarms.ids
        self.true_pixels += int(np.count_nonzero(marked & truth.objects))
        self.false_pixels += int(np.count_nonzero(marked & truth.background))
        self.object_pixels += int(np.count_nonzero(truth.objects))
        self.objects += len(objects.ids)
        self.found += len(objects.within(marked))

    def scores(self) -> Scores:
        marked = self.true_pixels + self.false_pixels
        return {
            "f": share(2 * self.true_pixels, marked + self.object_pixels) if self.object_pixels else None,
            "false_frames": share(self.false_frames, self.frames),
            "found": share(self.found, self.objects),
            "fp": self.false_pixels,
            "fn": self.object_pixels - self.true_pixels,
            "frames": self.frames,
        }
