"""Live pictures over plain HTTP."""

import asyncio
from collections.abc import AsyncGenerator
from functools import lru_cache
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from leeward.schema.camera import Camera
from leeward.schema.status import PreviewKind, Status
from leeward.store.connection import StoreError
from leeward.store.previews import Viewer, preview_name
from leeward_service.backend import Back, Backend
from leeward_service.errors import problems
from leeward_service.routes.cameras import UNKNOWN, Existing
from leeward_service.streaming import EndlessResponse

router = APIRouter(prefix="/api/v1/cameras/{id}", tags=["Previews"], responses=UNKNOWN)

STALE_SECONDS = 3.0  # beyond the camera's own interval between frames
NOTICE_SECONDS = 1.0
SHOWING = ("learning", "online", "frozen")  # the states that have pictures
MJPEG = "multipart/x-mixed-replace; boundary=frame"
BOUNDARY = b"--frame\r\n"
NO_PICTURE = {409: "The camera has no picture now."}
FULL = {429: "Too many viewers."}


def _described(media_type: str, refusals: dict[int, str]) -> dict[str, Any]:
    return {
        "response_class": Response,
        "responses": {200: {"content": {media_type: {}}}, **problems(refusals)},
    }


@router.get("/{kind}.mjpg", **_described(MJPEG, FULL))
async def watch(camera: Existing, kind: PreviewKind, backend: Back) -> Response:
    """An endless MJPEG stream. While no picture comes, its frames say why."""
    return EndlessResponse(_parts(backend, camera, kind), MJPEG, backend.viewers, backend.closing)


@router.get("/snapshot.jpg", **_described("image/jpeg", NO_PICTURE | FULL))
async def snapshot(camera: Existing, backend: Back) -> Response:
    """The camera's picture now."""
    status = await _status(backend, camera)
    if status.state in SHOWING:
        with backend.viewers.take(), backend.previews.viewer(preview_name(camera.id, "picture")) as viewer:
            if jpeg := await _next_picture(viewer, _patience(camera)):
                return Response(jpeg, media_type="image/jpeg")
    raise _no_picture(status)


@router.get("/mask.png", **_described("image/png", NO_PICTURE))
async def mask(camera: Existing, backend: Back) -> Response:
    """The newest mask, at the size of the analysis."""
    status = await _status(backend, camera)
    if status.state in SHOWING and (png := await backend.previews.newest_mask(camera.id)):
        return Response(png, media_type="image/png")
    raise _no_picture(status)


async def _parts(backend: Backend, camera: Camera, kind: PreviewKind) -> AsyncGenerator[bytes]:
    """Each part ends with the next one's boundary, so a client that splits on those gets it at once."""
    with backend.previews.viewer(preview_name(camera.id, kind)) as viewer:
        opening, patience = BOUNDARY, _patience(camera)
        while True:
            if jpeg := await _next_picture(viewer, patience):
                patience = _patience(camera)
            else:
                try:
                    if not (present := await backend.cameras.get(camera.id)):
                        return
                    camera, notice = present, _explain(await _status(backend, present))
                except StoreError:
                    notice = "Redis is away"
                jpeg, patience = await asyncio.to_thread(_notice_jpeg, notice), NOTICE_SECONDS
            head = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            yield b"".join((opening, head, jpeg, b"\r\n", BOUNDARY))
            opening = b""


async def _next_picture(viewer: Viewer, seconds: float) -> bytes | None:
    try:
        async with asyncio.timeout(seconds):
            return (await viewer.take())[1]
    except TimeoutError:
        return None


def _patience(camera: Camera) -> float:
    return STALE_SECONDS + 1 / camera.fps


async def _status(backend: Backend, camera: Camera) -> Status:
    return (await backend.fleet.statuses([camera]))[camera.id]


def _explain(status: Status) -> str:
    if status.error:
        return f"{status.state}: {status.error}"
    return "waiting for a picture" if status.state in SHOWING else status.state


def _no_picture(status: Status) -> HTTPException:
    return HTTPException(409, f"the camera has no picture now ({_explain(status)})")


@lru_cache(maxsize=64)
def _notice_jpeg(text: str) -> bytes:
    from leeward.drawing import to_jpeg, with_notice  # here, since it loads OpenCV

    return to_jpeg(with_notice(None, text[0].upper() + text[1:]))
