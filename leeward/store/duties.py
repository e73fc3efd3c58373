"""Leases on the jobs that only one API replica may do at a time."""

import secrets

from leeward.store.connection import AsyncClient
from leeward.store.scripts import script


class DutyLease:
    def __init__(self, client: AsyncClient, name: str) -> None:
        self._hold = client.register_script(script("hold_duty"))
        self._name = name
        self._holder = secrets.token_hex(8)

    async def hold(self, seconds: float) -> bool:
        """Take or renew it. False if another replica has it."""
        return bool(await self._hold(args=[self._name, self._holder, round(seconds * 1000)]))

    async def release(self) -> None:
        await self.hold(0)
