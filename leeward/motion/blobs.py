"""The connected parts of a mask, and what the picture says about each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask, Picture
from leeward.models.jit import kernel
from leeward.models.view import window_maxima
from leeward.motion.backdrop import Backdrop
from leeward.motion.evidence import Levels, has_changed, is_borrowed, novelty, outline_vote, texture_vote
from leeward.motion.zones import ZoneMap

MAX_BLOBS = 24  # the largest are kept, which bounds the work on a frame of noise
SAMPLES = 24  # cells of a blob are examined, and one more for each cell of its side
CONTRAST = 4.0  # grey levels that count as a difference at the default sensitivity
TRACE = 0.1  # of a blob must be novel, or it is the model's mistake and is not followed
GLOW = 0.5  # the same for one that light explains
FRAGMENT = 0.5  # of the smallest object: smaller blobs are not followed


class Blob(NamedTuple):
    """Lengths are in cells."""

    area: float
    left: float
    top: float
    right: float
    bottom: float
    x: float
    y: float
    changed: float
    """The share of its cells that have just changed."""
    novel: float
    """The share whose colour is not in the backdrop nearby."""
    foreign: float
    """The share whose colour is not in restless places further off, either."""
    broken: float
    """The share that no change of light explains."""
    kept: float
    """The share in which the backdrop's detail shows through."""
    outline: float
    """Above 0 if its outline is in the picture, below if that is in the backdrop."""
    zones: tuple[str, ...] | None
    """The zones in which it counts, or None if it is too small for where it is."""


MEASURES = len(Blob._fields) - 1


def find_blobs(mask: Mask, cells: Picture, backdrop: Backdrop, zones: ZoneMap) -> list[Blob]:
    """The blobs of a mask of cells, largest first."""
    reached = window_maxima(mask)  # joins parts up to two cells apart
    members, spans = label(mask, reached, max(1, int(FRAGMENT * zones.smallest * mask.size)))
    if not len(spans):
        return []
    rows = measure(
        members,
        spans,
        mask,
        cells,
        backdrop.mean,
        backdrop.spread,
        backdrop.held,
        backdrop.calm,
        zones.sensitivity,
        zones.bits,
        len(zones),
    )
    size = mask.size
    return [
        Blob._make([*row[:MEASURES], zones.place(row[0] / size, row[MEASURES:])]) for row in rows.tolist()
    ]


@kernel
def label(mask: Mask, reached: Mask, min_cells: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Group the cells of `mask` by the 4-connected parts of `reached`, which is used up.

    Returns cells as (y, x) rows, and for each of the largest blobs the start and length of its rows.
    """
    rows, columns = mask.shape
    members = np.empty((mask.size, 2), np.int32)
    seeds = np.empty((2 * mask.size + 1, 2), np.int32)
    spans = np.zeros((MAX_BLOBS + 1, 2), np.int32)
    count = blobs = 0
    for row in range(rows):
        anything = 0
        for column in range(columns):
            anything |= reached[row, column]
        for column in range(columns if anything else 0):
            if not reached[row, column]:
                continue
            first, pending = count, 1
            seeds[0, 0], seeds[0, 1] = row, column
            while pending:
                pending -= 1
                y, left = seeds[pending, 0], seeds[pending, 1]
                if not reached[y, left]:
                    continue
                while left > 0 and reached[y, left - 1]:
                    left -= 1
                right = left
                while right < columns and reached[y, right]:
                    reached[y, right] = 0
                    members[count, 0], members[count, 1] = y, right
                    count += mask[y, right] != 0
                    right += 1
                for v in y - 1, y + 1:
                    for x in range(left, right if 0 <= v < rows else left):
                        if reached[v, x] and (x == left or not reached[v, x - 1]):
                            seeds[pending, 0], seeds[pending, 1] = v, x
                            pending += 1
            if count - first >= min_cells:
                place = blobs
                while place > 0 and spans[place - 1, 1] < count - first:
                    spans[place, 0], spans[place, 1] = spans[place - 1, 0], spans[place - 1, 1]
                    place -= 1
                spans[place, 0], spans[place, 1] = first, count - first
                blobs = min(blobs + 1, MAX_BLOBS)
    return members, spans[:blobs]


@kernel
def measure(
    members: NDArray[np.int32],
    spans: NDArray[np.int32],
    mask: Mask,
    cells: Picture,
    mean: Levels,
    spread: Levels,
    held: Picture,
    calm: float,
    sensitivity: Levels,
    zone_bits: NDArray[np.uint32],
    zone_count: int,
) -> NDArray[np.float64]:
    """A row for each blob: the numbers of `Blob`, then its share of the picture in no zone and in each."""
    table = np.zeros((len(spans), MEASURES + 1 + zone_count))
    found = 0
    for blob in range(len(spans)):
        first, area = spans[blob, 0], spans[blob, 1]
        floor = CONTRAST * 4 ** (
            0.5 - sensitivity[members[first + area // 2, 0], members[first + area // 2, 1]]
        )
        top, left = mask.shape
        right = bottom = sum_x = sum_y = changed = 0
        for i in range(first, first + area):
            y, x = members[i, 0], members[i, 1]
            left, top, right, bottom = min(left, x), min(top, y), max(right, x + 1), max(bottom, y + 1)
            sum_x, sum_y = sum_x + x, sum_y + y
            changed += has_changed(cells, held, spread, y, x, floor)
        samples = min(area, SAMPLES + int(np.sqrt(area)))
        novel = brighter = foreign = broken = kept = 0
        outline = 0.0
        for sample in range(samples):
            # One cell from each equal stretch, at an offset that falls in step with no blob's width.
            start, end = sample * area // samples, (sample + 1) * area // samples
            i = first + start + int(sample * 0.618034 % 1 * (end - start))
            y, x = members[i, 0], members[i, 1]
            sign = novelty(cells, mean, spread, y, x, floor)
            if sign:
                novel, brighter = novel + 1, brighter + (sign > 0)
                foreign += not is_borrowed(cells, mean, spread, y, x, floor, calm)
            vote = texture_vote(cells, mean, spread, y, x, floor)
            broken, kept = broken + (vote > 0), kept + (vote < 0)
            outline += outline_vote(cells, mean, mask, y, x)
            share = area / samples / mask.size
            table[found, MEASURES] += share * (zone_bits[y, x] == 0)
            for zone in range(zone_count):
                table[found, MEASURES + 1 + zone] += share * (zone_bits[y, x] >> zone & 1)
        broken = max(broken, min(brighter, novel - brighter))  # one light cannot both brighten and darken
        if novel < (TRACE if broken else GLOW) * samples:
            table[found, MEASURES:] = 0
            continue
        geometry = float(area), float(left), float(top), float(right), float(bottom)
        centre = sum_x / area + 0.5, sum_y / area + 0.5
        colour = changed / area, novel / samples, foreign / samples
        texture = broken / samples, kept / samples, outline / samples
        for index, value in enumerate(geometry + centre + colour + texture):
            table[found, index] = value
        found += 1
    return table[:found]
