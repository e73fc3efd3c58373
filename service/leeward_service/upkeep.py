"""What the store needs done each second, even when no worker runs."""

import asyncio
import logging
import time
from datetime import timedelta
from itertools import count

from leeward.store.connection import StoreError, public_url
from leeward.store.format import FormatError, stamp_async
from leeward_service.backend import Backend

RESTATE_EVERY = 10  # rounds; well within the time in which a limit on history lapses

log = logging.getLogger(__name__)


async def keep_up(backend: Backend) -> None:
    away = False
    while True:
        connected = time.monotonic()
        try:
            for turn in count():
                if turn % RESTATE_EVERY == 0:
                    await _restate(backend, timedelta(seconds=time.monotonic() - connected))
                await backend.fleet.sweep()
                behind = await backend.history.index()
                if away:
                    log.info("Redis is back")
                    away = False
                await asyncio.sleep(0 if behind else 1)
        except FormatError as error:
            backend.fatal = error
            return
        except StoreError as error:
            if not away:
                url = public_url(backend.config.redis_url)
                log.warning("Waiting for Redis at %s, and answering 503 meanwhile: %s", url, error)
            away = True
            await asyncio.sleep(1)


async def _restate(backend: Backend, connected_for: timedelta) -> None:
    """Redis may have come back with other data, or with none."""
    config = backend.config
    await stamp_async(backend.client)
    await backend.history.keep(timedelta(days=config.history_days), config.history_length, connected_for)
