"""Decides of each candidate blob whether it is an object, something to learn at once, or neither."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask
from leeward.models import outlines
from leeward.models.cleanup import square
from leeward.models.live_parameters import LiveParameters
from leeward.models.runs import Runs
from leeward.models.view import Bytes, Floats, View, halve

Flags = NDArray[np.bool_]

# The region score that a blob needs.
_IN_CALM = 1.6
_FOR_UNREST = 0.2  # more for each level of contrast around it: leaves and waves never move alone
_AT_MOST = 6.0
_IF_SEEN_BEFORE = 0.8  # share of that, for a blob that overlaps the last mask
_IF_SMALL = 20.0  # over its area in pixels, on top
_SMALLEST = 12  # pixels
_SURROUNDINGS = 15  # cells across

# What its score is marked down for, each by up to this share.
_IF_MOTIONLESS = 0.3
_IF_SOFT = 0.6
_IF_SEE_THROUGH = 0.7
_FULL_CONTRAST = 70.0  # levels; with less, the score falls as the root of contrast
_SOFT, _SHARP = 0.4, 0.7  # the step across an outline, as a share of the contrast inside it
_OPAQUE, _SEE_THROUGH = 0.4, 0.8  # correlation with the background's texture

_MOVED = 12  # grey levels between frames
_STILL, _SETTLED, _LIVELY = 0.015, 0.1, 0.4  # shares of a blob's pixels that moved
_GHOST = 0.6  # the step across its outline in the picture, as a share of that in the background
_FAINT_GHOST = 1.1  # the same for a blob that is quite still, and older than...
_WAIT = 1.0  # seconds
_WITH_THE_LIGHT = 2.0  # seconds; a still blob younger than this, while the light is changing, is the light


@dataclass(frozen=True, slots=True)
class Sighting:
    """What is known of a frame when its blobs are judged."""

    view: View
    last_view: View
    background: View
    candidates: Mask
    last_mask: Mask
    contrast: Bytes
    """Each pixel's distance from the background."""
    scores: Floats
    """Each cell's region score."""
    covered: Floats
    """Seconds for which each cell has lain under objects."""
    light_changing: bool


class Verdict(NamedTuple):
    objects: Flags
    adopted: Flags
    """Ghosts, and objects that have come to stay."""


def judge(blobs: Runs, sighting: Sighting, parameters: LiveParameters) -> Verdict:
    change = cv2.absdiff(sighting.view.planes[0], sighting.last_view.planes[0])
    moving = blobs.means(np.asarray(cv2.threshold(change, _MOVED, 1, cv2.THRESH_BINARY)[1], np.uint8))
    contrast, age = blobs.means(sighting.contrast), blobs.cell_means(sighting.covered)
    edges = outlines.edges(blobs, sighting.candidates, sighting.view, sighting.background)

    score = blobs.cell_means(sighting.scores) * np.sqrt(np.minimum(1, contrast / _FULL_CONTRAST))
    score *= 1 - _IF_MOTIONLESS * ramp(moving, _SETTLED, 0)
    if parameters.outlines:
        softness = ramp(edges.new / (contrast + 1), _SHARP, _SOFT) * ramp(moving, _LIVELY, _SETTLED)
        texture = outlines.texture_kept(blobs, sighting.view, sighting.background)
        score *= (1 - _IF_SOFT * softness) * (1 - _IF_SEE_THROUGH * ramp(texture, _OPAQUE, _SEE_THROUGH))

    unrest = blobs.cell_means(_unrest(sighting)) if parameters.surroundings else np.float32(5)
    needed = np.minimum(_IN_CALM + _FOR_UNREST * unrest, _AT_MOST)
    needed = needed * np.where(blobs.means(sighting.last_mask) > 255 / 3, _IF_SEEN_BEFORE, 1)
    needed += _IF_SMALL / blobs.areas

    still = moving < _STILL
    adopted = still & (age > parameters.absorb_after)
    if sighting.light_changing:
        adopted |= still & (age < _WITH_THE_LIGHT)
    if parameters.ghosts:
        adopted |= (moving < _SETTLED) & (edges.seen < _GHOST * edges.known)
        adopted |= still & (age > _WAIT) & (edges.seen < _FAINT_GHOST * edges.known)
    return Verdict((score > needed) & (blobs.areas >= _SMALLEST) & ~adopted, adopted)


def ramp(values: Floats, zero: float, one: float) -> Floats:
    """0 at or beyond `zero`, 1 at or beyond `one`, and a straight line between."""
    return np.minimum(np.maximum((values - zero) / (one - zero), 0), 1)


def _unrest(sighting: Sighting) -> Floats:
    """The mean contrast around each cell, leaving out the candidates themselves."""
    clear = (cv2.dilate(halve(halve(sighting.candidates)), square(3)) == 0).astype(np.float32)
    window = _SURROUNDINGS, _SURROUNDINGS
    total = cv2.blur(halve(halve(sighting.contrast)) * clear, window)
    return np.asarray(total / (cv2.blur(clear, window) + 0.02), np.float32)
