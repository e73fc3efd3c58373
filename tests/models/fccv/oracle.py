"""The FCCV paper, equation by equation, in plain NumPy and float64."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

EXACT = 1e-9  # a colour on the border of two bins belongs to the upper


def quantise(picture, p):
    """The pictures L_HSV and L_V."""
    blue, green, red = np.moveaxis(picture / 255, -1, 0)
    value = np.maximum.reduce([blue, green, red])
    chroma = value - np.minimum.reduce([blue, green, red])
    with np.errstate(invalid="ignore"):
        saturation = np.nan_to_num(chroma / value)
        sectors = [0, (green - blue) / chroma, 2 + (blue - red) / chroma, 4 + (red - green) / chroma]
    degrees = 60 * np.select([chroma == 0, value == red, value == green, value == blue], sectors)

    def step(fraction, steps):
        return np.minimum(np.floor(fraction * steps + EXACT), steps - 1).astype(int)

    hue = np.floor(degrees / 360 * p.hues + 0.5 + EXACT).astype(int) % p.hues
    hsv = (hue * p.saturations + step(saturation, p.saturations)) * p.values + step(value, p.values)
    return hsv, step(value, p.bins)


def coherence_vector(levels, p):
    """Equation 1: α and β for each bin."""
    alpha, beta = np.zeros(p.bins), np.zeros(p.bins)
    for level in range(p.bins):
        regions, _ = ndimage.label(levels == level, np.ones((3, 3)))
        sizes = np.bincount(regions.ravel())[1:].astype(float)
        alpha[level] = (sizes[sizes > p.coherent_size] ** p.size_exponent).sum()
        beta[level] = sizes[sizes <= p.coherent_size].sum()
    return alpha, beta


def fuzzy_c_means(points, u, p):
    """Equation 2, from first memberships `u` (clusters, count) of `points` (count, 2) to the last."""
    r = p.fuzziness

    def squares_from(u):
        centres = np.einsum("ij,jk->ik", u**r, points) / (u**r).sum(axis=1, keepdims=True)
        return sum((points[:, k] - centres[:, k, None]) ** 2 for k in range(points.shape[1])) + EXACT

    def share(squares):
        closeness = squares ** (-1 / (r - 1))
        return closeness / closeness.sum(axis=0)

    previous = np.inf
    for _ in range(p.iterations):
        squares = squares_from(u)
        u = share(squares)
        objective = (u**r * squares).sum()
        if abs(previous - objective) < p.tolerance:
            break
        previous = objective
    return share(squares_from(u))


def tables(picture, p):
    """U^C and U^I, each (clusters, m · m)."""
    random = np.random.default_rng(p.seed)
    for hsv, v in zip(*(coherence_vector(levels, p) for levels in quantise(picture, p)), strict=True):
        points = np.array([(hsv[i], v[j]) for i in range(p.bins) for j in range(p.bins)])
        u = random.random((p.clusters, len(points)))
        yield fuzzy_c_means(points, u / u.sum(axis=0), p)


def features(picture, both_tables, p):
    """Equation 3: (2, clusters, height, width)."""
    hsv, v = (np.pad(levels, p.window // 2, "symmetric") for levels in quantise(picture, p))
    pixels = np.array([table[:, hsv * p.bins + v] for table in both_tables])
    return sliding_window_view(pixels, (p.window, p.window), (2, 3)).sum(axis=(-1, -2))


def masks(pictures, p):
    """A mask for each picture."""
    both_tables = list(tables(pictures[0], p))
    background = features(pictures[0], both_tables, p)
    yield np.zeros(pictures[0].shape[:2], np.uint8)
    for picture in pictures[1:]:
        current = features(picture, both_tables, p)
        coherent, incoherent = np.minimum(current, background).sum(axis=1) / current.sum(axis=1)
        similarity = p.coherent_weight * coherent + (1 - p.coherent_weight) * incoherent  # equation 5
        still = similarity > p.threshold  # equation 4
        background = np.where(still, (1 - p.rate) * background + p.rate * current, background)  # equation 6
        yield np.where(still, 0, 255).astype(np.uint8)
