"""New messages for any number of subscribers, from one read of Redis."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncGenerator
from itertools import takewhile
from typing import Any

from leeward.store import keys
from leeward.store.connection import BLOCK_MS, AsyncClient, StoreError
from leeward.store.entries import Entry, Position

RECENT = 1000  # messages kept in memory, and the most that one read takes
RETRY_SECONDS = 0.5


class Feed:
    """A subscriber is only a position. One that falls behind what is in memory reads from Redis instead."""

    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._recent: deque[Entry] = deque(maxlen=RECENT)
        self._head = Position(0, 0)
        self._complete_after = Position(0, 0)
        self._moved = asyncio.Event()

    async def run(self) -> None:
        while True:
            with contextlib.suppress(StoreError):
                self._recent.clear()
                self._complete_after = self._head
                self._complete_after = newest = await self._newest_stored()
                self._move_to(newest)
                while True:
                    await self._read()
            await asyncio.sleep(RETRY_SECONDS)

    async def newest(self) -> Position:
        """Where to start for only the messages to come. Asks Redis, and so raises while that is away."""
        return max(await self._newest_stored(), self._head)

    async def _newest_stored(self) -> Position:
        rows: Any = await self._client.xrevrange(keys.EVENTS, count=1)
        return Position.parse(rows[0][0]) if rows else Position(0, 0)

    async def follow(self, after: Position, patience: float | None = None) -> AsyncGenerator[list[Entry]]:
        """Every message past `after`, once and in order, through outages. Empty once `patience` runs out."""
        while True:
            entries: list[Entry] = []
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    while after >= self._head:
                        await self._moved.wait()
            try:
                entries, after = await self._past(after)
            except StoreError:
                await asyncio.sleep(RETRY_SECONDS)
            yield entries

    async def _past(self, after: Position) -> tuple[list[Entry], Position]:
        """The next messages, and the position that they lead to."""
        if after >= self._complete_after:
            entries = list(takewhile(lambda entry: entry.position > after, reversed(self._recent)))
            return entries[::-1], max(after, self._head)
        end = self._complete_after
        rows: Any = await self._client.xrange(keys.EVENTS, f"({after}", str(end), RECENT)
        return Entry.from_rows(rows), Position.parse(rows[-1][0]) if rows else end

    async def _read(self) -> None:
        streams: Any = await self._client.xread({keys.EVENTS: str(self._head)}, RECENT, BLOCK_MS)
        for _, rows in streams:
            for entry in Entry.from_rows(rows):
                if len(self._recent) == RECENT:
                    self._complete_after = self._recent[0].position
                self._recent.append(entry)
            self._move_to(Position.parse(rows[-1][0]))

    def _move_to(self, head: Position) -> None:
        self._head = head
        self._moved.set()
        self._moved.clear()
