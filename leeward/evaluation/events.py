"""Events against labels: false events, missed objects, and whether events begin and end in time."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from math import ceil

import numpy as np

from leeward.evaluation.masks import Blobs, Scores, share
from leeward.evaluation.sequence import Region, Truth
from leeward.motion.pipeline import Analysis
from leeward.schema.base import Box

SMALLEST_VISITOR = 0.002  # share of the frame from which an object must cause an event
NEARBY = 0.5  # seconds either side of an event's start in which labels speak for it
GRACE = 15  # frames by which an event may start after its object is in view
LONG_EMPTY = 15.0  # seconds from any object, by when an event should have ended


@dataclass(frozen=True, slots=True)
class _Moment:
    """A scored frame."""

    number: int
    time: float
    occupied: bool
    visited: bool
    """An object is large enough to need an event."""
    in_event: bool


@dataclass(frozen=True, slots=True)
class _Start:
    number: int
    time: float
    boxes: tuple[Box, ...]


@dataclass(eq=False, slots=True)
class _Visitor:
    """A labelled object, followed through the frames in which it overlaps itself."""

    reported: bool = False


class EventTally:
    def __init__(self) -> None:
        self._moments: list[_Moment] = []
        self._starts: list[_Start] = []
        self._visitors: list[_Visitor] = []
        self._in_view: list[tuple[_Visitor, Region]] = []
        self._watched: Region | None = None

    def add(self, number: int, time: float, analysis: Analysis, truth: Truth | None) -> None:
        """Take each analysed frame in turn, with its labels if it is scored."""
        for message in analysis.messages:
            if message.type == "motion.started":
                self._starts.append(_Start(number, time, message.boxes or ()))
        if truth is not None:
            self._watched = truth.watched
            self._follow(Blobs(truth.objects, SMALLEST_VISITOR), [track.box for track in analysis.tracks])
            occupied, in_event = bool(truth.excused.any()), analysis.event_id is not None
            self._moments.append(_Moment(number, time, occupied, bool(self._in_view), in_event))

    def scores(self) -> Scores:
        starts = [start.number for start in self._starts]
        covered = [
            moment.in_event or _any_between(starts, moment.number, moment.number + GRACE)
            for moment in self._moments
            if moment.visited
        ]
        occupied = [moment.time for moment in self._moments if moment.occupied]
        lingering = [
            moment.in_event
            for moment in self._moments
            if not _any_between(occupied, moment.time - LONG_EMPTY, moment.time + LONG_EMPTY)
        ]
        empty = [moment.time for moment in self._moments if not moment.occupied]
        false = [
            _any_between(empty, start.time - NEARBY, start.time + NEARBY)
            and not _any_between(occupied, start.time - NEARBY, start.time + NEARBY)
            for start in self._starts
            if self._is_watched(start)
        ]
        return {
            "events": len(starts),
            "false_events": sum(false),
            "objects": len(self._visitors),
            "missed_objects": sum(not visitor.reported for visitor in self._visitors),
            "covered": share(sum(covered), len(covered)),
            "lingering": share(sum(lingering), len(lingering)),
        }

    def _follow(self, objects: Blobs, boxes: list[Box]) -> None:
        """When objects merge, the blob stands for them all; when one splits, each part stands for it."""
        reported = {id_ for box in boxes for id_ in objects.within(_pixels(box, objects.labels.shape))}
        now = [(visitor, objects.within(region)) for visitor, region in self._in_view]
        for id_ in sorted(objects.ids.difference(*(ids for _, ids in now))):
            self._visitors.append(_Visitor())
            now.append((self._visitors[-1], {id_}))
        for visitor, ids in now:
            visitor.reported |= bool(ids & reported)
        distinct = {(frozenset(ids), visitor.reported or visitor): visitor for visitor, ids in now if ids}
        self._in_view = [
            (visitor, np.logical_or.reduce([objects.labels == id_ for id_ in ids]))
            for (ids, _), visitor in distinct.items()
        ]

    def _is_watched(self, start: _Start) -> bool:
        """Labels say nothing of what happens before the first, after the last or outside the watched area."""
        watched = self._watched
        return (
            watched is not None
            and self._moments[0].number <= start.number <= self._moments[-1].number
            and any(watched[_pixels(box, watched.shape)].any() for box in start.boxes)
        )


def _any_between(rising: list[int] | list[float], low: float, high: float) -> bool:
    return bisect_left(rising, low) < bisect_right(rising, high)


def _pixels(box: Box, shape: tuple[int, ...]) -> tuple[slice, slice]:
    (left, top, right, bottom), (height, width) = box, shape
    return slice(int(top * height), ceil(bottom * height)), slice(int(left * width), ceil(right * width))
