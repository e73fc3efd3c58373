"""The registered webhooks, and each one's place in the stream of messages."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from leeward.schema.message import Message
from leeward.schema.webhook import Delivery, Subscription, Webhook, WebhookReport, WebhookSecrets
from leeward.store import keys
from leeward.store.connection import AsyncClient
from leeward.store.durable import write_durably
from leeward.store.entries import Entry
from leeward.store.scripts import script

MAX_WEBHOOKS = 100
BATCH = 100  # messages that a webhook's consumer group holds unacknowledged


class TooManyWebhooks(Exception):
    pass


class Webhooks:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._save, self._delete, self._read, self._report = (
            client.register_script(script(name))
            for name in ("save_webhook", "delete_webhook", "read_webhook", "report_delivery")
        )

    async def all(self) -> list[WebhookReport]:
        """In order of id."""
        stored, deliveries = await self._with_all(keys.DELIVERIES)
        return [_report(stored[webhook], deliveries.get(webhook)) for webhook in sorted(stored)]

    async def get(self, webhook: str) -> WebhookReport | None:
        stored, delivery = await self._with_one(keys.DELIVERIES, webhook)
        return _report(stored, delivery) if stored else None

    async def subscriptions(self) -> list[Subscription]:
        """The webhooks with their secrets."""
        stored, secrets = await self._with_all(keys.WEBHOOK_SECRETS)
        return [_subscription(public, secrets[webhook]) for webhook, public in stored.items()]

    async def save(self, webhook: str, change: Callable[[Subscription | None], Subscription]) -> Subscription:
        """Store what `change` makes of the present subscription, or of None for a new webhook.

        `change` may raise to store nothing, and is called again if another edit came in between.
        """
        while True:
            public, secret = await self._with_one(keys.WEBHOOK_SECRETS, webhook)
            new = change(_subscription(public, secret) if public else None)
            expected = public + secret if public else b""
            stored = new.webhook.model_dump_json(), new.secrets.model_dump_json()
            outcome = await write_durably(self._client, self._save, webhook, expected, *stored, MAX_WEBHOOKS)
            if outcome == b"full":
                raise TooManyWebhooks(f"the limit of {MAX_WEBHOOKS} webhooks has been reached")
            if outcome == b"saved":
                return new

    async def delete(self, webhook: str) -> bool:
        """Whether it existed."""
        return bool(await write_durably(self._client, self._delete, webhook))

    async def waiting(self, subscription: Subscription) -> dict[str, Message | None]:
        """The oldest unacknowledged messages by id, or none if the webhook has been changed.

        None stands for an entry that was trimmed away, or is not a message.
        """
        reply = await self._read(args=[subscription.webhook.id, BATCH])
        if not reply or _subscription(*reply[:2]) != subscription:
            return {}
        rows = [(entry_id, dict(zip(f[::2], f[1::2], strict=True)) if f else {}) for entry_id, f in reply[2]]
        messages = {str(entry.position): entry.message for entry in Entry.from_rows(rows)}
        return dict.fromkeys(entry_id.decode() for entry_id, _ in rows) | messages

    async def acknowledge(self, webhook: str, ids: Sequence[str], delivery: Delivery | None = None) -> None:
        """Be done with these messages and, in the same step, record how delivery is going."""
        await self._report(args=[webhook, delivery.model_dump_json() if delivery else "", *ids])

    async def _with_all(self, other_hash: str) -> list[Any]:
        reads = self._client.pipeline()
        for key in keys.WEBHOOKS, other_hash:
            reads.hgetall(key)
        return await reads.execute()

    async def _with_one(self, other_hash: str, webhook: str) -> list[Any]:
        reads = self._client.pipeline()
        for key in keys.WEBHOOKS, other_hash:
            reads.hget(key, webhook)
        return await reads.execute()


def _report(public: bytes, stored_delivery: bytes | None) -> WebhookReport:
    webhook, delivery = json.loads(public), json.loads(stored_delivery or "{}")
    if not webhook["enabled"]:
        delivery |= {"state": "disabled", "failing_since": None, "next_attempt_at": None}
    return WebhookReport.model_validate({**webhook, "delivery": delivery})


@lru_cache(maxsize=MAX_WEBHOOKS)  # the notifier looks for edits each second
def _subscription(public: bytes, secret: bytes) -> Subscription:
    return Subscription(
        webhook=Webhook.model_validate_json(public), secrets=WebhookSecrets.model_validate_json(secret)
    )
