"""Live sources, and the table from a URL's scheme to the one that reads it."""

from collections.abc import Callable, Generator
from pathlib import Path

from leeward.schema.address import Address
from leeward.video.frame import Frame
from leeward.video.sources import demo, file, http, rtsp, webcam
from leeward.video.tap import Tap

Source = Callable[[Address, Path | None, Tap], Generator[Frame, None, None]]

SOURCES: dict[str, Source] = {
    "rtsp": rtsp.frames,
    "rtsps": rtsp.frames,
    "http": http.frames,
    "https": http.frames,
    "webcam": webcam.frames,
    "file": file.frames,
    "demo": demo.frames,
}


def open_source(
    address: Address, media_dir: Path | None, tap: Tap | None = None
) -> Generator[Frame, None, None]:
    """Every frame of a source, until its sender ends it. Files and demo scenes never end.

    It connects at the first `next`, and raises SourceFailure. Close it on the thread that reads it.
    """
    return SOURCES[address.scheme](address, media_dir, tap or Tap())
