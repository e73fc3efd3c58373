import re
from itertools import pairwise

import cv2
import numpy as np
import pytest

from leeward.models.catalogue import MODELS
from leeward.motion.pipeline import Pipeline
from leeward.motion.tracks import MAX_CANDIDATES
from leeward.schema.detection import Detection
from leeward.schema.message import EVENT_ID_PATTERN, Message
from leeward.video.scenes import SCENES
from tests.motion.cases import CUE, scene_of
from tests.motion.watching import pipeline_with, visit, watch


@pytest.fixture(scope="module")
def walk():
    return watch(scene_of("walker"), CUE + 16)


def test_an_event_is_one_start_some_updates_and_one_end(walk):
    started, *updates, ended = walk.messages()
    assert (started.type, ended.type) == ("motion.started", "motion.ended")
    assert {update.type for update in updates} == {"motion.updated"}
    assert {(message.camera, message.event_id) for message in walk.messages()} == {("gate", started.event_id)}
    assert re.fullmatch(EVENT_ID_PATTERN, started.event_id)
    assert all(later - earlier >= 2 - 1e-6 for earlier, later in pairwise(walk.times("motion.updated")))
    assert Message.model_validate_json(ended.to_json()) == ended


def test_the_end_comes_a_cooldown_after_the_motion_and_sums_it_up(walk):
    started, *_, ended = walk.messages()
    assert ended.time.timestamp() == pytest.approx(visit(scene_of("walker"), CUE + 9)[2] + 5, abs=0.4)
    assert ended.duration == pytest.approx((ended.time - started.time).total_seconds())
    areas = [sum(track.area for track in frame.tracks) for frame in walk.frames.values()]
    assert ended.peak == pytest.approx(max(areas), abs=1e-5)
    assert ended.reason is None


def test_the_best_frame_has_the_object_well_in_view_and_is_seldom_replaced(walk):
    bests = [time for time, frame in walk.frames.items() if frame.best]
    assert bests[0] == walk.starts[0]
    assert len(bests) < 12
    (track,) = walk.frames[bests[-1]].tracks
    assert walk.messages()[-1].boxes == (track.box,)
    assert 0.25 < track.box[0] < 0.75


def test_finish_ends_the_event_and_motion_that_goes_on_opens_another():
    scene = scene_of("walker")
    pipeline = Pipeline(Detection(), "gate", lambda time: f"at {time}")
    (started,) = watch(scene, CUE + 2, pipeline).messages()
    (ended,) = pipeline.finish("stopping")
    assert (ended.type, ended.event_id, ended.reason) == ("motion.ended", started.event_id, "stopping")
    assert pipeline.finish("again") == []
    assert [m.event_id for m in watch(scene, CUE + 3, pipeline, CUE + 2).messages()] == [f"at {CUE + 2}"]


def test_new_settings_keep_the_background_and_the_event():
    scene, pipeline = scene_of("walker"), pipeline_with()
    (started,) = watch(scene, CUE + 2, pipeline).messages()
    pipeline.configure(Detection(sensitivity=0.6, cooldown=1))
    after = watch(scene, CUE + 10, pipeline, CUE + 2)
    assert after.frames[CUE + 2].tracks[0].id == started.tracks[0].id
    assert not any(frame.learning for frame in after.frames.values())
    assert (after.starts, len(after.times("motion.ended"))) == ([], 1)


@pytest.mark.parametrize("model", MODELS)
def test_a_new_model_or_size_is_learned_in_a_second_and_opens_no_event(model):
    scene, pipeline = scene_of("foliage"), pipeline_with()
    watch(scene, 4, pipeline)
    pipeline.configure(Detection(model=model))
    watched = watch(scene, 8, pipeline, start=4)
    watched.frames |= watch(SCENES["still"](size=(201, 333)), 12, pipeline, start=8).frames
    assert watched.messages() == []
    assert [watched.frames[time].learning for time in (8, 8.9, 9.1)] == [True, True, False]


def test_a_car_that_came_during_a_gap_opens_no_event():
    scene, pipeline = scene_of("car parks"), pipeline_with()
    watch(scene, 6, pipeline)
    assert watch(scene, 306, pipeline, start=300).starts == []


@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 50, 3), (50, 1), (9, 16), (2, 30000, 3), (203, 359, 3)])
def test_noise_of_any_shape_is_survived_with_bounded_state(shape):
    rng, pipeline = np.random.default_rng(0), pipeline_with(min_area=0)
    for number in range(45):
        picture = rng.integers(0, 256, shape, np.uint8)
        if number < 30 or number % 2:
            picture = np.where(cv2.blur(picture, (7, 7)).reshape(shape) > 150, picture, 0) * (number >= 30)
        assert pipeline.process(picture, number / 10).mask.shape == shape[:2]
        assert len(pipeline._view.tracker.candidates) <= MAX_CANDIDATES
