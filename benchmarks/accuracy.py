"""Accuracy of Leeward's models and OpenCV's subtractors over a folder of labelled sequences.

python -m benchmarks.accuracy DATA [--every N] [--only NAME ...] [--json]
"""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

import cv2

from benchmarks.peers import PEERS
from leeward.arrays import Mask, Picture
from leeward.evaluation.masks import MaskTally, Scores
from leeward.evaluation.replay import enlarge, repeatable_pipeline
from leeward.evaluation.scoring import labelled_frames, summarise
from leeward.evaluation.sequence import Sequence
from leeward.models.catalogue import MODELS
from leeward.schema.detection import Detection

CONTENDERS = [*MODELS, *PEERS]
MEANS = {"f": "mean F", "false_frames": "false frames", "found": "objects found"}


def segmenter(name: str) -> Callable[[Picture, float], Mask]:
    if name in PEERS:
        return PEERS[name]().apply
    pipeline = repeatable_pipeline(Detection.model_validate({"model": name}), "sequence")
    return lambda picture, time: pipeline.process(picture, time).mask


def compare(sequence: Sequence, names: list[str]) -> dict[str, Scores]:
    """Every contender sees the same pictures, at the default width, decoded once."""
    cv2.setRNGSeed(0)  # KNN draws from OpenCV's generator
    width = Detection().width
    contenders = {name: (segmenter(name), MaskTally()) for name in names}
    for _, frame, truth in labelled_frames(sequence):
        picture = frame.picture(width)
        for segment, tally in contenders.values():
            mask = segment(picture, frame.time)
            if truth is not None:
                tally.add(enlarge(mask, frame.size), truth)
    return {name: tally.scores() for name, (_, tally) in contenders.items()}


def markdown(results: dict[str, dict[str, Scores]], overall: dict[str, Scores]) -> str:
    def row(heading: str, scores: dict[str, Scores], key: str) -> list[str]:
        return [heading, *("-" if each[key] is None else f"{each[key]:.3f}" for each in scores.values())]

    rows = [
        ["F", *overall],
        ["---"] * (1 + len(overall)),
        *(row(sequence, scores, "f") for sequence, scores in results.items()),
        *(row(f"**{heading}**", overall, key) for key, heading in MEANS.items()),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+", help="a folder of sequences, or the sequences")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="analyse frames 1, 1+N, ...")
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=CONTENDERS)
    parser.add_argument("--json", action="store_true", help="print every score of every sequence")
    args = parser.parse_args()
    folders = [labels.parent for data in args.data for labels in sorted(data.glob("**/groundtruth"))]
    if not folders or args.every < 1:
        parser.error(
            "--every must be 1 or more" if folders else "no sequence with a groundtruth folder there"
        )
    cv2.setNumThreads(1)
    results = {}
    for folder in folders:
        print(folder, file=sys.stderr)
        results[folder.resolve().name] = compare(Sequence(folder, args.every), args.only)
    overall = {name: summarise([scores[name] for scores in results.values()]) for name in args.only}
    print(json.dumps({"sequences": results, "overall": overall}) if args.json else markdown(results, overall))


if __name__ == "__main__":
    main()
