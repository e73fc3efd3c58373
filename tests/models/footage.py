"""Small generated scenes whose foreground is known."""

import cv2
import numpy as np


def texture(height, width, seed, low=40, high=200):
    """Colour blotches at two scales."""
    random = np.random.default_rng(seed)
    layers = [
        cv2.resize(random.random((height // size + 2, width // size + 2, 3)), (width, height))
        for size in (2, 12)
    ]
    return low + (high - low) * (layers[0] + layers[1]) / 2


def shoot(scene, random, noise=1.5):
    return np.clip(scene + random.normal(0, noise, scene.shape), 0, 255).astype(np.uint8)


def with_figure(scene, top, left, height=36, width=20):
    """The scene with a red and black striped block on it, and the block's mask."""
    truth = np.zeros(scene.shape[:2], bool)
    truth[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)] = True
    stripes = ((np.arange(len(scene)) - top) // 4 % 2)[:, None, None]
    return np.where(truth[..., None], np.where(stripes, (40, 50, 250), (15, 10, 20)), scene), truth


def hard_scene(frames, height, width, seed=0):
    """Swaying texture, with black, saturated and flat patches, a flashing one, and a figure going round."""
    random = np.random.default_rng(seed)
    still = texture(height, width, seed, 0, 255)
    for frame in range(frames):
        scene = still.copy()
        scene[: height // 3] = np.roll(still[: height // 3], round(2 * np.sin(frame / 3)), axis=1)
        if frame > 10:
            scene, _ = with_figure(scene, height // 3, 2 * frame % (2 * width) - 16, height // 2, 16)
        picture = shoot(scene, random)
        picture[-13:, :13], picture[-13:, -13:], picture[:13, -13:] = 0, 255, 128
        picture[:6, :6] = 255 * (frame // 7 % 2)
        yield picture


def f_measure(mask, truth):
    return 2 * np.count_nonzero((mask > 0) & truth) / (np.count_nonzero(mask) + np.count_nonzero(truth))
