"""How far each blob has come. A leaf swings about one place, and a person does not."""

import numpy as np
from numpy.typing import NDArray

from leeward.models.jit import kernel
from leeward.models.runs import Runs, Table, signed
from leeward.models.view import CELL, Floats

_TRAIL = 0.2  # seconds before the last frame from which a cell still remembers its blob
_OVERLAP = 0.15  # of a blob must lie on such cells, or it is new


class Travel:
    """A blob inherits its origin from the blobs that were lately under it, so none need be matched."""

    def __init__(self, cells: tuple[int, ...]) -> None:
        self._trails = np.full((*cells, 3), -np.inf)

    def measure(self, blobs: Runs, age: float, elapsed: float) -> Floats:
        """Pixels from each blob's origin to its centre."""
        return _follow(blobs.table, blobs.areas, self._trails, age - elapsed - _TRAIL, age)


@kernel
def _follow(table: Table, areas: Floats, trails: NDArray[np.float64], since: float, now: float) -> Floats:
    """`trails` is (rows, columns, 3): the x and y of the origin of each cell's last blob, and its time."""
    centres, origins = np.zeros((len(areas), 2)), np.zeros((len(areas), 2))
    inherited = np.zeros(len(areas))
    for run in range(len(table)):
        y, first, end, blob = table[run, 0], signed(table[run, 1]), signed(table[run, 2]), table[run, 3]
        centres[blob, 0] += (end - first) * (first + end - 1) / 2
        centres[blob, 1] += (end - first) * signed(y)
        for cell in range(first // CELL, (end - 1) // CELL + 1):
            if trails[y // CELL, cell, 2] > since:
                pixels = min(end, CELL * cell + CELL) - max(first, CELL * cell)
                inherited[blob] += pixels
                for axis in range(2):
                    origins[blob, axis] += pixels * trails[y // CELL, cell, axis]
    distances = np.empty_like(areas)
    for blob in range(len(areas)):
        known = inherited[blob] > _OVERLAP * areas[blob]
        for axis in range(2):
            centres[blob, axis] /= areas[blob]
            origins[blob, axis] = origins[blob, axis] / inherited[blob] if known else centres[blob, axis]
        distances[blob] = np.hypot(centres[blob, 0] - origins[blob, 0], centres[blob, 1] - origins[blob, 1])
    for run in range(len(table)):
        row, blob = table[run, 0] // CELL, table[run, 3]
        for cell in range(signed(table[run, 1]) // CELL, (signed(table[run, 2]) - 1) // CELL + 1):
            trails[row, cell, 0], trails[row, cell, 1] = origins[blob, 0], origins[blob, 1]
            trails[row, cell, 2] = now
    return distances
