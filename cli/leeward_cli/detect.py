"""`leeward detect`: the pipeline over a video file, an image folder or a URL."""

from pathlib import Path
from typing import Annotated

import typer

from leeward_cli.analysis_options import (
    EveryOption,
    ModelOption,
    SetOption,
    detection_settings,
)
from leeward_cli.errors import one_line_errors

INTERRUPTED = 130  # the shell's status for Ctrl-C
SLOWEST, FASTEST = 0.0001, 10_000  # frames a second


def detect(
    source: Annotated[str, typer.Argument(metavar="INPUT", help="A video file, an image folder or a URL.")],
    model: ModelOption = "fused",
    masks: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each mask here, as bin000001.png and so on.")
    ] = None,
    events: Annotated[Path | None, typer.Option(metavar="FILE", help="Write events as JSON Lines.")] = None,
    video: Annotated[
        Path | None, typer.Option(metavar="OUT.mp4", help="Write each frame beside its mask.")
    ] = None,
    every: EveryOption = 1,
    fps: Annotated[
        float | None,
        typer.Option(
            metavar="RATE",
            help="Frames a second, in place of a file's timestamps or an image folder's 25.",
        ),
    ] = None,
    assignments: SetOption = None,
) -> None:
    """Find motion in a video file, an image folder or a stream."""
    from leeward_cli.detection_run import run
    from leeward_cli.outputs import Destinations

    with one_line_errors():
        if not source:
            raise ValueError("INPUT is empty; name a video file, an image folder or a URL")
        if fps is not None and not SLOWEST <= fps <= FASTEST:
            raise ValueError(f"--fps must be from {SLOWEST} to {FASTEST}, not {fps}")
        settings = detection_settings(model, assignments)
        completed = run(source, settings, Destinations(masks, events, video), every, fps)
    if not completed:
        raise typer.Exit(INTERRUPTED)
