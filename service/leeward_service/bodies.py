"""Request bodies: held to the size limit and, under /api, to JSON with one meaning."""

import json
from collections import Counter
from typing import Any

from fastapi import Request
from fastapi.responses import JSONResponse
from pydantic_core import from_json
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from leeward_service.errors import invalid, invalid_reply
from leeward_service.limits import MAX_BODY_BYTES


class CheckedBodies:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") not in ("POST", "PUT", "PATCH"):
            return await self._app(scope, receive, send)
        try:
            body = await _read(Request(scope, receive))
        except ClientDisconnect:
            return None
        if body is None:
            too_large = JSONResponse({"detail": f"the body is over the limit of {MAX_BODY_BYTES} bytes"}, 413)
            return await too_large(scope, receive, send)
        if body and scope["path"].startswith("/api/"):
            try:
                _check_json(body)
            except ValueError as error:
                refusal = invalid_reply(invalid(f"the body is not valid JSON: {error}", "body"))
                return await refusal(scope, receive, send)
            MutableHeaders(scope=scope)["Content-Type"] = "application/json"  # `curl -d` calls it a form
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)


async def _read(request: Request) -> bytes | None:
    """None if it is too large."""
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            return None
    return bytes(body)


def _check_json(body: bytes) -> None:
    """Refuses what Python's parser lets through: deep nesting, NaN, half a character, and a repeated key."""
    try:
        text = body.decode(json.detect_encoding(body))
    except UnicodeDecodeError as error:
        raise ValueError(f"the text at byte {error.start} is not {error.encoding.upper()}") from None
    from_json(text, allow_inf_nan=False)
    json.loads(text, object_pairs_hook=_refuse_repeats)


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the field {key!r} is given more than once")
