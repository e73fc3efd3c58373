"""file://: a video in the media folder, looped."""

from collections.abc import Generator, Iterator
from pathlib import Path

import av
from av.container import InputContainer

from leeward.schema.address import Address
from leeward.video.decoding import LIMITS, decode, video_stream
from leeward.video.failure import SourceFailure
from leeward.video.frame import Frame
from leeward.video.tap import Tap
from leeward.video.timeline import Timeline, paced

FORMATS = "mov,matroska,avi,mpegts,mpeg,flv,live_flv,asf,ogg,nut,dhav,ivf,yuv4mpegpipe,h264,hevc,mjpeg,mpjpeg"
"""Formats that hold their own pictures. A playlist could name any file or host."""


def frames(address: Address, media_dir: Path | None, tap: Tap) -> Generator[Frame, None, None]:
    yield from paced(_looped(address, media_dir, tap), tap.wait)


def _looped(address: Address, media_dir: Path | None, tap: Tap) -> Iterator[Frame]:
    timeline = Timeline()
    while True:
        played = False
        with _open(address, media_dir) as container:
            timeline.interval = 1 / float(video_stream(container).guessed_rate or 25)
            timeline.splice()
            for frame in decode(container, tap, timeline):
                played = True
                yield frame
        if not played:
            raise SourceFailure("the file holds no picture that can be decoded")


def _open(address: Address, media_dir: Path | None) -> InputContainer:
    options = LIMITS | {"protocol_whitelist": "file", "format_whitelist": FORMATS}
    try:
        path = address.media_file(media_dir)  # anew for each loop, since a link may have been changed
        return av.open(f"file:{path}", container_options=options, metadata_errors="replace")
    except PermissionError:
        raise SourceFailure("the worker is not permitted to read the file") from None
    except av.FFmpegError:
        raise SourceFailure("the file is not a video in a supported format, or is cut short") from None
    except ValueError as error:
        raise SourceFailure(str(error)) from None
