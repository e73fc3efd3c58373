"""What all models' parameter types share. Nothing here or in them loads Numba, so the API need not."""

from pydantic import BaseModel, ConfigDict


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    type: str
