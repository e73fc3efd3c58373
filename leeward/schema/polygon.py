"""Checks that a list of corners outlines a piece of the picture."""

from itertools import combinations
from math import dist

from leeward.schema.base import Point

MAX_CORNERS = 64
SAME_POINT = 1e-6  # corners nearer than this are one corner
MIN_AREA = 1e-6  # of the picture: about one pixel of 720p


def simple_polygon(corners: tuple[Point, ...]) -> tuple[Point, ...]:
    """The corners without repeats, or a ValueError that says why they make no zone."""
    for x, y in corners:
        if max(x, y) >= 2:
            raise ValueError(
                f"the corner [{x:g}, {y:g}] looks like pixels; coordinates run from 0 to 1, "
                "so divide x by the picture's width and y by its height"
            )
        if min(x, y) < 0 or max(x, y) > 1:
            raise ValueError(f"the corner [{x:g}, {y:g}] is outside the picture; coordinates run from 0 to 1")
    corners = _without_repeats(corners)
    if len(corners) < 3:
        raise ValueError(f"the polygon is degenerate: it needs 3 different corners and has {len(corners)}")
    if len(corners) > MAX_CORNERS:
        raise ValueError(f"the polygon has {len(corners)} corners, and the limit is {MAX_CORNERS}")
    edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
    if sum(abs(_turn(corners[0], *edge)) for edge in edges) < 2 * MIN_AREA:
        raise ValueError("the polygon is degenerate: its corners lie on one line, so it has no area")
    for (i, first), (j, second) in combinations(enumerate(edges), 2):
        if 1 < j - i < len(edges) - 1 and _meet(*first, *second):
            raise ValueError(
                f"the polygon is self-crossing: the edge from {list(first[0])} to {list(first[1])} meets the "
                f"edge from {list(second[0])} to {list(second[1])}; give the corners in order around it"
            )
    if abs(sum(_turn(corners[0], *edge) for edge in edges)) < 2 * MIN_AREA:
        raise ValueError("the polygon is degenerate: it has no area")
    return corners


def _without_repeats(corners: tuple[Point, ...]) -> tuple[Point, ...]:
    """Drops a corner that was clicked twice, and a last one that closes the ring."""
    kept: list[Point] = []
    for corner in corners:
        if not kept or dist(corner, kept[-1]) > SAME_POINT:
            kept.append(corner)
    if len(kept) > 1 and dist(kept[0], kept[-1]) <= SAME_POINT:
        kept.pop()
    return tuple(kept)


def _turn(a: Point, b: Point, c: Point) -> float:
    """Twice the signed area of the triangle."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _meet(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether the segments ab and cd cross or touch."""
    for axis in (0, 1):
        if max(a[axis], b[axis]) < min(c[axis], d[axis]) or max(c[axis], d[axis]) < min(a[axis], b[axis]):
            return False
    return _turn(a, b, c) * _turn(a, b, d) <= 0 and _turn(c, d, a) * _turn(c, d, b) <= 0
