"""Motion detection for outdoor cameras that ignores trees, waves and clouds."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from leeward.models.base import Model

__all__ = ["create_model"]


def create_model(name: str = "fused", **parameters: Any) -> "Model[Any]":
    """Make a background model: `fused`, `covariance` or `fccv`.

    `parameters` are the model's own, and `sensitivity`. A bad name or value raises ValueError.
    """
    from leeward.models import catalogue  # here, so that importing the package costs nothing

    sensitivity = parameters.pop("sensitivity", catalogue.DEFAULT_SENSITIVITY)
    return catalogue.build(catalogue.parameters_for(name, parameters), sensitivity)
