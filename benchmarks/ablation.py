"""What each part of the fused model contributes: its scores with one part switched off at a time.

python -m benchmarks.ablation DATA [--every N]
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import cv2

from leeward import create_model
from leeward.evaluation.masks import MaskTally, Scores
from leeward.evaluation.replay import enlarge
from leeward.evaluation.scoring import labelled_frames, summarise
from leeward.evaluation.sequence import Sequence
from leeward.models.fused.parameters import FusedParameters
from leeward.schema.detection import Detection

WHOLE = "nothing"
SWITCHES = [name for name, field in FusedParameters.model_fields.items() if field.annotation is bool]
VARIANTS: dict[str, dict[str, Any]] = {
    WHOLE: {},
    "covariance descriptor": {"covariance_weight": 0},
    "fuzzy colour histogram": {"fuzzy_colour_weight": 0},
    "both papers' descriptors": {"covariance_weight": 0, "fuzzy_colour_weight": 0},
    "mean colour": {"mean_colour_weight": 0},
    **{f"`{name}`": {name: False} for name in SWITCHES},
}


def ablate(sequence: Sequence) -> dict[str, Scores]:
    models = {name: create_model("fused", **parameters) for name, parameters in VARIANTS.items()}
    tallies = {name: MaskTally() for name in VARIANTS}
    width = Detection().width
    for _, frame, truth in labelled_frames(sequence):
        picture = frame.picture(width)
        masks = [model.apply(picture, frame.time) for model in models.values()]
        if truth is not None:
            for mask, tally in zip(masks, tallies.values(), strict=True):
                tally.add(enlarge(mask, frame.size), truth)
    return {name: tally.scores() for name, tally in tallies.items()}


def worst_hit(results: dict[str, dict[str, Scores]], variant: str) -> str:
    """The two sequences that lose most, each with the score that suffers."""
    signs = {"f": ("F", -1), "false_frames": ("false frames", 1), "found": ("found", -1)}
    losses = {}
    for sequence, scores in results.items():
        changes = []
        for key, (heading, sign) in signs.items():
            before, after = scores[WHOLE][key], scores[variant][key]
            if before is not None and after is not None and (key == "f" or scores[WHOLE]["frames"] != 1):
                changes.append((sign * (after - before), f"{sequence} {heading} {after - before:+.3f}"))
        losses[sequence] = max(changes, default=(0, ""))
    return ", ".join(text for loss, text in sorted(losses.values(), reverse=True)[:2] if loss > 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder of labelled sequences")
    parser.add_argument("--every", type=int, default=1, choices=range(1, 101), metavar="N")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    results = {}
    for labels in sorted(args.data.glob("**/groundtruth")):
        print(labels.parent, file=sys.stderr)
        results[labels.parent.resolve().name] = ablate(Sequence(labels.parent, args.every))
    if not results:
        parser.error("no sequence with a groundtruth folder there")
    print("| without | mean F | false frames | objects found | worst hit |\n|---|---|---|---|---|")
    for variant in VARIANTS:
        means = summarise([scores[variant] for scores in results.values()])
        cells = ("-" if means[key] is None else f"{means[key]:.3f}" for key in ("f", "false_frames", "found"))
        print(f"| {variant} | {' | '.join(cells)} | {worst_hit(results, variant)} |")


if __name__ == "__main__":
    main()
