"""Finding each camera's latest snapshot as it is written and bettered."""

import time
from collections.abc import AsyncGenerator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import anyio
import anyio.to_thread

from leeward.schema.recording import recording_file
from leeward.store.connection import StoreError
from leeward.store.entries import Filter
from leeward.store.history import History

LOOK_INTERVAL = 0.25  # seconds between looks at the files of events in progress
PATIENCE = 10.0  # seconds after an event's last message for which its file may still change
MAX_BYTES = 8 * 1024 * 1024


@dataclass
class _Watch:
    file: Path
    until: float = 0.0
    version: tuple[int, int] | None = None


class Snapshots:
    def __init__(self, folder: Path, history: History) -> None:
        self._folder, self._history = folder, history
        self._watches: dict[str, _Watch] = {}
        self._news = anyio.Event()

    def watch(self, camera: str, event_id: str) -> None:
        file = recording_file(self._folder, camera, event_id, "snapshot.jpg")
        if camera not in self._watches or self._watches[camera].file != file:
            self._watches[camera] = _Watch(file)
        self._watches[camera].until = time.monotonic() + PATIENCE
        self._news.set()

    async def recall(self, cameras: Iterable[str]) -> None:
        """Watch each camera's latest past event, whose picture a restarted broker may have lost."""
        for camera in cameras:
            with suppress(StoreError):
                latest, _ = await self._history.page(Filter((camera,), ("motion.started",)), 1, None)
                if latest and latest[0].event_id and camera not in self._watches:
                    self.watch(camera, latest[0].event_id)

    async def pictures(self) -> AsyncGenerator[tuple[str, bytes]]:
        """A camera and a JPEG, whenever there is a new one."""
        while True:
            if not self._watches:
                self._news = anyio.Event()
                await self._news.wait()
            for camera, watch in list(self._watches.items()):
                if jpeg := await anyio.to_thread.run_sync(_read_if_new, watch, abandon_on_cancel=True):
                    yield camera, jpeg
                if time.monotonic() > self._watches[camera].until:
                    del self._watches[camera]
            await anyio.sleep(LOOK_INTERVAL)


def _read_if_new(watch: _Watch) -> bytes | None:
    with suppress(OSError):
        facts = watch.file.stat()
        version = facts.st_mtime_ns, facts.st_size
        if version != watch.version and facts.st_size <= MAX_BYTES and not watch.file.is_symlink():
            jpeg, watch.version = watch.file.read_bytes(), version
            return jpeg
    return None
