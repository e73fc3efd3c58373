"""Where an event's snapshot and clip lie, for the worker that writes them and the API that serves them."""

from pathlib import Path
from typing import Literal

Recording = Literal["snapshot.jpg", "clip.mp4"]


def recording_file(folder: Path, camera: str, event_id: str, recording: Recording) -> Path:
    return folder / camera / f"{event_id}-{recording}"


def recording_route(camera: str, event_id: str, recording: Recording) -> str:
    return f"/api/v1/cameras/{camera}/events/{event_id}/{recording}"
