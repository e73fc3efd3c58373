"""Events on labelled footage beside MOG2 + clean-up with a plain area threshold, and what they cost.

python -m benchmarks.events DATA [--every N] [--only NAME ...]
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from time import thread_time

import cv2
import numpy as np

from benchmarks.peers import PEERS, YARDSTICK
from leeward.arrays import Mask, Picture
from leeward.evaluation.events import EventTally
from leeward.evaluation.masks import Scores
from leeward.evaluation.replay import repeatable_pipeline
from leeward.evaluation.scoring import labelled_frames
from leeward.evaluation.sequence import Sequence
from leeward.models.catalogue import DEFAULT_MODEL, MODELS
from leeward.motion.events import Events, random_event_id
from leeward.motion.pipeline import Analysis
from leeward.motion.tracks import Track
from leeward.motion.view import LEARNING, View
from leeward.schema.detection import Detection
from leeward.video.scenes import SCENES

SETTINGS = Detection()
ZONED = Detection.model_validate(
    {"zones": [{"name": str(n), "polygon": [(n / 4, 0), (n / 4 + 0.25, 0), (n / 4, 1)]} for n in range(4)]}
)
COLUMNS = ("false_events", "covered", "lingering", "open")


class AreaThreshold:
    """Any blob of the least area is motion, with Leeward's start-up pause and cooldown."""

    def __init__(self) -> None:
        self._peer = PEERS[YARDSTICK]()
        self._events = Events("sequence", random_event_id, SETTINGS.cooldown)

    def process(self, picture: Picture, time: float) -> Analysis:
        mask, events, learning = self._peer.apply(picture), self._events, time < LEARNING
        height, width = mask.shape
        tracks = tuple(
            Track(0, (x / width, y / height, (x + w) / width, (y + h) / height), area / mask.size, (), ())
            for x, y, w, h, area in np.asarray(cv2.connectedComponentsWithStats(mask)[2])[1:].tolist()
            if area >= SETTINGS.min_area * mask.size and not learning
        )
        return Analysis(mask, tracks, events.update(tracks, time), events.id, (), events.best, learning)


def contender(name: str) -> Callable[[Picture, float], Analysis]:
    if name == YARDSTICK:
        return AreaThreshold().process
    return repeatable_pipeline(Detection.model_validate({"model": name}), "sequence").process


def costs(frames: list[tuple[Picture, Mask, float]]) -> list[float]:
    """Milliseconds of CPU for all that follows the model, in each frame, with four zones."""
    view = View(frames[0][0], frames[0][2], ZONED, iter(range(1, sys.maxsize)))
    events, taken = Events("sequence", random_event_id, ZONED.cooldown), []
    for picture, mask, time in frames:
        start = thread_time()
        events.update(view.study(picture, mask, time).tracks, time)
        taken.append(1000 * (thread_time() - start))
    return taken


def compare(sequence: Sequence, names: list[str]) -> tuple[list[Scores], list[float]]:
    """Each contender's scores and share of frames with an `open` event, and the costs on the first one's masks."""
    contenders = [(contender(name), EventTally()) for name in names]
    frames, opens = [], []
    for number, frame, truth in labelled_frames(sequence):
        picture = frame.picture(SETTINGS.width)
        analyses = [process(picture, frame.time) for process, _ in contenders]
        for (_, tally), analysis in zip(contenders, analyses, strict=True):
            tally.add(number, frame.time, analysis, truth)
        opens.append([analysis.event_id is not None for analysis in analyses])
        frames.append((picture, analyses[0].mask, frame.time))
    shares = zip(contenders, np.mean(opens, axis=0).tolist(), strict=True)
    return [tally.scores() | {"open": share} for (_, tally), share in shares], costs(frames)


def noise_costs(density: float) -> list[float]:
    rng = np.random.default_rng(0)
    backdrop = np.full((202, 360, 3), 128, np.uint8)
    frames = [(backdrop, np.zeros((202, 360), np.uint8), n / 10) for n in range(30)]
    for number in range(30, 130):
        mask = np.where(rng.random((202, 360)) < density, 255, 0).astype(np.uint8)
        noise = rng.integers(0, 256, backdrop.shape, np.uint8)
        frames.append((np.where(mask[..., None], noise, backdrop), mask, number / 10))
    return costs(frames)[30:]


def scene_cost(name: str) -> float:
    """Milliseconds of CPU a frame for the default pipeline, model included, in 30 s of a demo scene."""
    scene, process = SCENES[name](size=(360, 202)), contender(DEFAULT_MODEL)
    pictures = [scene.render(number / 10) for number in range(300)]
    start = thread_time()
    for number, picture in enumerate(pictures):
        process(picture, number / 10)
    return 1000 * (thread_time() - start) / len(pictures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+", help="a folder of sequences, or the sequences")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="analyse frames 1, 1+N, ...")
    parser.add_argument("--only", nargs="+", choices=[*MODELS, YARDSTICK], default=[DEFAULT_MODEL, YARDSTICK])
    args = parser.parse_args()
    folders = [labels.parent for data in args.data for labels in sorted(data.glob("**/groundtruth"))]
    if not folders or args.every < 1:
        parser.error("give a folder with labelled sequences in it, and an --every of 1 or more")
    cv2.setNumThreads(1)
    noise = {density: noise_costs(density) for density in (0.5, 0.1, 0.15, 0.2, 0.5, 1.0)}  # 0.5 warms up
    headings = [f"{name}: {' / '.join(COLUMNS)}" for name in args.only]
    print("| sequence |", *(f"{heading} |" for heading in headings), "ms a frame |")
    print("| --- " * (len(headings) + 2) + "|")
    everything = []
    for folder in folders:
        sequence = Sequence(folder, args.every)
        if not sequence.scored:
            continue
        results, taken = compare(sequence, args.only)
        cells = [" / ".join("-" if s[key] is None else f"{s[key]:.3g}" for key in COLUMNS) for s in results]
        print(f"| {sequence.name} |", *(f"{cell} |" for cell in cells), f"{mean(taken):.3f} |")
        everything += taken
    print(f"\nms a frame after the model: median {median(everything):.3f}, mean {mean(everything):.3f}")
    print(f"on noise, at its worst density: mean {max(map(mean, noise.values())):.3f}")
    day, night = (min(scene_cost(name) for _ in range(3)) for name in ("garden", "night"))
    print(f"ms a frame with the model: {day:.3f} by day, {night:.3f} on a noisy, rainy night")


if __name__ == "__main__":
    main()
