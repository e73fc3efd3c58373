"""Named parts of the picture."""

from typing import Annotated

from pydantic import AfterValidator, Field

from leeward.schema.base import Input, Label, Point, Share
from leeward.schema.polygon import MAX_CORNERS, simple_polygon

MAX_ZONES = 32


class Zone(Input):
    name: Label
    polygon: Annotated[tuple[Point, ...], Field(max_length=2 * MAX_CORNERS), AfterValidator(simple_polygon)]
    """Its corners in order, each [x, y] from 0 to 1: from 3 to 64, not counting repeats."""
    sensitivity: Share | None = None
    """The camera's, if not given."""
    min_area: Share | None = None
    """The smallest object that counts here, as a share of the picture; the camera's, if not given."""
    ignore: bool = False
    """Nothing inside it counts as motion."""
    enabled: bool = True
    """A zone that is switched off has no effect."""


def _uniquely_named(zones: tuple[Zone, ...]) -> tuple[Zone, ...]:
    names = [zone.name for zone in zones]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"two zones are named {name!r}; each needs a name of its own")
    return zones


Zones = Annotated[tuple[Zone, ...], Field(max_length=MAX_ZONES), AfterValidator(_uniquely_named)]
