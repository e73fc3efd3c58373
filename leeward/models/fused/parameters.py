"""The fused model's settings."""

from typing import Literal

from leeward.models.parameters import Parameters


class FusedParameters(Parameters):
    type: Literal["fused"] = "fused"
