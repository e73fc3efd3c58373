"""A few past colours for each pixel, and how far a picture is from them."""

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask
from leeward.models.aligned import aligned_zeros
from leeward.models.jit import inline, kernel
from leeward.models.view import Bytes, colour_distance

_BLOCK = 64  # pixels in reading order whose samples lie together, and are matched or skipped together


class Samples:
    """Pictures are (3, height, width), with whole cells and at least one block of pixels."""

    def __init__(self, planes: Bytes, count: int) -> None:
        size = planes[0].size
        self._blocks = aligned_zeros((-(-size // _BLOCK), count, 3 * _BLOCK), np.uint8)
        self._random = np.random.default_rng(0)
        self._dice = self._random.integers(255, size=2 * size, dtype=np.uint8)
        self._turn = 0
        self.adopt(planes, np.ones(planes.shape[1:], np.uint8))

    def distances(self, planes: Bytes, wanted: Mask) -> Bytes:
        """Each wanted pixel's distance from its second nearest sample. The others may be left at 0."""
        return _second_nearest(planes.reshape(3, -1), self._blocks, wanted.ravel()).reshape(wanted.shape)

    def learn(self, planes: Bytes, free: Mask, share: float) -> None:
        """Replace this share of the samples of the free pixels, oldest first."""
        count = self._blocks.shape[1]
        for due in np.arange(count * share, 0, -1):
            self._turn = (self._turn + 1) % count
            start, rounding = self._random.random(2)
            dice, odds = self._dice[int(start * free.size) :], int(255 * min(due, 1) + rounding)
            _resample(self._blocks, self._turn, planes.reshape(3, -1), free.ravel(), dice, odds)

    def adopt(self, planes: Bytes, chosen: Mask) -> None:
        """Replace every sample of the chosen pixels."""
        for sample in range(self._blocks.shape[1]):
            _resample(self._blocks, sample, planes.reshape(3, -1), chosen.ravel(), self._dice, 255)


@inline
def _start(block: int, size: int) -> int:
    """The last block overlaps the one before it, so that all are whole."""
    return max(min(block * _BLOCK, size - _BLOCK), 0)


@inline
def _any(eights: NDArray[np.uint64], start: int) -> bool:
    """Whether a block has a flag set, given the flags eight to a word."""
    found = np.uint64(0)
    for i in range(_BLOCK // 8):
        found |= eights[np.uintp(start // 8 + i)]
    return bool(found)


@kernel
def _second_nearest(planes: Bytes, blocks: Bytes, wanted: Bytes) -> Bytes:
    out = np.zeros_like(wanted)
    nearest, eights = np.empty(_BLOCK, np.uint8), wanted.view(np.uint64)
    for block in range(len(blocks)):
        start = _start(block, len(out))
        if not _any(eights, start):
            continue
        for i in range(_BLOCK):
            nearest[i] = out[start + i] = 255
        for sample in range(blocks.shape[1]):
            for i in range(_BLOCK):
                seen = planes[0, start + i], planes[1, start + i], planes[2, start + i]
                old = (
                    blocks[block, sample, i],
                    blocks[block, sample, _BLOCK + i],
                    blocks[block, sample, 2 * _BLOCK + i],
                )
                distance, least, second = colour_distance(seen, old), nearest[i], out[start + i]
                nearest[i], out[start + i] = min(least, distance), min(second, max(distance, least))
    return out


@kernel
def _resample(blocks: Bytes, sample: int, planes: Bytes, free: Bytes, dice: Bytes, odds: int) -> None:
    """Copy into one sample each free pixel whose die is under `odds`."""
    eights = free.view(np.uint64)
    for block in range(len(blocks)):
        start = _start(block, len(free))
        if not _any(eights, start):
            continue
        for plane in range(3):
            for i in range(_BLOCK):
                kept, offered = blocks[block, sample, plane * _BLOCK + i], planes[plane, start + i]
                taken = (dice[start + i] < np.uint8(odds)) & (free[start + i] != 0)
                blocks[block, sample, plane * _BLOCK + i] = offered if taken else kept
