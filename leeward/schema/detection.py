"""The settings of the analysis, shared by live cameras and `leeward detect`."""

from typing import TYPE_CHECKING, Annotated, Any, Union

from pydantic import BeforeValidator, Field

from leeward.models.catalogue import DEFAULT_MODEL, DEFAULT_SENSITIVITY, MODELS
from leeward.models.parameters import Parameters
from leeward.schema.base import Input, Share
from leeward.schema.zone import Zones


def _with_type(model: Any) -> Any:
    if isinstance(model, str):
        return {"type": model}
    return {"type": DEFAULT_MODEL, **model} if isinstance(model, dict) else model


if TYPE_CHECKING:
    ModelChoice = Parameters
else:
    ModelChoice = Annotated[
        Union[tuple(parameters for parameters, _ in MODELS.values())],  # noqa: UP007
        Field(discriminator="type"),
        BeforeValidator(_with_type),
    ]


class Detection(Input):
    model: ModelChoice = MODELS[DEFAULT_MODEL][0].model_validate({})
    """The background model: its `type`, and any of its parameters."""
    width: int = Field(360, ge=16, le=1920)
    """Wider pictures are shrunk to this many pixels for analysis, keeping their aspect."""
    sensitivity: Share = DEFAULT_SENSITIVITY
    """Higher finds fainter things, lower ignores more."""
    min_area: Share = 0.0005
    """The smallest object that counts, as a share of the picture."""
    cooldown: float = Field(5.0, ge=0.5, le=600)
    """Seconds without motion after which a zone goes quiet and an event ends."""
    zones: Zones = ()
