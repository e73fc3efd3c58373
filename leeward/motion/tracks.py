"""Follows blobs from frame to frame, and reports those that are objects in motion."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from leeward.motion.blobs import MAX_BLOBS, Blob
from leeward.motion.candidate import MIN_HITS, Candidate, Caution
from leeward.motion.clutter import Clutter
from leeward.schema.base import Box, Point

MAX_CANDIDATES = MAX_BLOBS * 3 // 2
WORST_FIT = 0.9  # mismatch from which a blob is something else
PRECEDENCE = 0.2  # mismatch by which a known object is preferred for a blob
LOST = 1.0  # seconds for which a known object may be out of sight
# Clutter learns a blob that stays within these seconds, and one that goes by this weight. What has been
# reported as an object weighs less, so that someone who waits and comes back is reported again.
STAYING_SECONDS, STAYING_OBJECT_SECONDS = 2.0, 20.0
GONE_WEIGHT, GONE_OBJECT_WEIGHT = 0.7, 0.15


class Track(NamedTuple):
    """One object in one frame."""

    id: int
    box: Box
    area: float
    """The share of the picture that it covers."""
    zones: tuple[str, ...]
    path: tuple[Point, ...]


class Tracker:
    def __init__(self, grid: tuple[int, int], ids: Iterator[int]) -> None:
        self.candidates: list[Candidate] = []
        self._grid = grid
        self._ids = ids
        self._clutter = Clutter(grid)
        self._time = -inf

    def update(self, blobs: list[Blob], time: float, caution: Caution) -> tuple[Track, ...]:
        elapsed, self._time = min(time - self._time, 1.0), time
        if not blobs and not self.candidates:
            return ()
        self._clutter.fade(time)
        unclaimed = self._match(blobs, time)
        tracks = tuple(
            track
            for one in self.candidates
            if not one.misses and (track := self._judge(one, elapsed, caution))
        )
        self._drop_lost(time)
        room = MAX_CANDIDATES - len(self.candidates)
        self.candidates += [Candidate(blob, time, self._grid, caution) for blob in unclaimed[:room]]
        return tracks

    def _match(self, blobs: list[Blob], time: float) -> list[Blob]:
        """Give each candidate the blob that fits it, best fits first, and return the blobs left over."""
        fits = sorted(
            (mismatch - PRECEDENCE * (candidate.id > 0), i, j, mismatch)
            for i, candidate in enumerate(self.candidates)
            for j, mismatch in candidate.mismatches(blobs, time)
            if mismatch < WORST_FIT
        )
        waiting, unclaimed = dict(enumerate(self.candidates)), dict(enumerate(blobs))
        for _, i, j, mismatch in fits:
            if i in waiting and j in unclaimed:
                waiting.pop(i).extend(unclaimed.pop(j), time, mismatch)
        for candidate in waiting.values():
            candidate.miss()
        return list(unclaimed.values())

    def _judge(self, candidate: Candidate, elapsed: float, caution: Caution) -> Track | None:
        blob = candidate.blob
        if not candidate.id and candidate.is_falling():
            self._clutter.add_falling(blob.area)
        if candidate.hits < MIN_HITS:
            return None
        clutter = self._clutter.under(blob)
        if not candidate.id and candidate.is_object(clutter, caution):
            candidate.confirm(next(self._ids))
        candidate.review(clutter)
        if candidate.settled and candidate.mass > clutter + 1:
            seconds = STAYING_OBJECT_SECONDS if candidate.id else STAYING_SECONDS
            self._clutter.add(blob, candidate.mass, elapsed / seconds)
        if not candidate.in_motion or blob.zones is None:
            return None
        rows, columns = self._grid
        across = round(blob.left / columns, 4), round(blob.right / columns, 4)
        box = across[0], round(blob.top / rows, 4), across[1], round(blob.bottom / rows, 4)
        return Track(candidate.id, box, blob.area / (rows * columns), blob.zones, candidate.path)

    def _drop_lost(self, time: float) -> None:
        kept = []
        for one in self.candidates:
            patience = LOST if one.id else LOST * min(one.hits - 1, 3) / 10
            if one.misses <= (one.hits > 1) or time - one.seen <= patience:
                kept.append(one)
            elif one.hits >= MIN_HITS and one.mass >= 1 and not one.travelled:
                self._clutter.add(one.blob, one.mass, GONE_OBJECT_WEIGHT if one.id else GONE_WEIGHT)
        self.candidates = kept
