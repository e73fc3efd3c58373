"""One WebSocket for a whole wall of cameras, since a browser allows a page only six HTTP connections."""

import asyncio
import contextlib
from typing import cast

from fastapi import APIRouter, WebSocket, WebSocketDisconnect, status
from pydantic import Field, ValidationError
from starlette.websockets import WebSocketDisconnected

from leeward.schema.base import CameraId, Input
from leeward.schema.status import PreviewKind
from leeward.store.entries import Position
from leeward.store.feed import Feed
from leeward.store.previews import Previews, Viewer, preview_name
from leeward.store.racing import until_first
from leeward_service.backend import Back
from leeward_service.board import REFRESH_SECONDS, StatusBoard
from leeward_service.limits import MAX_WATCHED

router = APIRouter()

MAX_REASON_BYTES = 120  # a close frame holds 123
GONE = WebSocketDisconnect, WebSocketDisconnected  # raised in the first sender to notice, and in the others


class Tile(Input):
    camera: CameraId
    kind: PreviewKind


class Wall(Input):
    watch: list[Tile] = Field(max_length=MAX_WATCHED)


@router.websocket("/api/v1/live")
async def live(socket: WebSocket, backend: Back) -> None:
    with backend.viewers.take(), backend.previews.viewer() as viewer:
        start = await backend.feed.newest()
        await socket.accept()
        try:
            await until_first(
                _take_wishes(socket, backend.previews, viewer),
                _send_pictures(socket, viewer),
                _send_statuses(socket, backend.board),
                _send_messages(socket, backend.feed, start),
            )
        except* GONE:
            pass
        except* ValidationError as errors:
            with contextlib.suppress(*GONE):
                await socket.close(status.WS_1008_POLICY_VIOLATION, _reason(errors))


async def _take_wishes(socket: WebSocket, previews: Previews, viewer: Viewer) -> None:
    while (received := await socket.receive())["type"] == "websocket.receive":
        wall = Wall.model_validate_json(received.get("text") or received.get("bytes") or "")
        previews.watch(viewer, (preview_name(tile.camera, tile.kind) for tile in wall.watch))


def _reason(errors: ExceptionGroup[ValidationError]) -> str:
    first = cast(ValidationError, errors.exceptions[0]).errors()[0]
    reason = f"{'.'.join(map(str, first['loc'])) or 'message'}: {first['msg']}"
    return reason.encode()[:MAX_REASON_BYTES].decode(errors="ignore")


async def _send_pictures(socket: WebSocket, viewer: Viewer) -> None:
    while True:
        name, jpeg = await viewer.take()
        await socket.send_bytes(f"{name}\n".encode() + jpeg)


async def _send_statuses(socket: WebSocket, board: StatusBoard) -> None:
    while True:
        await socket.send_text(await board.text())
        await asyncio.sleep(REFRESH_SECONDS)


async def _send_messages(socket: WebSocket, feed: Feed, start: Position) -> None:
    async for entries in feed.follow(start):
        for entry in entries:
            await socket.send_text(f'{{"message":{entry.json}}}')
