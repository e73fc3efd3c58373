"""Generated scenes, for the demo and for tests."""

from typing import Protocol

import cv2
import numpy as np

from leeward.arrays import Mask, Picture
from leeward.video.scenes.scene import Layer, Scene, Size

__all__ = ["SCENES", "Layer", "Scene", "Size"]


class SceneFactory(Protocol):
    def __call__(self, seed: int = 0, size: Size = (640, 360)) -> Scene: ...


class _Noise(Layer):
    def paint(self, canvas: Picture, time: float) -> None:
        canvas += np.random.default_rng(int(abs(time) * 1000)).integers(0, 4, canvas.shape, np.uint8)


class _Walker(Layer):
    def paint(self, canvas: Picture, time: float) -> None:
        height, width = canvas.shape[:2]
        x = int((time % 20 - 5) / 7 * width)
        cv2.rectangle(canvas, (x - width // 25, height // 2), (x, height * 3 // 4), (255, 60, 200), -1)

    def mark(self, truth: Mask, time: float) -> None:
        self.paint(truth, time)


def still(seed: int = 0, size: Size = (640, 360)) -> Scene:
    coarse = np.random.default_rng(seed).integers(60, 160, (18, 32, 3), np.uint8)
    return Scene(np.asarray(cv2.resize(coarse, size), np.uint8), [_Noise()])


def garden(seed: int = 0, size: Size = (640, 360)) -> Scene:
    return Scene(still(seed, size).backdrop, [_Noise(), _Walker()])


SCENES: dict[str, SceneFactory] = {"garden": garden, "still": still}
