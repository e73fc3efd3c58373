"""CPU time and memory of each model beside OpenCV's subtractors, on one thread.

python -m benchmarks.speed FOOTAGE... [--sizes 320x240 ...] [--skip N] [--frames N] [--only NAME ...]
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.peers import PEERS, YARDSTICK, Peer
from leeward import create_model
from leeward.arrays import Picture
from leeward.models.base import Model
from leeward.models.catalogue import MODELS
from leeward.video.recorded import open_footage

Size = tuple[int, int]
Shot = tuple[Picture, float]

CONTENDERS: dict[str, Callable[[], Model[Any] | Peer]] = {
    **PEERS,
    **{name: partial(create_model, name) for name in MODELS},
    **{f"{name}, paper": partial(create_model, name, preset="paper") for name in ("covariance", "fccv")},
}
WARM_UP = 60  # frames that are not timed: kernels load, and models are past their start
TURN = 20  # frames; contenders take turns, so that other load on the machine falls on all alike


def shots(path: Path, size: Size, skip: int) -> Iterator[Shot]:
    with open_footage(path) as footage:
        for _, frame in islice(footage.frames, skip, None):
            yield np.asarray(cv2.resize(frame.picture(size[0]), size)), frame.time


def seconds(model: Model[Any] | Peer, turn: list[Shot]) -> float:
    start = time.process_time()
    for picture, moment in turn:
        model.apply(picture, moment)
    return time.process_time() - start


def state_bytes(name: str, turn: list[Shot]) -> int:
    """What a model holds between frames. OpenCV's own allocations cannot be seen this way."""
    tracemalloc.start()
    model = CONTENDERS[name]()
    seconds(model, turn)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held


def measure(stream: Iterator[Shot], names: list[str], frames: int) -> Iterator[str]:
    """A row of the table for each contender."""
    opening = list(islice(stream, WARM_UP))
    models = {name: CONTENDERS[name]() for name in names}
    for model in models.values():
        seconds(model, opening)
    totals, timed = dict.fromkeys(names, 0.0), 0
    while turn := list(islice(stream, min(TURN, frames - timed))):
        timed += len(turn)
        for name, model in models.items():
            totals[name] += seconds(model, turn)
    if not timed:
        raise SystemExit(f"the footage must have more than {WARM_UP} frames after those skipped")
    height, width = opening[0][0].shape[:2]
    for name, total in totals.items():
        first = seconds(CONTENDERS[name](), opening[:1])
        state = "-" if name in PEERS else f"{state_bytes(name, opening[:3]) / 1e6:.1f}"
        yield (
            f"| {width}x{height} | {name} | {total / timed * 1e3:.2f} | {total / totals[YARDSTICK]:.2f} "
            f"| {total / timed / (width * height) * 1e9:.1f} | {first * 1e3:.0f} | {state} |"
        )


def frame_size(text: str) -> Size:
    width, height = map(int, text.split("x"))
    return width, height


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("footage", type=Path, nargs="+", help="videos or image folders")
    parser.add_argument("--sizes", type=frame_size, nargs="+", default=[(320, 240), (640, 360), (1280, 720)])
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="frames to pass over at the start")
    parser.add_argument("--frames", type=int, default=400, metavar="N", help="the most frames to time")
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    names = list(dict.fromkeys([YARDSTICK, *args.only]))
    for path in args.footage:
        print(f"\n{path}\n")
        print(f"| size | model | ms a frame | of {YARDSTICK} | ns a pixel | first frame, ms | state, MB |")
        print("|---" * 7 + "|")
        for size in args.sizes:
            print(*measure(shots(path, size, args.skip), names, args.frames), sep="\n", flush=True)


if __name__ == "__main__":
    main()
