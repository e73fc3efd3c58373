"""Decides of each candidate blob whether it is an object, something to learn at once, or neither."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask
from leeward.models import outlines
from leeward.models.jit import inline, kernel
from leeward.models.live_parameters import LiveParameters
from leeward.models.runs import Runs, Table, part_means, part_means_of_cells, runs_of
from leeward.models.view import CELL, Bytes, Floats, View, cell_means, gap, ramp, window_maxima

Flags = NDArray[np.bool_]

# The region score that a blob needs.
_IN_CALM = 0.8
_FOR_UNREST = 0.07  # more for each level of contrast around it: leaves and waves never move alone
_FOR_FLICKER = 8.0  # more, times the root of the flicker in its place
_YOUNG = 2.0  # seconds at which both count double: a young model has not yet seen a gust
_IF_TRAVELLED = 0.4  # the share of both that is left for a blob that has come some way
_SWAY, _JOURNEY = 10.0, 25.0  # pixels between which it comes to count as that
_AT_MOST = 9.0  # for a small blob
_LARGE, _AT_MOST_IF_LARGE = 2000.0, 2.5  # pixels, and the bound from that size
_IF_SEEN_BEFORE = 0.8  # share of that, for a blob of which a third was in the last mask
_IF_SMALL = 40.0  # over its area in pixels, on top
_SMALLEST = 12  # pixels
_AROUND = 6  # cells to each side of a blob that are its surroundings
_COMMON_UNREST = 6.0  # stands in when surroundings are not measured

# What its score is marked down for, each by up to this share.
_IF_MOTIONLESS = 0.3
_IF_SOFT = 0.6
_IF_SEE_THROUGH = 0.7
_SOFT, _SHARP = 0.8, 1.2  # the step across an outline, over the mean contrast inside it
_ALLOWANCE = 0.4  # added to that for a large blob, much of whose outline is only where its evidence fades
_SIZEABLE = 1000.0  # pixels from which that allowance grows
_OPAQUE, _SEE_THROUGH = 0.4, 0.8  # correlation with the background's texture

_CLOSE_UP = 0.3  # of the picture; an opaque blob this large has too little outline left to be doubted by it
_MOVED = 12  # grey levels between frames
_NOISE_TO_MOVE = 4.0  # or this times the mean change of a quiet row
_STILL, _SETTLED = 0.015, 0.1  # shares of a blob's pixels that moved
_GHOST = 0.6  # the step across its outline in the picture, as a share of that in the background
_FAINT_GHOST, _WAIT = 1.1, 1.0  # the same for a blob that is quite still, once it is so many seconds old
_WITH_THE_LIGHT = 2.0  # seconds; a still blob this young, while the light is changing, is the light
_OWN_OUTLINE, _OWN_STEP = 1.5, 25.0  # unless its step is this times the background's, plus this


class Sighting(NamedTuple):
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
    flicker: Floats
    """How often candidates around each cell have come to nothing."""
    travel: Floats
    """How far each blob has come."""
    light_changing: bool
    age: float
    """Seconds since the first frame."""


class Verdict(NamedTuple):
    objects: Flags
    adopted: Flags
    """Ghosts, and objects that have come to stay."""


class _Traits(NamedTuple):
    """One value of each for each blob."""

    area: Floats
    score: Floats
    contrast: Floats
    moving: Floats
    seen_before: Floats
    age: Floats
    unrest: Floats
    flicker: Floats
    travel: Floats


def judge(blobs: Runs, sighting: Sighting, parameters: LiveParameters) -> Verdict:
    s, p = sighting, parameters
    pictures = s.view.planes, s.last_view.planes, s.background.planes
    maps = s.candidates, s.last_mask, s.contrast, s.scores, s.covered, s.flicker
    rules = p.outlines, p.surroundings, p.ghosts, float(p.absorb_after)
    return Verdict(
        *_judge(blobs.table, blobs.areas, s.travel, pictures, maps, rules, s.light_changing, s.age)
    )


@kernel
def _judge(
    table: Table,
    areas: Floats,
    travel: Floats,
    pictures: tuple[Bytes, Bytes, Bytes],
    maps: tuple[Mask, Mask, Bytes, Floats, Floats, Floats],
    rules: tuple[bool, bool, bool, float],
    light_changing: bool,
    age: float,
) -> tuple[Flags, Flags]:
    """One kernel for it all, since a call from Python costs as much as measuring a trait."""
    planes, last, known = pictures
    candidates, last_mask, contrast, scores, covered, flicker = maps
    by_outline, by_surroundings, ghosts, absorb_after = rules
    traits = _Traits(
        areas,
        part_means_of_cells(table, areas, scores),
        part_means(table, areas, contrast),
        _moving(table, areas, planes[0], last[0], _least_move(planes[0], last[0])),
        part_means(table, areas, last_mask),
        part_means_of_cells(table, areas, covered),
        _unrest(table, areas, cell_means(contrast), cell_means(candidates)),
        part_means_of_cells(table, areas, flicker),
        travel,
    )
    merits, matters = np.empty(len(areas)), np.empty(len(areas), np.bool_)
    for blob in range(len(areas)):
        score = traits.score[blob] * (1 - _IF_MOTIONLESS * ramp(traits.moving[blob], _SETTLED, 0))
        merits[blob] = score / _needed(traits, blob, by_surroundings, age, light_changing)
        matters[blob] = areas[blob] >= _SMALLEST and (merits[blob] > 1 or traits.moving[blob] < _SETTLED)
    table = runs_of(table, matters)  # outlines are costly, and most of a tree's blobs are settled by now
    edges = outlines.edges(table, len(areas), candidates, planes, known)
    texture_kept = outlines.texture_kept(table, len(areas), planes[0], known[0])
    objects, adopted = np.empty_like(matters), np.empty_like(matters)
    for blob in range(len(areas)):
        if areas[blob] > _CLOSE_UP * candidates.size and texture_kept[blob] < _OPAQUE:
            edges[outlines.SEEN, blob] = edges[outlines.NEW, blob] = np.inf
        if by_outline:
            merits[blob] *= _solidity(
                areas[blob], edges[outlines.NEW, blob] / (traits.contrast[blob] + 1), texture_kept[blob]
            )
        adopted[blob] = matters[blob] and _belongs(traits, edges, blob, absorb_after, ghosts, light_changing)
        objects[blob] = matters[blob] and merits[blob] > 1 and not adopted[blob]
    return objects, adopted


@inline
def _needed(traits: _Traits, blob: int, by_surroundings: bool, age: float, light_changing: bool) -> float:
    doubt = _FOR_UNREST * (traits.unrest[blob] if by_surroundings else _COMMON_UNREST)
    doubt += _FOR_FLICKER * max(traits.flicker[blob], 0) ** 0.5
    doubt *= 1 + _YOUNG / max(age, 0.1)
    if not light_changing:  # the edge of a shadow travels too
        doubt *= 1 - (1 - _IF_TRAVELLED) * ramp(traits.travel[blob], _SWAY, _JOURNEY)
    area = float(traits.area[blob])
    bound = _AT_MOST + (_AT_MOST_IF_LARGE - _AT_MOST) * float(ramp(area, 0, _LARGE))
    share = _IF_SEEN_BEFORE if traits.seen_before[blob] > 255 / 3 else 1.0
    return float(share * min(_IN_CALM + doubt, bound) + _IF_SMALL / area)


@inline
def _solidity(area: float, sharpness: float, texture_kept: float) -> float:
    """The share of its score that a blob keeps."""
    share = 1 - _IF_SOFT * ramp(sharpness + _ALLOWANCE * ramp(area, _SIZEABLE, _LARGE), _SHARP, _SOFT)
    return float(share * (1 - _IF_SEE_THROUGH * ramp(texture_kept, _OPAQUE, _SEE_THROUGH)))


@inline
def _belongs(
    traits: _Traits, edges: Floats, blob: int, absorb_after: float, ghosts: bool, light_changing: bool
) -> bool:
    """Whether the blob is what the background now looks like."""
    moving, age = traits.moving[blob], traits.age[blob]
    seen, known = edges[outlines.SEEN, blob], edges[outlines.KNOWN, blob]
    if ghosts and moving < _SETTLED and seen < _GHOST * known:
        return True
    faint_ghost = ghosts and age > _WAIT and seen < _FAINT_GHOST * known
    light = light_changing and age < _WITH_THE_LIGHT and seen < _OWN_OUTLINE * known + _OWN_STEP
    return bool(moving < _STILL and (faint_ghost or light or age > absorb_after))


@kernel
def _least_move(luma: Bytes, last: Bytes) -> int:
    """The change between frames that noise does not explain, going by the quietest of some rows."""
    quietest = 255.0
    for y in range(CELL, len(luma), 2 * CELL):
        total = np.int32(0)
        for x in range(luma.shape[1]):
            total = np.int32(total + gap(luma[y, x], last[y, x]))
        if total:  # a black bar has no noise
            quietest = min(quietest, float(total) / luma.shape[1])
    return _MOVED if quietest == 255 else min(max(_MOVED, int(_NOISE_TO_MOVE * quietest)), 4 * _MOVED)


@kernel
def _moving(table: Table, areas: Floats, luma: Bytes, last: Bytes, least: int) -> Floats:
    """The share of each blob's pixels that changed by more than `least` since the last frame."""
    shares = np.zeros_like(areas)
    for run in range(len(table)):
        y, first, end, blob = table[run, 0], table[run, 1], table[run, 2], table[run, 3]
        now, before, moved = luma[y, first:end], last[y, first:end], np.int32(0)
        for x in range(len(now)):
            moved = np.int32(moved + (gap(now[x], before[x]) > np.uint8(least)))
        shares[blob] += moved / areas[blob]
    return shares


@kernel
def _unrest(table: Table, areas: Floats, contrast: Bytes, occupied: Bytes) -> Floats:
    """The mean contrast of the cells around each blob's box that are clear of every candidate."""
    boxes = np.empty((len(areas), 4), np.int64)  # top, left, bottom and right, in cells
    boxes[:, :2], boxes[:, 2:] = contrast.size, 0
    for run in range(len(table)):
        blob, y = table[run, 3], table[run, 0] // CELL
        boxes[blob, 0], boxes[blob, 2] = min(boxes[blob, 0], y), y + 1
        boxes[blob, 1] = min(boxes[blob, 1], table[run, 1] // CELL)
        boxes[blob, 3] = max(boxes[blob, 3], (table[run, 2] - 1) // CELL + 1)
    near = window_maxima(occupied)
    unrest = np.zeros_like(areas)
    for blob in range(len(areas)):
        if areas[blob] < _SMALLEST:
            continue
        left, right = max(boxes[blob, 1] - _AROUND, 0), boxes[blob, 3] + _AROUND
        total = count = np.int32(0)
        for y in range(max(boxes[blob, 0] - _AROUND, 0), min(boxes[blob, 2] + _AROUND, len(contrast))):
            levels, taken = contrast[y, left:right], near[y, left:right]
            for x in range(len(levels)):
                total, count = (
                    np.int32(total + levels[x] * (taken[x] == 0)),
                    np.int32(count + (taken[x] == 0)),
                )
        unrest[blob] = total / max(int(count), 1)
    return unrest
