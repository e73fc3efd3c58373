"""The scores of whole sequences, and their summary."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import cv2

from leeward.evaluation.events import EventTally
from leeward.evaluation.masks import MaskTally, Scores, share
from leeward.evaluation.replay import enlarge, mask_name, repeatable_pipeline
from leeward.evaluation.sequence import Sequence, Truth
from leeward.schema.detection import Detection
from leeward.video.frame import Frame
from leeward.video.images import read_image
from leeward.video.recorded import open_footage

FEWEST_FRAMES = 20  # scored frames; a share of fewer is too coarse to average
SHARES_OF_FRAMES = ("false_frames", "found", "covered", "lingering")


def labelled_frames(sequence: Sequence) -> Iterator[tuple[int, Frame, Truth | None]]:
    """Each frame to analyse, up to the last that is scored, with its number and any labels."""
    waiting = set(sequence.scored)
    with open_footage(sequence.footage, sequence.every) as footage:
        sequence.notes = footage.notes
        for number, frame in footage.frames:
            if not waiting:
                return
            yield (
                number,
                frame,
                sequence.truth(number, frame.size) if number in waiting else None,
            )
            waiting.discard(number)
    if waiting:
        raise ValueError(f"frame {min(waiting)} is labelled, but is missing or damaged in {sequence.footage}")


def score_pipeline(
    sequence: Sequence, settings: Detection, reached: Callable[[int], None] = lambda number: None
) -> Scores:
    """The scores of the masks and events that `leeward detect` gives. `reached` hears of each frame."""
    pipeline, masks, events = repeatable_pipeline(settings, "sequence"), MaskTally(), EventTally()
    for number, frame, truth in labelled_frames(sequence):
        analysis = pipeline.process(frame.picture(settings.width), frame.time)
        reached(number)
        events.add(number, frame.time, analysis, truth)
        if truth is not None:
            masks.add(enlarge(analysis.mask, frame.size), truth)
    return masks.scores() | events.scores()


def score_masks(sequence: Sequence, folder: Path) -> Scores:
    """The scores of mask files, whatever program wrote them."""
    masks = MaskTally()
    for number in sorted(sequence.scored):
        mask = read_image(folder / mask_name(number), cv2.IMREAD_GRAYSCALE)
        masks.add(mask, sequence.truth(number, (mask.shape[1], mask.shape[0])))
    return masks.scores()


def summarise(sequences: Collection[Scores]) -> Scores:
    """Shares are averaged, each sequence weighing the same, and counts are summed."""
    long_enough = [scores for scores in sequences if (scores["frames"] or 0) >= FEWEST_FRAMES]
    summary: Scores = {}
    for key in next(iter(sequences)):
        counted = long_enough if key in SHARES_OF_FRAMES else sequences
        values = [value for scores in counted if (value := scores[key]) is not None]
        summary[key] = share(sum(values), len(values)) if key in ("f", *SHARES_OF_FRAMES) else sum(values)
    return summary
