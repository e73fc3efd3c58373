"""Footage that is read once, frame by numbered frame: a video file, a folder of images or a stream."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from leeward.schema.address import Address
from leeward.video.decoding import video_stream
from leeward.video.frame import Frame
from leeward.video.images import number_images, read_image
from leeward.video.sources import open_source
from leeward.video.timeline import Timeline

UNTIMED_FPS = 25.0
LONGEST_GAP = (
    7 * 86400.0
)  # seconds; a time-lapse may pause this long, but a longer step is a faulty timestamp
SHORTFALL = 1.0  # seconds by which a whole file may end before its stated length

Numbered = Generator[tuple[int, Frame], None, None]


@dataclass(frozen=True)
class Footage:
    frames: Iterator[tuple[int, Frame]]
    """The frames to analyse, with their numbers. Times rise, and are 0 at the input's first frame."""
    expected: int | None = None
    """How many frames to expect, if that is known. It may be an estimate."""
    notes: list[str] = field(default_factory=list)
    """What was wrong with the input and has been passed over. It grows as frames are read."""


@contextmanager
def open_footage(path: Path, every: int = 1, fps: float | None = None) -> Iterator[Footage]:
    """Frames 1, 1 + `every`, ... of a video or an image folder. `fps` replaces the input's own timing.

    Raises ValueError or OSError if there is nothing to read.
    """
    notes: list[str] = []
    if path.is_dir():
        images = _chosen_images(number_images(path, notes), every, fps or UNTIMED_FPS)
        yield Footage(_read_images(images, path, notes), len(images), notes)
        return
    with _open_video(path) as container:
        stream = _video_stream(container, path)
        expected = stream.frames or round((container.duration or 0) / av.time_base * _rate(stream))
        with closing(_read_video(stream, path, every, fps, notes)) as frames:
            yield Footage(frames, -(-expected // every) or None, notes)


@contextmanager
def open_stream(address: Address, every: int = 1, fps: float | None = None) -> Iterator[Footage]:
    """Likewise for a camera's source, until its sender ends it."""
    notes: list[str] = []
    with closing(open_source(address, None)) as frames:
        yield Footage(_read_stream(frames, every, fps, notes), None, notes)


def _read_stream(frames: Iterator[Frame], every: int, fps: float | None, notes: list[str]) -> Numbered:
    start = None
    for number, frame in enumerate(frames, 1):
        if frame.damaged:
            notes[:] = [f"damaged frames were left out, as for a live camera; the last was frame {number}"]
        elif (number - 1) % every == 0:
            time = (number - 1) / fps if fps else frame.time
            start = time if start is None else start
            yield number, Frame(frame.decoded, time - start)
    if start is None:
        raise ValueError("the stream ended before its first whole frame")


def _chosen_images(images: dict[int, Path], every: int, fps: float) -> list[tuple[int, float, Path]]:
    """Each one's number, time and path. Numbers that count in tens, say, are thinned by position."""
    counts_frames = any(later - earlier == 1 for earlier, later in pairwise(images))
    return [
        (number, index / fps, path)
        for index, (number, path) in enumerate(images.items())
        if (number - 1 if counts_frames else index) % every == 0
    ]


def _read_images(images: list[tuple[int, float, Path]], folder: Path, notes: list[str]) -> Numbered:
    unreadable = 0
    for number, time, path in images:
        try:
            picture = read_image(path)
        except ValueError as error:
            notes.append(f"{error}, and is left out")
            unreadable += 1
        else:
            # A padded copy: the scaler reads past the end of a bare array.
            yield number, Frame(av.VideoFrame.from_ndarray(picture, "bgr24"), time)
    if unreadable == len(images):
        raise ValueError(f"{folder} holds no readable image among the frames to analyse")


def _open_video(path: Path) -> InputContainer:
    path.open("rb").close()  # the system's own words for a missing or forbidden file
    try:
        return av.open(f"file:{path}", options={"protocol_whitelist": "file"}, metadata_errors="replace")
    except av.FFmpegError as error:
        raise ValueError(f"{path} is not a video, or is cut short or damaged: {error.strerror}") from None


def _video_stream(container: InputContainer, path: Path) -> VideoStream:
    if container.format.name == "tty":  # FFmpeg would play it as a terminal
        raise ValueError(f"{path} is text, not a video")
    try:
        return video_stream(container)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _read_video(stream: VideoStream, path: Path, every: int, fps: float | None, notes: list[str]) -> Numbered:
    timeline = Timeline(1 / (fps or _rate(stream)), LONGEST_GAP)
    number, intact = 0, True
    for decoded in _decode(stream):
        if intact and (decoded is None or decoded.is_corrupt):
            intact = False
            notes.append(f"{path} is damaged or cut short near frame {number + 1}; lost frames get no number")
        if decoded is not None:
            number += 1
            time = timeline.time(None if fps else _stamp(decoded, stream))
            if (number - 1) % every == 0:
                yield number, Frame(decoded, time)
    if not number:
        raise ValueError(f"{path} holds no frame that can be decoded")


def _decode(stream: VideoStream) -> Iterator[av.VideoFrame | None]:
    """Every frame that can be had, and None wherever something was lost."""
    container = stream.container
    assert isinstance(container, InputContainer)
    stream.codec_context.thread_count = 1  # threads would conceal damage differently in each run
    reached = 0.0
    try:
        for packet in container.demux():  # sound too, since the file's stated length may be the sound's
            if (stamp := packet.pts or packet.dts) is not None and packet.time_base:
                reached = max(reached, float((stamp + (packet.duration or 0)) * packet.time_base))
            if packet.stream is stream:
                yield from _decode_packet(stream, packet)
    except av.FFmpegError:
        yield None
        yield from _decode_packet(stream, None)
    if reached and reached < (container.duration or 0) / av.time_base - SHORTFALL:
        yield None


def _decode_packet(stream: VideoStream, packet: "av.Packet[Any] | None") -> Iterator[av.VideoFrame | None]:
    if packet is not None and packet.is_corrupt:
        yield None
    try:
        yield from stream.decode(packet)
    except av.FFmpegError:
        yield None


def _stamp(decoded: av.VideoFrame, stream: VideoStream) -> float | None:
    """AVI records only when a frame is decoded; with B-frames, FFmpeg's guess at the rest is out of order."""
    ticks = decoded.dts if stream.container.format.name == "avi" else decoded.pts
    return None if ticks is None or not stream.time_base else float(ticks * stream.time_base)


def _rate(stream: VideoStream) -> float:
    return float(stream.guessed_rate or UNTIMED_FPS)
