"""Publishing a camera's results under its lease."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, cast

from redis.connection import Connection

from leeward.schema.message import Message
from leeward.schema.status import PreviewKind, Status
from leeward.store import keys
from leeward.store.connection import Client, StoreError
from leeward.store.leases import Lease
from leeward.store.scripts import script, timestamp


class Outbox:
    """One camera's messages on their way to Redis, numbered so that sending them again is harmless."""

    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self.messages: list[Message] = []
        self.sent = 0
        self.open_event: str | None = None
        """As of the messages sent."""
        self.zones_visited: tuple[str, ...] = ()


class Publishing:
    """Redis checks the lease in the same step as each write, so a worker that lost it changes nothing.

    Use each from one thread. It keeps a connection to itself: going through the client costs twice the CPU.
    """

    def __init__(self, client: Client) -> None:
        self._pool = client.connection_pool
        self._connection: Connection | None = None
        self._loaded: dict[str, bytes] = {}

    def masks(self, masks: Iterable[tuple[Lease, bytes, int, float]]) -> None:
        """Each with its lease, PNG, number and time."""
        arguments: list[str | bytes | int] = []
        for lease, png, seq, time in masks:
            arguments += [lease.camera, lease.token, png, seq, timestamp(datetime.fromtimestamp(time, UTC))]
        self._run("publish_masks", *arguments)

    def preview(self, lease: Lease, kind: PreviewKind, jpeg: bytes) -> None:
        self._run("publish_preview", lease.camera, lease.token, kind, jpeg)

    def status(self, lease: Lease, status: Status, open_event: str | None) -> bool:
        """Also ends any other event of the camera's. False if `open_event` has been ended by someone else."""
        arguments = [lease.camera, lease.token, status.model_dump_json(), open_event or "", timestamp()]
        return bool(self._run("publish_status", *arguments))

    def messages(self, lease: Lease, outbox: Outbox, replayed: bool) -> None:
        """Send and empty the outbox, or raise and leave it as it was. `replayed`: they sat out an outage."""
        open_event, zones = outbox.open_event, outbox.zones_visited
        arguments: list[str | int] = [lease.camera, lease.token, outbox.id, outbox.sent + 1, int(replayed)]
        for message in outbox.messages:
            spare_end = ""
            if message.type == "motion.ended":
                open_event, zones = None, ()
            elif message.event_id:
                open_event, zones = message.event_id, tuple(dict.fromkeys(zones + (message.zones or ())))
                spare_end = _spare_end(message, zones)
            time = round(message.time.timestamp() * 1000)
            arguments += [message.type, message.event_id or "", time, message.to_json(), spare_end]
        self._run("publish_messages", *arguments)
        outbox.sent += len(outbox.messages)
        outbox.messages, outbox.open_event, outbox.zones_visited = [], open_event, zones

    def watched(self) -> dict[str, set[PreviewKind]]:
        """The previews that have a viewer, by camera."""
        watched: dict[str, set[PreviewKind]] = {}
        for channel in self._call("PUBSUB", "CHANNELS", keys.PREVIEW + "*"):
            camera, _, kind = channel.decode(errors="replace").removeprefix(keys.PREVIEW).partition(":")
            watched.setdefault(camera, set()).add(cast(PreviewKind, kind))
        return watched

    def _run(self, name: str, *arguments: str | bytes | int) -> Any:
        if name not in self._loaded:
            self._loaded[name] = self._call("SCRIPT", "LOAD", script(name))
        return self._call("EVALSHA", self._loaded[name], 0, *arguments)

    def _call(self, *command: str | bytes | int) -> Any:
        try:
            self._connection = self._connection or self._pool.get_connection()
            self._connection.send_command(*command)
            return self._connection.read_response()
        except StoreError:  # after a failover, only the pool finds the new server, which lacks our scripts
            self._loaded.clear()
            if self._connection:
                self._connection.disconnect()
                self._pool.release(self._connection)
                self._connection = None
            raise


def _spare_end(latest: Message, zones: tuple[str, ...]) -> str:
    """The end that Redis publishes, with a time and a reason, if this worker never does."""
    facts = {
        "type": "motion.ended",
        "zones": zones,
        "duration": latest.duration or 0.0,
        "peak": latest.peak or 0.0,
    }
    return latest.model_copy(update=facts).model_dump_json(exclude_none=True, exclude={"time", "reason"})
