"""Compares two thumbnails of a view, block by block."""

from math import hypot
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.models.jit import kernel

Thumbnail = NDArray[np.float32]
"""BGR of shape (rows, columns, 3)."""

BLOCK = 6  # pixels
BRIGHTER = 1.12  # a block's light has changed from this factor on
DRIFT = 1.025  # and is on its way from this one
DARK = 8.0  # grey levels added before that ratio is taken
TEXTURED = 2.5  # grey levels between neighbours, in a block that has detail
ALIKE = 0.6  # correlation, in a block that has kept its detail or a picture that has only shifted
GREY = 4.0  # grey levels between channels, up to which a block has no colour
MATCHED = 0.3  # height of the phase correlation's peak, when one shift explains the picture


class Comparison(NamedTuple):
    """Shares of all blocks."""

    textured: float
    """Had detail."""
    kept: float
    """Had detail and have kept it, in whatever light."""
    relit: float
    """Have changed in brightness."""
    relit_textured: float
    relit_kept: float
    recoloured: float
    """Have gained or lost all colour."""
    recoloured_kept: float
    blank: float
    """Had no detail, and look as they did."""
    detailed: float
    """Have detail now."""
    coloured: float
    coloured_before: float
    drifted: float
    """Have changed in brightness at all."""


FIELDS = len(Comparison._fields)


def compare(now: Thumbnail, before: Thumbnail) -> Comparison:
    return Comparison._make(block_means(now, before).tolist())


def likeness(now: Thumbnail, before: Thumbnail) -> float:
    """The correlation of the two pictures as wholes."""
    a, b = _contrast(now), _contrast(before)
    return float((a * b).mean() / max(a.std() * b.std(), 1.0))


def shift(now: Thumbnail, before: Thumbnail) -> float | None:
    """By how many pixels the whole picture has moved, if that is what happened."""
    if min(now.shape[:2]) < 2 * BLOCK:
        return None
    window = cv2.createHanningWindow(now.shape[1::-1], cv2.CV_32F)
    offset, peak = cv2.phaseCorrelate(_contrast(before), _contrast(now), window)
    aligned = np.roll(before, (round(offset[1]), round(offset[0])), axis=(0, 1))
    return hypot(*offset) if peak > MATCHED and likeness(now, aligned) > ALIKE else None


def rim_kept(now: Thumbnail, before: Thumbnail) -> float:
    """The share of the outermost pixels that look as they did, of those that are neither black nor white."""
    a, b = (np.concatenate([each[0], each[-1], each[:, 0], each[:, -1]]) for each in (now, before))
    shown = (b.max(axis=1) > 2 * DARK) & (b.min(axis=1) < 255 - DARK)
    same = (np.abs(a - b) < (BRIGHTER - 1) / 2 * (b + 3 * DARK)).all(axis=1)
    return float(np.mean(shown & same) / max(shown.mean(), 0.5))


def _contrast(picture: Thumbnail) -> NDArray[np.float32]:
    green = picture[..., 1]
    return np.asarray(green - green.mean(), np.float32)


@kernel
def block_means(now: Thumbnail, before: Thumbnail) -> NDArray[np.float64]:
    """The fields of `Comparison`. Brightness and detail are the green channel's."""
    rows, columns = now.shape[0] - 1, now.shape[1] - 1
    down, across = max(rows // BLOCK, 1), max(columns // BLOCK, 1)
    means = np.zeros(FIELDS)
    for i in range(down):
        for j in range(across):
            light = light_before = energy = energy_before = product = tint = tint_before = np.float32(0)
            count = 0
            for y in range(i * rows // down, (i + 1) * rows // down):
                for x in range(j * columns // across, (j + 1) * columns // across):
                    a, b = now[y, x, 1], before[y, x, 1]
                    ax, ay = now[y, x + 1, 1] - a, now[y + 1, x, 1] - a
                    bx, by = before[y, x + 1, 1] - b, before[y + 1, x, 1] - b
                    light, light_before = light + a, light_before + b
                    energy += ax * ax + ay * ay
                    energy_before += bx * bx + by * by
                    product += ax * bx + ay * by
                    tint += abs(now[y, x, 0] - a) + abs(now[y, x, 2] - a)
                    tint_before += abs(before[y, x, 0] - b) + abs(before[y, x, 2] - b)
                    count += 1
            count = max(count, 1)
            dim, bright = min(light, light_before) / count + DARK, max(light, light_before) / count + DARK
            textured, detailed = energy_before > count * TEXTURED**2, energy > count * TEXTURED**2
            kept = textured and product > ALIKE * np.sqrt(energy * energy_before)
            relit = bright > BRIGHTER * dim
            coloured, coloured_before = tint > count * GREY, tint_before > count * GREY
            recoloured = coloured != coloured_before and max(tint, tint_before) > 2 * min(tint, tint_before)
            blank = not (textured or detailed or relit or recoloured)
            flags = (
                textured,
                kept,
                relit,
                relit and textured,
                relit and kept,
                recoloured,
                recoloured and kept,
                blank,
                detailed,
                coloured,
                coloured_before,
                bright > DRIFT * dim,
            )
            for index, flag in enumerate(flags):
                means[index] += flag
    for index in range(len(means)):
        means[index] /= down * across
    return means
