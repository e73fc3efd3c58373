"""What the store needs done each second, even when no worker runs."""

import asyncio
import logging
from datetime import timedelta
from itertools import count

from leeward.store.connection import StoreError, public_url
from leeward_service.backend import Backend

RESTATE_EVERY = 60  # rounds; Redis may have come back empty between two of them

log = logging.getLogger(__name__)


async def keep_up(backend: Backend) -> None:
    config, away = backend.config, False
    for turn in count():
        behind = False
        try:
            if away or turn % RESTATE_EVERY == 0:
                await backend.history.keep(timedelta(days=config.history_days), config.history_length)
            await backend.fleet.sweep()
            behind = await backend.history.index()
        except StoreError as error:
            if not away:
                log.warning(
                    "Answering 503 until Redis at %s is back: %s", public_url(config.redis_url), error
                )
            away = True
        else:
            if away:
                log.info("Redis is back")
            away = False
        await asyncio.sleep(0 if behind else 1)
