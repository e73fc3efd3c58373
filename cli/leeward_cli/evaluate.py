"""`leeward evaluate`: scores against labelled sequences."""

import json
from pathlib import Path
from typing import Annotated

import typer

from leeward_cli.analysis_options import (
    EveryOption,
    ModelOption,
    SetOption,
    detection_settings,
    one_line_errors,
    warn,
)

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
    from rich.console import Console
    from rich.progress import track

    from leeward.evaluation.scoring import score_masks, score_pipeline, summarise
    from leeward.evaluation.sequence import Sequence

    with one_line_errors():
        settings = detection_settings(model, assignments)
        if masks and len(sequences) > 1:
            raise ValueError("--masks holds the masks of one sequence, but several were given")
        labelled = [Sequence(folder, every) for folder in sequences]
        console = Console(stderr=True)
        rows = [
            (sequence.name, score_masks(sequence, masks) if masks else score_pipeline(sequence, settings))
            for sequence in track(
                labelled, "Scoring", console=console, transient=True, disable=not console.is_terminal
            )
        ]
    warn([note for sequence in labelled for note in sequence.notes])
    overall = summarise([scores for _, scores in rows])
    if as_json:
        named = [{"sequence": name, **scores} for name, scores in rows]
        typer.echo(json.dumps({"sequences": named, "overall": overall}, indent=2))
    else:
        _print_table(rows, overall)


def _print_table(rows: list[tuple[str, dict[str, float | None]]], overall: dict[str, float | None]) -> None:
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
