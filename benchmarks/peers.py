"""OpenCV's background subtractors at their defaults, behind the `apply` of Leeward's models."""

from collections.abc import Callable

import cv2
import numpy as np

from leeward.arrays import Mask, Picture

YARDSTICK = "MOG2 + clean-up"

_CLOSING = np.ones((7, 7), np.uint8)


class Peer:
    """A subtractor without its shadows. Clean-up is what users add: a 5x5 median, then a 7x7 closing."""

    def __init__(self, subtractor: cv2.BackgroundSubtractor, clean_up: bool) -> None:
        self._subtractor = subtractor
        self._clean_up = clean_up

    def apply(self, frame: Picture, time: float | None = None) -> Mask:
        """OpenCV learns by frame, so `time` is ignored."""
        _, mask = cv2.threshold(self._subtractor.apply(frame), 254, 255, cv2.THRESH_BINARY)
        if self._clean_up:
            mask = cv2.morphologyEx(cv2.medianBlur(mask, 5), cv2.MORPH_CLOSE, _CLOSING)
        return np.asarray(mask, np.uint8)


PEERS: dict[str, Callable[[], Peer]] = {
    YARDSTICK: lambda: Peer(cv2.createBackgroundSubtractorMOG2(), clean_up=True),
    "MOG2": lambda: Peer(cv2.createBackgroundSubtractorMOG2(), clean_up=False),
    "KNN + clean-up": lambda: Peer(cv2.createBackgroundSubtractorKNN(), clean_up=True),
}
