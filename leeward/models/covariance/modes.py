"""Each window's weighted covariance matrices: detection, then the update (equations 5 to 7)."""

from typing import NamedTuple

import numpy as np

from leeward.models.covariance.distance import ENTRIES, LANES, Floats, squared_distances
from leeward.models.jit import kernel

_FAR = np.float32(1e6)  # the distance to a mode that has never been filled
# Decay stops at these two, short of the denormal numbers that are slow to compute with.
_LEAST_WEIGHT = np.float32(1e-12)
_LEAST_CHANGE = np.float32(1e-4)


class Learning(NamedTuple):
    matrix_rate: np.float32
    weight_rate: np.float32
    initial_weight: np.float32
    background_weight: np.float32


@kernel
def match_modes(
    current: Floats,
    modes: Floats,
    weights: Floats,
    thresholds: Floats,
    pace: Floats,
    rule: Floats,
    learning: Learning,
) -> Floats:
    """Return each window's distance to its nearest background mode, and learn at `pace` times the rates.

    `current` is (tiles, ENTRIES * LANES), `modes` (tiles, K, ENTRIES * LANES) and `weights`
    (tiles, K, LANES), 0 for an empty mode. `thresholds`, `pace` and the result are (tiles, LANES).
    """
    count = weights.shape[1]
    nearest = np.full_like(thresholds, _FAR)
    background = np.empty((count, LANES), np.float32)
    distances = np.zeros((count, LANES), np.float32)
    steps = np.empty((count, LANES), np.float32)
    scratch = np.empty((4, LANES), np.float32)
    for tile in range(len(current)):
        learns = _any_positive(pace[tile])
        _choose_background(weights[tile], learning.background_weight, background)
        for k in range(count):
            if _any_positive(weights[tile, k] if learns else background[k]):
                squared_distances(current[tile], modes[tile, k], rule, distances[k])
            for i in range(LANES):
                distance = np.sqrt(abs(distances[k, i])) if weights[tile, k, i] > 0 else _FAR
                distances[k, i] = distance
                nearest[tile, i] = min(nearest[tile, i], distance if background[k, i] > 0 else _FAR)
        if not learns:
            continue
        _reweigh(distances, weights[tile], thresholds[tile], pace[tile], learning, scratch, steps)
        for k in range(count):
            if _any_positive(steps[k]):
                _move(modes[tile, k], current[tile], steps[k])
    return nearest


@kernel
def _any_positive(values: Floats) -> bool:
    found = False
    for i in range(len(values)):
        found |= values[i] > 0
    return found


@kernel
def _choose_background(weights: Floats, enough: np.float32, background: Floats) -> None:
    """Equation 7, unsorted: keep a mode's weight unless those ahead of it weigh more than `enough`."""
    count, lanes = weights.shape
    for k in range(count):
        ahead = background[k]
        ahead[:] = 0
        for other in range(count):
            for i in range(lanes):
                own, rival = weights[k, i], weights[other, i]
                ahead[i] += rival if (rival > own) | ((rival == own) & (other < k)) else np.float32(0)
        for i in range(lanes):
            own = weights[k, i]
            ahead[i] = own if ahead[i] <= enough else np.float32(0)


@kernel
def _reweigh(
    distances: Floats,
    weights: Floats,
    thresholds: Floats,
    pace: Floats,
    learning: Learning,
    scratch: Floats,
    steps: Floats,
) -> None:
    """Equation 6 on a match, else a new weight for the lightest mode. `steps` gets each mode's αb, or 1."""
    count, lanes = weights.shape
    zero, one = np.float32(0), np.float32(1)
    least, lightest, chosen, total = scratch[0], scratch[1], scratch[2], scratch[3]
    least[:], lightest[:], total[:] = _FAR, _FAR, 0
    for k in range(count):
        for i in range(lanes):
            least[i] = min(least[i], distances[k, i])
            lightest[i] = min(lightest[i], weights[k, i])
    for k in range(count - 1, -1, -1):
        for i in range(lanes):
            best, light, earlier = distances[k, i] == least[i], weights[k, i] == lightest[i], chosen[i]
            chosen[i] = np.float32(k) if (best if least[i] < thresholds[i] else light) else earlier
    for k in range(count):
        for i in range(lanes):
            weight, speed, own = weights[k, i], pace[i], chosen[i] == np.float32(k)
            matched = (least[i] < thresholds[i]) | (speed == 0)  # at no speed, a match changes nothing
            learned = weight + speed * learning.weight_rate * ((one if own else zero) - weight)
            replaced = learning.initial_weight if own else weight
            updated = max(learned, _LEAST_WEIGHT if weight > 0 else zero) if matched else replaced
            steps[k, i] = (speed * learning.matrix_rate if matched else one) if own else zero
            weights[k, i] = updated
            total[i] += updated
    for k in range(count):
        for i in range(lanes):
            weights[k, i] /= total[i]


@kernel
def _move(mode: Floats, current: Floats, steps: Floats) -> None:
    """Equation 5."""
    for entry in range(ENTRIES):
        for i in range(LANES):
            change = current[entry * LANES + i] - mode[entry * LANES + i]
            mode[entry * LANES + i] += steps[i] * (change if abs(change) > _LEAST_CHANGE else np.float32(0))
