"""The fused model's settings."""

from typing import Literal

from pydantic import Field

from leeward.models.live_parameters import LiveParameters
from leeward.models.parameters import Parameters


class FusedParameters(LiveParameters, Parameters):
    type: Literal["fused"] = "fused"

    covariance_weight: float = Field(1.0, ge=0, le=10)
    """The say that the covariance descriptor has in a region's score."""
    fuzzy_colour_weight: float = Field(1.0, ge=0, le=10)
    """The say that the fuzzy colour histogram has."""
    mean_colour_weight: float = Field(0.5, ge=0, le=10)
    """The say that the mean colour has. With all three at 0, pixels decide alone."""
