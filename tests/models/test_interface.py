"""What every model promises, whatever its method."""

import subprocess
import sys

import numpy as np
import pytest

from leeward import create_model
from tests.models.footage import hard_scene

VARIANTS = {
    "fused": ("fused", {}),
    "covariance": ("covariance", {}),
    "covariance-paper": ("covariance", {"preset": "paper"}),
    "fccv": ("fccv", {"iterations": 10}),
    "fccv-paper": ("fccv", {"preset": "paper", "iterations": 10}),
}
PICTURES = list(hard_scene(90, 60, 80))


@pytest.fixture(params=VARIANTS)
def make(request):
    name, parameters = VARIANTS[request.param]
    return lambda **more: create_model(name, **parameters, **more)


def run(model, pictures=PICTURES):
    return np.array([model.apply(picture) for picture in pictures])


def read_only(picture):
    frozen = picture.copy()
    frozen.flags.writeable = False
    return frozen


@pytest.mark.parametrize(
    ("frame", "error", "cause"),
    [
        (np.zeros((60, 80, 3), np.float32), ValueError, "dtype uint8, not float32"),
        (np.zeros((60, 80), np.uint16), ValueError, "dtype uint8, not uint16"),
        (np.zeros((60, 80, 4), np.uint8), ValueError, r"shape .* not \(60, 80, 4\)"),
        (np.zeros((1, 60, 80, 3), np.uint8), ValueError, "shape"),
        (np.zeros(80, np.uint8), ValueError, "shape"),
        (np.zeros((0, 80, 3), np.uint8), ValueError, "shape"),
        (np.zeros((80, 60, 3), np.uint8), ValueError, "size changed from 80x60 to 60x80"),
        (None, TypeError, "NumPy array, not NoneType"),
    ],
)
def test_a_bad_frame_is_refused_and_changes_nothing(frame, error, cause):
    model, undisturbed = (
        create_model("covariance", preset="paper"),
        create_model("covariance", preset="paper"),
    )
    run(model, PICTURES[:5])
    with pytest.raises(error, match=cause):
        model.apply(frame)
    np.testing.assert_array_equal(run(model, PICTURES[5:20]), run(undisturbed, PICTURES[:20])[5:])


def test_masks_are_binary_and_the_same_in_every_run_and_after_a_reset(make):
    model = make()
    masks = run(model)
    assert masks.dtype == np.uint8
    assert set(np.unique(masks)) == {0, 255}
    model.reset()
    run(model, [np.zeros((7, 9), np.uint8)] * 2)
    model.reset()
    np.testing.assert_array_equal(run(model), masks)


@pytest.mark.parametrize("lay_out", [read_only, np.asfortranarray, lambda a: np.repeat(a, 2, axis=1)[:, ::2]])
def test_the_layout_of_an_array_does_not_matter(make, lay_out):
    np.testing.assert_array_equal(run(make(), map(lay_out, PICTURES)), run(make()))


def test_a_grey_frame_is_taken_as_three_equal_channels(make):
    expected = run(make(), [picture[..., [1, 1, 1]] for picture in PICTURES])
    np.testing.assert_array_equal(run(make(), [picture[..., 1] for picture in PICTURES]), expected)


def test_the_caller_may_reuse_frames_and_masks(make):
    model, buffer = make(), np.empty_like(PICTURES[0])
    for picture, expected in zip(PICTURES, run(make()), strict=True):
        buffer[:] = picture
        mask = model.apply(buffer)
        np.testing.assert_array_equal(buffer, picture)
        np.testing.assert_array_equal(mask, expected)
        mask[:], buffer[:] = 77, 0


@pytest.mark.parametrize("size", [(1, 1), (1, 70), (70, 1), (2, 3), (33, 65), (131, 17)])
def test_any_size_gives_a_mask_of_that_size(make, size):
    model, random = make(), np.random.default_rng(0)
    for step in range(30):
        picture = random.integers(0, 256, (*size, 3), np.uint8) if step > 20 else np.zeros(size, np.uint8)
        mask = model.apply(picture, step / 4)
        assert mask.shape == size
        assert mask.flags.c_contiguous


def test_more_sensitivity_marks_more_and_a_map_acts_by_place(make):
    low, high = (run(make(sensitivity=level)) > 0 for level in (0, 1))
    assert high.sum() > low.sum()
    keen_left, keen_right = (run(make(sensitivity=np.array([levels]))) > 0 for levels in ([1, 0], [0, 1]))
    assert keen_left[..., :40].sum() > keen_right[..., :40].sum()
    assert keen_left[..., 40:].sum() < keen_right[..., 40:].sum()


def test_setting_the_sensitivity_keeps_what_was_learned(make):
    model = make()
    run(model, PICTURES[:70])
    model.sensitivity = np.full((3, 3), 0.5)
    np.testing.assert_array_equal(run(model, PICTURES[70:]), run(make())[70:])


@pytest.mark.parametrize(
    "value", [-0.1, 1.5, float("nan"), np.zeros(4), np.zeros((0, 2)), np.full((2, 2), 2)]
)
def test_a_bad_sensitivity_is_refused(value):
    with pytest.raises(ValueError, match="sensitivity must be a number from 0 to 1"):
        create_model("fccv", sensitivity=value)


def test_clocks_that_stall_jump_or_go_back_do_no_lasting_harm(make):
    model = make()
    for time in [5, 5, 4, 1e308, -1e308, 1e308, 0, 1e-300, 1e9]:
        model.apply(PICTURES[0], time)
    masks = [model.apply(picture, 1e9 + index / 25) for index, picture in enumerate(PICTURES)]
    assert 0 < np.mean(masks[60:]) / 255 < 0.5
    with pytest.raises(ValueError, match="finite number of seconds"):
        model.apply(PICTURES[0], float("nan"))


def test_parameters_are_checked_without_loading_numba():
    script = "import sys, leeward.models.catalogue; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
