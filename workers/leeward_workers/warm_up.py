"""Compiling the kernels, or loading them from the disk cache, before a camera needs them."""

import cv2
import numpy as np

from leeward.motion.pipeline import Pipeline
from leeward.schema.detection import Detection


def warm_up(settings: Detection) -> None:
    """Run the analysis on a small scene in which something crosses, the camera shakes and the light drops."""
    background = cv2.resize(np.random.default_rng(0).integers(60, 200, (16, 20, 3), np.uint8), (160, 128))
    pipeline = Pipeline(settings, "warm-up")
    for number in range(60):
        picture = np.roll(background, 3 * (number % 2) if 40 <= number < 45 else 0, axis=1).astype(np.uint8)
        if number >= 20:
            left = min(6 * (number - 20), 90)
            picture[40:90, left : left + 20] = 20, 40, 230
        pipeline.process(picture // (2 if number >= 50 else 1), number / 5)
