"""Kernels that ask of one cell under the mask whether a thing is there, or only wind or light.

`cells` is the picture, and `mean`, `spread` and `held` are the backdrop's: all (rows, columns, 3).
`floor` is the least difference in grey levels that counts.
"""

from math import cos, pi, sin

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask, Picture
from leeward.models.jit import inline

Levels = NDArray[np.float32]

SPREADS = 3.0  # a difference counts from this many of the cell's usual deviations above the floor
REACH = 2  # cells to the neighbours that a cell is compared with
DARK = 8.0  # grey levels added before a ratio is taken, so that noise in the dark is no large factor
DIM = 40.0  # the same for hue, which is far noisier
TINT = 1.45  # daylight changes one channel by no more than this against another
PENUMBRA = 0.33  # of its contrast: the error at a soft edge of light, where a sharp edge gives a half
RAMP = 0.6  # of the range over three cells: no ramp gives more than a half, but a ridge does
DEEPEST = 0.38  # the least gain that a shadow has
CLIPPED = 250
AROUND = tuple(
    (round(radius * sin(turn * pi / 4 + radius)), round(radius * cos(turn * pi / 4 + radius)))
    for radius in (4, 7, 11)
    for turn in range(8)
)
"""Offsets in cells to the places that a gust could bring something from."""


@inline
def has_changed(cells: Picture, held: Picture, spread: Levels, y: int, x: int, floor: float) -> bool:
    """Whether the cell differs from when it last changed. If so, its colour is held anew."""
    changed = False
    for c in range(3):
        changed |= abs(np.float32(cells[y, x, c]) - held[y, x, c]) > 2 * floor + SPREADS * spread[y, x, c]
    if changed:
        for c in range(3):
            held[y, x, c] = cells[y, x, c]
    return changed


@inline
def novelty(cells: Picture, mean: Levels, spread: Levels, y: int, x: int, floor: float) -> int:
    """1 if the cell is above all that the backdrop has nearby, -1 if below, 0 if a sway or shake will do."""
    rows, columns = cells.shape[:2]
    up, down = max(y - REACH, 0), min(y + REACH, rows - 1)
    left, right = max(x - REACH, 0), min(x + REACH, columns - 1)
    for c in range(3):
        around = mean[y, x, c], mean[up, x, c], mean[down, x, c], mean[y, left, c], mean[y, right, c]
        margin = floor + SPREADS * spread[y, x, c]
        if cells[y, x, c] > max(around) + margin:
            return 1
        if cells[y, x, c] < min(around) - margin:
            return -1
    return 0


@inline
def is_borrowed(
    cells: Picture, mean: Levels, spread: Levels, y: int, x: int, floor: float, calm: float
) -> bool:
    """Whether a restless cell some way off has this colour: a gust may have carried it here.

    A cell is restless if its spread is above `calm`. It varies far more in brightness than in hue.
    """
    rows, columns = cells.shape[:2]
    for dy, dx in AROUND:
        v, u = y + dy, x + dx
        if 0 <= v < rows and 0 <= u < columns and spread[v, u, 1] > calm:
            brighter = cells[y, x, 1] - mean[v, u, 1]
            bluer, redder = (
                cells[y, x, 0] - mean[v, u, 0] - brighter,
                cells[y, x, 2] - mean[v, u, 2] - brighter,
            )
            usual = spread[v, u, 1]
            if (
                abs(brighter) < 2 * floor + SPREADS * usual
                and max(abs(bluer), abs(redder)) < 2 * floor + usual
            ):
                return True
    return False


@inline
def texture_vote(cells: Picture, mean: Levels, spread: Levels, y: int, x: int, floor: float) -> int:
    """1 if no smooth change of light explains the cell, -1 if the backdrop's detail shows through, else 0.

    Light multiplies the backdrop by a gain that is nearly linear over a few cells, so the gains on either
    side of a cell predict it. An object's outline and texture break that prediction, or its hue or darkness does.
    """
    rows, columns = cells.shape[:2]
    gains = (
        (cells[y, x, 0] + DIM) / (mean[y, x, 0] + DIM),
        (cells[y, x, 1] + DIM) / (mean[y, x, 1] + DIM),
        (cells[y, x, 2] + DIM) / (mean[y, x, 2] + DIM),
    )
    if max(gains) > TINT * min(gains) and max(cells[y, x, 0], cells[y, x, 1], cells[y, x, 2]) < CLIPPED:
        return 1
    vote = 0
    for dy, dx in (0, REACH), (REACH, 0):
        if not (dy <= y < rows - dy and dx <= x < columns - dx):
            continue
        for c in range(3):
            a, here, b = cells[y - dy, x - dx, c], cells[y, x, c], cells[y + dy, x + dx, c]
            if min(a, here, b) >= CLIPPED:
                continue
            usual_a, usual, usual_b = mean[y - dy, x - dx, c], mean[y, x, c], mean[y + dy, x + dx, c]
            gain = ((a + DARK) / (usual_a + DARK) + (b + DARK) / (usual_b + DARK)) / 2
            error = abs(here + DARK - min(gain * (usual + DARK), 255 + DARK))
            detail = gain * abs(usual - (usual_a + usual_b) / 2)
            noise = max(spread[y - dy, x - dx, c], spread[y, x, c], spread[y + dy, x + dx, c])
            margin = max(gain, 1.0) * (floor + SPREADS * noise)
            low = min(a - usual_a, here - usual, b - usual_b)
            high = max(a - usual_a, here - usual, b - usual_b)
            penumbra = min(PENUMBRA * max(high, -low), RAMP * (high - low))
            if error > detail / 4 + max(margin, margin / 3 + penumbra):
                return 1
            if detail > margin and error < detail / 2:
                vote = -1
            elif detail > margin and abs(here - a / 2 - b / 2) < detail / 4 and max(a, here, b) < CLIPPED:
                return 1
    return 1 if not vote and cells[y, x, 1] + DARK < DEEPEST * (mean[y, x, 1] + DARK) else vote


@inline
def outline_vote(cells: Picture, mean: Levels, mask: Mask, y: int, x: int) -> float:
    """How much stronger the step out of the mask is in the picture than in the backdrop, in grey levels.

    Something that came has its outline in the picture; something that left has it in the backdrop.
    """
    rows, columns = mask.shape
    vote = 0.0
    for dy, dx in (0, REACH), (REACH, 0), (0, -REACH), (-REACH, 0):
        v, u = y + dy, x + dx
        if 0 <= v < rows and 0 <= u < columns and not mask[v, u]:
            for c in range(3):
                vote += abs(np.float32(cells[y, x, c]) - cells[v, u, c]) - abs(mean[y, x, c] - mean[v, u, c])
    return vote
