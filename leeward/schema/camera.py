"""A camera as users write it, as they read it back, and the secrets that are kept apart from it."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import AfterValidator, Field, SecretStr, field_serializer

from leeward.models.parameters import Parameters
from leeward.schema.address import Address
from leeward.schema.base import CameraId, Label, Record
from leeward.schema.detection import Detection


def _allowed(source: str) -> str:
    Address.parse(source)
    return source


class SourceError(ValueError):
    """The source is well formed but cannot be used as it was given."""


class Secrets(Record):
    url: str = Field(repr=False)
    password: str | None = Field(None, repr=False)


class Camera(Detection):
    """Safe to show: it holds no password."""

    id: CameraId
    source: Annotated[
        str,
        Field(max_length=4096, repr=False, examples=["rtsp://192.0.2.10/stream2"]),
        AfterValidator(_allowed),
    ]
    """An rtsp, rtsps, http, https, webcam, file or demo URL. A secret in its query is shown as ***."""
    name: Label | None = None
    username: Annotated[str, Field(max_length=256)] | None = None
    has_password: bool = False
    """Whether a password is stored. Ignored on input."""
    fps: float = Field(10, ge=0.1, le=120)
    """The most frames analysed in a second."""
    node: Label | None = None
    """Run only on workers with this node name."""
    enabled: bool = True

    @field_serializer("model")
    def _chosen_parameters(self, model: Parameters) -> dict[str, Any]:
        """Only what the user set, so that the rest follows each release's defaults."""
        return {"type": model.type, **model.model_dump(exclude_unset=True)}


class Registration(Record):
    """All that is needed to run a camera."""

    camera: Camera
    secrets: Secrets

    @property
    def address(self) -> Address:
        address = Address.parse(self.secrets.url)
        return replace(address, username=self.camera.username, password=self.secrets.password)


class CameraInput(Camera):
    password: Annotated[SecretStr, Field(max_length=256)] | None = None
    """Left out, the stored one is kept unless the source's host changes. null removes it."""

    def registration(self, previous: Registration | None = None) -> Registration:
        """Part the public from the secret, keeping those of `previous`'s secrets that were not sent again."""
        address = Address.parse(self.source)
        earlier = previous.address if previous and previous.address.origin == address.origin else None
        password = self.password.get_secret_value() or None if self.password else None
        if address.password and password and address.password != password:
            raise SourceError("the source and the password field give different passwords")
        password = address.password or password
        if password is None and earlier and "password" not in self.model_fields_set:
            password = earlier.password
        try:
            url = address.unmasked(earlier)
        except ValueError as error:
            raise SourceError(str(error)) from None
        public = {name: getattr(self, name) for name in Camera.model_fields} | {
            "source": address.public_url,
            "username": address.username or self.username or None,
            "has_password": password is not None,
        }
        return Registration(camera=Camera.model_validate(public), secrets=Secrets(url=url, password=password))
