"""Blobs followed over time."""

from dataclasses import dataclass

from leeward.schema.base import Box, Point


@dataclass(frozen=True, slots=True)
class Track:
    """One object in one frame."""

    id: int
    box: Box
    area: float
    """The share of the picture that it covers."""
    zones: tuple[str, ...]
    path: tuple[Point, ...]

    @property
    def at_edge(self) -> bool:
        return min(self.box) <= 0 or max(self.box) >= 1
