"""webcam://N and its device paths, through Video4Linux."""

import errno
from collections.abc import Generator
from pathlib import Path

import av

from leeward.schema.address import Address
from leeward.video.decoding import decode
from leeward.video.failure import SourceFailure
from leeward.video.frame import Frame
from leeward.video.tap import Tap
from leeward.video.timeline import Timeline

FORMAT = "v4l2"

_FAILURES = {
    errno.ENOENT: "there is no such webcam; check that it is plugged in",
    errno.EACCES: "the worker is not permitted to use the webcam; add its user to the group video",
    errno.EBUSY: "another program is using the webcam",
}


def frames(address: Address, media_dir: Path | None, tap: Tap) -> Generator[Frame, None, None]:
    if not any(FORMAT in name for name in av.formats_available):
        raise SourceFailure("webcams work only on Linux")
    try:
        container = av.open(address.target, format=FORMAT)
    except av.FFmpegError as error:
        words = _FAILURES.get(error.errno or 0, f"the device gives no video: {error.strerror}")
        raise SourceFailure(words) from None
    with container:
        yield from decode(container, tap, Timeline())
