"""Pages of past messages. Each filter has an index, so a page costs the same however long the history."""

from datetime import datetime, timedelta
from itertools import product
from typing import Any

from leeward.schema.message import Message
from leeward.store import keys
from leeward.store.connection import AsyncClient
from leeward.store.entries import Entry, Filter, Position, Row
from leeward.store.scripts import script

INDEX_BATCH = 500  # messages in one script call: a few milliseconds of Redis's time
MAX_BATCH = 1000  # messages read at once while passing over those that do not match
CLOCK_SLACK_MS = 1000  # for messages that Redis's own scripts stamp with their caller's clock
END = Position(2**63, 0)


class History:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._index = client.register_script(script("index_events"))
        self._read = client.register_script(script("read_events"))

    async def keep(self, max_age: timedelta, max_count: int) -> None:
        """Set how much history the whole fleet keeps."""
        limits: Any = {"max_age_ms": max_age // timedelta(milliseconds=1), "max_count": max_count}
        await self._client.hset(keys.RETENTION, mapping=limits)

    async def index(self) -> bool:
        """Index a batch of new messages, and say whether more are waiting. Call often, so no reader must."""
        return bool(await self._index(args=[INDEX_BATCH]) == INDEX_BATCH)

    async def page(self, wanted: Filter, limit: int, cursor: str | None) -> tuple[list[Message], str | None]:
        """Up to `limit` messages older than `cursor`, newest first, and the next page's cursor."""
        after, before = await self.span(wanted.since, wanted.until)
        before = min(before, Position.parse(cursor)) if cursor else before
        filtered = bool(wanted.cameras or wanted.types or wanted.zones)
        while filtered and await self.index():
            pass
        read = self._indexed if filtered else self._unindexed
        found: list[Message] = []
        count = limit + 1
        while len(found) <= limit and after < before:
            rows = await read(wanted, f"({before}", f"({after}", count)
            found += (entry.message for entry in Entry.from_rows(rows) if wanted.matches(entry.message))
            if len(rows) < count:
                break
            before, count = Position.parse(rows[-1][0]), min(2 * count, MAX_BATCH)
        return found[:limit], found[limit - 1].id if len(found) > limit else None

    async def span(self, since: datetime | None, until: datetime | None) -> tuple[Position, Position]:
        """Two positions between which lie all messages of this period, and perhaps a few more.

        An id is the time of storing, which an outage or a wrong clock can part from the message's time.
        """
        slack = CLOCK_SLACK_MS + int(await self._client.get(keys.DELAY) or 0) if since or until else 0
        return (
            Position(max(0, int(since.timestamp() * 1000) - slack) if since else 0, 0),
            Position(max(0, int(until.timestamp() * 1000) + slack), 0) if until else END,
        )

    async def _unindexed(self, _: Filter, newest: str, oldest: str, count: int) -> list[Row]:
        rows: Any = await self._client.xrevrange(keys.EVENTS, newest, oldest, count)
        return list(rows)

    async def _indexed(self, wanted: Filter, newest: str, oldest: str, count: int) -> list[Row]:
        reads = self._client.pipeline(transaction=False)
        for parts in product(wanted.cameras or [""], wanted.types or [""], wanted.zones or [""]):
            reads.xrevrange(keys.INDEX + ":".join(parts), newest, oldest, count)
        ids = {entry_id for rows in await reads.execute() for entry_id, _ in rows}
        chosen = sorted(ids, key=Position.parse, reverse=True)[:count]
        return [
            (id, {b"data": data}) for id, data in zip(chosen, await self._read(args=chosen), strict=False)
        ]
