"""The distance between covariance matrices (equation 4), from determinants alone.

For the generalised eigenvalues λ of A and B,

    Σ ln²λ = ∫₀¹ 2 (ln det(tA + (1-t)B) - t ln det A - (1-t) ln det B) / (t(1-t)) dt.

The integrand is smooth, so a few Gauss-Legendre nodes give the sum as exactly as float32 can. Unlike an
eigensolver, that has no branches, and runs on many windows at once.
"""

import math

import numpy as np
from numpy.typing import NDArray

from leeward.models.jit import inline, kernel

Floats = NDArray[np.float32]

LANES = 64
"""Windows in a tile, which holds entry e of window i at e * LANES + i: fixed offsets, so loops vectorise."""

ENTRIES = 18
"""Of the 21 entries of a symmetric 6x6 matrix, those of x and y alone never change. The rest are the
upper triangle of the four features by rows (10), then the features against x (4) and against y (4).
x and y are scaled to unit variance, which leaves generalised eigenvalues as they are."""

_LOG_ACCURACY = math.log(1e4)
_HALF_ROOT_TWO = 0x3F3504F3  # the bits of that float32


def quadrature(reach: float) -> Floats:
    """Rows of (t, weight) such that Σ ln²λ = Σ weight · ln det(tA + (1-t)B), for distances up to `reach`.

    Greater distances come out too low, but stay beyond `reach`.
    """
    convergence = -2 * math.log(math.tanh(reach / 4))  # for each node, set by the integrand's nearest pole
    nodes, weights = np.polynomial.legendre.leggauss(math.ceil(_LOG_ACCURACY / convergence))
    shares = (nodes + 1) / 2
    weights = weights / (shares * (1 - shares))
    end = -weights.sum() / 2
    return np.array([(0, end), *zip(shares, weights, strict=True), (1, end)], np.float32)


@inline
def logarithm(value: np.float32) -> np.float32:
    """The natural logarithm of a positive number. A call to the C library's would not vectorise."""
    bits = np.float32(value).view(np.int32)
    exponent = np.int32(np.int32(bits - _HALF_ROOT_TWO) >> 23)
    mantissa = np.int32(bits - (exponent << 23)).view(np.float32)
    z = (mantissa - np.float32(1)) / (mantissa + np.float32(1))
    zz = z * z
    series = np.float32(2) + zz * (np.float32(2 / 3) + zz * (np.float32(2 / 5) + zz * np.float32(2 / 7)))
    return np.float32(np.float32(exponent) * np.float32(math.log(2)) + z * series)


@inline
def determinant(upper: tuple[np.float32, ...]) -> np.float32:
    """Of a positive definite 4x4 matrix, given its upper triangle by rows, by Gaussian elimination."""
    a, b, c, d, e, f, g, h, i, j = upper
    e, f, g, h, i, j = (
        e - b / a * b,
        f - b / a * c,
        g - b / a * d,
        h - c / a * c,
        i - c / a * d,
        j - d / a * d,
    )
    h, i, j = h - f / e * f, i - f / e * g, j - g / e * g
    return a * e * (h * j - i * i)


@inline
def _blend(first: Floats, second: Floats, share: np.float32, entry: int, lane: int) -> np.float32:
    at = entry * LANES + lane
    return np.float32(second[at] + share * (first[at] - second[at]))


@inline
def _schur(a: Floats, b: Floats, t: np.float32, lane: int, row: int, column: int) -> np.float32:
    """An entry of the features' block of tA + (1-t)B, once x and y are eliminated."""
    return (
        _blend(a, b, t, row * (7 - row) // 2 + column, lane)
        - _blend(a, b, t, 10 + row, lane) * _blend(a, b, t, 10 + column, lane)
        - _blend(a, b, t, 14 + row, lane) * _blend(a, b, t, 14 + column, lane)
    )


@kernel
def squared_distances(a: Floats, b: Floats, rule: Floats, out: Floats) -> None:
    """ρ² for each pair of windows of the tiles `a` and `b`, by a `quadrature` rule, into (LANES,)."""
    out[:] = 0
    for node in range(len(rule)):
        t, weight = rule[node, 0], rule[node, 1]
        for i in range(LANES):
            upper = (
                _schur(a, b, t, i, 0, 0), _schur(a, b, t, i, 0, 1), _schur(a, b, t, i, 0, 2),
                _schur(a, b, t, i, 0, 3), _schur(a, b, t, i, 1, 1), _schur(a, b, t, i, 1, 2),
                _schur(a, b, t, i, 1, 3), _schur(a, b, t, i, 2, 2), _schur(a, b, t, i, 2, 3),
                _schur(a, b, t, i, 3, 3),
            )  # fmt: skip
            out[i] += weight * logarithm(determinant(upper))
