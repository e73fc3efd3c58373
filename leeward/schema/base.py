"""What the schema's types share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Share = Annotated[float, Field(ge=0, le=1)]
Point = tuple[float, float]
"""x, y from 0 to 1, from the picture's top left corner."""
Box = tuple[float, float, float, float]
"""Left, top, right, bottom, from 0 to 1."""

CameraId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=64, examples=["gate"])]
Label = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f]*$", min_length=1, max_length=100)]
"""One line of a user's text."""


class Input(BaseModel):
    """Written by users: a misspelt field is an error."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
    )


class Record(BaseModel):
    """Written by Leeward: a reader passes over fields that a newer writer added."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)
