"""One run of `leeward detect`: from opening the input to the summary."""

import signal
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from leeward.evaluation.replay import repeatable_pipeline
from leeward.schema.detection import Detection
from leeward.video.frame import Frame
from leeward.video.recorded import Footage, open_footage
from leeward_cli.outputs import Destinations, Outputs


def run(source: str, settings: Detection, to: Destinations, every: int, fps: float | None) -> bool:
    """Analyse the input, and return whether its end was reached."""
    began = time.perf_counter()
    with ExitStack() as stack:
        path = Path(source)
        to.check(path)
        footage = stack.enter_context(open_footage(path, every, fps))
        pipeline = repeatable_pipeline(settings, typer.format_filename(path.resolve().stem))
        number, frame = first = next(footage.frames)  # a bad input must fail before old outputs are replaced
        outputs = Outputs(to, stack)
        stops = stack.enter_context(_stop_requests())
        counts: Counter[str] = Counter()
        reason = "the input failed"
        try:
            for number, frame in stack.enter_context(_progress(chain([first], footage.frames), footage)):
                analysis = pipeline.process(frame.picture(settings.width), frame.time)
                outputs.write(number, frame, analysis)
                counts.update(["frames", *(message.type for message in analysis.messages)])
                if stops:
                    break
            reason = "interrupted" if stops else "the input ended"
        finally:
            outputs.tell(number, pipeline.finish(reason))
    for note in footage.notes:
        typer.echo(f"Warning: {typer.format_filename(note)}", err=True)
    elapsed = time.perf_counter() - began
    typer.echo(
        f"{'Interrupted after' if stops else 'Analysed'} {_count(counts['frames'], 'frame')} "
        f"({frame.time:.1f} s of footage) in {elapsed:.1f} s: "
        f"{_count(counts['motion.started'], 'motion event')}, "
        f"{_count(counts['scene.changed'], 'scene change')}."
    )
    return not stops


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def _progress(frames: Iterable[tuple[int, Frame]], footage: Footage) -> Iterator[Iterable[tuple[int, Frame]]]:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
    ) as progress:
        yield progress.track(frames, footage.expected, description="Analysing")


@contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """Collects Ctrl-C and SIGTERM, so that the run stops between frames. A second one stops it at once."""
    received: list[int] = []

    def receive(number: int, _: object) -> None:
        if received:
            raise KeyboardInterrupt
        received.append(number)

    earlier = {number: signal.signal(number, receive) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield received
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
