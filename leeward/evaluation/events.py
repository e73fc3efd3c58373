"""Events against labels: false events, missed objects, and whether events begin and end in time."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from math import ceil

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


class _Visitors:
    """Labelled objects, each followed through the frames in which it overlaps itself."""

    def __init__(self) -> None:
        self.count = 0
        self.reported: set[int] = set()
        self._blobs: Blobs | None = None
        self._in_blob: dict[int, set[int]] = {}

    def add(self, blobs: Blobs, boxes: list[Box]) -> None:
        """When objects merge, the blob stands for them all; when one splits, each part stands for it."""
        in_blob = {}
        for blob in blobs.ids:
            earlier = self._blobs.within(blobs.labels == blob) if self._blobs else set()
            self.count += not earlier
            in_blob[blob] = {visitor for each in earlier for visitor in self._in_blob[each]} or {self.count}
        for box in boxes:
            for blob in blobs.within(_pixels(box, blobs.labels.shape)):
                self.reported |= in_blob[blob]
        self._blobs, self._in_blob = blobs, in_blob


class EventTally:
    def __init__(self) -> None:
        self._moments: list[_Moment] = []
        self._starts: list[_Start] = []
        self._visitors = _Visitors()
        self._watched: Region | None = None

    def add(self, number: int, time: float, analysis: Analysis, truth: Truth | None) -> None:
        """Take each analysed frame in turn, with its labels if it is scored."""
        for message in analysis.messages:
            if message.type == "motion.started":
                self._starts.append(_Start(number, time, message.boxes or ()))
        if truth is not None:
            self._watched = truth.watched
            objects = Blobs(truth.objects, SMALLEST_VISITOR)
            self._visitors.add(objects, [track.box for track in analysis.tracks])
            occupied, in_event = bool(truth.excused.any()), analysis.event_id is not None
            self._moments.append(_Moment(number, time, occupied, bool(objects.ids), in_event))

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
            "objects": self._visitors.count,
            "missed_objects": self._visitors.count - len(self._visitors.reported),
            "covered": share(sum(covered), len(covered)),
            "lingering": share(sum(lingering), len(lingering)),
        }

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
