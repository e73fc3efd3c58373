"""The settings that the two papers' models share."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field, model_validator

from leeward.models.live_parameters import LiveParameters
from leeward.models.parameters import Parameters


def _odd(side: int) -> int:
    if side % 2 == 0:
        raise ValueError("a window's side must be odd, so that a pixel is its centre")
    return side


WindowSide = Annotated[int, Field(ge=3, le=31), AfterValidator(_odd)]


class RegionParameters(LiveParameters, Parameters):
    PAPER: ClassVar[dict[str, Any]] = {"stride": 1, "clock": "frame", "live": False}

    preset: Literal["paper"] | None = None
    """`paper` runs the method as printed. Parameters given beside it override it."""
    stride: int = Field(2, ge=1, le=8)
    """Pixels between the centres of the windows that are described."""
    clock: Literal["time", "frame"] = "time"
    """Whether frames count by their times, or as 1/25 s each. Learning rates are for 1/25 s."""
    fast_start: bool = True
    """On the t-th frame, raise learning rates to 1/t, so that the first frame is soon one among many."""
    live: bool = True
    """Run inside the live stages: sharp outlines, clean-up, and recovery from ghosts, light and shake."""
    half_size: bool = True
    """With `live`: describe the picture at half its size. Windows and the stride are in those pixels."""
    band_score: float = Field(1.8, ge=0.1, le=10)
    """With `live`: the score of a distance that is one width above its window's usual band, less 1."""

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and values.get("preset") == "paper":
            return {**cls.PAPER, **values}
        return values
