"""Nuisances and camera faults that only the tests need."""

import cv2
import numpy as np

from leeward.video.scenes import Layer, Scene
from leeward.video.scenes.painting import smooth_noise
from leeward.video.scenes.weather import Sway


def ramp(start, seconds, before, after):
    return lambda time: float(np.interp(time, [start, start + seconds + 1e-6], [before, after]))


def shade(canvas, gain):
    """Multiply by a gain for each pixel, or for each pixel and channel."""
    gain = np.broadcast_to(np.atleast_3d(gain), canvas.shape).astype(np.float32)
    cv2.multiply(canvas, gain, canvas, dtype=cv2.CV_8U)


def yard(rng, size):
    """A still place with texture of every scale, unlike the painted ones."""
    picture = np.full((size[1], size[0], 3), 115, np.float32)
    picture += np.dstack([10 * smooth_noise(rng, size, (6, 4)) for _ in range(3)])
    for cells, depth in (8, 14), (30, 10), (120, 7):
        picture += depth * smooth_noise(rng, size, (cells, cells * size[1] // size[0]))[..., None]
    for _ in range(10):
        x, y, width, height = (rng.uniform((0, 0, 0.04, 0.04), (0.9, 0.9, 0.2, 0.3)) * (size * 2)).astype(int)
        picture[y : y + height, x : x + width] += rng.uniform(-40, 40) + rng.uniform(-10, 10, 3)
    return Scene(picture.clip(0, 255).astype(np.uint8))


class BranchShadows(Layer):
    """Dappled shade that sways over the lower half of the picture."""

    def __init__(self, rng, size):
        dapple = (2.5 * smooth_noise(rng, size, (30, 26))).clip(0, 1)
        self.pattern = (255 - 115 * dapple * np.linspace(-4, 4, size[1]).clip(0, 1)[:, None]).astype(np.uint8)
        self.sway = Sway(rng, size, (0, 0, 1, 1), (0.008, 0.003), (0.2, 0.2), (0.2, 1.0))

    def paint(self, canvas, time):
        pattern = self.pattern.copy()
        self.sway.paint(pattern, time)
        shade(canvas, pattern / np.float32(255))


class LightPatch(Layer):
    """A cloud's shadow or a patch of sun, with a ragged soft edge, that drifts across in `seconds`."""

    def __init__(self, rng, size, start, seconds, gain, radius=0.3, softness=0.3):
        self.width, height = size
        sheet = 4 * self.width, height
        x, y = np.meshgrid(np.linspace(-2, 2, sheet[0]), np.linspace(-0.33, 0.23, height))
        reach = np.hypot(x, 1.2 * y) / radius + 0.12 * smooth_noise(rng, sheet, (36, 5))
        inside = ((1 - reach) / softness + 0.5).clip(0, 1)[..., None]
        self.gain = 1 + inside * (np.power(gain, (0.85, 1, 1.1)) - 1)  # the sun is warmer than the sky
        self.offset = ramp(start, seconds, 2.6 * self.width, 0.4 * self.width)

    def paint(self, canvas, time):
        left = round(self.offset(time))
        shade(canvas, self.gain[:, left : left + self.width])


class Lamp(Layer):
    """A warm light that is brightest near one spot, as strong as `power(time)`."""

    def __init__(self, rng, size, power):
        x, y = np.meshgrid(np.linspace(0, 1, size[0]), np.linspace(0, 1, size[1]))
        spot = rng.uniform(0.2, 0.8, 2)
        self.pool = (0.15 + 0.6 * np.exp(-((x - spot[0]) ** 2 + (y - spot[1]) ** 2) / 0.15))[..., None]
        self.power = power

    def paint(self, canvas, time):
        shade(canvas, 0.4 + self.power(time) * self.pool * (0.75, 0.95, 1.1))


class Insects(Layer):
    """Every second or two, a bright blur as large as a person that lasts one frame or two."""

    def __init__(self, rng, fps):
        self.frames = {}
        for first in np.cumsum(rng.integers(fps, 2 * fps, 100)).tolist():
            centre, axes = rng.uniform(0.15, 0.85, 2), rng.uniform((0.02, 0.05), (0.05, 0.1))
            for step in range(rng.integers(1, 3)):
                self.frames[first + step] = centre + step * rng.normal(0, 0.03, 2), axes, rng.uniform(0, 180)
        self.fps = fps

    def paint(self, canvas, time):
        if insect := self.frames.get(round(time * self.fps)):
            centre, axes, tilt = insect
            height, width = canvas.shape[:2]
            blur = np.zeros_like(canvas)
            oval = (centre * (width, height)).tolist(), (2 * axes * width).tolist(), tilt
            cv2.add(canvas, cv2.blur(cv2.ellipse(blur, oval, (150, 150, 150), -1), (5, 5)), canvas)


class Snow(Layer):
    """Flakes that can be followed as they fall, `speed` pictures a second."""

    def __init__(self, rng, speed):
        self.flakes, self.speed = rng.uniform((0, 0, 0.8), (1, 1, 1.3), (25, 3)), speed

    def paint(self, canvas, time):
        height, width = canvas.shape[:2]
        for x, y, nearness in self.flakes.tolist():
            falls, y = divmod(y + self.speed * nearness * time, 1)
            at = round((x + 0.37 * falls + 0.1 * y) % 1 * width), round((1.2 * y - 0.1) * height)
            cv2.circle(canvas, at, round(3 * nearness), (235, 235, 235), -1)


class Web(Layer):
    """Bright threads before the lens that flutter from `start` on."""

    def __init__(self, rng, start):
        self.anchors = rng.uniform((0.5, 0), (1, 0.7), (6, 2))
        self.phases = rng.uniform(0, 6, 4)
        self.start = start

    def paint(self, canvas, time):
        height, width = canvas.shape[:2]
        swing = np.sin(np.array([3.1, 7.3, 4.3, 9.1]) * max(time, self.start) + self.phases)
        hub = np.array([0.75, 0.3]) + 0.025 * swing.reshape(2, 2).sum(axis=1)
        threads = [(np.array([hub, anchor]) * (width, height)).astype(np.int32) for anchor in self.anchors]
        glare = cv2.polylines(np.zeros_like(canvas), threads, False, (120, 120, 120), 3)
        cv2.add(canvas, cv2.blur(glare, (3, 3)), canvas)


class Clock(Layer):
    """The time as a camera prints it, with digits `height` of the picture high."""

    def __init__(self, rng, height, boxed):
        self.offset, self.height, self.boxed = int(rng.integers(3540, 3590)), height, boxed

    def paint(self, canvas, time):
        minutes, seconds = divmod(self.offset + int(time), 60)
        text = f"2027-01-02 {9 + minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        pixels = round(self.height * canvas.shape[0])
        if self.boxed:
            canvas[: pixels + 10, : 15 * pixels] = 0
        for index, letter in enumerate(text):
            at = 4 + index * pixels * 3 // 4, pixels + 4
            cv2.putText(canvas, letter, at, cv2.FONT_HERSHEY_SIMPLEX, pixels / 22, (255, 255, 255), 2)


class Pan(Layer):
    """The camera turns by `shift(time)` of the picture's width."""

    def __init__(self, shift):
        self.shift = shift

    def paint(self, canvas, time):
        height, width = canvas.shape[:2]
        move = np.float32([[1, 0, self.shift(time) * width], [0, 1, self.shift(time) * width / 4]])
        canvas[:] = cv2.warpAffine(canvas, move, (width, height), borderMode=cv2.BORDER_REFLECT)


class Cover(Layer):
    """Something of one grey `level` lies on the lens from `start` to `end`."""

    def __init__(self, start, end=np.inf, level=12):
        self.start, self.end, self.level = start, end, level

    def paint(self, canvas, time):
        if self.start <= time < self.end:
            canvas[:] = self.level


class Slab(Layer):
    """A rectangle of cloth, `extent` of the picture large, whose centre follows (time, x, y) waypoints."""

    def __init__(self, rng, size, extent, route, colour=(60, 50, 150), weave=10):
        shape = tuple(max(1, round(share * side)) for share, side in zip(extent, size, strict=True))
        folds = weave * smooth_noise(rng, shape, (shape[0] // 8, shape[1] // 14))
        self.cloth = (folds[..., None] + colour).clip(0, 255).astype(np.uint8)
        self.times, self.xs, self.ys = np.array(route, float).T

    def paint(self, canvas, time):
        self.place(self.cloth, canvas, time)

    def mark(self, truth, time):
        self.place(np.full(self.cloth.shape[:2], 255, np.uint8), truth, time)

    def place(self, patch, canvas, time):
        if self.times[0] <= time <= self.times[-1]:
            height, width = canvas.shape[:2]
            x = round(np.interp(time, self.times, self.xs) * width - patch.shape[1] / 2)
            y = round(np.interp(time, self.times, self.ys) * height - patch.shape[0] / 2)
            move = np.float32([[1, 0, x], [0, 1, y]])
            cv2.warpAffine(patch, move, (width, height), canvas, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT)
