"""http:// and https://: MJPEG, HLS, or a video stream or file."""

from collections.abc import Generator
from pathlib import Path

from leeward.schema.address import Address
from leeward.video.decoding import decode
from leeward.video.frame import Frame
from leeward.video.sources.file import FORMATS
from leeward.video.sources.network import connect
from leeward.video.tap import Tap
from leeward.video.timeline import Timeline, paced

READ_TIMEOUT = 12.0  # seconds; HLS is silent for the length of a segment
CATCH_UP = 1.02  # of real time, so that a sender with a fast clock cannot get ahead
UNSTAMPED_FORMATS = ("mpjpeg", "mjpeg", "h264", "hevc")

OPTIONS = {
    "protocol_whitelist": "http,https,tcp,tls,crypto",
    "format_whitelist": f"{FORMATS},hls,aac,mp3,ac3,eac3,webvtt",  # a playlist opens its sound and titles too
    "analyzeduration": "500000",  # microseconds
    "fpsprobesize": "0",
}


def frames(address: Address, media_dir: Path | None, tap: Tap) -> Generator[Frame, None, None]:
    with connect(address, OPTIONS, READ_TIMEOUT) as container:
        if container.format.name in UNSTAMPED_FORMATS:
            yield from decode(container, tap, Timeline(), stamped=False)
        else:  # it may come a segment at a time, or all at once
            yield from paced(decode(container, tap, Timeline()), tap.wait, CATCH_UP)
