"""One signed POST to a webhook's URL, as Standard Webhooks specifies."""

import base64
import hmac
import json
import ssl
import time
from contextlib import suppress
from functools import cache

import anyio
import httpx

from leeward.schema.message import Message
from leeward.schema.webhook import WebhookSecrets, signing_key

TIMEOUT = 15.0  # seconds from connecting to the reply's headers
MAX_DRAINED = 65_536  # bytes of a reply's body that are worth reading to keep the connection


class Undelivered(Exception):
    """Its text is plain words that hold no part of the URL or of the reply."""

    def __init__(self, reason: str, gone: bool = False, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.gone = gone
        """The receiver asks for no more."""
        self.retry_after = retry_after


class Endpoint:
    """Uses a bare transport: unlike a client, it logs no URL, follows no redirect and keeps no cookie."""

    def __init__(self, secrets: WebhookSecrets) -> None:
        self._url = secrets.url
        self._key = signing_key(secrets.secret)
        self._transport = httpx.AsyncHTTPTransport(verify=_trust())

    async def post(self, message: Message) -> None:
        """Raises Undelivered unless the receiver answers 2xx."""
        try:
            with anyio.fail_after(TIMEOUT):
                response = await self._transport.handle_async_request(self._request(message))
        except TimeoutError:
            raise Undelivered(f"no answer within {TIMEOUT:g} s") from None
        except (httpx.InvalidURL, UnicodeError):
            raise Undelivered("the URL's host name is not valid") from None
        except httpx.ConnectError as error:
            raise Undelivered(f"could not connect: {error}") from None
        except (httpx.TransportError, OSError):
            raise Undelivered("the connection ended without an HTTP answer") from None
        await _discard(response)
        if not response.is_success:
            status, wait = response.status_code, response.headers.get("retry-after", "")
            raise Undelivered(
                f"the receiver answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
                + ("; redirects are not followed" if response.is_redirect else ""),
                gone=status == httpx.codes.GONE,
                retry_after=float(wait) if wait.isdecimal() else 0,
            )

    async def aclose(self) -> None:
        await self._transport.aclose()

    def _request(self, message: Message) -> httpx.Request:
        fields = message.model_dump(mode="json", exclude_none=True)
        body = json.dumps({**fields, "timestamp": fields["time"]}, separators=(",", ":"))
        identity, now = f"msg_{message.id}", int(time.time())
        signature = hmac.digest(self._key, f"{identity}.{now}.{body}".encode(), "sha256")
        headers = {
            "content-type": "application/json",
            "user-agent": "Leeward",
            "webhook-id": identity,
            "webhook-timestamp": str(now),
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        request = httpx.Request("POST", self._url, headers=headers, content=body)
        if request.url.userinfo:
            return next(httpx.BasicAuth(request.url.username, request.url.password).auth_flow(request))
        return request


async def _discard(response: httpx.Response) -> None:
    with anyio.move_on_after(1), suppress(httpx.TransportError, OSError):
        async for _ in response.aiter_raw():
            if response.num_bytes_downloaded > MAX_DRAINED:
                break
    await response.aclose()


@cache
def _trust() -> ssl.SSLContext:
    return httpx.create_ssl_context()
