"""The fccv model's settings."""

from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from leeward.models.region_parameters import RegionParameters, WindowSide

MOST_BINS = 256


class FccvParameters(RegionParameters):
    PAPER: ClassVar[dict[str, Any]] = {
        **RegionParameters.PAPER,
        "coherent_size": 10,
        "clusters": 32,
        "threshold": 0.45,
        "fast_start": False,
    }

    type: Literal["fccv"] = "fccv"
    hues: int = Field(4, ge=1, le=8)
    """Steps of hue. With `saturations` and `values` it makes m, the bins of both quantised pictures."""
    saturations: int = Field(4, ge=1, le=8)
    """Steps of saturation."""
    values: int = Field(8, ge=1, le=MOST_BINS)
    """Steps of value in the HSV picture. The V picture has m."""
    coherent_size: int = Field(3, ge=0, le=1_000_000)
    """th: a region of one bin is coherent when it has more pixels than this."""
    size_exponent: float = Field(1, ge=0, le=2)
    """γ: a coherent region counts as its size to this power."""
    clusters: int = Field(16, ge=2, le=64)
    """d: the clusters of each subvector."""
    fuzziness: float = Field(2, ge=1.1, le=4)
    """r: how widely a colour's membership is spread over the clusters."""
    iterations: int = Field(100, ge=1, le=200)
    """The most rounds of fuzzy c-means."""
    tolerance: float = Field(1e-5, ge=0)
    """Clustering stops when its objective improves by less than this."""
    seed: int = Field(0, ge=0, lt=2**32)
    """Of the random memberships from which clustering starts."""
    window: WindowSide = 5
    """The side of W, the window around a pixel."""
    coherent_weight: float = Field(0.5, ge=0, le=1)
    """ε: the coherent subvector's share of the similarity."""
    threshold: float = Field(0.65, gt=0, lt=1)
    """τ: the similarity over which a window is background, at sensitivity 0.5."""
    rate: float = Field(0.01, ge=0, le=1)
    """λ: how fast the background follows the picture."""

    @property
    def bins(self) -> int:
        return self.hues * self.saturations * self.values

    @model_validator(mode="after")
    def _limit_bins(self) -> Self:
        if self.bins > MOST_BINS:
            raise ValueError(f"hues × saturations × values must be at most {MOST_BINS}, not {self.bins}")
        return self
