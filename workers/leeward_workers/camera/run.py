"""One running camera: a thread that reads, a thread that analyses, and what they report."""

import logging
import threading
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from leeward.schema.camera import Registration
from leeward.schema.message import Message, MessageType
from leeward.schema.status import Counters, State, Status
from leeward_workers.camera.analyst import Analyst
from leeward_workers.camera.effort import Effort
from leeward_workers.camera.feed import Feed
from leeward_workers.camera.inbox import Tally
from leeward_workers.camera.previews import Previews
from leeward_workers.camera.timing import Clock
from leeward_workers.camera.turns import Turn
from leeward_workers.outlet import Outlet
from leeward_workers.recording.recorder import Recorder

TICK = 0.75  # seconds; how often the loop looks around when no frame wakes it
CLOSING_TICK = 0.02  # the same, while the last clip is being closed
FROZEN = "the camera keeps sending the same picture"
LIVE = ("learning", "online")

log = logging.getLogger(__name__)


class CameraRun:
    """No method blocks."""

    def __init__(
        self, registration: Registration, outlet: Outlet, media_dir: Path | None, recordings_dir: Path
    ) -> None:
        self._camera, self._outlet, self._media_dir = registration.camera, outlet, media_dir
        self._effort, self._tally = Effort(), Tally()
        self._recorder = Recorder(recordings_dir, self._camera.id, outlet.message, self._effort.charge)
        self._analyst = Analyst(outlet, self._recorder, self._effort, self._tally)
        self._previews = Previews(outlet, self._tally)
        self._clock = Clock()
        self._feed = self._new_feed(registration)
        self._told: tuple[State, str | None] = "connecting", None
        self._announced: MessageType | None = None
        self._stop_reason: str | None = None
        self._finished = False

    def start(self) -> None:
        self._feed.start(self._camera.id)
        threading.Thread(target=self._run, name=f"analyse {self._camera.id}", daemon=True).start()

    def update(self, registration: Registration) -> None:
        """Only a new address reconnects."""
        self._camera = self._feed.camera = registration.camera
        if registration.address != self._feed.address and self._stop_reason is None:
            previous, self._feed = self._feed, self._new_feed(registration)
            previous.retire()
            self._recorder.forget()
            self._feed.start(self._camera.id)

    def stop(self, reason: str) -> None:
        """`reason` goes into the end of an open event."""
        if self._stop_reason is None:
            self._stop_reason = reason
        self._feed.retire()

    @property
    def finished(self) -> bool:
        """Nothing more will be put in the outlet."""
        # What is analysed after a stop is dropped, so there is no need to wait for the compiler.
        if self._stop_reason is not None and self._effort.compiling:
            self._finished |= self._analyst.started is None and not self._recorder.holding
        return self._finished

    @property
    def cpu_seconds(self) -> float:
        return self._effort.cpu_seconds

    @property
    def stuck(self) -> bool:
        return self._effort.stuck

    def status(self) -> Status:
        feed, started = self._feed, self._analyst.started
        state, error = self._condition(feed)
        fps, lag = self._analyst.pace() if state in (*LIVE, "frozen") else (0.0, None)
        return Status(
            state=state,
            motion=started is not None,
            event_id=started.event_id if started else None,
            zones=self._analyst.zones,
            fps=fps,
            lag_seconds=lag,
            error=error,
            recording_error=self._recorder.error,
            source_size=feed.size,
            counters=Counters(**asdict(self._tally)),
        )

    def _run(self) -> None:
        feed, turn = self._feed, Turn()
        while self._stop_reason is None:
            feed.inbox.wait(TICK)
            try:
                feed = self._follow(feed)
                with turn:
                    self._step(feed)
            except Exception as error:
                self._analyst.fail(error, self._camera)
            self._effort.charge()
        try:
            self._analyst.end_event(self._stop_reason)
            while self._recorder.holding:
                feed.inbox.wait(CLOSING_TICK)
                self._recorder.release()
        finally:
            self._finished = True

    def _step(self, feed: Feed) -> None:
        """The newest frame becomes a mask, messages and previews."""
        state = self._report(feed)
        started = self._analyst.started
        if started and started.event_id == self._outlet.ended_elsewhere:
            self._analyst.end_event("the worker was out of touch")
        arrival = feed.inbox.take()
        if arrival and not feed.failure:
            analysis = self._analyst.analyse(arrival, self._camera)
            if self._stop_reason is not None:
                return
            if analysis:
                state = self._report(feed)
                self._analyst.publish(arrival, analysis)
                if state in LIVE:
                    self._previews.live(arrival.frame, analysis)
            else:
                self._tally.frames_skipped += 1
        feed.resting = self._analyst.resting and not self._outlet.watched
        if state not in LIVE:
            self._previews.stale(state.capitalize())
        if self._recorder.holding:
            self._recorder.release()

    def _follow(self, feed: Feed) -> Feed:
        """Move on to a feed that `update` has put in this one's place."""
        current = self._feed
        if current is not feed:
            self._analyst.interrupt("the source was changed")
            if current.address.public_url != feed.address.public_url:
                self._analyst.forget()
        return current

    def _condition(self, feed: Feed) -> tuple[State, str | None]:
        if error := feed.failure or self._analyst.error:
            return "offline", error
        if feed.size is None:
            return "connecting", None
        if feed.freeze.frozen:
            return "frozen", FROZEN
        return "learning" if self._analyst.learning else "online", None

    def _report(self, feed: Feed) -> State:
        """Tell subscribers of a change between online and offline."""
        state, error = condition = self._condition(feed)
        if condition == self._told or self._stop_reason is not None:
            return state
        self._told = condition
        if error:
            log.warning("camera %s is %s: %s", self._camera.id, state, error)
        kind: MessageType = "camera.offline" if state == "offline" else "camera.online"
        if state != "connecting" and kind != self._announced:
            self._announced = kind
            if state == "offline":
                self._analyst.interrupt("the camera went offline")
            self._recorder.tell(
                Message(type=kind, camera=self._camera.id, time=datetime.now(UTC), reason=error)
            )
        self._outlet.status_changed()
        return state

    def _new_feed(self, registration: Registration) -> Feed:
        return Feed(
            registration.address,
            self._media_dir,
            registration.camera,
            clock=self._clock,
            recorder=self._recorder,
            effort=self._effort,
            tally=self._tally,
            times=self._outlet.times,
        )
