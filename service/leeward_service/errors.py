"""Replies that say what is wrong. None repeats what was sent, since that may hold a password."""

from typing import Any, TypeVar

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, TypeAdapter, ValidationError

from leeward.schema.base import CameraId, Label
from leeward.schema.message import MessageId
from leeward.store.connection import StoreError
from leeward_service.limits import MAX_ERRORS

M = TypeVar("M", bound=BaseModel)

PATTERNS = {
    TypeAdapter(text).json_schema()["pattern"]: meaning
    for text, meaning in (
        (CameraId, "an id has only letters, digits, _ and -, and starts with a letter or a digit"),
        (Label, "it must be one line, with no control character"),
        (MessageId, "it must be a message's id, such as 1798905867000-0"),
    )
}
"""What the schema's regular expressions ask for, in words."""


class Problem(BaseModel):
    detail: str


def problems(descriptions: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    """Error statuses, described for OpenAPI."""
    content = {"application/json": {"schema": Problem.model_json_schema()}}
    return {status: {"description": text, "content": content} for status, text in descriptions.items()}


def invalid(cause: str, *where: str) -> RequestValidationError:
    return RequestValidationError([{"loc": where, "msg": cause, "type": "value_error"}])


def parse_body(kind: type[M], body: dict[str, Any]) -> M:
    """For a body that a route has put together itself, with errors as FastAPI would give them."""
    try:
        return kind.model_validate(body)
    except ValidationError as error:
        raise RequestValidationError([e | {"loc": ("body", *e["loc"])} for e in error.errors()]) from None


def invalid_reply(error: RequestValidationError) -> JSONResponse:
    errors = error.errors()[:MAX_ERRORS]
    detail = [{"loc": each["loc"], "msg": _cause(each), "type": each["type"]} for each in errors]
    return JSONResponse({"detail": detail}, 422)


def _cause(error: dict[str, Any]) -> str:
    if error["type"] == "extra_forbidden":
        return "there is no such field; is it misspelt?"
    return PATTERNS.get(error.get("ctx", {}).get("pattern"), error["msg"].removeprefix("Value error, "))


def store_trouble(error: Exception) -> str:
    """The store's own errors are written for people. The Redis client's may quote a command's arguments."""
    if type(error) is StoreError:
        return str(error)
    return f"Redis is away or refuses ({type(error).__name__}); try again shortly"


async def _on_invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    return invalid_reply(error)


async def _on_store_error(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": store_trouble(error)}, 503, {"Retry-After": "1"})


HANDLERS = {RequestValidationError: _on_invalid, StoreError: _on_store_error}
