"""Generated scenes, for the demo and for tests. Each is a function of its seed and the time alone."""

from typing import Protocol

import numpy as np

from leeward.video.scenes import places
from leeward.video.scenes.figures import Figure, Shape, boat, dog, person
from leeward.video.scenes.scene import Layer, Scene, Size
from leeward.video.scenes.weather import Infrared, Rain, SensorNoise

__all__ = ["SCENES", "Layer", "Scene", "Size"]

DEFAULT_SIZE = (640, 360)
FIRST_VISIT, VISIT_INTERVAL, VISIT_LENGTH = 5.0, 20.0, 8.0  # seconds


class SceneFactory(Protocol):
    def __call__(self, seed: int = 0, size: Size = DEFAULT_SIZE) -> Scene: ...


def garden(seed: int = 0, size: Size = DEFAULT_SIZE) -> Scene:
    """Trees in the wind and a rippling pond. People and a dog pass on the path."""
    rng = np.random.default_rng(seed)
    return places.garden(rng, size).with_layers(*_garden_visitors(), SensorNoise(rng, size))


def night(seed: int = 0, size: Size = DEFAULT_SIZE) -> Scene:
    """The garden under infrared, in rain."""
    rng = np.random.default_rng(seed)
    camera = Infrared(size), Rain(rng), SensorNoise(rng, size, sigma=5, grey=True)
    return places.garden(rng, size, wind=0.6).with_layers(*_garden_visitors(), *camera)


def shore(seed: int = 0, size: Size = DEFAULT_SIZE) -> Scene:
    """Waves. Boats and a walker pass."""
    rng = np.random.default_rng(seed)
    visitors = _visits((boat(), 0.24, 0.66), (person(), 0.3, places.BEACH), (boat("27364f"), 0.17, 0.56))
    return places.shore(rng, size).with_layers(*visitors, SensorNoise(rng, size))


def still(seed: int = 0, size: Size = DEFAULT_SIZE) -> Scene:
    """The garden with no wind and no one in it: only the sensor's noise changes."""
    rng = np.random.default_rng(seed)
    return places.garden(rng, size, wind=0).with_layers(SensorNoise(rng, size))


def _garden_visitors() -> list[Figure]:
    path = places.GARDEN_PATH
    return _visits(
        (person(), 0.26, path), (person("3566b8", "2b2b30", "9c6b4a"), 0.27, path), (dog(), 0.11, path)
    )


def _visits(*visitors: tuple[Shape, float, float]) -> list[Figure]:
    """Each shape, of its height and on its line, crosses in turn, from alternate sides."""
    figures = []
    for turn, (shape, height, y) in enumerate(visitors):
        start = FIRST_VISIT + turn * VISIT_INTERVAL
        left, right = (1.06, -0.06) if turn % 2 else (-0.06, 1.06)
        route = [(start, left, y), (start + VISIT_LENGTH, right, y)]
        figures.append(Figure(shape, height, route, period=len(visitors) * VISIT_INTERVAL))
    return figures


SCENES: dict[str, SceneFactory] = {"garden": garden, "night": night, "shore": shore, "still": still}
