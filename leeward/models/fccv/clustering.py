"""Fuzzy c-means (equation 2) on weighted points of any dimension."""

import numpy as np
from numpy.typing import NDArray

from leeward.models.jit import kernel

Doubles = NDArray[np.float64]

_TOUCHING = 1e-9  # added to squared distances, so that a point on a centre divides by no zero


def fuzzy_c_means(
    points: Doubles, weights: Doubles, centres: Doubles, fuzziness: float, iterations: int, tolerance: float
) -> Doubles:
    """Improve `centres` (clusters, dimensions) for `points` (dimensions, count) of these `weights`."""
    points, centres = np.ascontiguousarray(points, float), np.array(centres, float, order="C")
    weights = np.ascontiguousarray(weights, float)
    shares = np.empty((len(centres), points.shape[1]))
    previous = np.inf
    for _ in range(iterations):
        objective = _share(points, weights, centres, float(fuzziness), shares)
        _move_centres(points, weights, shares, float(fuzziness), centres)
        if abs(previous - objective) < tolerance:
            break
        previous = objective
    return centres


def memberships(points: Doubles, centres: Doubles, fuzziness: float) -> Doubles:
    """(clusters, count): the share that each centre has of each of `points` (dimensions, count)."""
    points, centres = np.ascontiguousarray(points, float), np.ascontiguousarray(centres, float)
    shares = np.empty((len(centres), points.shape[1]))
    _share(points, np.ones(points.shape[1]), centres, float(fuzziness), shares)
    return shares


@kernel
def _share(points: Doubles, weights: Doubles, centres: Doubles, fuzziness: float, shares: Doubles) -> float:
    """Fill `shares` with the memberships, and return the objective Σ u^r · distance²."""
    clusters, count = shares.shape
    totals = np.zeros(count)
    for i in range(clusters):
        for j in range(count):
            shares[i, j] = _TOUCHING
        for axis in range(len(points)):
            centre = centres[i, axis]
            for j in range(count):
                shares[i, j] += (points[axis, j] - centre) ** 2
        if fuzziness != 2:
            for j in range(count):
                shares[i, j] **= 1 / (fuzziness - 1)
        for j in range(count):
            shares[i, j] = 1 / shares[i, j]
            totals[j] += shares[i, j]
    objective = 0.0
    for j in range(count):
        totals[j] = 1 / totals[j]
        objective += weights[j] * (totals[j] if fuzziness == 2 else totals[j] ** (fuzziness - 1))
    for i in range(clusters):
        for j in range(count):
            shares[i, j] *= totals[j]
    return objective


@kernel
def _move_centres(
    points: Doubles, weights: Doubles, shares: Doubles, fuzziness: float, centres: Doubles
) -> None:
    clusters, count = shares.shape
    pulls = np.empty(count)
    for i in range(clusters):
        total = 0.0
        for j in range(count):
            pulls[j] = weights[j] * (shares[i, j] ** 2 if fuzziness == 2 else shares[i, j] ** fuzziness)
            total += pulls[j]
        for axis in range(len(points)):
            moment = 0.0
            for j in range(count):
                moment += pulls[j] * points[axis, j]
            if total > 0:
                centres[i, axis] = moment / total
