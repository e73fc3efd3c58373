"""Footage on disk, read once from its first frame to its last: a video file or a folder of images."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from leeward.video.frame import Frame
from leeward.video.images import number_images, read_image

UNTIMED_FPS = 25.0
REORDERING = 1.0  # seconds; a timestamp further back than this means that the clock was set
LONGEST_GAP = 7 * 86400.0  # seconds; likewise for one further ahead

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
        rate = float(stream.guessed_rate or UNTIMED_FPS)
        expected = stream.frames or round((container.duration or 0) / av.time_base * rate)
        with closing(_read_video(stream, path, every, fps, notes)) as frames:
            yield Footage(frames, -(-expected // every) or None, notes)


def _chosen_images(images: dict[int, Path], every: int, fps: float) -> list[tuple[int, float, Path]]:
    """Each one's number, time and path. Numbers that count in tens, say, are thinned by position."""
    counts_frames = any(later - earlier == 1 for earlier, later in pairwise(images))
    return [
        (number, index / fps, path)
        for index, (number, path) in enumerate(images.items())
        if (number - 1 if counts_frames else index) % every == 0
    ]


def _read_images(images: list[tuple[int, float, Path]], folder: Path, notes: list[str]) -> Numbered:
    unreadable = []
    for number, time, path in images:
        try:
            picture = read_image(path)
        except ValueError:
            unreadable.append(path.name)
            continue
        yield number, Frame(av.VideoFrame.from_numpy_buffer(picture, "bgr24"), time)
    if len(unreadable) == len(images):
        raise ValueError(f"{folder} holds no readable image among the frames to analyse")
    if unreadable:
        notes.append(f"left out {len(unreadable)} damaged image(s), such as {unreadable[0]}")


def _open_video(path: Path) -> InputContainer:
    path.open("rb").close()  # the system's own words for a missing or forbidden file
    try:
        return av.open(f"file:{path}", options={"protocol_whitelist": "file"}, metadata_errors="replace")
    except av.FFmpegError as error:
        raise ValueError(f"{path} is not a video, or is cut short or damaged: {error.strerror}") from None


def _video_stream(container: InputContainer, path: Path) -> VideoStream:
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams or container.format.name == "tty":  # FFmpeg would play a text file as a terminal
        raise ValueError(f"{path} holds no video" + (", only sound" if container.streams.audio else ""))
    if streams[0].codec_context is None:
        raise ValueError(f"{path} holds video in a format that cannot be decoded")
    return streams[0]


def _read_video(stream: VideoStream, path: Path, every: int, fps: float | None, notes: list[str]) -> Numbered:
    clock = Clock(1 / (fps or float(stream.guessed_rate or UNTIMED_FPS)))
    number = 0
    for number, decoded in enumerate(_decode(stream, notes), 1):
        time = clock.time(None if fps else decoded.time)
        if (number - 1) % every == 0:
            yield number, Frame(decoded, time)
    if not number:
        raise ValueError(f"{path} holds no frame that can be decoded")


def _decode(stream: VideoStream, notes: list[str]) -> Iterator[av.VideoFrame]:
    """Every frame that can be had, going on past damage."""
    assert isinstance(stream.container, InputContainer)
    stream.codec_context.thread_count = 1  # threads would conceal damage differently in each run
    packets = damaged = 0
    try:
        for packet in stream.container.demux(stream):
            packets += bool(packet.size)
            try:
                frames = stream.decode(packet)
            except av.FFmpegError:
                damaged += 1
                continue
            damaged += packet.is_corrupt or any(frame.is_corrupt for frame in frames)
            yield from frames
    except av.FFmpegError as error:
        notes.append(f"the video is unreadable after {packets} frames: {error.strerror}")
        yield from stream.decode(None)
    if damaged:
        notes.append(f"{damaged} frame(s) are damaged; those that could not be decoded are not counted")


class Clock:
    """Rising times from timestamps that may be missing, out of order, or set back midway."""

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._last = -interval
        self._offset: float | None = None

    def time(self, stamp: float | None) -> float:
        time = self._last + self._interval
        if stamp is not None:
            if self._offset is None or not -REORDERING < stamp + self._offset - self._last < LONGEST_GAP:
                self._offset = time - stamp
            if stamp + self._offset > self._last:
                time = stamp + self._offset
        self._last = time
        return time
