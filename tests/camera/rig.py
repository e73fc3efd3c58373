"""A running camera, and all that it has put in its outlet."""

import threading
from contextlib import contextmanager
from functools import cache

import cv2
import numpy as np

from leeward.schema.camera import CameraInput
from leeward.schema.detection import Detection
from leeward_workers.camera.run import CameraRun
from leeward_workers.outlet import Outlet
from leeward_workers.warm_up import warm_up
from tests.support.processes import wait_for
from tests.support.rtsp import WALKER


@cache
def compile_kernels():
    """Beforehand, since footage plays on while kernels compile."""
    warm_up(Detection())


class Rig:
    def __init__(self, folder, source, media_dir=None, **settings):
        compile_kernels()
        self.settings = {"id": "gate", "source": source, "cooldown": 1, **settings}
        self.recordings = folder / "recordings"
        self.outlet = Outlet(threading.Event())
        self.on_message = lambda message: None
        """Called as each message is sent, before anything else can happen."""
        send = self.outlet.message
        self.outlet.message = lambda message: (self.on_message(message), send(message))
        self.run = CameraRun(self._registration(), self.outlet, media_dir or folder, self.recordings)
        self._messages = []

    def _registration(self):
        return CameraInput(**self.settings).registration()

    def update(self, **settings):
        self.settings |= settings
        self.run.update(self._registration())

    @property
    def status(self):
        return self.run.status()

    @property
    def counters(self):
        return self.status.counters

    def messages(self, prefix=""):
        self._messages += self.outlet.take_messages()
        return [message for message in self._messages if message.type.startswith(prefix)]

    def types(self, prefix=""):
        return [message.type for message in self.messages(prefix) if message.type != "motion.updated"]

    def wait_state(self, state, seconds=60):
        return wait_for(lambda: (status := self.status).state == state and status, seconds)

    def wait_message(self, kind, count=1):
        return wait_for(lambda: self.messages(kind)[count - 1 :])[0]

    def wait_frames(self, count):
        target = self.counters.frames_analysed + count
        wait_for(lambda: self.counters.frames_analysed >= target)

    def file(self, route):
        event_id, kind = route.split("/")[-2:]
        return self.recordings / self.settings["id"] / f"{event_id}-{kind}"

    def stop(self, reason="the test is over"):
        self.run.stop(reason)
        wait_for(lambda: self.run.finished)


@contextmanager
def running(folder, source, media_dir=None, **settings):
    rig = Rig(folder, source, media_dir, **settings)
    rig.run.start()
    try:
        yield rig
    finally:
        rig.stop()


def decoded(data):
    """A JPEG's or PNG's pixels."""
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)


def walker_share(picture):
    return np.mean(np.abs(picture.astype(int) - WALKER).max(axis=2) < 30)
