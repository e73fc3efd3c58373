"""Both papers' results on frame 247 of Wallflower's WavingTrees, beside ours.

python -m benchmarks.papers SEQUENCE
"""

import argparse
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from leeward import create_model
from leeward.evaluation.scoring import labelled_frames
from leeward.evaluation.sequence import Sequence
from leeward.models.covariance.parameters import CovarianceParameters

PAPER = {"preset": "paper"}
COVARIANCE_FOR_SCENE = {
    "window_height": 17,
    "window_width": 17,
    "threshold": 0.8,
    "ridge": 300,
    "fast_start": False,
}
FCCV_FOR_SCENE = {"threshold": 0.48, "coherent_size": 2, "coherent_weight": 0.2}
FCCV_FIRST_FRAME = 211  # as in that paper's table 1

RUNS: list[tuple[str, str, dict[str, Any], int]] = [
    ("covariance", "defaults", {}, 0),
    ("covariance", "paper preset", PAPER, 0),
    ("covariance", "set for the scene", PAPER | COVARIANCE_FOR_SCENE, 0),
    ("fccv", "defaults", {}, 0),
    ("fccv", "paper preset", PAPER, FCCV_FIRST_FRAME),
    ("fccv", "set for the scene", PAPER | FCCV_FOR_SCENE, FCCV_FIRST_FRAME),
]


def counts(sequence: Sequence, name: str, settings: dict[str, Any], first: int) -> str:
    """F, false negatives, false positives, and those whose window holds no part of the object."""
    model = create_model(name, **settings)
    p = model.parameters
    window = (
        (p.window_height, p.window_width) if isinstance(p, CovarianceParameters) else (p.window, p.window)
    )
    for number, frame, truth in labelled_frames(sequence):
        if number >= first:
            marked = model.apply(frame.picture(frame.decoded.width), frame.time) > 0
            if truth is not None:
                near = cv2.dilate(truth.objects.view(np.uint8), np.ones(window, np.uint8)) > 0
                hit, missed = (marked & truth.objects).sum(), (~marked & truth.objects).sum()
                false, far = (marked & truth.background).sum(), (marked & ~near).sum()
                return f"{2 * hit / (2 * hit + missed + false):.4f} | {missed} | {false} | {far}"
    raise SystemExit(f"{sequence.folder} has no labelled frame from {first} on")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sequence", type=Path, help="WavingTrees, laid out as for `leeward evaluate`")
    sequence = Sequence(parser.parse_args().sequence)
    print("| model | settings | F | false negatives | false positives | away from the contour |")
    print("|---" * 6 + "|")
    print("| covariance | as published | - | 32 | - | 0 |\n| fccv | as published | 0.9839 | - | - | - |")
    for name, label, settings, first in RUNS:
        print(f"| {name} | {label} | {counts(sequence, name, settings, first)} |")


if __name__ == "__main__":
    main()
