import numpy as np
import pytest

from leeward.video.scenes import SCENES


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_depends_on_its_seed_and_the_time_alone(name):
    scene = SCENES[name](seed=1)
    first = scene.render(8.0)
    assert first.shape == (360, 640, 3)
    assert not np.array_equal(first, scene.render(8.1))
    assert np.array_equal(first, SCENES[name](seed=1).render(8.0))
    assert not np.array_equal(first, SCENES[name](seed=2).render(8.0))


@pytest.mark.parametrize("size", [(1, 1), (16, 9), (33, 77)])
@pytest.mark.parametrize("name", SCENES)
def test_a_scene_has_any_size_at_any_time(name, size):
    scene = SCENES[name](size=size)
    assert scene.render(1.8e9 + 8).shape[:2] == scene.truth(8).shape == size[::-1]


def test_the_truth_marks_the_visitor_and_nothing_else():
    scene = SCENES["garden"]()
    assert not scene.truth(2).any() and not scene.truth(18).any()
    visitor = scene.truth(9) > 0
    difference = abs(scene.render(9).astype(int) - scene.backdrop).max(axis=2)
    assert 0.005 < visitor.mean() < 0.03
    assert np.median(difference[visitor]) > 50 > 5 > np.median(difference[~visitor])
