"""The fccv model's settings."""

from typing import Literal

from leeward.models.parameters import Parameters


class FccvParameters(Parameters):
    type: Literal["fccv"] = "fccv"
