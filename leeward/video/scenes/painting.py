"""Paints the parts of a landscape that stand still. Positions are shares of the picture."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Picture
from leeward.schema.base import Box, Point
from leeward.video.scenes.scene import Size

Colour = tuple[int, int, int]
"""Blue, green, red."""

WIDTH, HEIGHT = 1280, 720  # of the sheet, which is shrunk afterwards for smooth edges


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return blue, green, red


def blend(first: Colour, second: Colour, share: float) -> Colour:
    blue, green, red = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return blue, green, red


def smooth_noise(rng: np.random.Generator, size: Size, cells: Size) -> NDArray[np.float32]:
    """Noise of about unit deviation, with `cells` independent values across and down."""
    coarse = rng.standard_normal((max(cells[1], 2), max(cells[0], 2)), np.float32)
    return np.asarray(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC), np.float32)


class Painter:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.sheet: Picture = np.zeros((HEIGHT, WIDTH, 3), np.uint8)

    def picture(self, size: Size) -> Picture:
        return np.asarray(cv2.resize(self.sheet, size, interpolation=cv2.INTER_AREA), np.uint8)

    def fill(self, outline: Sequence[Point], top: str, bottom: str | None = None, grain: float = 0) -> None:
        """A polygon that fades from one colour to another, with `grain` grey levels of texture."""
        corners = _pixels(outline).clip(0, (WIDTH - 1, HEIGHT - 1))
        x, y, width, height = cv2.boundingRect(corners)
        fade = np.linspace(rgb(top), rgb(bottom or top), height).astype(np.uint8)[:, None]
        paint = cv2.resize(fade, (width, height), interpolation=cv2.INTER_NEAREST)
        if grain:
            texture = smooth_noise(self.rng, (width, height), (width // 5, height // 3))
            texture += 0.7 * smooth_noise(self.rng, (width, height), (width // 90, height // 14))
            paint = cv2.add(paint, cv2.merge([texture * grain] * 3), dtype=cv2.CV_8U)
        inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [corners - (x, y)], 255)
        cv2.copyTo(paint, inside, self.sheet[y : y + height, x : x + width])

    def block(self, box: Box, top: str, bottom: str | None = None, grain: float = 0) -> None:
        x0, y0, x1, y1 = box
        self.fill([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], top, bottom, grain)

    def line(self, points: Sequence[Point], colour: str, thickness: int) -> None:
        cv2.polylines(self.sheet, [_pixels(points)], False, rgb(colour), thickness, cv2.LINE_AA)

    def ridge(self, level: float, rise: float, floor: float, top: str, bottom: str) -> None:
        """Rolling hills about `level`, filled down to `floor`."""
        heights = level + rise * smooth_noise(self.rng, (96, 1), (7, 2))[0]
        skyline = zip(np.linspace(0, 1, 96).tolist(), heights.tolist(), strict=True)
        self.fill([*skyline, (1, floor), (0, floor)], top, bottom)

    def glow(self, centre: Point, radii: Point, colour: str, strength: float) -> None:
        """A soft patch of light or shade."""
        across = ((np.arange(WIDTH, dtype=np.float32) / WIDTH - centre[0]) / radii[0]) ** 2
        down = ((np.arange(HEIGHT, dtype=np.float32) / HEIGHT - centre[1]) / radii[1]) ** 2
        x, y = (slice(*np.flatnonzero(distance < 2.5)[[0, -1]] + (0, 1)) for distance in (across, down))
        weight = strength * np.exp(-(np.add.outer(down[y], across[x]) ** 2))
        tint = np.tile(np.array(rgb(colour), np.uint8), (*weight.shape, 1))
        self.sheet[y, x] = cv2.blendLinear(tint, self.sheet[y, x], weight, 1 - weight)

    def cloud(self, centre: Point, width: float, colour: str = "fbfcfd") -> None:
        x, y = _pixels([centre])[0].tolist()
        for offset in np.linspace(-1, 1, 7).tolist():
            radius = round(width * WIDTH * (0.2 - 0.13 * abs(offset)) * self.rng.uniform(0.8, 1.2))
            at = round(x + offset * width * WIDTH * 0.42), y - radius // 3
            cv2.circle(self.sheet[:y], at, radius, rgb(colour), -1, cv2.LINE_AA)

    def leaves(self, centre: Point, radii: Point, dark: str, light: str, count: int, leaf: int = 6) -> None:
        """A clump of leaves, lit from the upper right."""
        angle, reach = self.rng.uniform(0, 2 * np.pi, count), np.sqrt(self.rng.random(count))
        offsets = np.column_stack([np.cos(angle), np.sin(angle)]) * reach[:, None]
        lit = (0.45 + offsets @ (0.2, -0.33) + self.rng.normal(0, 0.17, count)).clip(0, 1)
        shades = np.linspace(rgb(dark), rgb(light), 32)[(lit * 31).astype(int)]
        spots, tilts = _pixels(centre + offsets * radii), self.rng.uniform(0, 180, count)
        for spot, tilt, shade in zip(spots.tolist(), tilts.tolist(), shades.tolist(), strict=True):
            cv2.ellipse(self.sheet, spot, (leaf, max(1, leaf * 5 // 9)), tilt, 0, 360, shade, -1)

    def tree(self, foot: Point, crown: Point, radius: float, dark: str, light: str) -> None:
        """A trunk, its branches and a crown whose `radius` is a share of the picture's width."""
        self.glow((foot[0] - radius / 4, foot[1]), (radius, radius / 5), "1d3a22", 0.4)
        girth, fork = radius / 11, (crown[0], crown[1] + radius)
        left, right = (foot[0] - girth, foot[1]), (foot[0] + girth, foot[1])
        trunk = [left, (fork[0] - girth / 2, fork[1]), (fork[0] + girth / 2, fork[1]), right]
        self.fill(trunk, "3f3026", "644b38", grain=5)
        turns = np.linspace(0, 2 * np.pi, 9, endpoint=False) + self.rng.uniform(0, 1)
        ring = np.column_stack([np.cos(turns), 1.5 * np.sin(turns)]) * radius * 0.62 + crown
        clumps = sorted([crown, *map(tuple, ring.tolist())], key=lambda clump: clump[1])
        for clump in clumps:
            self.line([fork, clump], "3f3026", max(2, round(radius * 40)))
        for clump in clumps:
            self.leaves(clump, (radius * 0.43, radius * 0.62), dark, light, round(radius**2 * 16000))

    def specks(self, box: Box, colours: Sequence[str], count: int, stroke: tuple[int, int]) -> None:
        """Short strokes, `stroke` pixels across and up: grass, flowers, stars or glints."""
        starts = _pixels(self.rng.uniform(box[:2], box[2:], (count, 2)))
        ends = starts + (self.rng.uniform((-1, -1), (1, -0.4), (count, 2)) * stroke).astype(np.int32)
        for index, colour in enumerate(colours):
            strokes = np.stack([starts, ends], axis=1)[index :: len(colours)]
            cv2.polylines(self.sheet, list(strokes), False, rgb(colour), 2)

    def reflect(self, bank: float, top: str, bottom: str) -> None:
        """Water from `bank` down to the picture's foot, mirroring what stands above it."""
        row = round(bank * HEIGHT)
        mirrored = cv2.resize(self.sheet[row - 1 : row // 5 : -1], (WIDTH, HEIGHT - row))
        self.block((0, row / HEIGHT, 1, 1), top, bottom, grain=9)
        self.sheet[row:] = cv2.addWeighted(self.sheet[row:], 0.66, mirrored, 0.34, 0)


def _pixels(points: Sequence[Point] | NDArray[np.floating]) -> NDArray[np.int32]:
    return np.asarray(np.multiply(points, (WIDTH, HEIGHT)).round(), np.int32)
