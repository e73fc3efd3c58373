"""Generated footage of what sets other detectors off, and of what they miss.

Each table maps a name to a function of a random generator that returns a scene.
"""

import numpy as np

from leeward.video.scenes import places
from leeward.video.scenes.figures import Figure, car, dog, person
from leeward.video.scenes.weather import Infrared, Lighting, Rain, SensorNoise
from tests.motion.layers import (
    BranchShadows,
    Clock,
    Cover,
    Insects,
    Lamp,
    LightPatch,
    Pan,
    Slab,
    Snow,
    Web,
    ramp,
    yard,
)

SIZE = (360, 202)
FPS = 10
CUE = 10.0  # seconds into a scene at which its subject begins
PATH = places.GARDEN_PATH


def by_day(place, *layers, **options):
    """Each of `layers` is a function of the random generator."""

    def build(rng):
        scene = place(rng, SIZE, **options)
        return scene.with_layers(*(layer(rng) for layer in layers), SensorNoise(rng, SIZE))

    return build


def by_night(place, *layers, rain=0, sigma=5):
    def build(rng):
        scene = place(rng, SIZE).with_layers(*(layer(rng) for layer in layers), Infrared(SIZE))
        return scene.with_layers(Rain(rng, rain), SensorNoise(rng, SIZE, sigma, grey=True))

    return build


def crossing(shape=None, height=0.26, y=PATH, seconds=8, start=CUE, span=(-0.06, 1.06)):
    route = [(start, span[0], y), (start + seconds, span[1], y)]
    return lambda _: Figure(shape or person(), height, route)


def patch(seconds, gain, **options):
    return lambda rng: LightPatch(rng, SIZE, CUE - seconds / 8, seconds, gain, **options)


def exposure(seconds, before, after):
    return lambda _: Lighting(ramp(CUE, seconds, before, after))


def close_up(seconds, **cloth):
    """Someone steps in front of the lens in `seconds`, sways there and leaves."""
    there = CUE + seconds
    sway = [(there + step / 2, 0.55 + 0.02 * (-1) ** step, 0.5) for step in range(7)]
    route = [(CUE, -0.4 if seconds else 0.55, 0.5), *sway, (there + 4, 1.4, 0.5)]
    return lambda rng: Slab(rng, SIZE, (0.8, 1), route, **cloth)


garden, shore = places.garden, places.shore

NUISANCES = {
    "foliage": by_day(garden),
    "gale": by_day(garden, wind=2),
    "waves": by_day(shore),
    "branch shadows": by_day(yard, lambda rng: BranchShadows(rng, SIZE)),
    "rain": by_night(garden, rain=60),
    "downpour": by_night(yard, rain=200),
    "insects": by_night(yard, lambda rng: Insects(rng, FPS)),
    "snowflakes": by_day(garden, lambda rng: Insects(rng, FPS)),
    "falling snow": by_night(yard, lambda rng: Snow(rng, speed=0.4)),
    "cloud shadow": by_day(garden, patch(20, 0.6)),
    "fast cloud shadow": by_day(yard, patch(8, 0.55)),
    "small cloud shadow": by_day(yard, patch(20, 0.6, radius=0.15)),
    "sun patch": by_day(yard, patch(20, 1.5, radius=0.2)),
    "sun patch on a lawn": by_day(garden, lambda _: Lighting(lambda _: 0.7), patch(15, 1.5, radius=0.2)),
    "noisy night": by_night(garden, sigma=10),
    "clock": by_day(yard, lambda rng: Clock(rng, 0.05, boxed=False)),
    "large clock": by_day(garden, lambda rng: Clock(rng, 0.1, boxed=True)),
}

VISITORS = {
    "walker": by_day(garden, crossing()),
    "small walker beside a tree": by_day(garden, crossing(height=0.11, y=0.56, span=(0.02, 0.4))),
    "walker before a tree": by_day(garden, crossing(height=0.2, y=0.42, seconds=5, span=(0.03, 0.3))),
    "runner": by_day(garden, crossing(seconds=2)),
    "dawdler": by_day(garden, crossing(seconds=10, span=(0.3, 0.45))),
    "dog": by_day(garden, crossing(dog(), 0.09)),
    "fast car": by_day(garden, crossing(car(), 0.2, seconds=1, span=(-0.2, 1.2))),
    "walker in grey": by_day(yard, crossing(person("555555", "444444", "777777"))),
    "walker in rain": by_night(garden, crossing(), rain=60),
    "walker in a downpour": by_night(yard, crossing(), rain=200),
    "walker on a noisy night": by_night(garden, crossing(), sigma=10),
    "walker under a cloud": by_day(garden, crossing(), patch(20, 0.6)),
    "walker in branch shadows": by_day(yard, crossing(), lambda rng: BranchShadows(rng, SIZE)),
    "walker just after start-up": by_day(garden, crossing(start=1.5)),
    "close-up": by_day(garden, close_up(1.5)),
    "quick close-up in black": by_day(yard, close_up(0.4, colour=(25, 25, 25), weave=2)),
    "close-up in the middle": by_day(
        yard, lambda rng: Slab(rng, SIZE, (0.9, 0.89), [(CUE, 0.5, 0.5), (CUE + 5, 0.5, 0.5)], (40,) * 3, 0)
    ),
    "close-up that the exposure follows": by_day(
        garden,
        close_up(0.5),
        lambda _: Lighting(lambda time: np.interp(time - CUE, [0.5, 1.5, 3.6, 4], [1, 1.3, 1.3, 1])),
    ),
    "sudden close-up": by_day(yard, close_up(0)),
    "sudden dark close-up by the sea": by_day(shore, close_up(0, colour=(50, 50, 55), weave=0)),
    "sudden plain close-up": by_day(garden, close_up(0, colour=(70, 70, 70), weave=0)),
}

CHANGES = {
    "lights on": by_day(yard, lambda rng: Lamp(rng, SIZE, ramp(CUE, 0, 0, 1))),
    "lights off": by_day(garden, lambda rng: Lamp(rng, SIZE, ramp(CUE, 0.2, 1, 0))),
    "lights out": by_day(yard, exposure(0, 1, 0.08)),
    "light in the dark": by_day(garden, exposure(0, 0.05, 1)),
    "exposure up": by_day(garden, exposure(0, 1, 1.5)),
    "exposure down": by_day(shore, exposure(0, 1, 0.7)),
    "ramp of 1 s": by_day(garden, exposure(1, 1, 0.5)),
    "ramp of 3 s": by_day(yard, exposure(3, 1, 1.6)),
    "ramp of 5 s": by_day(garden, exposure(5, 1, 0.6)),
    "to infrared": by_day(garden, lambda _: Infrared(SIZE, CUE)),
    "to infrared in a yard": by_day(yard, lambda _: Infrared(SIZE, CUE)),
    "knocked": by_day(yard, lambda _: Pan(ramp(CUE, 0, 0, 0.04))),
    "turned": by_day(garden, lambda _: Pan(ramp(CUE, 1, 0, 0.3))),
    "covered": by_day(garden, lambda _: Cover(CUE)),
}

LASTING = {
    "web": by_night(yard, lambda rng: Web(rng, CUE)),
    "car parks": by_day(
        garden, lambda _: Figure(car(), 0.2, [(CUE, -0.2, PATH), (CUE + 3, 0.5, PATH), (999, 0.5, PATH)])
    ),
    "car leaves": by_day(
        garden, lambda _: Figure(car(), 0.2, [(0, 0.5, PATH), (CUE, 0.5, PATH), (CUE + 3, 1.2, PATH)])
    ),
}


def scene_of(name, seed=0):
    return (NUISANCES | VISITORS | CHANGES | LASTING)[name](np.random.default_rng([seed, *name.encode()]))
