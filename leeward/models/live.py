"""The stages that a live camera needs, around any model of regions.

picture -> shake -> light -> regions -> pixels -> candidate blobs -> verdicts -> mask
"""

from collections.abc import Callable
from typing import Protocol

import cv2
import numpy as np

from leeward.arrays import Mask, Picture
from leeward.models import cleanup
from leeward.models.blobs import Sighting, judge
from leeward.models.flicker import Flicker
from leeward.models.jit import kernel
from leeward.models.learning import Lesson
from leeward.models.light import Light
from leeward.models.live_parameters import LiveParameters
from leeward.models.pixels import Pixels
from leeward.models.runs import Runs
from leeward.models.shake import Shake, Shift, fill_unseen, shifted
from leeward.models.stirring import Stirring
from leeward.models.travel import Travel
from leeward.models.view import CELL, Bytes, Floats, View, cell_means, square, window_maxima

_KEENEST = 2.0  # the factor on all evidence at sensitivity 1; at 0 it is the inverse
_LONGEST_STEP = 1.0  # seconds; nothing was learned in a gap, so a longer one counts as this
_FEWEST_FRAMES = 6  # of the warm-up, however far apart they are
_LESSON_INTERVAL = 0.3  # seconds; neighbouring frames have little to add to each other
_YOUNG_LESSONS = 0.1  # share of its age, while that is shorter
_QUIET = 6.0  # levels by which a cell's mean may change in a frame that is skipped
_LONGEST_SKIP = 0.5  # seconds
_UNCOVERING = 3.0  # a cell forgets having been covered this many times as fast as it counts it
_GHOST_RIM = 5  # pixels across the square by which an adopted blob is grown


class Regions(Protocol):
    """The region level: a model of the neighbourhood of each cell."""

    def score(self, view: View) -> Floats:
        """How unusual each cell looks: up to 1 as a rule, and 3 or more on an object."""

    def learn(self, lesson: Lesson) -> None:
        """Learn from the last view scored. Not every view has a lesson."""


class LiveStages:
    def __init__(
        self, picture: Picture, parameters: LiveParameters, regions: Callable[[View], Regions]
    ) -> None:
        view = View.of(picture)
        cells = view.cells.shape[1:]
        self._parameters = parameters
        self._regions, self._pixels = regions(view), Pixels(view, parameters)
        self._shake, self._light = Shake(), Light(cells)
        self._flicker, self._travel = Flicker(cells), Travel(cells)
        self._stirring = Stirring(view, parameters.absorb_after if parameters.stirring else 0)
        self._keenness, self._free = np.ones(cells, np.float32), np.ones(cells, np.float32)
        self._covered = np.zeros(cells, np.float32)
        self._last_view, self._last_mask = view, np.zeros_like(view.planes[0])
        self._quiet_cells: Bytes | None = None
        self._quiet_limit = _QUIET
        self._age = self._unseen = self._unlearned = 0.0
        self._frames = 0

    def tune(self, sensitivity: Floats) -> None:
        """Take a sensitivity for every pixel."""
        below, beside = np.subtract(self._last_mask.shape, sensitivity.shape).tolist()
        padded = cv2.copyMakeBorder(sensitivity, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        levels = cv2.resize(padded, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
        self._keenness = np.asarray(_KEENEST ** (2 * levels - 1), np.float32)
        self._quiet_cells, self._quiet_limit = None, _QUIET / max(1.0, float(self._keenness.max()))

    def segment(self, picture: Picture, elapsed: float) -> Mask:
        taken, (height, width) = View.of(picture), picture.shape[:2]
        self._unseen += min(elapsed, _LONGEST_STEP)
        if self._unchanged(taken):
            return np.zeros((height, width), np.uint8)
        elapsed, self._unseen = self._unseen, 0.0
        self._age += elapsed
        self._frames += 1
        warming = self._age < self._parameters.warm_up or self._frames < _FEWEST_FRAMES

        view, (across, down) = self._steady(taken, elapsed)
        candidates, mask, adopted = self._detect(view, elapsed)
        occupied = cell_means(mask)
        if self._parameters.flicker:
            self._flicker.note(cell_means(candidates), occupied, self._age, elapsed)
        free = _cover(self._covered, occupied, elapsed, 2 * self._parameters.absorb_after)
        self._free = self._free if warming else free
        self._learn(view, adopted, elapsed)
        self._last_view, self._last_mask = view, mask
        quiet = self._parameters.skip_quiet and not warming and not cv2.hasNonZero(mask)
        self._quiet_cells = taken.cells if quiet else None

        if warming:
            return np.zeros((height, width), np.uint8)
        return (shifted(mask, -across, -down) if across or down else mask)[:height, :width].copy()

    def _unchanged(self, taken: View) -> bool:
        """Whether this frame looks like the last one analysed, and that one was empty and is recent."""
        if self._quiet_cells is None or self._unseen >= _LONGEST_SKIP:
            return False
        return cv2.norm(taken.cells.ravel(), self._quiet_cells.ravel(), cv2.NORM_INF) <= self._quiet_limit

    def _steady(self, view: View, elapsed: float) -> tuple[View, Shift]:
        """The view in the background's place and light, and the shift that took it there."""
        background = self._pixels.background
        shift = self._shake.measure(view, background, elapsed) if self._parameters.shake else (0, 0)
        if any(shift):
            view = View(np.stack([shifted(plane, *shift) for plane in view.planes]))
        if self._parameters.light:
            view = self._light.correct(view, background, self._free, elapsed)
        if any(shift):
            view = View(fill_unseen(view.planes, background.planes, *shift))
        return view, shift

    def _detect(self, view: View, elapsed: float) -> tuple[Mask, Mask, Mask | None]:
        """The candidates, the objects, and the pixels, if any, that are to become background at once."""
        parameters, pixels = self._parameters, self._pixels
        scores = self._regions.score(view) * self._keenness
        evidence = pixels.evidence(view, scores, self._keenness)
        candidates = cleanup.candidates(evidence)
        blobs, mask, adopted = Runs(candidates), np.zeros(candidates.shape, np.uint8), None
        if len(blobs):
            travel = self._travel.measure(blobs, self._age, elapsed) if parameters.travel else 0 * blobs.areas
            sighting = Sighting(
                view=view,
                last_view=self._last_view,
                background=pixels.background,
                candidates=candidates,
                last_mask=self._last_mask,
                contrast=pixels.contrast,
                scores=scores,
                covered=self._covered,
                flicker=self._flicker.nearby,
                travel=travel,
                light_changing=self._light.changing,
                age=self._age,
            )
            verdict = judge(blobs, sighting, parameters)
            if parameters.trim:
                cleanup.trim(blobs.table, pixels.contrast)
            blobs.paint(verdict.objects, mask)
            if verdict.adopted.any():
                ghosts = blobs.paint(verdict.adopted, np.zeros_like(mask))
                adopted = np.asarray(cv2.dilate(ghosts, square(_GHOST_RIM)), np.uint8)
        if (bodies := self._stirring.find(view, self._light.gain, self._age)) is not None:
            mask |= bodies
        if parameters.fill_holes and cv2.hasNonZero(mask):
            cleanup.fill_holes(mask, pixels.contrast)
        return candidates, mask, adopted

    def _learn(self, view: View, adopted: Mask | None, elapsed: float) -> None:
        self._unlearned += elapsed
        if adopted is None and self._unlearned < min(_LESSON_INTERVAL, _YOUNG_LESSONS * self._age):
            return
        cells = None if adopted is None else cv2.dilate(cell_means(adopted), square(3)) > 0
        lesson = Lesson(self._unlearned, self._age, self._free, cells)
        self._unlearned = 0.0
        self._pixels.learn(view, lesson, adopted)
        self._regions.learn(lesson)
        self._flicker.spread()
        if cells is not None:
            self._covered[cells] = 0
            self._stirring.forget(cells)


@kernel
def _cover(covered: Floats, occupied: Bytes, elapsed: float, longest: float) -> Floats:
    """Count the seconds that each cell spends under objects, and return 1 for the cells that may learn.

    Learning pauses in and beside an occupied cell, but for `longest` at most.
    """
    paused, free = np.empty_like(occupied), np.empty_like(covered)
    more, less = np.float32(elapsed), np.float32(-_UNCOVERING * elapsed)
    for y in range(covered.shape[0]):
        for x in range(covered.shape[1]):
            covered[y, x] = max(covered[y, x] + (more if occupied[y, x] else less), np.float32(0))
            paused[y, x] = (occupied[y, x] != 0) & (covered[y, x] < np.float32(longest))
    paused = window_maxima(paused)
    for y in range(covered.shape[0]):
        for x in range(covered.shape[1]):
            free[y, x] = paused[y, x] == 0
    return free
