import json
import re
import shutil
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks import accuracy
from leeward.evaluation.sequence import Sequence
from tests.offline.footage import ffmpeg


@pytest.fixture
def copy(sequence, tmp_path):
    return shutil.copytree(sequence, tmp_path / "[copy]")


def scores_of(leeward, *words):
    return json.loads(leeward("evaluate", *words, "--json").stdout)["sequences"][0]


def test_a_plain_walker_scores_well(leeward, sequence):
    scores = scores_of(leeward, sequence)
    assert scores["f"] > 0.85
    counts = {"sequence": "drive", "frames": 50, "events": 1, "false_events": 0, "missed_objects": 0}
    assert scores.items() >= counts.items()


def test_the_scores_are_those_of_the_masks_that_detect_writes(leeward, sequence):
    leeward("detect", sequence / "video.mp4", "--every", 3, "--masks", "masks")
    from_files = scores_of(leeward, sequence, "--every", 3, "--masks", "masks")
    assert from_files["frames"] == 17
    assert from_files.items() < scores_of(leeward, sequence, "--every", 3).items()


def test_the_table_has_a_row_for_video_and_for_images(leeward, sequence, copy):
    (copy / "input").mkdir()
    ffmpeg("-i", copy / "video.mp4", copy / "input/in%06d.bmp")
    (copy / "video.mp4").unlink()
    table = leeward("evaluate", sequence, copy, "--every", 2).stdout
    rows = re.findall(r"^(\S+) +(\d+) +[01]\.\d{4} ", table, re.MULTILINE)
    assert rows == [("drive", "25"), ("[copy]", "25"), ("overall", "50")]


@pytest.mark.parametrize("text", ["\ufeff41 50\r\n", "41\t50", " 41\n50\n\n", "41, 50", "041 050"])
def test_the_scored_range_is_read_as_people_type_it(copy, text):
    (copy / "temporalROI.txt").write_bytes(text.encode())
    assert Sequence(copy).scored == set(range(41, 51))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda: shutil.rmtree("groundtruth"), "no groundtruth folder"),
        (lambda: Path("video.mp4").unlink(), "neither video.mp4 nor"),
        (lambda: Path("temporalROI.txt").unlink(), "temporalROI.txt: No such file"),
        (lambda: Path("temporalROI.txt").write_text("80 31"), "first and the last frame"),
        (lambda: Path("temporalROI.txt").write_text("1,200"), "first and the last frame"),
        (lambda: Path("temporalROI.txt").write_text("1 9"), "no gtNNNNNN.png from frame 1 to 9"),
        (lambda: Path("groundtruth/gt000031.png").write_text("?"), "gt000031.png is damaged"),
        (lambda: cv2.imwrite("ROI.png", np.ones((9, 16), np.uint8)), "ROI.png is 16x9, but .* 480x270"),
        (
            lambda: Path(ffmpeg("-i", "video.mp4", "-t", 1, "a.mp4")).replace("video.mp4"),
            "frame 31 is labelled",
        ),
    ],
)
def test_a_bad_sequence_is_one_line(refusal, copy, monkeypatch, spoil, cause):
    monkeypatch.chdir(copy)
    spoil()
    assert re.search(cause, refusal("evaluate", "."))


def test_a_missing_mask_is_named(refusal, sequence):
    assert "bin000031.png: No such file" in refusal("evaluate", sequence, "--masks", ".")


def test_the_benchmark_agrees_with_evaluate_and_scores_the_peers(leeward, sequence, monkeypatch, capsys):
    ours = scores_of(leeward, sequence, "--every", 2)["f"]
    words = [str(sequence.parent), "--every", "2", "--only", "fused", "MOG2 + clean-up"]
    monkeypatch.setattr(sys, "argv", ["accuracy", *words])
    accuracy.main()
    table = capsys.readouterr().out
    assert "| F | fused | MOG2 + clean-up |" in table
    assert re.search(rf"\| \*\*mean F\*\* \| {ours:.3f} \| 0\.[1-9]\d\d \|", table)
