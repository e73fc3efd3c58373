"""Adding, reading and changing webhooks. No route here opens a webhook's URL."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Response

from leeward.schema.webhook import (
    CreatedWebhook,
    Delivery,
    MaskedUrlError,
    Subscription,
    Webhook,
    WebhookId,
    WebhookInput,
    WebhookReport,
)
from leeward.store.webhooks import TooManyWebhooks
from leeward_service.backend import Back, Backend
from leeward_service.errors import invalid, parse_body, problems

router = APIRouter(prefix="/api/v1/webhooks", tags=["Webhooks"])

UNKNOWN = problems({404: "There is no such webhook."})
Changes = Annotated[dict[str, Any], Body(examples=[{"enabled": False}, {"types": ["motion.started"]}])]


@router.get("")
async def list_webhooks(backend: Back) -> list[WebhookReport]:
    """In order of id."""
    return await backend.webhooks.all()


@router.post("", status_code=201, responses=problems({409: "The id is taken, or there are too many."}))
async def add_webhook(webhook: WebhookInput, backend: Back, response: Response) -> CreatedWebhook:
    """`url` is enough. It is sent the messages from now on. Only this reply shows the signing secret."""

    def add(present: Webhook | None) -> WebhookInput:
        if present:
            raise HTTPException(409, f"the id {webhook.id} is taken by another webhook")
        return webhook

    saved = await _save(backend, webhook.id, add)
    response.headers["Location"] = f"{router.prefix}/{webhook.id}"
    return CreatedWebhook(**dict(saved.webhook), delivery=Delivery(), secret=saved.secrets.secret)


@router.get("/{id}", responses=UNKNOWN)
async def get_webhook(id: WebhookId, backend: Back) -> WebhookReport:
    if report := await backend.webhooks.get(id):
        return report
    raise _no_such_webhook(id)


@router.put("/{id}", responses=UNKNOWN)
async def put_webhook(id: WebhookId, webhook: WebhookInput, backend: Back) -> WebhookReport:
    """Replace the webhook. Sending back what GET gave keeps its URL and its secret."""
    named = webhook if "id" in webhook.model_fields_set else webhook.model_copy(update={"id": id})
    return await _change(backend, id, lambda _: named)


@router.patch("/{id}", responses=UNKNOWN)
async def change_webhook(id: WebhookId, changes: Changes, backend: Back) -> WebhookReport:
    """Change the fields given. After any change, a waiting message is tried again at once."""
    return await _change(backend, id, lambda present: parse_body(WebhookInput, dict(present) | changes))


@router.delete("/{id}", status_code=204, responses=UNKNOWN)
async def delete_webhook(id: WebhookId, backend: Back) -> None:
    if not await backend.webhooks.delete(id):
        raise _no_such_webhook(id)


def _no_such_webhook(id: str) -> HTTPException:
    return HTTPException(404, f"there is no webhook {id}")


async def _change(backend: Backend, id: str, edit: Callable[[Webhook], WebhookInput]) -> WebhookReport:
    def change(present: Webhook | None) -> WebhookInput:
        if not present:
            raise _no_such_webhook(id)
        webhook = edit(present)
        if webhook.id != id:
            raise invalid("a webhook's id cannot change: it must be the one in the path", "body", "id")
        return webhook

    await _save(backend, id, change)
    return await get_webhook(id, backend)


async def _save(backend: Backend, id: str, edit: Callable[[Webhook | None], WebhookInput]) -> Subscription:
    try:
        return await backend.webhooks.save(
            id, lambda old: edit(old.webhook if old else None).subscription(old)
        )
    except MaskedUrlError as error:
        raise invalid(str(error), "body", "url") from None
    except TooManyWebhooks as error:
        raise HTTPException(409, str(error)) from None
