"""`leeward evaluate`: scores against labelled sequences."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leeward_cli.analysis_options import (
    EveryOption,
    ModelOption,
    SetOption,
    detection_settings,
    progress_bar,
    warn,
)
from leeward_cli.errors import one_line_errors

if TYPE_CHECKING:
    from leeward.evaluation.masks import Scores
    from leeward.evaluation.sequence import Sequence
    from leeward.schema.detection import Detection

HEADINGS = {
    "frames": "frames",
    "f": "F",
    "false_frames": "false\nframes",
    "found": "objects\nfound",
    "events": "events",
    "false_events": "false\nevents",
    "missed_objects": "missed\nobjects",
}


def evaluate(
    sequences: Annotated[
        list[Path],
        typer.Argument(
            metavar="SEQUENCE...", help="Folders with video.mp4 or input/, groundtruth/ and temporalROI.txt."
        ),
    ],
    model: ModelOption = "fused",
    every: EveryOption = 1,
    assignments: SetOption = None,
    masks: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Score these masks of one sequence; run no model.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every score as JSON.")] = False,
) -> None:
    """Score masks and events against labelled sequences."""
    import cv2

    from leeward.evaluation.scoring import score_masks, summarise
    from leeward.evaluation.sequence import Sequence

    cv2.setNumThreads(1)  # on pictures this small, OpenCV's pool costs more than it saves
    with one_line_errors():
        settings = detection_settings(model, assignments)
        if masks and len(sequences) > 1:
            raise ValueError("--masks holds the masks of one sequence, but several were given")
        labelled = [Sequence(folder, every) for folder in sequences]
        rows = [
            (
                sequence.name,
                score_masks(sequence, masks) if masks else _score_with_progress(sequence, settings),
            )
            for sequence in labelled
        ]
    warn([note for sequence in labelled for note in sequence.notes])
    overall = summarise([scores for _, scores in rows])
    if as_json:
        named = [{"sequence": name, **scores} for name, scores in rows]
        typer.echo(json.dumps({"sequences": named, "overall": overall}, indent=2))
    else:
        _print_table(rows, overall)


def _score_with_progress(sequence: "Sequence", settings: "Detection") -> "Scores":
    from rich.markup import escape

    from leeward.evaluation.scoring import score_pipeline

    with progress_bar() as bar:
        task = bar.add_task(
            escape(typer.format_filename(sequence.name)), total=max(sequence.scored, default=0)
        )
        return score_pipeline(sequence, settings, lambda number: bar.update(task, completed=number))


def _print_table(rows: list[tuple[str, "Scores"]], overall: "Scores") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    keys = [key for key in HEADINGS if key in overall]
    table = Table(box=box.SIMPLE, show_footer=len(rows) > 1, show_edge=False, padding=0)
    table.add_column("sequence", "overall", overflow="fold")
    for key in keys:
        table.add_column(HEADINGS[key], _cell(overall[key]), justify="right", no_wrap=True)
    for name, scores in rows:
        table.add_row(Text(typer.format_filename(name)), *(_cell(scores[key]) for key in keys))
    Console().print(table)


def _cell(score: float | None) -> str:
    if score is None:
        return "-"
    return f"{score:.4f}" if isinstance(score, float) else str(score)
