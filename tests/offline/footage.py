"""Inputs for `detect` and `evaluate`, and readers of their outputs."""

import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

from tests.support.processes import program
from tests.support.rtsp import WALKER, walk, write_footage

LEEWARD = Path(sys.executable).with_name("leeward")


def ffmpeg(*words):
    """Runs ffmpeg, and gives the last word: the output's path."""
    subprocess.run([program("ffmpeg"), "-v", "error", "-y", *map(str, words)], check=True)
    return words[-1]


def write_images(folder, names, picture=None):
    folder.mkdir(exist_ok=True)
    picture = np.full((24, 32, 3), 90, np.uint8) if picture is None else picture
    for name in names:
        cv2.imencode(Path(name).suffix.lower(), picture)[1].tofile(folder / name)
    return folder


def write_sequence(folder, size=(480, 270)):
    """80 frames, wider than the analysis, labelled from frame 31. A block crosses in frames 42 to 70."""
    (folder / "groundtruth").mkdir(parents=True)
    write_footage(folder / "video.mp4", lambda time: walk(time, size), seconds=8)
    for number in range(31, 81):
        label = cv2.inRange(walk((number - 1) / 10, size), WALKER, WALKER)
        cv2.imwrite(folder / "groundtruth" / f"gt{number:06d}.png", label)
    (folder / "temporalROI.txt").write_text("31 80\n")
    return folder


def read_events(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def read_masks(folder):
    paths = sorted(Path(folder).iterdir())
    return {int(path.stem.removeprefix("bin")): cv2.imread(path, cv2.IMREAD_UNCHANGED) for path in paths}
