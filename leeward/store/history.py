"""Pages of past messages. Each filter has an index, so a page costs the same however long the history."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product
from typing import Any

from leeward.store import keys
from leeward.store.connection import AsyncClient
from leeward.store.scripts import script

INDEX_BATCH = 500  # messages in one script call: a few milliseconds of Redis's time
CLOCK_SLACK_MS = 1000  # for messages that Redis's own scripts stamp with their caller's clock


@dataclass(frozen=True)
class Filter:
    """A message must match one value of each part that has any."""

    cameras: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    zones: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None

    def matches(self, message: dict[str, Any]) -> bool:
        return (
            (not self.cameras or message["camera"] in self.cameras)
            and (not self.types or message["type"] in self.types)
            and (not self.zones or any(zone in self.zones for zone in message.get("zones", ())))
            and (not self.since or datetime.fromisoformat(message["time"]) >= self.since)
            and (not self.until or datetime.fromisoformat(message["time"]) <= self.until)
        )


def id_order(message_id: str | bytes) -> tuple[int, int]:
    """Stream ids do not sort as text."""
    ms, _, seq = (message_id.decode() if isinstance(message_id, bytes) else message_id).partition("-")
    return int(ms), int(seq or 0)


class History:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._index = client.register_script(script("index_events"))
        self._read = client.register_script(script("read_events"))

    async def keep(self, max_age: timedelta, max_count: int) -> None:
        """Set how much history the whole fleet keeps."""
        limits = {"max_age_ms": max_age // timedelta(milliseconds=1), "max_count": max_count}
        await self._client.hset(keys.RETENTION, mapping=limits)

    async def index(self) -> bool:
        """Index a batch of new messages, and say whether more are waiting. Call often, so no reader has to."""
        return bool(await self._index(args=[INDEX_BATCH]) == INDEX_BATCH)

    async def page(
        self, wanted: Filter, limit: int, cursor: str | None
    ) -> tuple[list[dict[str, Any]], str | None]:
        """Up to `limit` messages older than `cursor`, newest first, and the next page's cursor."""
        oldest, newest = await self._id_range(wanted, cursor)
        filtered = bool(wanted.cameras or wanted.types or wanted.zones)
        while filtered and await self.index():
            pass
        found: list[dict[str, Any]] = []
        while len(found) <= limit:
            read = self._indexed if filtered else self._unindexed
            batch = await read(wanted, newest, oldest, limit + 1)
            found += filter(wanted.matches, batch)
            if len(batch) <= limit:
                break
            newest = f"({batch[-1]['id']}"
        return found[:limit], found[limit - 1]["id"] if len(found) > limit else None

    async def _id_range(self, wanted: Filter, cursor: str | None) -> tuple[str, str]:
        """An id is the time of storing, which an outage or a wrong clock can part from the message's time."""
        slack = (
            CLOCK_SLACK_MS + int(await self._client.get(keys.DELAY) or 0)
            if wanted.since or wanted.until
            else 0
        )
        oldest = max(0, int(wanted.since.timestamp() * 1000) - slack) if wanted.since else 0
        until = max(0, int(wanted.until.timestamp() * 1000) + slack) if wanted.until else None
        if cursor and (until is None or id_order(cursor)[0] <= until):
            return str(oldest), "({}-{}".format(*id_order(cursor)) if any(id_order(cursor)) else "0-0"
        return str(oldest), "+" if until is None else str(until)

    async def _unindexed(self, _: Filter, newest: str, oldest: str, count: int) -> list[dict[str, Any]]:
        entries: Any = await self._client.xrevrange(keys.EVENTS, newest, oldest, count)
        return [_message(entry_id, fields[b"data"]) for entry_id, fields in entries]

    async def _indexed(self, wanted: Filter, newest: str, oldest: str, count: int) -> list[dict[str, Any]]:
        reads = self._client.pipeline(transaction=False)
        for parts in product(wanted.cameras or [""], wanted.types or [""], wanted.zones or [""]):
            reads.xrevrange(keys.INDEX + ":".join(parts), newest, oldest, count)
        ids = {entry_id for entries in await reads.execute() for entry_id, _ in entries}
        chosen = sorted(ids, key=id_order, reverse=True)[:count]
        return list(map(_message, chosen, await self._read(args=chosen)))


def _message(entry_id: bytes, data: bytes) -> dict[str, Any]:
    return {**json.loads(data), "id": entry_id.decode()}
