"""One event's snapshot and clip, written on a thread of their own so that a slow disk holds up no one."""

import errno
import logging
import shutil
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import av

from leeward.drawing import overlay, to_jpeg
from leeward.schema.base import Box
from leeward.schema.recording import Recording, recording_file
from leeward.video.frame import Frame
from leeward_workers.heap import return_freed_memory
from leeward_workers.recording.clip import Clip
from leeward_workers.recording.retention import UNFINISHED
from leeward_workers.recording.samples import MAX_HELD_BYTES, Sample, size_of, starts_anew

SNAPSHOT_WIDTH = 1280
WRITE_INTERVAL = 1.0  # seconds; writing in batches costs less
RESERVE_BYTES = 256 << 20  # left free for others on the disk, Redis among them
RESERVE_SHARE = 0.05  # of a disk that is too small for that
TOO_SLOW = "the recordings disk is too slow"

log = logging.getLogger(__name__)


class Take:
    """`progress` is called from the writing thread after the first snapshot and after each batch."""

    def __init__(self, folder: Path, camera: str, event_id: str, progress: Callable[[], None]) -> None:
        self.event_id = event_id
        self.saved: set[Recording] = set()
        """What is complete on disk."""
        self.error: str | None = None
        self.begun = False
        """The first snapshot has been written, or has failed."""
        self.done = False
        self._path: Callable[[Recording], Path] = lambda kind: recording_file(folder, camera, event_id, kind)
        self._progress = progress
        self._best: deque[tuple[Frame, Sequence[Box]]] = deque(maxlen=1)
        self._samples: deque[Sample] = deque()
        self._bytes_in = self._bytes_out = 0
        self._turns = 0
        self._clip: Clip | None = None
        self._ended = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, name=f"record {self.event_id}", daemon=True).start()

    def show(self, frame: Frame, boxes: Sequence[Box]) -> None:
        """Make this the snapshot."""
        self._turns = frame.turns
        self._best.append((frame, boxes))

    def add(self, sample: Sample) -> None:
        if self._bytes_in - self._bytes_out > 2 * MAX_HELD_BYTES:
            self.error = self.error or TOO_SLOW
        if not self.error:
            self._bytes_in += size_of(sample)
            self._samples.append(sample)

    def end(self) -> None:
        self._ended.set()

    def _run(self) -> None:
        ended = False
        while True:
            self._attempt(self._write_snapshot)
            if not self.begun:
                self.begun = True
                self._progress()
            if not self._attempt(self._write_samples):
                self._samples.clear()
                self._discard_clip()
            if ended:
                break
            self._progress()
            ended = self._ended.wait(WRITE_INTERVAL)
        if not self._attempt(self._finish_clip):
            self._discard_clip()
        self.done = True
        self._progress()
        return_freed_memory()

    def _attempt(self, step: Callable[[], None]) -> bool:
        try:
            step()
        except (OSError, av.FFmpegError) as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            self.error = "the recordings disk is full" if full else f"cannot record: {error.strerror}"
        except Exception as error:
            log.exception("recording %s failed", self.event_id)
            self.error = f"cannot record: {error}"
        else:
            return True
        return False

    def _write_snapshot(self) -> None:
        if not self._best:
            return
        frame, boxes = self._best.pop()
        jpeg = to_jpeg(overlay(frame.picture(SNAPSHOT_WIDTH), None, boxes))
        path = self._unfinished("snapshot.jpg")
        path.parent.mkdir(parents=True, exist_ok=True)
        _check_room(path.parent)
        try:
            path.write_bytes(jpeg)
            self._publish("snapshot.jpg")
        finally:
            path.unlink(missing_ok=True)

    def _write_samples(self) -> None:
        path = self._unfinished("clip.mp4")
        if self._samples:
            _check_room(path.parent)
        for _ in range(len(self._samples)):
            sample = self._samples.popleft()
            self._bytes_out += size_of(sample)
            if self._clip is None and "clip.mp4" not in self.saved and starts_anew(sample):
                self._clip = Clip(path, sample, self._turns)
            if self._clip:
                self._clip.add(sample)
                if self._clip.full:
                    self._finish_clip()

    def _finish_clip(self) -> None:
        if self._clip:
            self._clip.close()
            self._clip = None
            self._publish("clip.mp4")

    def _discard_clip(self) -> None:
        clip, self._clip = self._clip, None
        with suppress(OSError, av.FFmpegError):
            if clip:
                clip.close()
        with suppress(OSError):
            self._unfinished("clip.mp4").unlink()

    def _unfinished(self, kind: Recording) -> Path:
        return Path(f"{self._path(kind)}{UNFINISHED}")

    def _publish(self, kind: Recording) -> None:
        self._unfinished(kind).replace(self._path(kind))
        self.saved.add(kind)


def _check_room(folder: Path) -> None:
    disk = shutil.disk_usage(folder)
    if disk.free < min(RESERVE_BYTES, disk.total * RESERVE_SHARE):
        raise OSError(errno.ENOSPC, "no room")
