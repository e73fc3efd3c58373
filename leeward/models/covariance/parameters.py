"""The covariance model's settings."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from leeward.models.region_parameters import RegionParameters, WindowSide


class CovarianceParameters(RegionParameters):
    PAPER: ClassVar[dict[str, Any]] = {
        **RegionParameters.PAPER,
        "window_height": 11,
        "window_width": 11,
        "threshold": 1.5,
    }

    type: Literal["covariance"] = "covariance"
    window_height: WindowSide = 9
    """M: the rows of the window around a pixel."""
    window_width: WindowSide = 9
    """N: its columns."""
    modes: int = Field(3, ge=1, le=8)
    """K: the covariance matrices kept for each window."""
    threshold: float = Field(1.2, ge=0.1, le=5)
    """Tp: the distance under which two matrices match, at sensitivity 0.5."""
    background_weight: float = Field(0.7, ge=0, le=1)
    """TB: the heaviest modes that together weigh more than this are the background."""
    matrix_rate: float = Field(0.01, ge=0, le=1)
    """αb: how fast the best matching matrix follows the picture."""
    weight_rate: float = Field(0.005, ge=0, le=1)
    """αω: how fast the weights follow the matches."""
    initial_weight: float = Field(0.01, ge=1e-6, le=1)
    """The weight of a matrix that replaces the lightest."""
    lbp_tolerance: int = Field(3, ge=0, le=255)
    """Grey levels by which a neighbour must be brighter to set its bit of the local binary pattern."""
    ridge: float = Field(10, ge=1, le=10_000)
    """Added to the variances of intensity and gradients, since a flat window's matrix is singular."""
    lbp_ridge: float = Field(400, ge=1, le=100_000)
    """Added to the variance of the local binary pattern."""
