"""Pictures for people: overlays and notices, and their encodings. No function changes its argument."""

import struct
import zlib
from collections.abc import Iterable

import cv2
import numpy as np

from leeward.arrays import Mask, Picture
from leeward.schema.base import Box

MASK_COLOUR = (200, 40, 255)  # BGR; magenta is rare outdoors
BOX_COLOUR = (0, 215, 255)
PLACEHOLDER_SHAPE = (360, 640, 3)
JPEG_QUALITY = 80

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def overlay(picture: Picture, mask: Mask | None, boxes: Iterable[Box]) -> Picture:
    """The picture with its foreground tinted and its boxes drawn. The mask may have any size."""
    canvas = _canvas(picture)
    height, width = canvas.shape[:2]
    if mask is not None and cv2.countNonZero(mask):
        stretched = cv2.resize(mask, (width, height), interpolation=cv2.INTER_NEAREST)
        tinted = cv2.transform(canvas, np.column_stack([np.eye(3), MASK_COLOUR]) / 2)
        cv2.copyTo(tinted, stretched, canvas)
    for left, top, right, bottom in boxes:
        start = round(left * width), round(top * height)
        end = round(right * width) - 1, round(bottom * height) - 1
        cv2.rectangle(canvas, start, end, BOX_COLOUR, max(2, round(width / 400)))
    return canvas


def with_notice(picture: Picture | None, text: str) -> Picture:
    """The picture, or a placeholder, dimmed and with one line of text across its middle."""
    canvas = np.full(PLACEHOLDER_SHAPE, 64, np.uint8) if picture is None else _canvas(picture)
    canvas //= 2
    height, width = canvas.shape[:2]
    scale = width / 700
    while scale > 0.1 and cv2.getTextSize(text, _FONT, scale, 1)[0][0] > 0.94 * width:
        scale *= 0.9
    (text_width, text_height), _ = cv2.getTextSize(text, _FONT, scale, 1)
    middle = height // 2
    canvas[max(0, middle - text_height * 3 // 2) : middle + text_height * 3 // 2] //= 3
    origin = (width - text_width) // 2, middle + text_height // 2
    cv2.putText(canvas, text, origin, _FONT, scale, (255, 255, 255), 1, cv2.LINE_AA)
    return canvas


def to_jpeg(picture: Picture, quality: int = JPEG_QUALITY) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def to_png(mask: Mask) -> bytes:
    """A PNG of one bit a pixel. OpenCV packs the bits one by one, and takes twice as long."""
    height, width = mask.shape
    rows = np.zeros((height, 1 + (width + 7) // 8), np.uint8)  # each starts with its filter: none
    rows[:, 1:] = np.packbits(mask, axis=1)
    header = b"IHDR" + struct.pack(">IIB4x", width, height, 1)
    chunks = header, b"IDAT" + zlib.compress(rows.data, 1), b"IEND"
    return _PNG_SIGNATURE + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


def _canvas(picture: Picture) -> Picture:
    return picture.copy() if picture.ndim == 3 else np.asarray(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))
