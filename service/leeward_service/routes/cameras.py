"""Adding, reading, changing and testing cameras."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, HTTPException, Response

from leeward.schema.address import Address
from leeward.schema.base import CameraId
from leeward.schema.camera import Camera, CameraInput, Registration
from leeward.schema.status import Probe
from leeward.schema.worker import needs_node
from leeward.store.cameras import TooManyCameras
from leeward_service.backend import Back, Backend
from leeward_service.errors import invalid, parse_body, problems

router = APIRouter(prefix="/api/v1", tags=["Cameras"])

UNKNOWN = problems({404: "There is no such camera."})
Changes = Annotated[dict[str, Any], Body(examples=[{"sensitivity": 0.7}, {"model": {"type": "fccv"}}])]


class CameraDraft(CameraInput):
    """A camera whose id may be left out."""

    id: CameraId | None = None  # type: ignore[assignment]


def no_such_camera(id: str) -> HTTPException:
    return HTTPException(404, f"there is no camera {id}")


async def _existing(id: CameraId, backend: Back) -> Camera:
    if camera := await backend.cameras.get(id):
        return camera
    raise no_such_camera(id)


Existing = Annotated[Camera, Depends(_existing)]
"""A route's parameter of this type receives the camera that the path names."""


@router.get("/cameras")
async def list_cameras(backend: Back) -> list[Camera]:
    """In order of id."""
    return await backend.cameras.all()


@router.post("/cameras", status_code=201, responses=problems({409: "The id is taken."}))
async def add_camera(camera: CameraInput, backend: Back, response: Response) -> Camera:
    """`id` and `source` are enough."""

    def add(present: Camera | None) -> CameraInput:
        if present:
            raise HTTPException(409, f"the id {camera.id} is taken by another camera")
        return camera

    response.headers["Location"] = f"/api/v1/cameras/{camera.id}"
    return await _save(backend, camera.id, add)


@router.get("/cameras/{id}", responses=UNKNOWN)
async def get_camera(camera: Existing) -> Camera:
    return camera


@router.put("/cameras/{id}", responses={201: {"model": Camera, "description": "It is new."}})
async def put_camera(id: CameraId, camera: CameraDraft, backend: Back, response: Response) -> Camera:
    """Replace the camera, or add it. Sending back what GET gave keeps the stored password."""

    def replace(present: Camera | None) -> CameraInput:
        response.status_code = 200 if present else 201
        return camera.model_copy(update={"id": camera.id or id})

    return await _save(backend, id, replace)


@router.patch("/cameras/{id}", responses=UNKNOWN)
async def change_camera(id: CameraId, changes: Changes, backend: Back) -> Camera:
    """Change the fields given. A `model` without a `type` changes those parameters of the present model."""

    def change(present: Camera | None) -> CameraInput:
        if not present:
            raise no_such_camera(id)
        before = present.model_dump()
        after = before | changes
        if isinstance(after["model"], dict) and "type" not in after["model"]:
            after["model"] = before["model"] | after["model"]
        return parse_body(CameraInput, after)

    return await _save(backend, id, change)


@router.delete("/cameras/{id}", status_code=204, responses=UNKNOWN)
async def delete_camera(id: CameraId, backend: Back) -> None:
    """Its history and recordings stay until they expire."""
    if not await backend.cameras.delete(id):
        raise no_such_camera(id)


@router.post("/probe")
async def test_connection(camera: CameraDraft, backend: Back) -> Probe:
    """Have a worker open the source, and store nothing. With an `id`, that camera's secrets are reused."""
    previous = await backend.cameras.registration(camera.id) if camera.id else None
    named = camera.model_copy(update={"id": camera.id or "probe"})
    return await backend.fleet.probe(_registration(named, previous, backend.config.media_dir))


async def _save(backend: Backend, id: str, edit: Callable[[Camera | None], CameraInput]) -> Camera:
    workers = await backend.fleet.workers()

    def change(previous: Registration | None) -> Registration:
        camera = edit(previous.camera if previous else None)
        if camera.id != id:
            raise invalid("a camera's id cannot change: it must be the one in the path", "body", "id")
        if camera.enabled and needs_node(camera, workers):
            nodes = ", ".join(sorted({worker.node for worker in workers}))
            raise invalid(f"a webcam needs a node, since workers run on several: {nodes}", "body", "node")
        return _registration(camera, previous, backend.config.media_dir)

    try:
        return await backend.cameras.save(id, change)
    except TooManyCameras as error:
        raise HTTPException(409, str(error)) from None


def _registration(camera: CameraInput, previous: Registration | None, media_dir: Path | None) -> Registration:
    """Only a new source must exist, so that a camera whose file has gone can still be edited."""
    try:
        if not previous or previous.camera.source != camera.source:
            _check_exists(Address.parse(camera.source), media_dir)
        return camera.registration(previous)
    except ValueError as error:
        raise invalid(str(error), "body", "source") from None


def _check_exists(address: Address, media_dir: Path | None) -> None:
    if address.scheme == "file":
        address.media_file(media_dir)
    elif address.scheme == "demo":
        from leeward.video.scenes import SCENES  # here, since it loads OpenCV

        if address.target not in SCENES:
            raise ValueError(f"there is no such demo scene; choose one of {', '.join(SCENES)}")
