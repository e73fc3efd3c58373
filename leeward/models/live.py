"""The stages that a live camera needs, around any model of regions."""

from collections.abc import Callable
from typing import Protocol

import cv2
import numpy as np

from leeward.arrays import Mask, Picture
from leeward.models import cleanup, outlines
from leeward.models.learning import Lesson
from leeward.models.light import Light
from leeward.models.live_parameters import LiveParameters
from leeward.models.pixels import Pixels
from leeward.models.runs import Runs
from leeward.models.shake import Shake, fill_unseen, shifted
from leeward.models.view import Floats, View, halve, whole_cells

_Z0 = 1.0
_Z1 = 5.0
_KEEP = 3.5
_KEEPOLD = 2.5
_SMALL = 20.0
_MINA = 12
_SH0 = 0.4
_SH1 = 0.7
_SOFT = 0.6
_C0 = 0.4
_LIT = 0.7
_GHOST = 0.6
_GHS = 1.1
_CF = 0.0
_REST = 0.0
_LESSON = 0.15
_QUIET = 6
_SQUARE = np.ones((3, 3), np.uint8)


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
        self._keenness, self._free = np.ones(cells, np.float32), np.ones(cells, np.float32)
        self._covered = np.zeros(cells, np.float32)
        self._last, self._mask = view, np.zeros_like(view.planes[0])
        self._quiet = None
        self._age = self._unlearned = self._skipped = 0.0
        self._frames = 0

    def tune(self, sensitivity: Floats) -> None:
        """Take a sensitivity for every pixel."""
        levels = cv2.resize(whole_cells(sensitivity), self._free.shape[::-1], interpolation=cv2.INTER_AREA)
        self._keenness = (4 ** (levels - 0.5)).astype(np.float32)
        self._quiet = None

    def segment(self, picture: Picture, elapsed: float) -> Mask:
        p = self._parameters
        height, width = picture.shape[:2]
        raw = view = View.of(picture)
        self._skipped += min(elapsed, 1.0)
        if (
            self._quiet is not None
            and self._skipped < 0.5
            and cv2.norm(raw.cells.ravel(), self._quiet.ravel(), cv2.NORM_INF)
            <= _QUIET / self._keenness.max()
        ):
            return np.zeros((height, width), np.uint8)
        elapsed, self._skipped = self._skipped, 0.0
        self._age += elapsed
        self._unlearned += elapsed
        self._frames += 1
        background = self._pixels.background
        shift = self._shake.measure(view, background, elapsed) if p.shake else (0, 0)
        if any(shift):
            view = View(np.stack([shifted(plane, *shift) for plane in view.planes]))
        if p.light:
            view = self._light.correct(view, background, self._free)
        if any(shift):
            view = View(view.planes)
            fill_unseen(view.planes, background.planes, *shift)
        z = self._regions.score(view) * self._keenness
        belief = ((z - _Z0) / (_Z1 - _Z0)).clip(0, 1)
        ev = self._pixels.evidence(view, belief, self._keenness)
        cand = cleanup.candidates(ev, belief, self._mask)
        if p.clean_up:
            cand = cleanup.close_cracks(cand)
        blobs = Runs(cand)
        mask, gone = np.zeros_like(cand), None
        if len(blobs):
            A = blobs.areas
            zb = blobs.cell_means(z)
            ov = blobs.means(self._mask) / 255
            mv = blobs.means(cv2.threshold(cv2.absdiff(view.planes[0], self._last.planes[0]), 12, 1, 0)[1])
            ag = blobs.cell_means(self._covered)
            e = outlines.edges(blobs, cand, view, background)
            if p.outlines:
                sharp = e.new / (blobs.means(self._pixels.contrast) + 1)
                soft = ((_SH1 - sharp) / (_SH1 - _SH0)).clip(0, 1) * (1.3 - 3 * mv).clip(0, 1)
                lit = ((outlines.texture_kept(blobs, view, background) - _C0) / 0.4).clip(0, 1)
                zb = zb * (1 - _SOFT * soft) * (1 - _LIT * lit)
            ok = (A >= _MINA) & (zb > np.where(ov > 0.3, _KEEPOLD, _KEEP) + _SMALL / A)
            gh = (ag > p.absorb_after) & (mv < 0.02)
            if p.ghosts:
                gh |= ((e.seen < _GHOST * e.known) & (mv < 0.1)) | (
                    (e.seen < _GHS * e.known) & (mv < 0.01) & (ag > 1)
                )
            self.feat = locals() if DEBUG else None
            ok &= ~gh
            blobs.paint(ok, mask)
            if gh.any():
                gone = cv2.dilate(blobs.paint(gh, np.zeros_like(mask)), np.ones((5, 5), np.uint8))
            if p.clean_up and ok.any():
                cleanup.fill_holes(mask, ev)
        if DEBUG:
            self.dbg = dict(ev=ev, z=z, z3=self._regions.z3, raw=cand)
        cc = halve(halve(mask))
        self._covered = np.where(cc > 0, self._covered + elapsed, np.maximum(self._covered - 3 * elapsed, 0))
        warm = self._age < p.warm_up or self._frames < 6
        self._free = ((cv2.dilate(cc * (self._covered < 2 * p.absorb_after), _SQUARE) == 0) | warm).astype(
            np.float32
        )
        if gone is not None or self._unlearned >= min(_LESSON, self._age / 20):
            adopted = None if gone is None else cv2.dilate(halve(halve(gone)), _SQUARE) > 0
            if adopted is not None:
                self._covered[adopted] = 0
            lesson = Lesson(self._unlearned, self._age, self._free, adopted)
            self._pixels.learn(view, lesson, gone)
            self._regions.learn(lesson)
            self._unlearned = 0.0
        self._last, self._mask = view, mask
        self._quiet = raw.cells if p.skip_quiet and not warm and not len(blobs) else None
        if warm:
            return np.zeros((height, width), np.uint8)
        return (shifted(mask, -shift[0], -shift[1]) if any(shift) else mask)[:height, :width].copy()


DEBUG = False
