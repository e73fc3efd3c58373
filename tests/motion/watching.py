"""Runs a pipeline over a scene and keeps what it said."""

from dataclasses import dataclass, replace

import numpy as np

from leeward.motion.pipeline import Analysis, Pipeline
from leeward.schema.detection import Detection
from tests.motion.cases import FPS


@dataclass
class Watched:
    frames: dict[float, Analysis]
    """Without their masks."""

    def messages(self, kind=None):
        return [m for frame in self.frames.values() for m in frame.messages if kind in (None, m.type)]

    def times(self, kind):
        return [round(message.time.timestamp(), 3) for message in self.messages(kind)]

    @property
    def starts(self):
        return self.times("motion.started")

    @property
    def changes(self):
        return [message.reason for message in self.messages("scene.changed")]

    @property
    def track_ids(self):
        return {track.id for frame in self.frames.values() for track in frame.tracks}


def pipeline_with(**settings):
    return Pipeline(Detection.model_validate(settings), "gate")


def watch(scene, end, pipeline=None, start=0, fps=FPS):
    pipeline = pipeline or pipeline_with()
    times = [number / fps for number in range(round(start * fps), round(end * fps))]
    return Watched({time: replace(pipeline.process(scene.render(time), time), mask=None) for time in times})


def visit(scene, end):
    """When an object first shows, when most of it does, and when it last does."""
    areas = np.array([np.count_nonzero(scene.truth(number / FPS)) for number in range(round(end * FPS))])
    shown = np.flatnonzero(areas)
    return shown[0] / FPS, np.argmax(areas >= 0.6 * np.median(areas[shown])) / FPS, shown[-1] / FPS
