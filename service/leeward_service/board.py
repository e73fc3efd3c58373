"""Every camera's status, read once a second however many WebSockets show it."""

import asyncio
import time

from pydantic_core import to_json

from leeward.store.cameras import Cameras
from leeward.store.connection import StoreError
from leeward.store.fleet import Fleet
from leeward_service.errors import store_trouble

REFRESH_SECONDS = 1.0


class StatusBoard:
    def __init__(self, cameras: Cameras, fleet: Fleet) -> None:
        self._cameras, self._fleet = cameras, fleet
        self._reading = asyncio.Lock()
        self._text = ""
        self._expires = 0.0

    async def text(self) -> str:
        """JSON with either `statuses` or `error`."""
        async with self._reading:
            if time.monotonic() >= self._expires:
                self._text = to_json(await self._read()).decode()
                self._expires = time.monotonic() + REFRESH_SECONDS
        return self._text

    async def _read(self) -> dict[str, object]:
        try:
            return {"statuses": await self._fleet.statuses(await self._cameras.all())}
        except StoreError as error:
            return {"error": store_trouble(error)}
