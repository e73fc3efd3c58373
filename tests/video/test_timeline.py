from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leeward.video.timeline import Timeline


@given(st.lists(st.none() | st.floats(-1e6, 1e6) | st.floats(0, 3), min_size=2))
def test_times_rise_in_bounded_steps_whatever_the_timestamps(stamps):
    timeline = Timeline()
    times = [timeline.time(stamp) for stamp in stamps]
    assert all(0 < later - earlier <= 10 for earlier, later in pairwise(times))


def test_spacing_survives_a_clock_that_is_set():
    timeline = Timeline(0.1)
    times = [timeline.time(stamp) for stamp in (500, 500.2, 7, 7.3, None, 9000, 9000.5)]
    assert times == pytest.approx([0, 0.2, 0.3, 0.6, 0.7, 0.8, 1.3])


def test_reordered_packets_keep_their_places():
    timeline = Timeline(0.1)
    times = [timeline.time(stamp, reordered=True) for stamp in (5, 5.3, 5.1, 5.2, 5.6)]
    assert times == pytest.approx([0, 0.3, 0.1, 0.2, 0.6])
