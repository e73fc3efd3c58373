"""The thread that reads and decodes one address, and reconnects to it."""

import logging
import threading
import time
import traceback
from contextlib import closing
from pathlib import Path

from av.video.reformatter import VideoReformatter

from leeward.schema.address import Address
from leeward.schema.camera import Camera
from leeward.video.failure import SILENT, SourceFailure
from leeward.video.frame import Frame
from leeward.video.sources import open_source
from leeward.video.tap import Packet, Tap
from leeward_workers.camera.backlog import Backlog
from leeward_workers.camera.effort import Effort
from leeward_workers.camera.freeze import Freeze
from leeward_workers.camera.inbox import Arrival, Inbox, Tally
from leeward_workers.camera.lull import Lull
from leeward_workers.camera.timing import Backoff, Clock, RateLimit
from leeward_workers.heap import return_freed_memory
from leeward_workers.outlet import StageTimes
from leeward_workers.recording.recorder import Recorder
from leeward_workers.recording.samples import STILL_FPS, Still

SILENT_AFTER = 8.0  # seconds without a frame

log = logging.getLogger(__name__)


class _Retired(Exception):
    pass


class Feed(Tap):
    """A blocked read cannot be interrupted, so a feed is retired and left to end by itself."""

    def __init__(
        self,
        address: Address,
        media_dir: Path | None,
        camera: Camera,
        *,
        clock: Clock,
        recorder: Recorder,
        effort: Effort,
        tally: Tally,
        times: StageTimes,
    ) -> None:
        self.address, self.camera = address, camera
        self.resting = False
        """The last mask was empty and no one is watching, so a frame like it needs no analysis."""
        self.inbox = Inbox()
        self.size: tuple[int, int] | None = None
        """Of the last frame; None until there has been one."""
        self.freeze = Freeze()
        self._media_dir, self._clock, self._recorder = media_dir, clock, recorder
        self._effort, self._tally, self._times = effort, tally, times
        self._failure: str | None = None
        self._last_arrival: float | None = None
        self._copying = False
        self._backlog, self._lull = Backlog(), Lull()
        self._analysis_rate, self._still_rate = RateLimit(), RateLimit()
        self._still_reformatter = VideoReformatter()
        self._retired = threading.Event()

    @property
    def failure(self) -> str | None:
        """Why no frames come. It holds until one does."""
        last = self._last_arrival
        return self._failure or (SILENT if last and time.monotonic() - last > SILENT_AFTER else None)

    def start(self, name: str) -> None:
        threading.Thread(target=self._run, name=f"read {name}", daemon=True).start()

    def retire(self) -> None:
        self._retired.set()
        self.inbox.ring()

    def opened(self, codec: str) -> None:
        return_freed_memory()

    def wait(self, seconds: float) -> None:
        self._backlog.clear()
        if self._retired.wait(seconds):
            raise _Retired

    def decoding(self, time: float, keyframe: bool) -> bool:
        if self._retired.is_set():
            raise _Retired
        skip = self._backlog.should_skip(time, self._effort.begin(), keyframe)
        self._tally.frames_skipped += skip
        return not skip

    def decoded(self, packet: Packet | None, damaged: bool) -> None:
        seconds = self._effort.end()
        self._times.add("decode", seconds)
        self._backlog.worked(seconds)
        self._tally.packets_damaged += damaged
        self._copying = packet is not None
        if packet:
            self._recorder.add(packet)

    def _run(self) -> None:
        backoff = Backoff()
        while True:
            failure = self._read()
            self._effort.end()
            self._effort.charge()
            if self._retired.is_set():
                return
            self._failure = failure
            self._recorder.forget()
            self.inbox.ring()
            if self._retired.wait(backoff.delay()):
                return
            self._tally.reconnects += 1

    def _read(self) -> str:
        """Read one connection to its end, and say why it ended."""
        self._backlog, self.freeze = Backlog(), Freeze()
        started = time.monotonic()
        try:
            with closing(open_source(self.address, self._media_dir, self)) as frames:
                for frame in frames:
                    if self._retired.is_set():
                        break
                    self._arrived(frame)
        except _Retired:
            pass
        except SourceFailure as failure:
            return str(failure)
        except Exception as error:  # its text may hold the URL
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("reading %s raised %s\n%s", self.address.public_url, type(error).__name__, where)
            return f"the source cannot be read: {type(error).__name__}"
        if self._last_arrival is None or self._last_arrival < started:
            return "the stream ended before its first picture"
        return "the camera closed the connection"

    def _arrived(self, frame: Frame) -> None:
        self._last_arrival = arrival = time.monotonic()
        self._failure, self.size = None, frame.size
        self._tally.frames_decoded += 1
        taken = self._clock.time(frame.time, arrival)
        if frame.damaged or not self._analysis_rate.allows(taken, self.camera.fps):
            self._tally.frames_skipped += 1
        elif self._lull.unchanged(frame, taken, self.camera.width, self.resting):
            self._tally.frames_analysed += 1
            self._tally.frames_unchanged += 1
        else:
            self.resting = False
            if self.inbox.put(Arrival(frame, taken, time.time())):
                self._tally.frames_skipped += 1
        self.freeze.watch(frame, taken)
        if not self._copying and self._still_rate.allows(taken, STILL_FPS):
            self._recorder.add(Still.of(frame, taken, self._still_reformatter))
        self._effort.charge()
