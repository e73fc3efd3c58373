import numpy as np
import pytest

from leeward.models.catalogue import MODELS
from leeward.video.scenes import SCENES
from leeward.video.scenes.figures import Figure, person
from tests.motion.cases import CUE, PATH, SIZE, VISITORS, by_day, crossing, exposure, garden, scene_of, yard
from tests.motion.layers import Slab
from tests.motion.watching import pipeline_with, visit, watch

# These come in at the rim of an infrared lamp's pool, where they are not yet clearly in view.
DIM = {"walker in rain", "walker in a downpour", "walker on a noisy night"}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", VISITORS)
def test_a_visitor_opens_one_event_promptly_that_lasts_the_visit(name, seed):
    scene = scene_of(name, seed)
    first, clear, last = visit(scene, CUE + 11)
    watched = watch(scene, last + 0.1)
    (start,) = watched.starts
    assert first <= start <= clear + (1.0 if name in DIM else 0.5) + 1e-6
    assert watched.frames[last].event_id
    assert watched.changes == [] or "cloud" in name


@pytest.mark.parametrize("name", [name for name in VISITORS if "close-up" in name])
def test_nor_is_the_leaving_of_a_close_up_a_scene_change(name):
    watched = watch(scene_of(name, seed=2), CUE + 14, start=CUE - 4)
    assert watched.changes == []
    assert len(watched.times("motion.ended")) == 1


@pytest.mark.parametrize("fps", [2, 5, 25])
@pytest.mark.parametrize("model", MODELS)
def test_every_model_finds_a_walker_at_any_frame_rate(model, fps):
    (start,) = watch(scene_of("walker"), CUE + 4, pipeline_with(model=model), start=4, fps=fps).starts
    assert CUE < start <= CUE + 1 + 3 / fps


def test_a_walker_keeps_one_id_and_leaves_a_path():
    scene = scene_of("walker")
    watched = watch(scene, CUE + 7)
    assert len(watched.track_ids) == 1
    (track,) = watched.frames[CUE + 6].tracks
    rows, columns = np.nonzero(scene.truth(CUE + 6))
    truth = np.divide([columns.min(), rows.min(), columns.max(), rows.max()], SIZE * 2)
    assert track.box == pytest.approx(truth, abs=0.035)
    across = [x for x, _ in track.path]
    assert across == sorted(across)
    assert across[0] < 0.1 and across[-1] > 0.7


def test_two_walkers_have_two_ids_in_one_event():
    two = by_day(yard, crossing(y=0.4), crossing(person("3566b8"), y=0.9, span=(1.06, -0.06)))
    watched = watch(two(np.random.default_rng(0)), CUE + 8)
    assert len(watched.starts) == 1
    assert len(watched.track_ids) == len(watched.frames[CUE + 4].tracks) == 2


def test_someone_who_stands_still_keeps_the_event_open_through_a_change_of_exposure():
    route = [(5, -0.06, PATH), (9, 0.35, PATH), (25, 0.35, PATH)]
    scene = by_day(garden, lambda _: Figure(person(), 0.4, route), exposure(1, 1, 0.8))
    watched = watch(scene(np.random.default_rng(0)), 25)
    assert [message.type for message in watched.messages() if message.type != "motion.updated"] == [
        "motion.started",
        "scene.changed",
    ]


@pytest.mark.parametrize(("y", "events"), [(0.5, 1), (0.9, 0)], ids=["an arrival", "a torn picture"])
def test_what_appears_at_once_and_never_stirs_counts_unless_it_is_at_the_foot(y, events):
    scene = by_day(yard, lambda rng: Slab(rng, SIZE, (0.1, 0.25), [(5, 0.5, y), (9, 0.5, y)]))
    assert len(watch(scene(np.random.default_rng(0)), 9).starts) == events


@pytest.mark.parametrize("name", ["garden", "night", "shore"])
def test_the_demo_has_an_event_for_each_visit_and_quiet_between(name):
    watched = watch(SCENES[name](size=SIZE), 62)
    assert watched.starts == pytest.approx([6, 26, 46], abs=1.5)
    assert len(watched.times("motion.ended")) == 3
