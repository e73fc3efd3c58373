"""The files that `leeward detect` writes."""

import json
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from leeward.arrays import Mask
from leeward.evaluation.replay import enlarge, mask_name
from leeward.motion.pipeline import Analysis
from leeward.schema.message import Message
from leeward.video import side_by_side
from leeward.video.frame import Frame
from leeward.video.images import SUFFIXES


@dataclass(frozen=True)
class Destinations:
    masks: Path | None
    events: Path | None
    video: Path | None

    def check(self, source: Path | None) -> None:
        """Raise ValueError if writing would harm the input or another output."""
        named = {"--masks": self.masks, "--events": self.events, "--video": self.video, "the input": source}
        paths = [(name, path) for name, path in named.items() if path]
        for (name, path), (other_name, other) in combinations(paths, 2):
            if _same(path, other):
                raise ValueError(f"{name} and {other_name} are both {path}; give {name} a path of its own")
        if self.events and self.events.suffix.lower() in (*SUFFIXES, *side_by_side.SUFFIXES):
            raise ValueError(f"--events writes text, but {self.events} is named as a picture or a video")
        if self.video and self.video.suffix.lower() not in side_by_side.SUFFIXES:
            raise ValueError(f"--video must end in one of {', '.join(side_by_side.SUFFIXES)}")
        if self.masks and self.masks.is_file():
            raise ValueError(f"--masks takes a folder, but {self.masks} is a file")
        for path in filter(None, (self.events, self.video)):
            if path.is_dir():
                raise ValueError(f"{path} is a folder; --events and --video each take a file's name")

    def leftovers(self, written: int) -> list[str]:
        """A warning, if the masks' folder also holds masks that this run did not write."""
        others = sum(1 for _ in self.masks.glob("bin[0-9]*.png")) - written if self.masks else 0
        return [f"{self.masks} also holds {others} mask(s) from an earlier run"] if others > 0 else []


def _same(path: Path, other: Path) -> bool:
    return path.samefile(other) if path.exists() and other.exists() else path.resolve() == other.resolve()


class Outputs:
    """Opens each destination, for `stack` to close."""

    def __init__(self, to: Destinations, stack: ExitStack) -> None:
        for folder in filter(None, (to.masks, to.events and to.events.parent, to.video and to.video.parent)):
            folder.mkdir(parents=True, exist_ok=True)
        self._masks = to.masks
        self._events = to.events and stack.enter_context(to.events.open("w", buffering=1, encoding="utf-8"))
        self._video = to.video and side_by_side.SideBySide(to.video)
        if self._video:
            stack.callback(self._video.close)
        self._messages = 0
        self._writer = stack.enter_context(ThreadPoolExecutor(1))
        self._writing: Future[None] | None = None
        stack.callback(self._wait)

    def write(self, number: int, frame: Frame, analysis: Analysis) -> None:
        """The pictures are written while the caller goes on to the next frame."""
        self.tell(number, analysis.messages)
        if self._masks or self._video:
            self._wait()
            self._writing = self._writer.submit(self._write_pictures, number, frame, analysis)

    def tell(self, number: int, messages: Iterable[Message]) -> None:
        """Each message gets an id of the form that Redis would give it."""
        if not self._events:
            return
        for message in messages:
            id_ = f"{round(message.time.timestamp() * 1000)}-{self._messages}"
            self._messages += 1
            record = {"id": id_, **json.loads(message.to_json()), "frame": number}
            self._events.write(json.dumps(record, ensure_ascii=False) + "\n")

    def _wait(self) -> None:
        writing, self._writing = self._writing, None
        if writing:
            writing.result()

    def _write_pictures(self, number: int, frame: Frame, analysis: Analysis) -> None:
        if self._masks:
            size = frame.size
            png = _png(enlarge(analysis.mask, size)) if analysis.mask.any() else _empty_png(size)
            (self._masks / mask_name(number)).write_bytes(png)
        if self._video:
            self._video.write(frame, analysis.mask, (track.box for track in analysis.tracks))


def _png(mask: Mask) -> bytes:
    """Eight bits a pixel, so that every library reads 0 and 255. Filters only slow a mask down."""
    return cv2.imencode(".png", mask, (cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE))[1].tobytes()


@lru_cache(maxsize=1)
def _empty_png(size: tuple[int, int]) -> bytes:
    return _png(np.zeros(size[::-1], np.uint8))
