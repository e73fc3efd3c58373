"""Compiling the kernels, or loading them from the disk cache, before a camera needs them."""

import numpy as np

from leeward.motion.pipeline import Pipeline
from leeward.schema.detection import Detection


def warm_up(settings: Detection) -> None:
    """Run the whole analysis on a small scene in which something crosses and then stays."""
    background = np.random.default_rng(0).integers(60, 120, (48, 64, 3), dtype=np.uint8)
    pipeline = Pipeline(settings, "warm-up")
    for number in range(80):
        picture = background.copy()
        if number >= 40:
            left = min(2 * (number - 40), 40)
            picture[12:32, left : left + 10] = 20, 40, 230
        pipeline.process(picture, number / 5)
