"""An MP4 file, from packets as they are or from pictures encoded as H.264."""

import heapq
import io
import re
from fractions import Fraction
from pathlib import Path

import av
from av.video.frame import PictureType
from av.video.stream import VideoStream

from leeward.video.tap import Coding, Packet
from leeward_workers.recording.samples import Sample, Still, same_stream

MAX_SECONDS = 300.0
MAX_BYTES = 256 << 20
TICKS = 90_000  # in a second
X264 = {"preset": "superfast", "tune": "zerolatency", "crf": "24", "g": "30"}  # the least memory, no delay

_TIME_BASE = Fraction(1, TICKS)
_PARAMETER_SET = {"h264": re.compile(rb"\0\0\x01[\x27\x47\x67]"), "hevc": re.compile(rb"\0\0\x01\x42\x01")}


class Clip:
    """Begins with `first`, a keyframe, and takes samples until it is full or their stream changes."""

    def __init__(self, path: Path, first: Sample, turns: int) -> None:
        self.full = False
        self._first = first
        self._bytes = 0
        self._container = av.open(f"file:{path}", "w", format="mp4")
        self._stream = self._copied(first) if isinstance(first, Packet) else self._encoded(first)
        self._stream.time_base = _TIME_BASE
        if turns:
            self._stream.set_display_rotation(90 * turns)
        depth = first.coding.reorder_depth if isinstance(first, Packet) else 0
        self._undecoded = list(range(-depth, 0))
        self._last = -depth - 1

    def add(self, sample: Sample) -> None:
        elapsed = sample.time - self._first.time
        self.full |= elapsed > MAX_SECONDS or self._bytes > MAX_BYTES or not same_stream(self._first, sample)
        if self.full or elapsed < 0:  # a picture shown before the first keyframe needs an earlier one
            return
        # Cameras send no decoding times. They are the showing times in order, late by the reorder depth.
        shown = round(elapsed * TICKS)
        decoded = max(heapq.heappushpop(self._undecoded, shown), self._last + 1)
        step, self._last = decoded - self._last, decoded
        if isinstance(sample, Still):
            sample.picture.pts, sample.picture.time_base = decoded, _TIME_BASE
            sample.picture.pict_type = PictureType.NONE  # or each JPEG would become a keyframe
            packets = self._stream.encode(sample.picture)
        else:
            packet = av.Packet(sample.data)
            packet.stream, packet.time_base, packet.is_keyframe = self._stream, _TIME_BASE, sample.keyframe
            packets = [packet]
        for packet in packets:
            packet.pts, packet.dts, packet.duration = max(shown, decoded), decoded, step
            self._bytes += packet.size
            self._container.mux(packet)

    def close(self) -> None:
        self._container.close()

    def _encoded(self, first: Still) -> VideoStream:
        stream = self._container.add_stream("libx264", options=dict(X264))
        stream.width, stream.height, stream.pix_fmt = first.picture.width, first.picture.height, "yuv420p"
        stream.codec_context.thread_count, stream.codec_context.time_base = 1, _TIME_BASE
        stream.codec_context.colorspace = first.picture.colorspace
        return stream

    def _copied(self, first: Packet) -> VideoStream:
        coding = first.coding
        with av.open(io.BytesIO(), "w", format="mp4") as scratch:  # only a copied stream opens no encoder
            template = scratch.add_stream(coding.codec)
            assert isinstance(template, VideoStream)
            template.width, template.height = coding.size
            stream = self._container.add_stream_from_template(template, opaque=True)
        if not _describes_itself(first.data, coding):
            stream.codec_context.extradata = coding.extradata
        if coding.codec == "hevc":
            stream.codec_context.codec_tag = "hvc1"  # the only tag that Apple's players take
        return stream


def _describes_itself(keyframe: bytes, coding: Coding) -> bool:
    """A keyframe's own parameters are the present ones; those given on connecting may be out of date."""
    has_start_codes = not coding.extradata or coding.extradata.startswith(b"\0\0")
    return has_start_codes and _PARAMETER_SET[coding.codec].search(keyframe) is not None
