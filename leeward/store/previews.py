"""Live pictures for any number of viewers, from one subscription for each camera and kind."""

import asyncio
import contextlib
import time
from collections.abc import Iterable, Iterator
from typing import Any

from redis.asyncio.client import PubSub

from leeward.schema.status import PreviewKind
from leeward.store import keys
from leeward.store.connection import BLOCK_MS, TIMEOUT, AsyncClient, StoreError
from leeward.store.racing import until_first

PING_SECONDS = BLOCK_MS / 1000
RETRY_SECONDS = 0.5
FRESH_SECONDS = 0.5  # a new viewer is given a picture this young without waiting for the next


def preview_name(camera: str, kind: PreviewKind) -> str:
    return f"{camera}:{kind}"


class Viewer:
    """Holds only the newest picture of each preview, so a slow viewer skips pictures and delays no one."""

    def __init__(self) -> None:
        self.watching: set[str] = set()
        self.waiting: dict[str, bytes] = {}
        self._arrived = asyncio.Event()

    def offer(self, name: str, jpeg: bytes) -> None:
        self.waiting[name] = jpeg
        self._arrived.set()

    async def take(self) -> tuple[str, bytes]:
        """The name and JPEG of the preview that has waited longest."""
        while not self.waiting:
            self._arrived.clear()
            await self._arrived.wait()
        name = next(iter(self.waiting))
        return name, self.waiting.pop(name)


class Previews:
    """Workers encode a preview only while it has a subscriber, so none is kept past its last viewer."""

    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._viewers: dict[str, set[Viewer]] = {}
        self._newest: dict[str, tuple[float, bytes]] = {}
        self._changed = asyncio.Event()

    @contextlib.contextmanager
    def viewer(self, *names: str) -> Iterator[Viewer]:
        viewer = Viewer()
        self.watch(viewer, names)
        try:
            yield viewer
        finally:
            self.watch(viewer, ())

    def watch(self, viewer: Viewer, names: Iterable[str]) -> None:
        """Replace what the viewer watches."""
        before, viewer.watching = viewer.watching, set(names)
        for name in before - viewer.watching:
            viewer.waiting.pop(name, None)
            self._viewers[name].remove(viewer)
            if not self._viewers[name]:
                del self._viewers[name]
                self._newest.pop(name, None)
        for name in viewer.watching - before:
            self._viewers.setdefault(name, set()).add(viewer)
            if name in self._newest and time.monotonic() - self._newest[name][0] < FRESH_SECONDS:
                viewer.offer(name, self._newest[name][1])
        self._changed.set()

    async def newest_mask(self, camera: str) -> bytes | None:
        """As a PNG."""
        rows: Any = await self._client.xrevrange(keys.MASKS + camera, count=1)
        return rows[0][1][b"png"] if rows else None

    async def run(self) -> None:
        while True:
            try:
                async with self._client.pubsub() as pubsub:
                    await pubsub.connect()
                    await until_first(self._subscribe(pubsub), self._deliver(pubsub))
            except* StoreError:
                await asyncio.sleep(RETRY_SECONDS)

    async def _subscribe(self, pubsub: PubSub) -> None:
        subscribed: set[str] = set()
        while True:
            self._changed.clear()
            wanted = {keys.PREVIEW + name for name in self._viewers}
            if wanted - subscribed:
                await pubsub.subscribe(*wanted - subscribed)
            if subscribed - wanted:
                await pubsub.unsubscribe(*subscribed - wanted)
            subscribed = wanted
            await pubsub.ping()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(PING_SECONDS):
                    await self._changed.wait()

    async def _deliver(self, pubsub: PubSub) -> None:
        while message := await pubsub.get_message(timeout=PING_SECONDS + TIMEOUT):
            if message["type"] != "message":
                continue
            name = message["channel"].decode().removeprefix(keys.PREVIEW)
            if name in self._viewers:
                self._newest[name] = time.monotonic(), message["data"]
                for viewer in self._viewers[name]:
                    viewer.offer(name, message["data"])
        raise StoreError("Redis no longer answers pings")
