import json

import pytest

from leeward import create_model
from leeward.models.catalogue import MODELS, parameters_for
from tests.models.footage import hard_scene

PAPERS = ["covariance", "fccv"]


@pytest.mark.parametrize("name", PAPERS)
@pytest.mark.parametrize(
    "values", [{}, {"preset": "paper"}, {"preset": "paper", "stride": 4, "threshold": 0.3}]
)
def test_parameters_survive_a_round_trip(name, values):
    parameters = parameters_for(name, values)
    assert parameters_for(name, parameters.model_dump()) == parameters
    assert parameters_for(name, json.loads(parameters.model_dump_json())) == parameters


def test_the_preset_has_the_papers_values_and_yields_to_explicit_ones():
    p = parameters_for("fccv", {"preset": "paper", "threshold": 0.41})
    assert (p.bins, p.clusters, p.fuzziness, p.iterations, p.window, p.rate) == (128, 32, 2, 100, 5, 0.01)
    assert (p.stride, p.clock, p.live, p.threshold) == (1, "frame", False, 0.41)


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("mog", {}, "no model 'mog'; choose one of fused, covariance, fccv"),
        ("covariance", {"window_width": 10}, "window_width\n.*must be odd"),
        ("covariance", {"modes": 10**6}, "modes\n.*less than or equal to 8"),
        ("covariance", {"threshold": float("nan")}, "threshold\n.*finite"),
        ("covariance", {"ridge": 0}, "ridge\n.*greater than or equal to 1"),
        ("covariance", {"preset": "fast"}, "preset\n.*'paper'"),
        ("covariance", {"clusters": 8}, "clusters\n.*not permitted"),
        ("fccv", {"hues": 8, "saturations": 8}, "hues × saturations × values must be at most 256, not 512"),
        ("fccv", {"fuzziness": 1}, "fuzziness\n"),
        ("fccv", {"stride": 0}, "stride\n"),
    ],
)
def test_a_bad_parameter_is_named(name, values, cause):
    with pytest.raises(ValueError, match=cause):
        create_model(name, **values)


def limits():
    for name in PAPERS:
        for field, schema in MODELS[name][0].model_json_schema()["properties"].items():
            for bound in ("minimum", "maximum"):
                if bound in schema:
                    yield name, field, schema[bound]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "field", "value"), list(limits()))
def test_every_parameter_runs_at_both_its_limits(name, field, value):
    small = {"hues": 1, "saturations": 1, "values": 8} if name == "fccv" else {}
    model = create_model(name, **{**small, field: value})
    for index, picture in enumerate(hard_scene(14, 20, 27)):
        assert model.apply(picture, index / 2).shape == (20, 27)
