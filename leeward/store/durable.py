"""Writing what users store."""

from typing import Any

from redis.commands.core import AsyncScript

from leeward.store import keys
from leeward.store.connection import BLOCK_MS, AsyncClient, StoreError, uses_sentinel
from leeward.store.format import FORMAT_VERSION


async def write_durably(client: AsyncClient, write: AsyncScript, *arguments: str | bytes | int) -> Any:
    """Under Sentinel a change counts only once a replica has it, so that a failover cannot lose it."""
    replicated = uses_sentinel(client)
    if replicated and not (await client.info("replication")).get("connected_slaves"):
        raise StoreError("Redis has no replica to confirm a change, so none was made")
    writes = client.pipeline(transaction=False)
    writes.set(keys.FORMAT, FORMAT_VERSION, nx=True)
    await write(args=arguments, client=writes)
    if replicated:
        writes.wait(1, BLOCK_MS)
    _, outcome, *confirmations = await writes.execute()
    if confirmations == [0]:
        raise StoreError("no Redis replica confirmed the change, so it may be lost; send it again")
    return outcome
