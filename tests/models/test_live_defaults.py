"""The papers' models at their defaults, on what a live camera meets."""

import numpy as np
import pytest

from leeward import create_model
from tests.models.footage import f_measure, shoot, texture, with_figure

SCENE = texture(96, 128, seed=1)

pytestmark = pytest.mark.parametrize("name", ["covariance", "fccv"])


class Camera:
    def __init__(self, name, fps=10, **parameters):
        self.model, self.fps, self.time = create_model(name, **parameters), fps, 0.0
        self.random = np.random.default_rng(0)

    def show(self, scene):
        self.time += 1 / self.fps
        return self.model.apply(shoot(scene, self.random), self.time)

    def watch(self, scene_at, seconds):
        """The share of the picture that is marked in each frame."""
        frames = round(seconds * self.fps)
        return np.array([self.show(scene_at(n / self.fps)).mean() / 255 for n in range(frames)])

    def crossing(self, scene):
        """The mean F-measure while a figure crosses in two seconds."""
        shots = [with_figure(scene, 40, round(left)) for left in np.linspace(0, 100, 2 * self.fps)]
        return np.mean([f_measure(self.show(picture), truth) for picture, truth in shots])


@pytest.mark.parametrize("fps", [5, 25])
def test_a_figure_is_outlined_and_a_swaying_background_is_not(name, fps):
    def swaying(time):
        return np.vstack([np.roll(SCENE[:30], round(3 * np.sin(4 * time)), axis=1), SCENE[30:]])

    camera = Camera(name, fps)
    camera.watch(swaying, 6)
    assert camera.watch(swaying, 4).max() == 0
    assert camera.crossing(SCENE) > 0.9


@pytest.mark.parametrize("stride", [1, 3])
def test_other_strides_find_the_figure_too(name, stride):
    camera = Camera(name, stride=stride, half_size=stride == 1)
    camera.watch(lambda _: SCENE, 4)
    assert camera.crossing(SCENE) > 0.85


def test_a_figure_that_was_there_at_the_start_leaves_no_ghost(name):
    camera, paper = Camera(name), Camera(name, preset="paper")
    for each in (camera, paper):
        each.watch(lambda _: with_figure(SCENE, 30, 50)[0], 5)
    assert paper.watch(lambda _: SCENE, 1)[-1] > 0.02
    assert camera.watch(lambda _: SCENE, 4)[-10:].max() == 0


def test_a_figure_that_stands_still_is_held_and_in_the_end_absorbed(name):
    camera = Camera(name, fps=5)
    camera.watch(lambda _: SCENE, 5)
    marked = camera.watch(lambda _: with_figure(SCENE, 30, 50)[0], 45)
    assert marked[:50].min() > 0.04
    assert marked[-5:].max() == 0


def test_dusk_raises_no_alarm_and_blinds_nothing(name):
    camera = Camera(name, fps=2)
    assert camera.watch(lambda time: SCENE * (1 - time / 200), 150).max() == 0
    camera.fps = 10
    assert camera.crossing(SCENE / 4) > 0.7


def test_a_black_first_picture_blinds_nothing(name):
    camera = Camera(name, fps=5)
    for _ in range(3):
        camera.model.apply(np.zeros(SCENE.shape, np.uint8), 0)
    camera.watch(lambda _: SCENE, 45)
    assert camera.crossing(SCENE) > 0.85


def test_the_preset_learns_by_frame_and_the_defaults_by_time(name):
    def marked(fps, **parameters):
        camera = Camera(name, fps, **parameters)
        return [camera.show(with_figure(SCENE * (1 - n / 100), 30, n)[0]).sum() for n in range(50)]

    assert marked(2, preset="paper") == marked(25, preset="paper")
    assert marked(2, preset="paper", clock="time") != marked(25, preset="paper", clock="time")
    assert marked(2) != marked(25)


def test_state_holds_no_denormal_number_after_a_long_black_night(name):
    rates = {"rate": 0.5} if name == "fccv" else {"matrix_rate": 0.5, "weight_rate": 0.5}
    model = create_model(name, preset="paper", **rates)
    first = SCENE[:16, :16].astype(np.uint8)
    for picture in [first, *(np.uint8(first * 0.97**n) for n in range(800))]:
        model.apply(picture)
    arrays = [a for a in vars(model._method._windows).values() if getattr(a, "dtype", None) == np.float32]
    assert max(array.size for array in arrays) > 16 * 16 * 50
    for array in arrays:
        assert not np.isnan(array).any()
        assert not ((array != 0) & (abs(array) < np.finfo(np.float32).tiny)).any()
