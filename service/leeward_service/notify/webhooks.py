"""Delivering messages to webhooks: to each in order and at least once, and to all side by side."""

import logging
import random
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import anyio

from leeward.schema.message import Message
from leeward.schema.webhook import Delivery, Subscription
from leeward.store.connection import StoreError
from leeward.store.entries import Entry, Filter
from leeward.store.webhooks import BATCH
from leeward_service.backend import Backend
from leeward_service.notify.duty import Duty
from leeward_service.notify.endpoint import Endpoint, Undelivered

EDIT_INTERVAL = 1.0  # seconds between looks for added, changed and deleted webhooks
RECHECK_INTERVAL = 60.0  # seconds; a Redis failover can undo an acknowledgement without any new message
STORE_RETRY = 0.5  # seconds
FIRST_WAIT = 1.0  # seconds after a first failure
WAIT_GROWTH = 1.25  # so that a receiver that is back waits about a quarter as long as it was away
LONGEST_WAIT = 300.0  # seconds

log = logging.getLogger(__name__)


async def deliver_webhooks(backend: Backend) -> None:
    if backend.config.deliver_webhooks:
        duty = Duty(backend.client, "webhooks")
        await duty.perform(lambda: _run_couriers(backend, duty))


async def _run_couriers(backend: Backend, duty: Duty) -> None:
    running: dict[Subscription, anyio.CancelScope] = {}
    async with anyio.create_task_group() as tasks:
        while True:
            with suppress(StoreError):
                wanted = {each for each in await backend.webhooks.subscriptions() if each.webhook.enabled}
                for subscription in running.keys() - wanted:
                    running.pop(subscription).cancel()
                for subscription in wanted - running.keys():
                    running[subscription] = anyio.CancelScope()
                    tasks.start_soon(Courier(backend, duty, subscription).run, running[subscription])
            await anyio.sleep(EDIT_INTERVAL)


class Courier:
    """Delivers to one webhook. An edit replaces it, so a mended webhook is tried again at once."""

    def __init__(self, backend: Backend, duty: Duty, subscription: Subscription) -> None:
        self._store, self._feed, self._duty = backend.webhooks, backend.feed, duty
        self._subscription, webhook = subscription, subscription.webhook
        self._id = webhook.id
        self._filter = Filter(webhook.cameras, webhook.types, webhook.zones)
        self._endpoint = Endpoint(subscription.secrets)
        self._delivery = Delivery()
        self._wait = FIRST_WAIT

    async def run(self, scope: anyio.CancelScope) -> None:
        async with aclosing(self._endpoint):
            with scope:
                while True:
                    try:
                        await self._follow()
                    except StoreError:
                        await anyio.sleep(STORE_RETRY)
                    except Exception:  # must not stop the other webhooks
                        log.exception("Delivery to webhook %s failed, and will start again", self._id)
                        await anyio.sleep(RECHECK_INTERVAL)

    async def _follow(self) -> None:
        """The feed only says when to look. What to send comes from the webhook's consumer group."""
        if report := await self._store.get(self._id):
            self._delivery = report.delivery
        async with aclosing(self._feed.follow(await self._feed.newest(), RECHECK_INTERVAL)) as news:
            while True:
                while waiting := await self._store.waiting(self._subscription):
                    await self._send(waiting)
                if self._delivery.state != "ok":  # what was failing is no longer wanted
                    await self._record_ok([])
                await self._wait_for_work(news)

    async def _wait_for_work(self, news: AsyncIterator[list[Entry]]) -> None:
        """Until a wanted message, a batch of unwanted ones to acknowledge, or the time to check again."""
        seen = 0
        async for entries in news:
            seen += len(entries)
            if not entries or seen >= BATCH or any(self._filter.matches(each.message) for each in entries):
                return

    async def _send(self, waiting: dict[str, Message | None]) -> None:
        """Stops at the first failure, after the wait that follows it."""
        wanted = {id: message for id, message in waiting.items() if message and self._filter.matches(message)}
        if unwanted := waiting.keys() - wanted.keys():
            await self._store.acknowledge(self._id, list(unwanted))
        for id, message in wanted.items():
            await self._duty.confirm()
            try:
                await self._endpoint.post(message)
            except Undelivered as failure:
                return await self._back_off(failure)
            if self._delivery.state != "ok":
                log.info("Webhook %s is receiving again", self._id)
            await self._record_ok([id], delivered=self._delivery.delivered + 1, last_delivered_at=_now())
        return None

    async def _back_off(self, failure: Undelivered) -> None:
        wait = min(max(self._wait * random.uniform(0.9, 1.1), failure.retry_after), LONGEST_WAIT)
        self._wait = min(self._wait * WAIT_GROWTH, LONGEST_WAIT)
        if self._delivery.state == "ok" or self._delivery.last_error != str(failure):
            outcome = "is switched off" if failure.gone else "will be tried again"
            log.warning("Webhook %s %s: %s", self._id, outcome, failure)
        await self._record(
            [],
            state="retrying",
            failing_since=self._delivery.failing_since or _now(),
            next_attempt_at=_now() + timedelta(seconds=wait),
            last_error=str(failure),
            last_error_at=_now(),
        )
        if failure.gone:
            with suppress(LookupError):
                await self._store.save(self._id, self._switched_off)
        await anyio.sleep(wait)

    def _switched_off(self, present: Subscription | None) -> Subscription:
        if present is None or present != self._subscription:
            raise LookupError("the webhook has been changed meanwhile")
        return present.model_copy(update={"webhook": present.webhook.model_copy(update={"enabled": False})})

    async def _record_ok(self, done: list[str], **changes: Any) -> None:
        self._wait = FIRST_WAIT
        await self._record(done, state="ok", failing_since=None, next_attempt_at=None, **changes)

    async def _record(self, done: list[str], **changes: Any) -> None:
        """Waits for Redis, since what is not acknowledged is sent again."""
        self._delivery = self._delivery.model_copy(update=changes)
        while True:
            with suppress(StoreError):
                return await self._store.acknowledge(self._id, done, self._delivery)
            await anyio.sleep(STORE_RETRY)


def _now() -> datetime:
    return datetime.now(UTC)
