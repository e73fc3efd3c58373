import numpy as np
import pytest

from leeward.models.catalogue import DEFAULT_MODEL, MODELS
from leeward.video.scenes.figures import Figure, person
from leeward.video.scenes.weather import Lighting
from tests.motion.cases import CHANGES, CUE, LASTING, NUISANCES, PATH, by_day, exposure, garden, scene_of
from tests.motion.watching import pipeline_with, watch

OTHER_MODELS = [name for name in MODELS if name != DEFAULT_MODEL]
REASONS = {
    "to infrared": "infrared",
    "to infrared in a yard": "infrared",
    "knocked": "moved",
    "turned": "moved",
    "covered": "covered",
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", NUISANCES)
def test_weather_insects_and_clocks_open_no_event(name, seed):
    watched = watch(scene_of(name, seed), 28)
    assert watched.starts == []
    assert watched.changes == [] or "cloud" in name


@pytest.mark.parametrize("model", OTHER_MODELS)
@pytest.mark.parametrize("name", ["foliage", "waves", "rain", "snowflakes", "cloud shadow", "large clock"])
def test_nor_do_they_with_the_other_models(name, model):
    assert watch(scene_of(name), 22, pipeline_with(model=model)).starts == []


def test_ten_minutes_of_rain_open_one_event_at_most_and_a_walker_is_then_found():
    walker = Figure(person(), 0.26, [(600, -0.06, PATH), (608, 1.06, PATH)])
    rain = scene_of("rain", seed=2)
    rain.layers = (*rain.layers[:-3], walker, *rain.layers[-3:])  # under the lamp, the rain and the noise
    starts = watch(rain, 604).starts
    assert len([start for start in starts if start < 600]) <= 1
    assert 600 < starts[-1] < 602


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", LASTING)
def test_a_lasting_change_is_quiet_within_a_minute(name, seed):
    watched = watch(scene_of(name, seed), CUE + 70)
    assert watched.starts or name == "web"
    assert not [time for time, frame in watched.frames.items() if time >= CUE + 60 and frame.event_id]


@pytest.mark.parametrize(("model", "seed"), [(DEFAULT_MODEL, 1), *((model, 0) for model in MODELS)])
@pytest.mark.parametrize("name", CHANGES)
def test_a_change_of_the_whole_view_is_told_once_and_is_no_motion(name, model, seed):
    watched = watch(scene_of(name, seed), CUE + 8, pipeline_with(model=model), start=CUE - 4)
    assert watched.starts == []
    assert watched.changes == [REASONS.get(name, "lighting")]
    assert CUE <= watched.times("scene.changed")[0] < CUE + 4


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", ["lights on", "to infrared", "knocked"])
def test_someone_who_comes_two_seconds_after_a_change_is_found(name, model):
    scene = scene_of(name)
    walker = Figure(person(), 0.3, [(CUE + 2, -0.06, PATH), (CUE + 8, 1.06, PATH)])
    scene.layers = (walker, *scene.layers)
    (start,) = watch(scene, CUE + 5, pipeline_with(model=model), start=CUE - 4).starts
    assert CUE + 2 < start < CUE + 4.5


def test_dusk_is_neither_motion_nor_a_scene_change():
    dusk = by_day(garden, exposure(180, 1, 0.4))(np.random.default_rng(0))
    assert watch(dusk, 190, fps=3).messages() == []


def test_a_flash_is_neither():
    flash = by_day(garden, lambda _: Lighting(lambda time: 2 if CUE <= time < CUE + 0.25 else 1))
    assert watch(flash(np.random.default_rng(0)), CUE + 4).messages() == []


def test_a_dark_start_is_neither():
    watched = watch(scene_of("light in the dark"), CUE + 6, start=CUE - 0.3)
    assert watched.messages() == []
