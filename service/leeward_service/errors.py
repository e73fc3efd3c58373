"""Replies that say what is wrong. None repeats what was sent, since that may hold a password."""

from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from leeward.store.connection import StoreError
from leeward_service.limits import MAX_ERRORS


class Problem(BaseModel):
    detail: str


def problems(descriptions: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    """Error statuses, described for OpenAPI."""
    return {status: {"model": Problem, "description": text} for status, text in descriptions.items()}


def invalid(cause: str, *where: str) -> RequestValidationError:
    return RequestValidationError([{"loc": where, "msg": cause, "type": "value_error"}])


def invalid_reply(error: RequestValidationError) -> JSONResponse:
    detail = [
        {"loc": each["loc"], "msg": each["msg"].removeprefix("Value error, "), "type": each["type"]}
        for each in error.errors()[:MAX_ERRORS]
    ]
    return JSONResponse({"detail": detail}, 422)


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
