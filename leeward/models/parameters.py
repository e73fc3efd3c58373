"""What all models' parameter types share. Nothing here or in them loads Numba, so the API need not."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator


def _odd(side: int) -> int:
    if side % 2 == 0:
        raise ValueError("a window's side must be odd, so that a pixel is its centre")
    return side


WindowSide = Annotated[int, Field(ge=3, le=31), AfterValidator(_odd)]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    type: str


class RegionParameters(Parameters):
    """The settings of a model that describes the window around each pixel, as both papers' models do."""

    PAPER: ClassVar[dict[str, Any]] = {"stride": 1, "clock": "frame", "live": False}

    preset: Literal["paper"] | None = None
    """`paper` runs the method as printed. Parameters given beside it override it."""
    stride: int = Field(3, ge=1, le=8)
    """Pixels between the centres of the windows that are described."""
    clock: Literal["time", "frame"] = "time"
    """Whether a learning rate is for each 1/25 s or for each frame."""
    live: bool = True
    """Add sharp outlines, clean-up, and recovery from ghosts and changing light."""

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and values.get("preset") == "paper":
            return {**cls.PAPER, **values}
        return values
