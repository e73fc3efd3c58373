"""A live camera's analysis: each frame is shrunk, put through the pipeline, and its results published."""

import logging
import time
from collections import deque
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import cv2

from leeward.drawing import to_png
from leeward.motion.events import random_event_id
from leeward.motion.pipeline import Analysis, Pipeline
from leeward.schema.camera import Camera
from leeward.schema.message import Message
from leeward_workers.camera.effort import Effort
from leeward_workers.camera.inbox import Arrival, Tally
from leeward_workers.camera.timing import Backoff
from leeward_workers.outlet import Outlet
from leeward_workers.recording.recorder import Recorder

EMPTY_MASK_INTERVAL = 1.0  # seconds
RECENT_FRAMES = 20  # that the rate and the lag are measured over

log = logging.getLogger(__name__)


class _Done(NamedTuple):
    time: float
    seq: int
    lag: float


class Analyst:
    """Used from one thread. Others may read its attributes."""

    def __init__(self, outlet: Outlet, recorder: Recorder, effort: Effort, tally: Tally) -> None:
        self.learning = True
        self.error: str | None = None
        self.started: Message | None = None
        """The start of the open event."""
        self.zones: tuple[str, ...] = ()
        self._outlet, self._recorder, self._effort, self._tally = outlet, recorder, effort, tally
        self._pipeline: Pipeline | None = None
        self._backoff, self._retry_at = Backoff(), 0.0
        self._empty_mask_sent: float | None = None
        self._recent: deque[_Done] = deque(maxlen=RECENT_FRAMES)

    @property
    def resting(self) -> bool:
        """Nothing is in the mask, and nothing is being learned or followed."""
        return self._empty_mask_sent is not None and not self.learning and self.started is None

    def pace(self) -> tuple[float, float | None]:
        """Frames a second, and seconds from arrival to mask."""
        recent = self._recent.copy()
        if len(recent) < 2:
            return 0.0, None
        first, last = recent[0], recent[-1]
        span = max(last.time - first.time, time.monotonic() - recent[1].time, 1e-3)  # it falls if frames stop
        lag = sum(done.lag for done in recent) / len(recent)
        return round((last.seq - first.seq) / span, 2), round(lag, 4)

    def analyse(self, arrival: Arrival, camera: Camera) -> Analysis | None:
        """None while the analysis is failing."""
        if self.error and time.monotonic() < self._retry_at:
            return None
        try:
            pipeline = self._configured(camera)
            self._effort.begin()
            picture = arrival.frame.picture(camera.width)
            self._outlet.times.add("convert", self._effort.end())
            self._effort.begin()
            analysis = pipeline.process(picture, arrival.time)
            self._outlet.times.add("analyse", self._effort.end())
        except Exception as error:
            self.fail(error, camera)
            return None
        self.error = None
        return analysis

    def publish(self, arrival: Arrival, analysis: Analysis) -> None:
        self._tally.frames_analysed += 1
        self._publish_mask(arrival, analysis)
        for message in analysis.messages:
            wall_time = message.time + timedelta(seconds=arrival.wall_time - arrival.time)
            message = message.model_copy(update={"time": wall_time})
            if message.type in ("motion.started", "motion.ended"):
                self.started = message if message.type == "motion.started" else None
            self._recorder.tell(message, arrival.frame)
        if analysis.best:
            self._recorder.show(arrival.frame, [track.box for track in analysis.tracks])
        if (analysis.learning, analysis.zones) != (self.learning, self.zones):
            self.learning, self.zones = analysis.learning, analysis.zones
            self._outlet.status_changed()
        lag = max(0.0, time.time() - arrival.wall_time)
        self._recent.append(_Done(time.monotonic(), self._tally.frames_analysed, lag))

    def end_event(self, reason: str) -> None:
        """Motion that goes on opens a new one."""
        started, self.started, self.zones = self.started, None, ()
        if started is None:
            return
        now = max(datetime.now(UTC), started.time)
        duration = (now - started.time).total_seconds()
        ended = started.model_copy(update={"type": "motion.ended", "reason": reason, "duration": duration})
        for message in self._pipeline.finish(reason) if self._pipeline else ():
            if message.event_id == started.event_id:
                ended = message
        self._recorder.tell(ended.model_copy(update={"time": now}))

    def interrupt(self, reason: str) -> None:
        """Frames have stopped, for now."""
        self.end_event(reason)
        self._recent.clear()

    def forget(self) -> None:
        """The next frame shows another view, or comes after a failure."""
        self._pipeline, self.learning = None, True

    def fail(self, error: Exception, camera: Camera) -> None:
        self._effort.end()
        words = f"the analysis failed: {type(error).__name__}: {error}".splitlines()[0][:300]
        if words != self.error:
            log.error("camera %s: the analysis failed", camera.id, exc_info=error)
        self.error, self._retry_at = words, time.monotonic() + self._backoff.delay()
        self.forget()
        self.interrupt("the analysis failed")

    def _configured(self, camera: Camera) -> Pipeline:
        if self._pipeline is None or self._pipeline.settings is not camera:
            self._effort.begin()
            self._effort.pause()  # a model's first use imports it
            try:
                if self._pipeline is None:
                    self._pipeline = Pipeline(camera, camera.id, lambda _: random_event_id(time.time()))
                else:
                    self._pipeline.configure(camera)
            finally:
                self._effort.resume()
        return self._pipeline

    def _publish_mask(self, arrival: Arrival, analysis: Analysis) -> None:
        sent = self._empty_mask_sent
        if cv2.hasNonZero(analysis.mask):
            self._empty_mask_sent = None
        elif sent is None or arrival.time - sent >= EMPTY_MASK_INTERVAL:
            self._empty_mask_sent = arrival.time
        else:
            return
        self._outlet.mask(to_png(analysis.mask), self._tally.frames_analysed, arrival.wall_time)
