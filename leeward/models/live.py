"""The stages that a live camera needs, around any model of regions.

picture -> shake -> light -> regions -> pixels -> candidate blobs -> verdicts -> mask
"""

from collections.abc import Callable
from typing import Protocol

import cv2
import numpy as np

from leeward.arrays import Mask, Picture
from leeward.models import cleanup
from leeward.models.blobs import Sighting, judge, ramp
from leeward.models.cleanup import square
from leeward.models.learning import Lesson
from leeward.models.light import Light
from leeward.models.live_parameters import LiveParameters
from leeward.models.pixels import Pixels
from leeward.models.runs import Runs
from leeward.models.shake import Shake, Shift, fill_unseen, shifted
from leeward.models.stirring import Stirring
from leeward.models.view import Bytes, Floats, View, halve, whole_cells

_KEENEST = 2.0  # the factor on all evidence at sensitivity 1; at 0 it is the inverse
_USUAL_SCORE, _SURE_SCORE = 1.0, 4.0  # region scores between which belief in an object rises
_LONGEST_STEP = 1.0  # seconds; nothing was learned in a gap, so a longer one counts as this
_FEWEST_FRAMES = 6  # of the warm-up, however far apart they are
_LESSON_INTERVAL = 0.15  # seconds; neighbouring frames have little to add to each other
_QUIET = 6.0  # levels by which a cell's mean may change in a frame that is skipped
_LONGEST_SKIP = 0.5  # seconds
_UNCOVERING = 3.0  # a cell forgets having been covered this many times as fast as it counts it
_GHOST_RIM = 5  # pixels across the square by which an adopted blob is grown
DEBUG = False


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
        self._stirring = Stirring(view) if parameters.stirring else None
        self._keenness, self._free = np.ones(cells, np.float32), np.ones(cells, np.float32)
        self._covered = np.zeros(cells, np.float32)
        self._last_view, self._last_mask = view, np.zeros_like(view.planes[0])
        self._quiet_cells: Bytes | None = None
        self._quiet_limit = _QUIET
        self._age = self._unseen = self._unlearned = 0.0
        self._frames = 0

    def tune(self, sensitivity: Floats) -> None:
        """Take a sensitivity for every pixel."""
        levels = cv2.resize(whole_cells(sensitivity), self._free.shape[::-1], interpolation=cv2.INTER_AREA)
        self._keenness = np.asarray(_KEENEST ** (2 * levels - 1), np.float32)
        self._quiet_cells, self._quiet_limit = None, _QUIET / max(1.0, float(self._keenness.max()))

    def segment(self, picture: Picture, elapsed: float) -> Mask:
        height, width = picture.shape[:2]
        taken = View.of(picture)
        self._unseen += min(elapsed, _LONGEST_STEP)
        if self._unchanged(taken):
            return np.zeros((height, width), np.uint8)
        elapsed, self._unseen = self._unseen, 0.0
        self._age += elapsed
        self._frames += 1
        warming = self._age < self._parameters.warm_up or self._frames < _FEWEST_FRAMES

        view, (across, down) = self._steady(taken, elapsed)
        mask, adopted = self._detect(view, elapsed)
        self._cover(mask, elapsed, warming)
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

    def _detect(self, view: View, elapsed: float) -> tuple[Mask, Mask | None]:
        """The objects, and the pixels, if any, that are to become background at once."""
        parameters, pixels = self._parameters, self._pixels
        scores = self._regions.score(view) * self._keenness
        belief = ramp(scores, _USUAL_SCORE, _SURE_SCORE)
        evidence = pixels.evidence(view, belief, self._keenness)
        candidates = cleanup.candidates(evidence, belief, self._last_mask)
        if parameters.clean_up:
            candidates = cleanup.close_cracks(candidates)
        blobs, mask, adopted = Runs(candidates), np.zeros_like(candidates), None
        if len(blobs):
            sighting = Sighting(
                view,
                self._last_view,
                pixels.background,
                candidates,
                self._last_mask,
                pixels.contrast,
                scores,
                self._covered,
                self._light.changing,
            )
            verdict = judge(blobs, sighting, parameters)
            blobs.paint(verdict.objects, mask)
            if verdict.adopted.any():
                ghosts = blobs.paint(verdict.adopted, np.zeros_like(mask))
                adopted = np.asarray(cv2.dilate(ghosts, square(_GHOST_RIM)), np.uint8)
        if self._age > parameters.absorb_after:
            self._stirring = None
        if self._stirring and (bodies := self._stirring.find(view, self._light.gain, elapsed)) is not None:
            mask |= bodies
        if parameters.clean_up and cv2.hasNonZero(mask):
            cleanup.fill_holes(mask, evidence)
        if DEBUG:
            self.dbg = dict(ev=evidence, z=scores, z3=self._regions.z3, raw=candidates)
        return mask, adopted

    def _cover(self, mask: Mask, elapsed: float, warming: bool) -> None:
        """Pause learning in and beside the cells that hold objects, but not for ever."""
        occupied = halve(halve(mask)) > 0
        change = np.where(occupied, np.float32(elapsed), np.float32(-_UNCOVERING * elapsed))
        self._covered = np.maximum(self._covered + change, 0)
        if not warming:
            paused = occupied & (self._covered < 2 * self._parameters.absorb_after)
            self._free = (cv2.dilate(paused.view(np.uint8), square(3)) == 0).astype(np.float32)

    def _learn(self, view: View, adopted: Mask | None, elapsed: float) -> None:
        self._unlearned += elapsed
        if adopted is None and self._unlearned < min(_LESSON_INTERVAL, self._age / 20):
            return
        cells = None if adopted is None else cv2.dilate(halve(halve(adopted)), square(3)) > 0
        lesson = Lesson(self._unlearned, self._age, self._free, cells)
        self._unlearned = 0.0
        self._pixels.learn(view, lesson, adopted)
        self._regions.learn(lesson)
        if cells is not None:
            self._covered[cells] = 0
            if self._stirring:
                self._stirring.learn(lesson)
