"""How the empty scene looks, kept apart from the model so that every model's blobs are judged alike."""

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask, Picture
from leeward.models.jit import kernel

MEAN_SECONDS = 3.0  # memory of the colours
HURRIED_SECONDS = 0.1  # the same during a scene change
SPREAD_SECONDS = 10.0  # memory of how much they vary
MASKED_PACE = 0.08  # of learning under the mask, against elsewhere
YOUNG_SECONDS = 1.0  # until then the mask means little, and all cells learn alike
NOISE_STRIDE = 3 * 29  # the green of every 29th cell is enough to measure noise by
NOISE_BINS, BINS_A_LEVEL = 256, 8


class Backdrop:
    def __init__(self, cells: Picture, time: float) -> None:
        self.mean = cells.astype(np.float32)
        """(rows, columns, 3): each cell's usual colour."""
        self.spread = np.full(cells.shape, 2, np.float32)
        """(rows, columns, 3): its usual distance from that."""
        self.held = cells.copy()
        """(rows, columns, 3): its colour when it last changed, so that slow motion adds up to a change."""
        self.calm = 0.0
        """The spread up to which a cell shows only the sensor's noise."""
        self.time = self._start = time

    def learn(self, cells: Picture, mask: Mask, time: float, hurry: bool) -> None:
        """In a `hurry`, the scene is changing: what is outside the mask is taken almost as it is."""
        elapsed, age, self.time = time - self.time, time - self._start, time
        if elapsed <= 0:
            return
        mean_rate = elapsed / (elapsed + min(age, MEAN_SECONDS))
        spread_rate = elapsed / (elapsed + min(age, SPREAD_SECONDS))
        pace = 1.0 if age < YOUNG_SECONDS else MASKED_PACE
        clear = (elapsed / (elapsed + HURRIED_SECONDS), 0) if hurry else (mean_rate, spread_rate)
        rates = np.array([clear, (pace * mean_rate, pace * spread_rate)], np.float32)
        self.calm = 2 * learn_cells(cells, mask, self.mean, self.spread, self.held, rates) + 1


@kernel
def learn_cells(
    cells: Picture,
    mask: Mask,
    mean: NDArray[np.float32],
    spread: NDArray[np.float32],
    held: Picture,
    rates: NDArray[np.float32],
) -> float:
    """Running means of each channel and of its deviation, capped so that a passing object adds little.

    `rates` has the mean's and the spread's, outside the mask and then under it.
    Returns the sensor's noise: the spread that the calmest quarter of the cells stay under.
    """
    values, means, spreads, helds = cells.ravel(), mean.ravel(), spread.ravel(), held.ravel()
    (mean_rate, spread_rate), (masked_mean_rate, masked_spread_rate) = rates
    masked = mask.ravel()
    covered = np.empty(values.size, np.uint8)
    for cell in range(masked.size):
        for channel in range(3):
            covered[3 * cell + channel] = masked[cell]
    for i in range(values.size):
        error = np.float32(values[i]) - means[i]
        means[i] += (masked_mean_rate if covered[i] else mean_rate) * error
        capped = min(abs(error), np.float32(4) * spreads[i] + np.float32(4))
        spreads[i] += (masked_spread_rate if covered[i] else spread_rate) * (capped - spreads[i])
        helds[i] = helds[i] if covered[i] else values[i]
    counts = np.zeros(NOISE_BINS, np.int32)
    for i in range(1, values.size, NOISE_STRIDE):
        counts[min(int(spreads[i] * BINS_A_LEVEL), NOISE_BINS - 1)] += 1
    level, remaining = 0, values.size // NOISE_STRIDE // 4
    while remaining > counts[level]:
        level, remaining = level + 1, remaining - counts[level]
    return (level + 1) / BINS_A_LEVEL
