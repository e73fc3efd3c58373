"""How the cameras and the workers are doing."""

from fastapi import APIRouter

from leeward.schema.status import Status
from leeward.schema.worker import Worker
from leeward_service.backend import Back
from leeward_service.routes.cameras import UNKNOWN, Existing

router = APIRouter(prefix="/api/v1", tags=["Status"])


@router.get("/cameras/{id}/status", responses=UNKNOWN)
async def camera_status(camera: Existing, backend: Back) -> Status:
    return (await backend.fleet.statuses([camera]))[camera.id]


@router.get("/status")
async def all_statuses(backend: Back) -> dict[str, Status]:
    """By camera id."""
    return await backend.fleet.statuses(await backend.cameras.all())


@router.get("/workers")
async def list_workers(backend: Back) -> list[Worker]:
    return await backend.fleet.workers()
