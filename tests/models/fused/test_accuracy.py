"""Guards on the default model's scores: on generated scenes, and on labelled footage where there is some."""

from itertools import islice

import cv2
import numpy as np
import pytest

from benchmarks import ablation
from leeward import create_model
from leeward.evaluation.masks import MaskTally
from leeward.evaluation.scoring import labelled_frames, score_pipeline, summarise
from leeward.evaluation.sequence import Sequence, Truth
from leeward.models.fused.parameters import FusedParameters
from leeward.schema.detection import Detection
from leeward.video.scenes import SCENES
from tests.support.docs import ROOT, code_blocks

DATA = ROOT.parent / "shared" / "data"
LEAST_F = {"cdnet-canoe": 0.95, "cdnet-fall": 0.90, "wallflower-WavingTrees": 0.98}

with_footage = pytest.mark.skipif(not DATA.is_dir(), reason=f"no labelled footage in {DATA}")


@pytest.mark.parametrize(("name", "least_f"), [("garden", 0.88), ("shore", 0.88), ("night", 0.55)])
def test_generated_scenes(name, least_f):
    scene, model, tally = SCENES[name](seed=3, size=(360, 202)), create_model("fused"), MaskTally()
    for time in np.arange(150) / 10:
        mask = model.apply(scene.render(time), time)
        tally.add(mask, Truth.from_label((scene.truth(time) > 0) * np.uint8(255), None))
    scores = tally.scores()
    assert scores["f"] > least_f
    assert scores["false_frames"] < 0.05
    assert scores["found"] > 0.95


@with_footage
def test_labelled_footage():
    folders = sorted(labels.parent for labels in DATA.glob("*/groundtruth"))
    scores = {folder.name: score_pipeline(Sequence(folder), Detection()) for folder in folders}
    means = summarise(scores.values())
    assert means["f"] >= 0.90
    assert means["false_frames"] <= 0.06
    assert means["found"] >= 0.95
    assert {name for name, least in LEAST_F.items() if scores[name]["f"] < least} == set()
    assert scores["wallflower-MovedObject"]["false_frames"] == 0


@with_footage
def test_a_large_faint_figure_is_not_taken_for_flicker():
    model, tally = create_model("fused", sensitivity=0.3), MaskTally()
    for _, frame, truth in labelled_frames(Sequence(DATA / "wallflower-WavingTrees")):
        mask = model.apply(cv2.cvtColor(frame.picture(160), cv2.COLOR_BGR2GRAY))
        if truth:
            tally.add(mask, truth)
    assert tally.scores()["f"] > 0.7


@with_footage
def test_distant_cars_pasted_on_real_water_are_found():
    """No labelled sequence has small objects on a restless background, so this makes one."""
    water = labelled_frames(Sequence(DATA / "cdnet-canoe"))
    cars = (each for each in labelled_frames(Sequence(DATA / "cdnet-highway")) if each[2])
    model, tally, place = create_model("fused"), MaskTally(), np.float32([[0.45, 0, 100], [0, 0.45, 110]])
    for _, frame, _ in islice(water, 300):
        model.apply(frame.picture(320))
    for (_, frame, _), (_, road, truth) in zip(water, islice(cars, 300, 790), strict=False):
        shape = cv2.warpAffine(truth.objects * np.uint8(255), place, (320, 240), flags=cv2.INTER_NEAREST)
        picture = cv2.copyTo(cv2.warpAffine(road.picture(320), place, (320, 240)), shape, frame.picture(320))
        tally.add(model.apply(picture), Truth.from_label(shape, None))
    scores = tally.scores()
    assert scores["f"] > 0.75
    assert scores["false_frames"] < 0.02


def test_the_page_gives_every_parameter_and_every_row_of_the_ablation():
    page = (ROOT / "docs/models/fused.md").read_text(encoding="utf-8")
    for name, value in FusedParameters().model_dump(exclude={"type"}).items():
        assert f"| `{name}` | {str(value).lower().removesuffix('.0')} |" in page
    for variant in ablation.VARIANTS:
        assert f"| {variant} | 0." in page


def test_the_example_builds_the_model():
    names = {}
    exec(code_blocks("docs/models/fused.md", "python")[0], names)
    assert names["model"].sensitivity == 0.6
