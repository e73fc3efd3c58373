import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from leeward.evaluation.events import EventTally
from leeward.evaluation.masks import MaskTally
from leeward.evaluation.replay import enlarge
from leeward.evaluation.scoring import summarise
from leeward.evaluation.sequence import Truth
from leeward.motion.pipeline import Analysis
from leeward.motion.tracks import Track
from leeward.schema.message import Message

SHAPE = (80, 100)  # an alarm needs 4 pixels and an object 8


def painted(levels):
    def paint(patches):
        image = np.zeros(SHAPE, np.uint8)
        for y, x, height, width, level in patches:
            image[y : y + height, x : x + width] = level
        return image

    place, side = st.integers(0, 12), st.integers(1, 5)
    return st.lists(st.tuples(place, place, side, side, st.sampled_from(levels)), max_size=6).map(paint)


def naive_blobs(region, pixels):
    labels, count = ndimage.label(region, np.ones((3, 3)))
    return [blob for id_ in range(1, count + 1) if (blob := labels == id_).sum() >= pixels]


@given(
    st.lists(st.tuples(painted([255, 255, 127]), painted([255, 255, 170, 85, 50])), min_size=1, max_size=3)
)
def test_mask_scores_follow_their_definitions(frames):
    tally, tp, fp, fn, false, found = MaskTally(), 0, 0, 0, [], []
    for mask, label in frames:
        tally.add(mask, Truth.from_label(label, None))
        marked = (mask == 255) & (label != 85)
        tp += (label[marked] == 255).sum()
        fp += np.isin(label[marked], [0, 50]).sum()
        fn += (label[~marked] == 255).sum()
        false.append(any(not label[blob].any() for blob in naive_blobs(marked, 4)))
        found += [marked[blob].any() for blob in naive_blobs(label == 255, 8)]
    expected = {
        "f": 2 * tp / (2 * tp + fp + fn) if tp + fn else None,
        "false_frames": np.mean(false),
        "found": np.mean(found) if found else None,
    }
    assert tally.scores() == pytest.approx(expected | {"fp": fp, "fn": fn, "frames": len(frames)}, abs=6e-5)


def test_nothing_outside_the_watched_area_counts():
    label, area, tally = np.zeros(SHAPE, np.uint8), np.zeros(SHAPE, bool), MaskTally()
    label[:10], area[:, :50] = 255, True
    mask = np.where(area, label, 255 - label)
    tally.add(mask, Truth.from_label(label, area))
    assert tally.scores() == {"f": 1, "false_frames": 0, "found": 1, "fp": 0, "fn": 0, "frames": 1}


def test_short_sequences_count_towards_f_alone():
    rows = [
        {"f": 0.9, "false_frames": 0.1, "fp": 1, "frames": 20},
        {"f": None, "false_frames": 0.3, "fp": 2, "frames": 500},
        {"f": 0.5, "false_frames": 1.0, "fp": 4, "frames": 19},
    ]
    assert summarise(rows) == {"f": 0.7, "false_frames": 0.2, "fp": 7, "frames": 539}


def test_an_enlarged_mask_keeps_its_place_and_its_two_levels():
    mask = np.zeros((10, 10), np.uint8)
    mask[2:5] = 255
    assert np.array_equal(enlarge(mask, (40, 40)), np.kron(mask, np.ones((4, 4), np.uint8)))


def event_scores(objects, events, labelled=range(1, 401), area=None):
    """400 frames at 10 a second. An object or an event is its frames, and the left side of its 10 px box."""
    tally = EventTally()
    for number in range(1, 401):
        label = np.zeros(SHAPE, np.uint8)
        for frames, left in objects:
            label[:10, left : left + 10] |= np.uint8(255 * (number in frames))
        boxes = [(left / 100, 0, left / 100 + 0.1, 0.125) for frames, left in events if number in frames]
        start = Message(type="motion.started", camera="c", time=0, boxes=boxes)
        analysis = Analysis(
            mask=label,
            tracks=tuple(Track(1, box, 0.01, (), ()) for box in boxes),
            messages=[start for frames, _ in events if number == frames[0]],
            event_id="open" if boxes else None,
            zones=(),
            best=False,
            learning=False,
        )
        tally.add(
            number, number / 10, analysis, Truth.from_label(label, area) if number in labelled else None
        )
    return tally.scores()


def test_a_timely_event_scores_perfectly():
    assert event_scores([(range(10, 50), 0)], [(range(25, 90), 0)]) == {
        "events": 1,
        "false_events": 0,
        "objects": 1,
        "missed_objects": 0,
        "covered": 1,
        "lingering": 0,
    }


def test_a_late_event_that_stays_open_loses_at_both_ends():
    scores = event_scores([(range(11, 51), 0)], [(range(36, 251), 0)])
    assert (scores["covered"], scores["lingering"]) == (0.75, 0.25)


def test_an_object_that_no_box_touches_is_missed_even_during_an_event():
    scores = event_scores([(range(10, 50), 0), (range(20, 30), 50), (range(90, 99), 0)], [(range(12, 60), 0)])
    assert (scores["objects"], scores["missed_objects"]) == (3, 2)


def test_objects_that_meet_are_both_reported_by_one_box():
    objects = [(range(10, 50), 0), (range(10, 50), 20), (range(30, 50), 10)]
    scores = event_scores(objects, [(range(40, 60), 0)])
    assert (scores["objects"], scores["missed_objects"]) == (2, 0)


@pytest.mark.parametrize(
    ("start", "left", "false"),
    [
        pytest.param(103, 0, 1, id="between empty labels"),
        pytest.param(147, 0, 0, id="just before an object"),
        pytest.param(250, 0, 0, id="in a gap of the labels"),
        pytest.param(49, 0, 0, id="before the labels"),
        pytest.param(103, 80, 0, id="outside the watched area"),
    ],
)
def test_an_event_is_false_only_where_the_labels_say_so(start, left, false):
    area = np.zeros(SHAPE, bool)
    area[:, :50] = True
    labelled = {*range(50, 200, 5), *range(300, 400, 5)}
    scores = event_scores([(range(150, 170), 0)], [(range(start, start + 9), left)], labelled, area)
    assert (scores["events"], scores["false_events"]) == (1, false)
