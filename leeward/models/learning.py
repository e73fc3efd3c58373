"""How much each part of a model learns from a frame, and where."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leeward.models.jit import kernel
from leeward.models.view import Bytes, Floats

_YOUTH = 0.5  # a young model remembers this share of its life, so that it outgrows its first frames
_QUANTILE_MEMORY = 2 / 3  # of the memory
_QUANTILE_SPEED = 5.0  # e-folds by which a quantile can move within that time
_LONGEST_STEP = 0.7  # of a quantile's own size


@dataclass(frozen=True, slots=True)
class Lesson:
    elapsed: float
    """Seconds since the last lesson."""
    age: float
    """Seconds since the first frame."""
    free: Floats
    """For each cell, 1 where it shows background and 0 where an object is in it or beside it."""
    adopted: NDArray[np.bool_] | None
    """The cells, if any, whose present look is their background from now on."""

    def rate(self, memory: float) -> float:
        """The weight of this frame in a running mean over `memory` seconds."""
        return min(1.0, self.elapsed / min(memory, self.elapsed + _YOUTH * self.age))

    def step(self, memory: float) -> float:
        """The share of its own size by which a running quantile over `memory` seconds moves."""
        return min(_LONGEST_STEP, _QUANTILE_SPEED * self.rate(_QUANTILE_MEMORY * memory))


@kernel
def follow_quantile(
    levels: Floats, values: Floats | Bytes, paces: Floats | Bytes, step: float, quantile: float, floor: float
) -> None:
    """Move each level towards a quantile of its values, by `step` times its pace times (level + `floor`).

    Unlike a mean, a quantile is not dragged up by the objects that pass. All arrays are flat.
    """
    rise, fall, least = np.float32(step * quantile), np.float32(step * (quantile - 1)), np.float32(floor)
    for i in range(len(levels)):
        move = rise if np.float32(values[i]) > levels[i] else fall
        levels[i] = max(np.float32(0), levels[i] + (levels[i] + least) * np.float32(paces[i]) * move)
