"""Remembers where things came and went without going anywhere, and how large they were."""

from math import exp, inf

import numpy as np

from leeward.motion.blobs import Blob

PATCH = 8  # cells
MEMORY = 120.0  # seconds
FALLING_MEMORY = 10.0  # seconds
FALLING_WEIGHT = 0.1  # of each sighting, so that one leaf is no shower
FADE_INTERVAL = 1.0  # seconds


class Clutter:
    def __init__(self, grid: tuple[int, int]) -> None:
        self._masses = np.zeros((grid[0] // PATCH + 1, grid[1] // PATCH + 1), np.float32)
        self._falling = 0.0
        self._faded = -inf

    def under(self, blob: Blob) -> float:
        """The mass, in cells, that is nothing unusual where this blob is."""
        return max(self._falling, self._masses.item(int(blob.y) // PATCH, int(blob.x) // PATCH))

    def add(self, blob: Blob, mass: float, weight: float) -> None:
        """Raise the patches in and around a blob toward its mass, by `weight` of the way."""
        left, top = max(0, int(blob.left) // PATCH - 1), max(0, int(blob.top) // PATCH - 1)
        masses = self._masses[top : int(blob.bottom) // PATCH + 2, left : int(blob.right) // PATCH + 2]
        np.maximum(masses, masses * (1 - weight) + mass * weight, out=masses)

    def add_falling(self, mass: float) -> None:
        """What falls in one place falls everywhere."""
        self._falling += FALLING_WEIGHT * max(mass - self._falling, 0)

    def fade(self, time: float) -> None:
        if time - self._faded >= FADE_INTERVAL:
            self._masses *= exp((self._faded - time) / MEMORY)
            self._falling *= exp((self._faded - time) / FALLING_MEMORY)
            self._faded = time
