"""Layers that a detector should report: people, animals and vehicles on a route."""

from collections.abc import Callable, Sequence
from math import cos, sin

import cv2
import numpy as np

from leeward.arrays import Mask, Picture
from leeward.schema.base import Point
from leeward.video.scenes.painting import Colour, blend, rgb
from leeward.video.scenes.scene import Layer

Stroke = tuple[Sequence[Point], float, Colour]
"""Points, thickness and colour. With no thickness, the points outline a filled shape."""
Shape = Callable[[float], list[Stroke]]
"""From the distance gone to strokes, in units of the figure's height: x forward, y up from the ground."""
Waypoint = tuple[float, float, float]
"""Seconds, and the x and y of the figure's foot as shares of the picture."""

SUBPIXEL_BITS = 4
BLACK = (0, 0, 0)


class Figure(Layer):
    """A shape that is there from its route's first waypoint to its last, again every `period` seconds.

    `height` is a share of the picture's.
    """

    def __init__(
        self, shape: Shape, height: float, route: Sequence[Waypoint], period: float = np.inf
    ) -> None:
        self._shape, self._height, self._period = shape, height, period
        self._times, self._xs, self._ys = np.array(route, float).T
        self._facing = 1 if self._xs[-1] >= self._xs[0] else -1

    def paint(self, canvas: Picture, time: float) -> None:
        self._draw(canvas, time, None, cv2.LINE_AA)

    def mark(self, truth: Mask, time: float) -> None:
        self._draw(truth, time, (255, 255, 255), cv2.LINE_8)

    def _draw(self, canvas: Picture, time: float, ink: Colour | None, line: int) -> None:
        time %= self._period
        if not self._times[0] <= time <= self._times[-1]:
            return
        height, width = canvas.shape[:2]
        x, y = np.interp(time, self._times, self._xs) * width, np.interp(time, self._times, self._ys) * height
        scale = self._height * height
        for points, thickness, colour in self._shape(float(self._facing * x + y) / scale):
            placed = np.multiply(points, (self._facing * scale, -scale)) + np.array([x, y])
            fixed = [(placed * (1 << SUBPIXEL_BITS)).astype(np.int32)]
            if thickness:
                pixels = max(1, round(thickness * scale))
                cv2.polylines(canvas, fixed, False, ink or colour, pixels, line, SUBPIXEL_BITS)
            else:
                cv2.fillPoly(canvas, fixed, ink or colour, line, SUBPIXEL_BITS)


def _limb(root: Point, length: float, swing: float, bend: float) -> list[Point]:
    joint = root[0] + length * sin(swing), root[1] - length * cos(swing)
    return [root, joint, (joint[0] + length * sin(swing + bend), joint[1] - length * cos(swing + bend))]


def person(coat: str = "d9482f", trousers: str = "27364f", skin: str = "e2b08c") -> Shape:
    top, legs, face, hair = rgb(coat), rgb(trousers), rgb(skin), rgb("3a2a22")

    def shape(distance: float) -> list[Stroke]:
        swing, lift = 0.42 * sin(7 * distance), cos(7 * distance)
        hip, shoulder = (0.0, 0.49), (0.01, 0.76)
        return [
            (_limb(shoulder, 0.15, -swing, 0.5), 0.055, blend(top, BLACK, 0.3)),
            (_limb(hip, 0.23, swing, -0.1 - 0.6 * max(lift, 0)), 0.08, blend(legs, BLACK, 0.3)),
            (_limb(hip, 0.23, -swing, -0.1 - 0.6 * max(-lift, 0)), 0.08, legs),
            ([(-0.09, 0.6), (-0.08, 0.73)], 0.11, blend(legs, face, 0.35)),
            ([(0, 0.54), (0.01, 0.74)], 0.16, top),
            ([(0.01, 0.925), (0.02, 0.925)], 0.125, hair),
            ([(0.035, 0.885), (0.035, 0.905)], 0.095, face),
            (_limb(shoulder, 0.15, swing, 0.5), 0.055, blend(top, BLACK, 0.15)),
        ]

    return shape


def dog(fur: str = "8a4b22") -> Shape:
    coat, dark = rgb(fur), blend(rgb(fur), BLACK, 0.35)

    def shape(distance: float) -> list[Stroke]:
        swing = 0.55 * sin(4 * distance)
        legs = [(-0.36, -swing, dark), (0.3, swing, dark), (-0.36, swing, coat), (0.3, -swing, coat)]
        return [
            *((_limb((x, 0.5), 0.24, turn, -0.25), 0.1, colour) for x, turn, colour in legs),
            ([(-0.42, 0.62), (-0.62, 0.72), (-0.66 + swing / 8, 0.9)], 0.07, dark),
            ([(-0.32, 0.56), (0.28, 0.55)], 0.3, coat),
            ([(0.32, 0.6), (0.5, 0.85)], 0.23, coat),
            ([(0.52, 0.85), (0.72, 0.8)], 0.12, coat),
            ([(0.45, 0.92), (0.41, 0.78)], 0.09, dark),
        ]

    return shape


def boat(hull: str = "b8352b") -> Shape:
    strokes: list[Stroke] = [
        ([(0.04, 0.2), (0.04, 1), (-0.42, 0.22)], 0, rgb("fbf7ee")),
        ([(0.08, 0.2), (0.08, 0.88), (0.46, 0.2)], 0, rgb("f0c24b")),
        ([(0.06, 0.1), (0.06, 1)], 0.02, rgb("3f3026")),
        ([(-0.5, 0.16), (0.56, 0.18), (0.38, 0), (-0.42, 0)], 0, rgb(hull)),
    ]
    return lambda _: strokes


def car(paint: str = "2f5fa8") -> Shape:
    outline = [(-1.4, 0.2), (-1.35, 0.62), (-1, 1), (0.35, 1), (0.8, 0.62), (1.38, 0.52), (1.42, 0.2)]
    strokes: list[Stroke] = [
        (outline, 0, rgb(paint)),
        ([(-1.15, 0.64), (-0.93, 0.92), (0.3, 0.92), (0.62, 0.64)], 0, rgb("25303a")),
        ([(-0.3, 0.25), (-0.3, 0.95)], 0.05, blend(rgb(paint), BLACK, 0.3)),
        *(([(x, 0.22), (x, 0.22)], 0.44, rgb("1c1c1e")) for x in (-0.85, 0.88)),
        *(([(x, 0.22), (x, 0.22)], 0.2, rgb("b5b8bc")) for x in (-0.85, 0.88)),
    ]
    return lambda _: strokes
