import random
from itertools import pairwise

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leeward.video.frame import Frame
from leeward_workers.camera.backlog import Backlog
from leeward_workers.camera.freeze import Freeze
from leeward_workers.camera.timing import Backoff, Clock, RateLimit
from tests.support.rtsp import quiet, walk, write_footage


@given(st.lists(st.tuples(st.floats(-1e5, 1e5) | st.floats(0, 5), st.floats(0, 30)), min_size=2))
def test_analysis_time_rises_and_stays_near_arrival_whatever_the_source_says(frames):
    clock, arrivals = Clock(), np.cumsum([wait for _, wait in frames])
    times = np.array(
        [clock.time(stamp, arrival) for (stamp, _), arrival in zip(frames, arrivals, strict=True)]
    )
    assert (np.diff(times) > 0).all()
    assert np.abs(times - times[0] - (arrivals - arrivals[0])).max() < 1.1


def test_analysis_time_keeps_the_sources_spacing_through_jitter():
    clock, chance = Clock(), random.Random(0)
    times = [clock.time(index / 10, 50 + index / 10 + chance.uniform(0, 0.09)) for index in range(50)]
    assert np.diff(times) == pytest.approx([0.1] * 49, abs=1e-5)


@pytest.mark.parametrize(("source", "limit"), [(15, 10), (30, 10), (25, 0.5), (10, 10), (15, 15), (5, 10)])
def test_the_rate_limit_gives_the_lesser_of_the_two_rates(source, limit):
    rate, chance = RateLimit(), random.Random(0)
    times = [(index + chance.uniform(-0.2, 0.2)) / source for index in range(100 * source)]
    assert sum(rate.allows(time, limit) for time in times) == pytest.approx(100 * min(source, limit), abs=1)


def test_retries_slow_down_to_a_limit():
    backoff = Backoff()
    delays = [backoff.delay() for _ in range(12)]
    assert delays[0] <= 0.25
    assert all(earlier < later for earlier, later in pairwise(delays[:5]))
    assert 3.5 <= min(delays[5:]) <= max(delays) <= 5


def read_with_backlog(decoding_takes, stamp_step=0.1, stall_at=None):
    """The worst lag and the share skipped over ten minutes of ten packets a second."""
    backlog, now, worst, skipped = Backlog(), 0.0, 0.0, 0
    for index in range(6000):
        now = max(now, index / 10) + 5 * (index == stall_at)
        worst = max(worst, now - index / 10)
        if backlog.should_skip(index * stamp_step, now, index % 20 == 0):
            skipped += 1
        else:
            now += decoding_takes
            backlog.worked(decoding_takes)
    return worst, skipped / 6000


def test_a_decoder_that_cannot_keep_up_passes_over_packets_and_stays_near_the_present():
    worst, skipped = read_with_backlog(0.15)
    assert worst < 6
    assert skipped < 0.4


def test_a_stall_or_slow_timestamps_are_no_backlog():
    assert read_with_backlog(0.01, stall_at=100)[1] == 0
    assert read_with_backlog(0.01, stamp_step=0.05)[1] == 0


def frozen_at(tmp_path, render, **options):
    """The whole seconds at which encoded footage counts as frozen."""
    freeze, seconds = Freeze(), set()
    with av.open(str(write_footage(tmp_path / "a.mp4", render, 36, fps=5, **options))) as container:
        for picture in container.decode(video=0):
            freeze.watch(Frame(picture, picture.time), picture.time)
            if freeze.frozen:
                seconds.add(int(picture.time))
    return seconds


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_a_frozen_picture_is_noticed_through_an_encoder_and_thaws_at_once(tmp_path, codec):
    seconds = frozen_at(tmp_path, lambda t: quiet(0) if t < 33 else walk(t - 28), codec=codec)
    assert set(range(28, 33)) <= seconds <= set(range(10, 34))


def test_noise_that_shows_only_in_keyframes_is_a_still_scene(tmp_path):
    assert not frozen_at(tmp_path, lambda t: quiet(t // 2 * 2))


def test_motion_between_equal_keyframes_is_not_frozen(tmp_path):
    assert not frozen_at(tmp_path, lambda t: walk(t % 2, enters=0, takes=1.5))
