"""Quantised colours, and how coherent each is in a picture (section 2.1)."""

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Picture
from leeward.models.jit import inline, kernel

Codes = NDArray[np.uint16]
"""A pixel's two bins as one number: (hue step · saturations + saturation step) · m + its bin in the
V picture. The last also gives the step of value in the HSV picture."""


@inline
def _quotient(numerator: np.float32, denominator: np.float32) -> np.float32:
    """Floor division of small whole numbers, in floats since those vectorise. The half absorbs rounding."""
    return np.float32(np.floor((numerator + np.float32(0.5)) / denominator))


@kernel
def quantise(picture: Picture, hues: int, saturations: int, values: int) -> Codes:
    """The code of every BGR pixel. The first step of hue is centred on red."""
    codes = np.empty(picture.shape[:2], np.uint16)
    source, target = picture.ravel(), codes.ravel()
    f = np.float32
    h, s, m = f(hues), f(saturations), f(hues * saturations * values)
    for i in range(len(target)):
        blue, green, red = f(source[3 * i]), f(source[3 * i + 1]), f(source[3 * i + 2])
        top = max(blue, green, red)
        chroma = top - min(blue, green, red)
        sixths = f(4) * chroma + red - green  # of the colour circle, times the chroma
        sixths = f(2) * chroma + blue - red if top == green else sixths
        sixths = (f(6) * chroma if green < blue else f(0)) + green - blue if top == red else sixths
        hue = _quotient(h * sixths + f(3) * chroma, max(f(6) * chroma, f(1)))
        saturation = min(_quotient(s * chroma, max(top, f(1))), s - f(1))
        value = min(_quotient(m * top, f(255)), m - f(1))
        target[i] = np.int32(((hue if hue < h else f(0)) * s + saturation) * m + value)
    return codes


def split(codes: Codes, tints: int, values: int) -> tuple[Codes, Codes]:
    """The bins in the HSV picture and in the V picture, where `tints` is hues times saturations."""
    tint, fine = np.divmod(codes, tints * values)
    return np.asarray(tint * values + fine // tints, np.uint16), fine


@kernel
def coherence_vector(levels: Codes, bins: int, coherent_size: int, exponent: float) -> NDArray[np.float64]:
    """Equation 1: (2, bins), the coherent and the incoherent count of each bin, by 8-connected regions."""
    height, width = levels.shape
    counts = np.zeros((2, bins))
    seen = np.zeros((height, width), np.uint8)
    region = np.empty(height * width, np.intp)
    for start in range(height * width):
        y, x = divmod(start, width)
        if seen[y, x]:
            continue
        level, seen[y, x], region[0] = levels[y, x], 1, start
        size, visited = 1, 0
        while visited < size:
            y, x = divmod(region[visited], width)
            visited += 1
            for row in range(max(y - 1, 0), min(y + 2, height)):
                for column in range(max(x - 1, 0), min(x + 2, width)):
                    if levels[row, column] == level and not seen[row, column]:
                        seen[row, column], region[size] = 1, row * width + column
                        size += 1
        if size > coherent_size:
            counts[0, level] += float(size) ** exponent
        else:
            counts[1, level] += size
    return counts
