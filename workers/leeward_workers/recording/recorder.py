"""Records a camera's events, and holds each message back until the files that it names are on disk."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from leeward.schema.base import Box
from leeward.schema.message import Message
from leeward.schema.recording import Recording, recording_route
from leeward.video.frame import Frame
from leeward_workers.recording.samples import PreRoll, Sample
from leeward_workers.recording.take import TOO_SLOW, Take

SNAPSHOT_WAIT = 1.0  # seconds; after this a message goes out without its file
CLIP_WAIT = 3.0
MAX_TAKES = 3  # unfinished at once; more would pile up threads and memory behind a hung disk


class _Held(NamedTuple):
    message: Message
    take: Take | None
    deadline: float


class Recorder:
    """No method touches the disk. `writing` is called now and then on each thread that does."""

    def __init__(
        self, folder: Path, camera: str, send: Callable[[Message], None], writing: Callable[[], None]
    ) -> None:
        self._folder, self._camera, self._send, self._writing = folder, camera, send, writing
        self._pre_roll = PreRoll()
        self._open: Take | None = None
        self._takes: list[Take] = []
        self._held: deque[_Held] = deque()
        self._error: str | None = None
        self._lock = threading.Lock()

    @property
    def error(self) -> str | None:
        """Why the last event was not recorded in full."""
        take = self._open
        return (take and take.error) or self._error

    @property
    def holding(self) -> bool:
        return bool(self._held)

    def add(self, sample: Sample) -> None:
        with self._lock:
            self._pre_roll.add(sample)
            if self._open:
                self._open.add(sample)

    def forget(self) -> None:
        """The stream has broken off, so what came before leads up to nothing."""
        with self._lock:
            self._pre_roll.clear()

    def show(self, frame: Frame, boxes: Sequence[Box]) -> None:
        """The open event has a new best frame."""
        if self._open:
            self._open.show(frame, boxes)

    def tell(self, message: Message, frame: Frame | None = None) -> None:
        """Send messages on in order. A `motion.started` comes with its frame."""
        with self._lock:
            if message.type == "motion.started" and frame:
                self._open = self._begin(message, frame)
            take, wait = self._open if message.event_id else None, SNAPSHOT_WAIT
            if message.type == "motion.ended" and take:
                take.end()
                self._open, wait = None, CLIP_WAIT
            self._held.append(_Held(message, take, time.monotonic() + wait))
        self.release()

    def release(self) -> None:
        """Send the messages whose files are written or overdue."""
        with self._lock:
            while self._held:
                message, take, deadline = self._held[0]
                if take:
                    ending = message.type == "motion.ended"
                    if not (take.done if ending else take.begun):
                        if time.monotonic() < deadline:
                            return
                        self._error = TOO_SLOW
                    elif ending:
                        self._error = take.error
                    routes = {"snapshot": self._route(take, "snapshot.jpg")}
                    routes["clip"] = self._route(take, "clip.mp4") if ending else None
                    message = message.model_copy(update=routes)
                self._send(message)
                self._held.popleft()

    def _begin(self, started: Message, frame: Frame) -> Take | None:
        assert started.event_id
        self._takes = [take for take in self._takes if not take.done]
        if len(self._takes) >= MAX_TAKES:
            self._error = TOO_SLOW
            return None
        take = Take(self._folder, self._camera, started.event_id, self._progress)
        take.show(frame, started.boxes or ())
        for sample in self._pre_roll.samples():
            take.add(sample)
        take.start()
        self._takes.append(take)
        return take

    def _progress(self) -> None:
        self._writing()
        self.release()

    def _route(self, take: Take, kind: Recording) -> str | None:
        return recording_route(self._camera, take.event_id, kind) if kind in take.saved else None
