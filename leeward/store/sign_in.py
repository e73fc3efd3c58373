"""Which sign-in links have been used, so that each works once however many API replicas there are."""

from datetime import timedelta

from leeward.store import keys
from leeward.store.connection import AsyncClient


async def use_once(client: AsyncClient, link: str, lifetime: timedelta) -> bool:
    """Whether this is the link's first use."""
    return bool(await client.set(keys.USED_LINK + link, 1, nx=True, ex=lifetime))
