"""Named parts of the picture."""

from typing import Annotated

from pydantic import Field

from leeward.schema.base import Input, Label, Point, Share

MAX_ZONES = 32
MAX_CORNERS = 64


class Zone(Input):
    name: Label
    polygon: Annotated[tuple[Point, ...], Field(max_length=MAX_CORNERS)]
    """Its corners in order, each [x, y] from 0 to 1."""
    sensitivity: Share | None = None
    """The camera's, if not given."""
    min_area: Share | None = None
    """The smallest object that counts here, as a share of the picture; the camera's, if not given."""
    ignore: bool = False
    """Nothing inside it counts as motion."""
    enabled: bool = True
    """A zone that is switched off has no effect."""


Zones = Annotated[tuple[Zone, ...], Field(max_length=MAX_ZONES)]
