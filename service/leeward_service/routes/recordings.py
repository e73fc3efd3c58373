"""The snapshots and clips that workers have saved."""

import os

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

from leeward.schema.base import CameraId
from leeward.schema.message import EventId
from leeward.schema.recording import Recording, recording_file, recording_route
from leeward_service.backend import Back
from leeward_service.errors import problems

router = APIRouter(tags=["Events"])


@router.get(
    recording_route("{id}", "{event_id}", "{recording}"),  # type: ignore[arg-type]
    response_class=FileResponse,
    responses={200: {"content": {"image/jpeg": {}, "video/mp4": {}}}, **problems({404: "It is not there."})},
)
def get_recording(id: CameraId, event_id: EventId, recording: Recording, backend: Back) -> FileResponse:
    """An event's best frame or its clip. Range requests work."""
    if folder := backend.config.recordings_dir:
        path = recording_file(folder.resolve(), id, event_id, recording)
        if path.is_file() and not path.is_symlink() and os.access(path, os.R_OK):
            return FileResponse(path)
    raise HTTPException(
        404,
        f"this event has no {recording}: it is unfinished, expired, or not in this server's recordings folder",
    )
