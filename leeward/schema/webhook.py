"""A webhook as users write it, as they read it back, and the secrets that are kept apart from it."""

import base64
import secrets
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, Field, HttpUrl, SecretStr, ValidationError

from leeward.schema.address import MASK
from leeward.schema.base import CameraId, Input, Label, Record
from leeward.schema.message import MessageType

SECRET_PREFIX = "whsec_"
MAX_FILTER_VALUES = 1000

WebhookId = Annotated[CameraId, Field(examples=["porch-light"])]


class MaskedUrlError(ValueError):
    """The URL is a masked one, and no stored URL stands behind it."""


def signing_key(secret: str) -> bytes:
    return base64.b64decode(secret.removeprefix(SECRET_PREFIX), validate=True)


def _usable_secret(secret: SecretStr) -> SecretStr:
    try:
        usable = 24 <= len(signing_key(secret.get_secret_value())) <= 64
    except ValueError:
        usable = False
    if not usable:
        raise ValueError(f"a secret is {SECRET_PREFIX} and then 24 to 64 bytes in base64")
    return secret


def _usable_url(text: str) -> str:
    advice = "write / ? # in a password as %2F %3F %23, and @ in a path or query as %40"
    try:
        url = HttpUrl(text)
    except ValidationError as error:
        raise ValueError(error.errors()[0]["msg"] + (f"; {advice}" if "@" in text else "")) from None
    login = text.partition("://")[2].rpartition("@")[0]
    if ":" in login and not set(login).isdisjoint("/\\?#"):
        raise ValueError(f"it is unclear where the password ends: {advice}")
    return str(url)


def _masked(text: str) -> str:
    """Many services put their key in the path, so nothing but the origin is shown."""
    url = HttpUrl(text)
    port = "" if url.port == {"http": 80, "https": 443}[url.scheme] else f":{url.port}"
    origin = f"{url.scheme}://{url.host}{port}/"
    return text if text == origin else origin + MASK


class Webhook(Input):
    """Safe to show. A message is sent if it matches one value of each filter that has any."""

    id: WebhookId = Field(default_factory=lambda: secrets.token_hex(4))
    url: Annotated[
        str,
        Field(max_length=4096, repr=False, examples=["https://example.com/hooks/leeward"]),
        AfterValidator(_usable_url),
    ]
    """Where to POST. All but its scheme, host and port is shown as ***; sending that back keeps it."""
    cameras: tuple[CameraId, ...] = Field((), max_length=MAX_FILTER_VALUES)
    zones: tuple[Label, ...] = Field((), max_length=MAX_FILTER_VALUES)
    types: tuple[MessageType, ...] = Field((), max_length=MAX_FILTER_VALUES)
    enabled: bool = True
    """Switching it off discards the messages that wait."""


class Delivery(Record):
    """How sending to a webhook is going."""

    state: Literal["ok", "retrying", "disabled"] = "ok"
    delivered: int = 0
    last_delivered_at: AwareDatetime | None = None
    failing_since: AwareDatetime | None = None
    next_attempt_at: AwareDatetime | None = None
    last_error: str | None = None
    """Why the latest failed attempt failed, in plain words. It stays after a recovery."""
    last_error_at: AwareDatetime | None = None


class WebhookReport(Webhook):
    delivery: Delivery


class CreatedWebhook(WebhookReport):
    secret: str = Field(repr=False)
    """The signing secret. No later reply shows it."""


class WebhookSecrets(Record):
    url: str = Field(repr=False)
    secret: str = Field(repr=False)


class Subscription(Record):
    """All that is needed to deliver to a webhook."""

    webhook: Webhook
    secrets: WebhookSecrets


class WebhookInput(Webhook):
    secret: Annotated[SecretStr, AfterValidator(_usable_secret)] | None = None
    """The signing secret. Left out, the stored one is kept, or a new webhook is given one."""
    delivery: Delivery | None = None
    """Ignored, so that a reply can be sent back."""

    def subscription(self, previous: Subscription | None = None) -> Subscription:
        """Part the public from the secret, keeping those of `previous`'s secrets that were not sent again."""
        url = previous.secrets.url if previous and self.url == previous.webhook.url else self.url
        if url.endswith(f"/{MASK}"):
            raise MaskedUrlError(f"{MASK} stands for a path that is not stored for this host; type it again")
        if self.secret:
            secret = self.secret.get_secret_value()
        elif previous:
            secret = previous.secrets.secret
        else:
            secret = SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
        public = {name: getattr(self, name) for name in Webhook.model_fields} | {"url": _masked(url)}
        return Subscription(
            webhook=Webhook.model_validate(public), secrets=WebhookSecrets(url=url, secret=secret)
        )
