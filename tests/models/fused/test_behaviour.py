"""What each mechanism of the fused model is for, shown with it and without it."""

import cv2
import numpy as np
import pytest

from leeward import create_model
from leeward.models.fused.regions import FusedRegions
from tests.models.footage import f_measure, hard_scene, shoot, texture, with_figure

SCENE = texture(120, 160, seed=1)
OCCUPIED, FIGURE = with_figure(SCENE, 40, 60)


def film(scene_at, seconds, fps=10, noise=1.5, **parameters):
    model, random = create_model("fused", **parameters), np.random.default_rng(0)
    times = np.arange(round(seconds * fps)) / fps
    return np.array([model.apply(shoot(scene_at(time), random, noise), time) for time in times])


def crossing(scene, time):
    return with_figure(scene, 40, round(40 * time) - 20)


def crossing_score(scene_at, start, fps=10, **parameters):
    """The mean F-measure while a figure crosses, from `start` on."""
    masks = film(lambda time: crossing(scene_at(time), time - start)[0], start + 3, fps, **parameters)
    frames = range(round((start + 1) * fps), len(masks))
    return np.mean([f_measure(masks[n], crossing(SCENE, n / fps - start)[1]) for n in frames])


def moved(scene, across, down):
    return cv2.warpAffine(
        scene, np.float32([[1, 0, across], [0, 1, down]]), scene.shape[1::-1], borderMode=cv2.BORDER_REFLECT
    )


@pytest.mark.parametrize("fps", [2, 5, 25])
def test_a_figure_is_outlined_at_any_frame_rate(fps):
    assert crossing_score(lambda _: SCENE, 4, fps) > 0.95


@pytest.mark.parametrize(("fps", "noise"), [(5, 1.5), (25, 1.5), (5, 8)])
def test_someone_who_stands_still_is_held_for_the_same_time_at_any_rate_and_in_noise(fps, noise):
    masks = film(lambda time: OCCUPIED if time >= 4 else SCENE, 24, fps, noise)
    held = masks[:, FIGURE].mean(axis=1) > 200
    assert held.sum() / fps == pytest.approx(18, abs=0.5 if noise < 2 else 2)
    assert not masks[-1].any()


def test_a_ghost_goes_at_once():
    def leaves(time):
        return np.where(FIGURE[..., None], 250, SCENE) if time < 4 else SCENE

    assert not film(leaves, 6)[42:].any()
    assert film(leaves, 6, ghosts=False)[-1, FIGURE].mean() > 200


def test_a_shaking_camera_marks_only_the_figure_and_in_its_place():
    shifts = np.random.default_rng(0).integers(-9, 10, (100, 2))

    def shaking(time):
        return moved(SCENE, *shifts[round(10 * time)]) if time > 3 else SCENE

    assert crossing_score(shaking, 3) > 0.9
    assert crossing_score(shaking, 3, shake=False) < 0.7


def test_a_knocked_camera_comes_to_watch_its_new_edge():
    def knocked(time):
        scene = moved(SCENE, 12, 0) if time > 3 else SCENE
        return with_figure(scene, 40, -10)[0] if time > 119 else scene

    masks = film(knocked, 120, fps=5)
    assert not masks[:-5].any()
    assert masks[-1, 40:76, :10].mean() > 200


def test_a_figure_is_found_as_the_exposure_steps():
    def dimmed(time):
        return SCENE * (0.6 if time > 4.5 else 1)

    assert crossing_score(dimmed, 4) > 0.9
    assert crossing_score(dimmed, 4, light=False) < 0.7


@pytest.mark.parametrize(("before", "after"), [(1, 0.2), (0.05, 1)])
def test_dusk_and_dawn_raise_no_alarm_and_blind_nothing(before, after):
    def slowly(time):
        return SCENE * before * (after / before) ** min(time / 300, 1)

    assert not film(slowly, 300, fps=1).any()
    assert crossing_score(slowly, 300, fps=1) > 0.7  # half of the figure is as dark as the dusk


def test_someone_who_was_there_at_the_start_is_found_by_swaying():
    body = np.zeros(SCENE.shape)
    body[30:90, 60:84] = np.where(np.arange(24) // 8 == 1, 20, 220)[:, None]

    def sways(time):
        shift = min(time, 1.5)
        cover = moved(np.pad(np.ones((60, 24, 3)), ((30, 30), (60, 76), (0, 0))), shift, 0)
        return SCENE / 4 * (1 - cover) + moved(body, shift, 0)

    assert film(sways, 5)[-1, 30:90, 60:84].mean() > 200
    assert film(sways, 5, stirring=False)[-1, 30:90, 60:84].mean() < 100


def test_a_faint_plain_figure_on_a_plain_wall_is_no_shadow():
    def passing(time):
        return np.where(crossing(SCENE, time - 4)[1][..., None], 105.0, np.full(SCENE.shape, 130.0))

    assert f_measure(film(passing, 6.1, noise=2)[-1], crossing(SCENE, 2)[1]) > 0.8


def test_a_quiet_scene_is_mostly_skipped_and_no_arrival_is_late(monkeypatch):
    scored, score = [], FusedRegions.score
    monkeypatch.setattr(FusedRegions, "score", lambda *args: scored.append(1) or score(*args))
    masks = film(lambda time: OCCUPIED if time > 19.75 else SCENE, 20)
    assert len(scored) < 70
    assert not masks[:198].any()
    assert f_measure(masks[198], FIGURE) > 0.95


def test_a_gap_of_hours_absorbs_no_one():
    model, random = create_model("fused"), np.random.default_rng(0)
    for frame in range(40):
        model.apply(shoot(SCENE, random), frame / 10)
    masks = [model.apply(shoot(OCCUPIED, random), 1e5 + frame / 10) for frame in range(5)]
    assert min(f_measure(mask, FIGURE) for mask in masks) > 0.95


@pytest.mark.parametrize(
    "size", [(1, 1), (2, 3), (5, 400), (401, 7), (113, 115), (203, 117), (1080, 1920)], ids=str
)
def test_noise_and_flashes_at_any_size(size):
    model, random = create_model("fused", warm_up=0), np.random.default_rng(0)
    still = random.integers(0, 100, (*size, 3), dtype=np.uint8)
    frames = [still] * 7 + [np.full_like(still, 255), np.roll(still, 3, 1), 255 - still]
    masks = [model.apply(frame) for frame in frames]
    assert {mask.shape for mask in masks} == {size}
    assert not masks[6].any()
    assert masks[7].all()


def test_pixels_can_decide_alone():
    weights = dict.fromkeys(["covariance_weight", "fuzzy_colour_weight", "mean_colour_weight"], 0)
    assert crossing_score(lambda _: SCENE, 4, **weights) > 0.9


def arrays_of(owner):
    if isinstance(owner, np.ndarray):
        yield owner
    elif isinstance(owner, list) or type(owner).__module__.startswith("leeward"):
        for part in owner if isinstance(owner, list) else vars(owner).values():
            yield from arrays_of(part)


def test_state_is_small():
    model = create_model("fused")
    for picture in hard_scene(50, 240, 320):
        model.apply(picture)
    assert 3e6 < sum({id(array): array.nbytes for array in arrays_of(model)}.values()) < 8e6


def test_state_stays_finite_and_normal_through_a_long_black_night():
    model = create_model("fused", memory=1, skip_quiet=False)
    for time, picture in enumerate([*hard_scene(40, 48, 64), *np.zeros((1500, 48, 64, 3), np.uint8)]):
        model.apply(picture, time)
    for array in (array for array in arrays_of(model) if array.dtype == np.float32):
        assert np.isfinite(array).all()
        assert not ((array != 0) & (abs(array) < np.finfo(np.float32).tiny)).any()


def test_a_plain_close_up_is_neither_ghost_nor_light():
    close_up = SCENE.copy()
    close_up[:, 16:144] = 110
    masks = film(lambda time: close_up if time >= 4 else SCENE, 7)
    assert masks[40:, :, 16:144].mean(axis=(1, 2)).min() > 150
