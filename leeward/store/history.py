"""Pages of past messages. Each filter has an index, so a page costs the same however long the history."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta
from heapq import nlargest
from itertools import product
from typing import Any

from leeward.schema.message import Message
from leeward.store import keys
from leeward.store.connection import AsyncClient
from leeward.store.entries import Entry, Filter, Position, Row
from leeward.store.scripts import script

INDEX_BATCH = 500  # messages in one script call: a few milliseconds of Redis's time
MAX_BATCH = 1000  # messages read at once while passing over those that do not match
LIMIT_LAPSES = timedelta(minutes=1)
EVERYTHING = Position(0, 0), Position(2**63, 0)
EARLIEST, LATEST = datetime(1000, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)


class History:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._keep, self._index, self._find, self._read = (
            client.register_script(script(name))
            for name in ("state_retention", "index_events", "find_period", "read_events")
        )

    async def keep(self, max_age: timedelta, max_count: int, connected_for: timedelta = timedelta()) -> None:
        """State how much history the fleet is to keep. Call often: the most generous recent limits hold."""
        ms = timedelta(milliseconds=1)
        await self._keep(args=[max_age // ms, max_count, connected_for // ms, LIMIT_LAPSES // ms])

    async def index(self) -> bool:
        """Index a batch of new messages, and say whether more are waiting. Call often, so no reader must."""
        return bool(await self._index(args=[INDEX_BATCH]) == INDEX_BATCH)

    async def page(self, wanted: Filter, limit: int, cursor: str | None) -> tuple[list[Message], str | None]:
        """Up to `limit` messages older than `cursor`, newest first, and the next page's cursor."""
        found: list[Message] = []
        async for rows in self._candidates(wanted, limit + 1, cursor):
            found += (entry.message for entry in Entry.from_rows(rows) if wanted.matches(entry.message))
            if len(found) > limit:
                return found[:limit], found[limit - 1].id
        return found, None

    async def before(self, since: datetime) -> Position | None:
        """A position that every message of this time or later comes after, if there is such a message."""
        runs = await self._runs(Filter(since=since))
        return runs[0][0].previous() if runs else None

    async def _candidates(self, wanted: Filter, count: int, cursor: str | None) -> AsyncIterator[list[Row]]:
        """Batches, newest first, that hold every match and few others."""
        read = self._indexed if wanted.cameras or wanted.types or wanted.zones else self._unindexed
        for first, last in reversed(await self._runs(wanted)):
            last = min(last, Position.parse(cursor).previous()) if cursor else last
            while first <= last:
                rows = await read(wanted, str(last), str(first), count)
                yield rows
                if len(rows) < count:
                    break
                last, count = Position.parse(rows[-1][0]).previous(), min(2 * count, MAX_BATCH)

    async def _runs(self, wanted: Filter) -> list[tuple[Position, Position]]:
        """The first and last positions of the stretches that may hold the period, oldest first."""
        while wanted != Filter() and await self.index():
            pass
        if not wanted.since and not wanted.until:
            return [EVERYTHING]
        period = [_second(wanted.since or EARLIEST), _second(wanted.until or LATEST)]
        return [
            (Position.parse(first), Position.parse(last)) for first, last in await self._find(args=period)
        ]

    async def _unindexed(self, _: Filter, newest: str, oldest: str, count: int) -> list[Row]:
        rows: Any = await self._client.xrevrange(keys.EVENTS, newest, oldest, count)
        return list(rows)

    async def _indexed(self, wanted: Filter, newest: str, oldest: str, count: int) -> list[Row]:
        """Of many indexes it reads a share of each, then more of only those that may still have a part."""
        combinations = product(wanted.cameras or [""], wanted.types or [""], wanted.zones or [""])
        indexes = {keys.INDEX + ":".join(parts) for parts in combinations}
        share = min(count, 2 * count // len(indexes) + 1)
        tops = await self._tops(indexes, newest, oldest, share)
        chosen = nlargest(count, set().union(*tops.values()))
        if share < count:
            floor = chosen[-1] if len(chosen) == count else Position.parse(oldest)
            deeper = {index for index, top in tops.items() if len(top) == share and top[-1] > floor}
            tops = await self._tops(deeper, newest, str(floor), count)
            chosen = nlargest(count, set(chosen).union(*tops.values()))
        ids = [str(position).encode() for position in chosen]
        kept = await self._read(args=ids)
        return [(entry_id, {b"data": data}) for entry_id, data in zip(ids, kept, strict=False)]

    async def _tops(
        self, indexes: set[str], newest: str, oldest: str, count: int
    ) -> dict[str, list[Position]]:
        reads = self._client.pipeline(transaction=False)
        for index in indexes:
            reads.xrevrange(index, newest, oldest, count)
        return {
            index: [Position.parse(entry_id) for entry_id, _ in rows]
            for index, rows in zip(indexes, await reads.execute(), strict=True)
        }


def _second(time: datetime) -> str:
    """As blocks.lua writes times. At the calendar's ends a change of zone would overflow."""
    return min(max(time, EARLIEST), LATEST).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S")
