"""The registered cameras."""

import secrets
from collections.abc import Callable
from typing import get_args

from leeward.schema.camera import Camera, Registration, Secrets
from leeward.schema.message import MessageType
from leeward.store import keys
from leeward.store.connection import AsyncClient
from leeward.store.durable import write_durably
from leeward.store.scripts import script, timestamp

MAX_CAMERAS = 20_000


class TooManyCameras(Exception):
    pass


def parse_registration(public: bytes, secret: bytes) -> Registration:
    return Registration(
        camera=Camera.model_validate_json(public), secrets=Secrets.model_validate_json(secret)
    )


class Cameras:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._save = client.register_script(script("save_camera"))
        self._delete = client.register_script(script("delete_camera"))
        self._parsed: dict[bytes | str, Camera] = {}

    async def all(self) -> list[Camera]:
        """In order of id. Only changed cameras are parsed again, since checking zones is slow."""
        stored = await self._client.hgetall(keys.CAMERAS)
        texts = [stored[camera] for camera in sorted(stored)]
        self._parsed = {text: self._parsed.get(text) or Camera.model_validate_json(text) for text in texts}
        return list(self._parsed.values())

    async def get(self, camera: str) -> Camera | None:
        stored = await self._client.hget(keys.CAMERAS, camera)
        return Camera.model_validate_json(stored) if stored else None

    async def registration(self, camera: str) -> Registration | None:
        """The camera with its secrets."""
        return (await self._read(camera))[0]

    async def save(self, camera: str, change: Callable[[Registration | None], Registration]) -> Camera:
        """Store what `change` makes of the present registration, or of None for a new camera.

        `change` may raise to store nothing, and is called again if another edit came in between.
        """
        while True:
            previous, revision = await self._read(camera)
            new = change(previous)
            stored = new.camera.model_dump_json(), new.secrets.model_dump_json()
            outcome = await write_durably(
                self._client, self._save, camera, revision, secrets.token_hex(8), *stored, MAX_CAMERAS
            )
            if outcome == b"full":
                raise TooManyCameras(f"the limit of {MAX_CAMERAS} cameras has been reached")
            if outcome == b"saved":
                return new.camera

    async def delete(self, camera: str) -> bool:
        """Whether it existed. Its history stays."""
        return bool(
            await write_durably(self._client, self._delete, camera, timestamp(), *get_args(MessageType))
        )

    async def _read(self, camera: str) -> tuple[Registration | None, bytes]:
        reads = self._client.pipeline()
        for key in keys.CAMERAS, keys.SECRETS, keys.REVISIONS:
            reads.hget(key, camera)
        public, secret, revision = await reads.execute()
        return (parse_registration(public, secret), revision) if public else (None, b"")
