"""The table of models. A model's kernels are imported only when one is built."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from leeward.models.covariance.parameters import CovarianceParameters
from leeward.models.fccv.parameters import FccvParameters
from leeward.models.fused.parameters import FusedParameters
from leeward.models.parameters import Parameters

if TYPE_CHECKING:
    from leeward.models.base import Model, Sensitivity

DEFAULT_MODEL = "fused"
DEFAULT_SENSITIVITY = 0.5

MODELS: dict[str, tuple[type[Parameters], str]] = {
    "fused": (FusedParameters, "leeward.models.fused.model:FusedModel"),
    "covariance": (CovarianceParameters, "leeward.models.covariance.model:CovarianceModel"),
    "fccv": (FccvParameters, "leeward.models.fccv.model:FccvModel"),
}


def parameters_for(name: str, values: Mapping[str, Any]) -> Parameters:
    if name not in MODELS:
        raise ValueError(f"there is no model {name!r}; choose one of {', '.join(MODELS)}")
    return MODELS[name][0].model_validate(values)


def build(parameters: Parameters, sensitivity: "Sensitivity" = DEFAULT_SENSITIVITY) -> "Model[Any]":
    model: Model[Any] = resolve_name(MODELS[parameters.type][1])(parameters, sensitivity)
    return model
