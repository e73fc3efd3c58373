"""Layers that move or change and must not be reported."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Picture
from leeward.schema.base import Box
from leeward.video.scenes.painting import smooth_noise
from leeward.video.scenes.scene import Layer, Size

WAVES = 8  # of unrelated frequencies, so that a sway never repeats


def _frame_rng(seed: int, time: float) -> np.random.Generator:
    return np.random.default_rng([seed, abs(round(time * 1000))])


class Sway(Layer):
    """Bends what has been painted inside a box to and fro, in gusts: foliage or water.

    `reach` is the usual displacement and `wavelength` the size of what moves together, both across and
    down and as shares of the picture's width. `hertz` is the range of frequencies.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        size: Size,
        box: Box,
        reach: tuple[float, float] = (0.004, 0.002),
        wavelength: tuple[float, float] = (0.04, 0.04),
        hertz: tuple[float, float] = (0.3, 1.6),
    ) -> None:
        left, top, right, bottom = np.round(np.multiply(box, size * 2)).astype(int).tolist()
        self._size = width, height = max(right - left, 1), max(bottom - top, 1)
        self._region = np.s_[top : top + height, left : left + width]
        cells = round(width / size[0] / wavelength[0]), round(height / size[0] / wavelength[1])
        self._grid = 3 * cells[0] + 4, 3 * cells[1] + 4
        fields = np.array([smooth_noise(rng, self._grid, cells) for _ in range(2 * WAVES)])
        fields = fields.reshape(WAVES, 2, *self._grid[::-1]).transpose(0, 2, 3, 1)
        # The motion dies away toward each side of the box that lies inside the picture, to leave no seam.
        fields *= np.outer(_taper(self._grid[1], box[1], box[3]), _taper(self._grid[0], box[0], box[2]))[
            ..., None
        ]
        self._fields = (fields * reach * size[0] / np.sqrt(WAVES / 2)).reshape(WAVES, -1).astype(np.float32)
        self._speeds = 2 * np.pi * np.geomspace(*hertz, WAVES) * rng.uniform(0.9, 1.1, WAVES)
        self._phases = rng.uniform(0, 2 * np.pi, WAVES)
        self._rest = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)

    def paint(self, canvas: Picture, time: float) -> None:
        region = canvas[self._region]
        if not region.size:
            return
        gust = 1 + 0.3 * np.sin(0.47 * time + self._phases[0]) + 0.15 * np.sin(1.13 * time + self._phases[1])
        weights = (gust * np.sin(self._speeds * time + self._phases)).astype(np.float32)
        shift = np.einsum("w,wp->p", weights, self._fields).reshape(*self._grid[::-1], 2)
        source = cv2.add(cv2.resize(shift, self._size), self._rest)
        bent = cv2.remap(region, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        region[:] = bent[: region.shape[0], : region.shape[1]]


def _taper(length: int, start: float, end: float) -> NDArray[np.floating]:
    along = np.linspace(0, 1, length)
    return np.minimum(along * 6 + (start <= 0), (1 - along) * 6 + (end >= 1)).clip(0, 1)


class Rain(Layer):
    """Bright slanting streaks, new in every frame, as an infrared lamp shows them."""

    def __init__(self, rng: np.random.Generator, streaks: int = 60) -> None:
        self._seed = int(rng.integers(1 << 32))
        self._slant = rng.uniform(-0.3, 0.3)
        self._streaks = streaks

    def paint(self, canvas: Picture, time: float) -> None:
        rng = _frame_rng(self._seed, time)
        height, width = canvas.shape[:2]
        count = rng.poisson(self._streaks)
        nearness = rng.random(count) ** 4
        starts = rng.uniform(-0.05, 1, (count, 2)) * (width, height)
        ends = starts + np.outer((0.04 + 0.16 * nearness) * height, (self._slant, 1))
        streaks = np.zeros_like(canvas)
        lines = np.stack([starts, ends], axis=1).astype(int).tolist()
        for (start, end), near in zip(lines, nearness.tolist(), strict=True):
            cv2.line(streaks, start, end, [22 + 70 * near] * 3, 1 + int(near * width / 400))
        cv2.add(canvas, streaks, canvas)


class Lighting(Layer):
    """Multiplies the picture by `gain(time)`."""

    def __init__(self, gain: Callable[[float], float]) -> None:
        self._gain = gain

    def paint(self, canvas: Picture, time: float) -> None:
        cv2.convertScaleAbs(canvas, canvas, self._gain(time))


class Infrared(Layer):
    """From `start` on, the grey picture of a camera that lights its own view, brightest in the middle."""

    def __init__(self, size: Size, start: float = -np.inf) -> None:
        across, down = np.meshgrid(np.linspace(-1, 1, size[0]), np.linspace(-1.3, 0.7, size[1]))
        self._lamp = (255 * (0.14 + 0.7 * np.exp(-1.1 * (across**2 + down**2)))).astype(np.uint8)
        self._start = start

    def paint(self, canvas: Picture, time: float) -> None:
        if time >= self._start:
            grey = cv2.multiply(cv2.cvtColor(canvas, cv2.COLOR_BGR2GRAY), self._lamp, scale=1 / 255)
            cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR, canvas)


class SensorNoise(Layer):
    """Noise with a deviation of `sigma` grey levels, in grains a little larger than a pixel."""

    MARGIN = 64  # pixels; each frame takes its noise from two random places in a larger sheet

    def __init__(self, rng: np.random.Generator, size: Size, sigma: float = 2.0, grey: bool = False) -> None:
        self._seed = int(rng.integers(1 << 32))
        sheet = size[0] + self.MARGIN, size[1] + self.MARGIN
        grains = sheet[0] * 2 // 3, sheet[1] * 2 // 3
        noise = np.dstack([smooth_noise(rng, sheet, grains)] * 3)
        if not grey:
            noise += 0.5 * np.dstack([smooth_noise(rng, sheet, grains) for _ in range(3)])
        self._sheet = (128 + noise * (sigma / np.sqrt(2) / noise.std())).round().clip(0, 255).astype(np.uint8)

    def paint(self, canvas: Picture, time: float) -> None:
        height, width = canvas.shape[:2]
        x0, y0, x1, y1 = _frame_rng(self._seed, time).integers(0, self.MARGIN, 4).tolist()
        first, second = (self._sheet[y : y + height, x : x + width] for x, y in ((x0, y0), (x1, y1)))
        cv2.add(canvas, cv2.subtract(first, second), canvas)
        cv2.subtract(canvas, cv2.subtract(second, first), canvas)
