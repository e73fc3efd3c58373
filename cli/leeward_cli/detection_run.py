"""One run of `leeward detect`. Reading, analysis and writing each have a thread, one frame apart."""

import re
import signal
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

import cv2
import typer

from leeward.arrays import Picture
from leeward.evaluation.replay import repeatable_pipeline
from leeward.schema.address import Address
from leeward.schema.detection import Detection
from leeward.video.frame import Frame
from leeward.video.recorded import Footage, open_footage, open_stream
from leeward_cli.analysis_options import progress_bar, warn
from leeward_cli.outputs import Destinations, Outputs

Shrunk = tuple[int, Frame, Picture]

# Mistyped ones too, since "no such file" would repeat a password.
_URL = re.compile(r"^\s*[a-z]{2,}:/|^/dev/(video|v4l/)|:.*@|\?.*=", re.IGNORECASE)


def run(source: str, settings: Detection, to: Destinations, every: int, fps: float | None) -> bool:
    """Analyse the input, and return whether its end was reached."""
    began = time.perf_counter()
    cv2.setNumThreads(1)  # on pictures this small, OpenCV's pool costs more than it saves
    with ExitStack() as stack:
        footage, camera = _open(source, to, every, fps, stack)
        frames = _read_ahead(footage, settings.width, stack.enter_context(ThreadPoolExecutor(1)))
        number, frame, _ = first = next(frames)  # a bad input must fail before old outputs are replaced
        pipeline = repeatable_pipeline(settings, camera)
        outputs = Outputs(to, stack)
        stops = stack.enter_context(_stop_requests())
        bar = stack.enter_context(progress_bar())
        task = bar.add_task("Analysing", total=footage.expected)
        counts: Counter[str] = Counter()
        reason = "the run failed"
        try:
            for number, frame, picture in chain([first], frames):
                analysis = pipeline.process(picture, frame.time)
                outputs.write(number, frame, analysis)
                counts.update(["frames", *(message.type for message in analysis.messages)])
                bar.advance(task)
                if stops:
                    break
            reason = "interrupted" if stops else "the input ended"
        finally:
            outputs.tell(number, pipeline.finish(reason))
    warn(footage.notes + to.leftovers(counts["frames"]))
    typer.echo(
        f"{'Interrupted after' if stops else 'Analysed'} {_count(counts['frames'], 'frame')} "
        f"({frame.time:.1f} s of footage) in {time.perf_counter() - began:.1f} s: "
        f"{_count(counts['motion.started'], 'motion event')}, "
        f"{_count(counts['scene.changed'], 'scene change')}."
    )
    return not stops


def _open(
    source: str, to: Destinations, every: int, fps: float | None, stack: ExitStack
) -> tuple[Footage, str]:
    """The input, and the name that stands for it in messages."""
    if source.lower().startswith("file://"):
        source = unquote(source[len("file://") :])
    elif _URL.search(source) and not (Path(source).is_file() or Path(source).is_dir()):
        address = Address.parse(source)
        to.check(None)
        return stack.enter_context(open_stream(address, every, fps)), address.origin[1] or address.url
    path = Path(source)
    to.check(path)
    return stack.enter_context(open_footage(path, every, fps)), typer.format_filename(path.resolve().stem)


def _read_ahead(footage: Footage, width: int, reader: ThreadPoolExecutor) -> Iterator[Shrunk]:
    shrunk = ((number, frame, frame.picture(width)) for number, frame in footage.frames)
    coming = reader.submit(next, shrunk, None)
    while (current := coming.result()) is not None:
        coming = reader.submit(next, shrunk, None)
        yield current


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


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
