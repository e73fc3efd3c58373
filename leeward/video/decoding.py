"""From an opened stream to frames, going on past damage."""

import time
from collections import deque
from collections.abc import Iterator

import av
from av.container import InputContainer
from av.stream import Discard, Disposition
from av.video.stream import VideoStream

from leeward.video.failure import NOT_VIDEO, SILENT, SourceFailure, explain
from leeward.video.frame import Frame
from leeward.video.tap import Coding, Packet, Tap
from leeward.video.timeline import Timeline

MAX_PIXELS = 4096 * 4096
MAX_SIDE = 8192
LONGEST_DISTRUST = 10.0  # seconds; a stream that is never free of damage is better watched than not
LONGEST_WAIT = 30.0  # seconds of packets that give no picture; longer than any camera's keyframe interval
TICKS = 1_000_000  # in a second, for the times that pass through the decoder

LIMITS = {"max_pixels": str(MAX_PIXELS * 17 // 16)}  # with room for the decoder's padding
"""Options that keep FFmpeg from allocating a larger picture."""

_COPIED_CODECS = ("h264", "hevc")
_FORMATS_WITHOUT_SHOW_TIMES = ("avi", "h264", "hevc")


def video_stream(container: InputContainer) -> VideoStream:
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        raise SourceFailure("the source has sound but no video" if container.streams.audio else NOT_VIDEO)
    if streams[0].codec_context is None:
        raise SourceFailure("the video is in a format that cannot be decoded")
    return streams[0]


def decode(container: InputContainer, tap: Tap, timeline: Timeline, stamped: bool = True) -> Iterator[Frame]:
    """The container's frames. If its packets are not `stamped`, they are timed as they arrive."""
    stream = video_stream(container)
    has_show_times = container.format.name not in _FORMATS_WITHOUT_SHOW_TIMES
    decoder = _Decoder(stream, has_show_times, tap)
    for other in container.streams:
        if other is not stream:
            other.discard = Discard.all  # or a playlist's every variant is downloaded
    tap.opened(stream.codec_context.name)
    tick = float(stream.time_base or 0)
    try:
        for packet in container.demux(stream):
            if not packet.size:
                continue
            ticks = packet.pts if has_show_times else packet.dts
            stamp = time.monotonic() if not stamped else None if ticks is None else ticks * tick
            yield from decoder.frames(packet, timeline.time(stamp, stream.codec_context.has_b_frames))
        yield from decoder.rest()
    except (av.ExitError, TimeoutError):
        raise SourceFailure(SILENT) from None
    except av.InvalidDataError:
        raise SourceFailure("the stream broke off or is too damaged to follow") from None
    except av.FFmpegError as error:
        raise SourceFailure(explain(error)) from None


class _Decoder:
    def __init__(self, stream: VideoStream, has_show_times: bool, tap: Tap) -> None:
        self._context = context = stream.codec_context
        context.thread_count = 1  # threads add delay and CPU, and hide damage
        context.options = LIMITS | {"flags": "output_corrupt"}  # or H.265 drops such frames unannounced
        self._check_size()
        self._tap = tap
        self._has_show_times = has_show_times
        self._unshown: deque[float] = deque()
        self._coding: Coding | None = None
        self._joined = False
        self._damaged_since: float | None = None
        self._mended_at: float | None = None
        self._last_picture = time.monotonic()

    def frames(self, packet: "av.Packet[VideoStream]", shown: float) -> list[Frame]:
        keyframe = packet.is_keyframe
        self._joined |= keyframe
        wanted = self._tap.decoding(shown, keyframe)
        pictures, damaged = [], not self._joined
        if self._joined and wanted:
            packet.pts, packet.dts = round(shown * TICKS), None
            if len(self._unshown) > self._context.reorder_depth:
                self._unshown.popleft()  # its picture was lost
            self._unshown.append(shown)
            try:
                pictures = self._context.decode(packet)
                damaged = packet.is_corrupt or any(picture.is_corrupt for picture in pictures)
            except av.FFmpegError:
                damaged = True
            if keyframe or damaged:
                self._note(shown, damaged)
        copy = Packet(bytes(packet), shown, keyframe, self._coding) if self._coding else None
        self._tap.decoded(copy, damaged)
        if pictures:
            self._last_picture = time.monotonic()
        elif time.monotonic() - self._last_picture > LONGEST_WAIT:
            raise SourceFailure("data arrives, but no picture can be decoded from it")
        return [self._frame(picture) for picture in pictures]

    def rest(self) -> list[Frame]:
        """The frames that were held back for reordering."""
        return [self._frame(picture) for picture in self._context.decode(None)]

    def _note(self, shown: float, damaged: bool) -> None:
        """Damage spreads from picture to picture until the next whole keyframe."""
        self._check_size()
        if damaged:
            self._mended_at = None
            if self._damaged_since is None:
                self._damaged_since = shown
        elif self._damaged_since is not None:
            self._mended_at = shown
        context = self._context
        if context.name in _COPIED_CODECS and (self._has_show_times or not context.has_b_frames):
            size = context.width, context.height
            self._coding = Coding(context.name, context.extradata, size, context.reorder_depth)

    def _frame(self, picture: av.VideoFrame) -> Frame:
        in_order = self._unshown.popleft() if self._unshown else None
        shown = (picture.pts or 0) / TICKS if self._has_show_times or in_order is None else in_order
        if self._mended_at is not None and shown >= self._mended_at - 1 / TICKS:
            self._damaged_since = self._mended_at = None
        since = self._damaged_since
        return Frame(picture, shown, since is not None and shown - since < LONGEST_DISTRUST)

    def _check_size(self) -> None:
        width, height = self._context.width, self._context.height
        if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
            raise SourceFailure(
                f"the pictures are too large at {width}x{height}: the limit is {MAX_PIXELS / 1e6:.1f} "
                f"million pixels and {MAX_SIDE} a side; use the camera's substream"
            )
