"""The live pipeline, made repeatable for footage that has an end."""

from datetime import UTC, datetime
from itertools import count

import cv2
import numpy as np

from leeward.arrays import Mask
from leeward.motion.pipeline import Pipeline
from leeward.schema.detection import Detection


def repeatable_pipeline(settings: Detection, camera: str) -> Pipeline:
    """A pipeline whose event ids are counted, where a live one's are random."""
    serials = count(1)

    def event_id(time: float) -> str:
        return f"{datetime.fromtimestamp(time, UTC):%Y%m%dT%H%M%SZ}-{next(serials):012d}"

    return Pipeline(settings, camera, event_id)


def enlarge(mask: Mask, size: tuple[int, int]) -> Mask:
    """The mask at the source's width and height, with smooth outlines."""
    if mask.shape == size[::-1]:
        return mask
    blurred = cv2.resize(mask, size, interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.threshold(blurred, 127, 255, cv2.THRESH_BINARY, dst=blurred)[1], np.uint8)


def mask_name(number: int) -> str:
    return f"bin{number:06d}.png"
