import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from leeward.schema.detection import Detection
from leeward.schema.zone import Zone
from tests.motion.cases import CUE, SIZE, by_day, scene_of
from tests.motion.layers import Slab
from tests.motion.watching import pipeline_with, watch

SQUARE = [(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)]


def zone(name, left=0.0, top=0.0, right=1.0, bottom=1.0, **more):
    return {"name": name, "polygon": [(left, top), (right, top), (right, bottom), (left, bottom)], **more}


def walk(*zones, end=CUE + 8, **settings):
    return watch(scene_of("walker"), end, pipeline_with(zones=zones, **settings), start=CUE - 4)


def test_messages_name_the_zones_as_they_stir_and_go_quiet():
    zones = zone("west", right=0.3), zone("east", left=0.7), zone("sky", bottom=0.4)
    watched = walk(*zones, end=CUE + 14)
    told = [message.zones for message in watched.messages()]
    assert list(dict.fromkeys(told[:-1])) == [("west",), ("east", "west"), ("east",)]
    assert told[-1] == ("east", "west")
    entered = min(time for time, frame in watched.frames.items() if "east" in frame.zones)
    assert entered == pytest.approx(CUE + 5.4, abs=0.3)
    assert watched.frames[entered].messages[0].zones == ("east", "west")


def test_motion_outside_all_zones_counts_and_names_none():
    assert {message.zones for message in walk(zone("sky", bottom=0.4)).messages()} == {()}


def test_an_ignore_zone_hides_motion_and_its_part_of_the_mask():
    scene, pipeline = scene_of("walker"), pipeline_with(zones=[zone("road", right=0.5, ignore=True)])
    assert watch(scene, CUE + 3, pipeline).starts == []
    assert not pipeline.process(scene.render(CUE + 3), CUE + 3).mask[:, : SIZE[0] // 2].any()
    assert len(watch(scene, CUE + 6, pipeline, start=CUE + 3.1).starts) == 1


def test_a_zone_that_is_switched_off_has_no_effect():
    watched = walk(zone("hidden", ignore=True, enabled=False), zone("named", enabled=False), end=CUE + 2)
    assert [message.zones for message in watched.messages()] == [()]


@pytest.mark.parametrize(("camera", "own", "starts"), [(0.1, 0.001, CUE + 4), (0.001, 0.1, CUE + 0.7)])
def test_a_zone_has_its_own_least_area(camera, own, starts):
    watched = walk(zone("east", left=0.5, min_area=own), min_area=camera)
    assert watched.starts == pytest.approx([starts], abs=0.5)
    assert bool(watched.frames[CUE + 6].tracks) == (own < camera)


def test_a_zone_has_its_own_sensitivity():
    def wall(rng, size):
        scene = scene_of("foliage")
        scene.backdrop[:], scene.layers = 120, ()
        return scene

    route = [(5, 0, 0.5), (13, 1, 0.5)]
    faint = by_day(wall, lambda rng: Slab(rng, SIZE, (0.08, 0.3), route, colour=(93,) * 3, weave=0))
    zones = zone("dull", right=0.5, sensitivity=0), zone("keen", left=0.5, sensitivity=1)
    watched = watch(faint(np.random.default_rng(0)), 12, pipeline_with(zones=zones))
    (start,) = watched.starts
    assert 8.7 < start < 10  # it reaches the middle at 8.7 s
    assert "keen" in watched.frames[start].zones


def test_a_removed_zone_goes_quiet_at_once():
    scene, pipeline = scene_of("walker"), pipeline_with(zones=[zone("all")])
    assert watch(scene, CUE + 2, pipeline).messages()[-1].zones == ("all",)
    pipeline.configure(Detection())
    assert [message.zones for message in watch(scene, CUE + 2.3, pipeline, CUE + 2).messages()] == [()]


def test_the_most_zones_all_work():
    zones = [zone(f"{n:02}", left=n / 32, right=(n + 1) / 32) for n in range(32)]
    assert set(walk(*zones, end=CUE + 14).messages()[-1].zones) >= {f"{n:02}" for n in range(4, 32)}


@pytest.mark.parametrize(
    ("polygon", "words"),
    [
        ([], "degenerate"),
        ([(0.1, 0.1), (0.5, 0.5)], "degenerate"),
        ([(0.1, 0.1), (0.5, 0.5), (0.5, 0.5), (0.1, 0.1)], "degenerate"),
        ([(0.1, 0.1), (0.3, 0.3), (0.9, 0.9), (0.5, 0.5)], "degenerate"),
        ([(0, 0), (1, 1), (1, 0), (0, 1)], "self-crossing"),
        ([(0, 0), (1, 0), (0.5, 0.5), (1, 1), (0, 1), (0.5, 0.5)], "self-crossing"),
        ([(10, 10), (300, 10), (300, 200)], "pixels"),
        ([(0, 0), (1.01, 0), (1, 1)], "outside the picture"),
        ([(-0.1, 0), (1, 0), (1, 1)], "outside the picture"),
        ([(0, 0), (float("nan"), 0), (1, 1)], "finite"),
        ([(0.5 + np.cos(n / 11) / 2, 0.5 + np.sin(n / 11) / 2) for n in range(65)], "the limit is 64"),
    ],
)
def test_a_bad_polygon_is_refused_with_its_fault(polygon, words):
    with pytest.raises(ValidationError, match=words):
        Zone(name="bad", polygon=polygon)


@pytest.mark.parametrize("polygon", [[*SQUARE, SQUARE[0]], [*SQUARE[:2], *SQUARE[1:], SQUARE[3]]])
def test_a_closing_point_or_a_doubled_click_is_dropped(polygon):
    assert Zone(name="lawn", polygon=polygon).polygon == tuple(SQUARE)


@given(st.lists(st.floats(0.05, 0.5), min_size=3, max_size=64), st.booleans())
def test_any_star_is_a_polygon_either_way_round(radii, clockwise):
    turns = np.linspace(0, 2 * np.pi, len(radii), endpoint=False) * (1 if clockwise else -1)
    corners = 0.5 + np.column_stack([np.cos(turns), np.sin(turns)]) * np.array(radii)[:, None]
    assert len(Zone(name="star", polygon=corners.tolist()).polygon) == len(radii)


def test_two_zones_cannot_share_a_name():
    with pytest.raises(ValidationError, match="two zones are named 'lawn'"):
        Detection(zones=[zone("lawn"), zone("lawn", top=0.5)])
