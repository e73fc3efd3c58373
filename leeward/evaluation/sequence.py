"""A labelled sequence on disk, in the layout of changedetection.net."""

import re
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.video.images import read_image

Region = NDArray[np.bool_]

SHADOW, UNWATCHED, OBJECT = 50, 85, 255  # grey levels of a label; 0 is background and 170 is unsure


@dataclass(frozen=True)
class Truth:
    """One frame's labels, within the watched area."""

    watched: Region
    objects: Region
    background: Region
    """Shadows are background."""
    excused: Region
    """Objects, their unsure outlines and their shadows: an alarm here is not false."""

    @classmethod
    def from_label(cls, label: NDArray[np.uint8], area: Region | None) -> "Truth":
        watched = label != UNWATCHED
        if area is not None:
            watched &= area
        return cls(watched, watched & (label == OBJECT), watched & (label <= SHADOW), watched & (label > 0))


class Sequence:
    """Raises ValueError or OSError if the folder is not a sequence."""

    def __init__(self, folder: Path, every: int = 1) -> None:
        if not (folder / "groundtruth").is_dir():
            raise ValueError(f"{folder} is not a labelled sequence: it has no groundtruth folder")
        self.folder = folder
        self.name = folder.resolve().name
        self.every = every
        self.notes: list[str] = []
        """What was wrong with the footage, once that has been read."""
        first, last = _scored_range(folder / "temporalROI.txt")
        labels = {
            int(match[1]): path
            for path in (folder / "groundtruth").iterdir()
            if (match := re.fullmatch(r"gt([0-9]+)\.png", path.name, re.IGNORECASE))
        }
        self._labels = {number: labels[number] for number in sorted(labels) if first <= number <= last}
        if not self._labels:
            raise ValueError(f"{folder / 'groundtruth'} has no gtNNNNNN.png from frame {first} to {last}")
        self.scored = {number for number in self._labels if (number - 1) % every == 0}
        """The numbers of the frames that are both labelled and analysed."""
        area = folder / "ROI.png"
        self._area = read_image(area, cv2.IMREAD_GRAYSCALE) > 0 if area.exists() else None

    @property
    def footage(self) -> Path:
        for path in (self.folder / "video.mp4", self.folder / "input"):
            if path.exists():
                return path
        raise ValueError(f"{self.folder} has neither video.mp4 nor an input folder")

    def truth(self, number: int, size: tuple[int, int]) -> Truth:
        """The labels of a frame, which must have the width and height of `size`."""
        label = read_image(self._labels[number], cv2.IMREAD_GRAYSCALE)
        for path, image in ((self._labels[number], label), (self.folder / "ROI.png", self._area)):
            if image is not None and image.shape != size[::-1]:
                height, width = image.shape
                raise ValueError(f"{path} is {width}x{height}, but frame {number} is {size[0]}x{size[1]}")
        return Truth.from_label(label, self._area)


def _scored_range(path: Path) -> tuple[int, int]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    match = re.fullmatch(r"\s*([0-9]{1,18})[,;]?\s+([0-9]{1,18})\s*", text)
    if not match or int(match[1]) > int(match[2]):
        raise ValueError(
            f"{path} must hold the first and the last frame to score, such as '470 1700', "
            f"in UTF-8; it holds {text[:40]!r}"
        )
    return int(match[1]), int(match[2])
