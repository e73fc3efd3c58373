"""The covariance paper, equation by equation, in plain NumPy and float64."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

CLOCKWISE = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]


def features(grey, tolerance):
    """Equation 2, for all but the outermost pixels: (height - 2, width - 2, 6)."""
    grey = grey.astype(int)
    y, x = np.mgrid[1 : grey.shape[0] - 1, 1 : grey.shape[1] - 1]
    lbp = sum(
        2**bit * (grey[y + dy, x + dx] >= grey[y, x] + tolerance) for bit, (dy, dx) in enumerate(CLOCKWISE)
    )
    ix, iy = grey[y, x + 1] - grey[y, x - 1], grey[y + 1, x] - grey[y - 1, x]
    return np.stack([x, y, grey[y, x], lbp, abs(ix), abs(iy)], axis=-1).astype(float)


def covariances(picture, p):
    """Equation 3: (height, width, 6, 6)."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    padded = np.pad(grey, [(p.window_height // 2 + 1,) * 2, (p.window_width // 2 + 1,) * 2], "symmetric")
    windows = sliding_window_view(
        features(padded, p.lbp_tolerance), (p.window_height, p.window_width), (0, 1)
    )
    windows = windows.reshape(*grey.shape, 6, -1)
    centred = windows - windows.mean(axis=-1, keepdims=True)
    ridge = np.diag([0, 0, p.ridge, p.lbp_ridge, p.ridge, p.ridge])
    return centred @ centred.swapaxes(-1, -2) / windows.shape[-1] + ridge


def distance(a, b):
    """Equation 4. With B = LLᵀ, the generalised eigenvalues are those of L⁻¹AL⁻ᵀ."""
    whiten = np.linalg.inv(np.linalg.cholesky(b))
    return np.sqrt((np.log(np.linalg.eigvalsh(whiten @ a @ whiten.swapaxes(-1, -2))) ** 2).sum(axis=-1))


def masks(pictures, p):
    """A mask for each picture."""
    shape = pictures[0].shape[:2]
    modes = np.repeat(covariances(pictures[0], p).reshape(-1, 1, 6, 6), p.modes, axis=1)
    weights = np.zeros(modes.shape[:2])
    weights[:, 0] = 1
    yield np.zeros(shape, np.uint8)
    for t, picture in enumerate(pictures[1:], start=2):
        current = covariances(picture, p).reshape(-1, 6, 6)
        rho = np.full(weights.shape, np.inf)
        pixel, filled = np.nonzero(weights)
        rho[pixel, filled] = distance(current[pixel], modes[pixel, filled])

        # Equation 7, and detection before the update.
        order = np.argsort(-weights, axis=1, kind="stable")
        exceeds = np.take_along_axis(weights, order, 1).cumsum(axis=1) > p.background_weight
        b = np.where(exceeds.any(axis=1), exceeds.argmax(axis=1) + 1, p.modes)
        close = np.take_along_axis(rho, order, 1) < p.threshold
        background = (close & (np.arange(p.modes) < b[:, None])).any(axis=1)
        yield np.where(background, 0, 255).astype(np.uint8).reshape(shape)

        alpha_b, alpha_w = (
            max(rate, 1 / t if p.fast_start else 0) for rate in (p.matrix_rate, p.weight_rate)
        )
        hit = np.flatnonzero(rho.min(axis=1) < p.threshold)
        best = rho[hit].argmin(axis=1)
        modes[hit, best] = alpha_b * current[hit] + (1 - alpha_b) * modes[hit, best]  # equation 5
        weights[hit] = alpha_w * np.eye(p.modes)[best] + (1 - alpha_w) * weights[hit]  # equation 6
        miss = np.flatnonzero(rho.min(axis=1) >= p.threshold)
        lightest = weights[miss].argmin(axis=1)
        modes[miss, lightest], weights[miss, lightest] = current[miss], p.initial_weight
        weights /= weights.sum(axis=1, keepdims=True)
