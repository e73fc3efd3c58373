"""The covariance model's settings."""

from typing import Literal

from leeward.models.parameters import Parameters


class CovarianceParameters(Parameters):
    type: Literal["covariance"] = "covariance"
