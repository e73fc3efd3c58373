import av
import numpy as np
import pytest

from leeward.video.frame import Frame
from leeward_workers.camera.lull import Lull
from tests.support.rtsp import quiet


def given_to_the_model(render, resting=True, size=(640, 360)):
    """Which of a second's twenty frames are."""
    lull = Lull()
    pictures = (av.VideoFrame.from_ndarray(render(quiet(i / 20, size), i), "bgr24") for i in range(20))
    frames = (Frame(picture.reformat(format="yuv420p"), 0) for picture in pictures)
    return [i for i, frame in enumerate(frames) if not lull.unchanged(frame, i / 20, 360, resting)]


@pytest.mark.parametrize("size", [(640, 360), (1278, 722), (5, 3)])
def test_noise_alone_reaches_the_model_twice_a_second(size):
    assert given_to_the_model(lambda picture, _: picture, size=size) == [0, 10]


def test_every_frame_does_while_the_mask_holds_anything():
    assert given_to_the_model(lambda picture, _: picture, resting=False) == list(range(20))


@pytest.mark.parametrize("change", [(12, 12, 12), (40, -16, 16)], ids=["brightness", "colour alone"])
def test_a_small_faint_thing_reaches_the_model_at_once(change):
    def render(picture, index):
        picture[201:211, 303:313] = picture[201:211, 303:313] + np.array(change) * (index >= 4)
        return picture

    assert given_to_the_model(render)[:2] == [0, 4]


def test_a_change_too_slow_to_see_between_frames_adds_up():
    assert given_to_the_model(lambda picture, index: picture + np.uint8(index))[1] < 10
