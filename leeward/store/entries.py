"""Messages as the stream holds them, and the filters that choose among them."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from pydantic import ValidationError

from leeward.schema.message import Message

Row = tuple[bytes, dict[bytes, bytes]]
"""A stream entry's id and fields."""


class Position(NamedTuple):
    """A stream id in a form that sorts."""

    ms: int
    seq: int

    @classmethod
    def parse(cls, text: str | bytes) -> "Position":
        ms, _, seq = (text.decode() if isinstance(text, bytes) else text).partition("-")
        return cls(int(ms), int(seq or 0))

    def previous(self) -> "Position":
        """The one just before. No message is at 0-0, so that has itself."""
        return Position(*divmod(max(0, self.ms * 2**64 + self.seq - 1), 2**64))

    def __str__(self) -> str:
        return f"{self.ms}-{self.seq}"


@dataclass(frozen=True)
class Entry:
    position: Position
    message: Message

    @classmethod
    def from_rows(cls, rows: Iterable[Row]) -> list["Entry"]:
        """Passes over whatever else someone may have added to the stream."""
        entries = []
        for entry_id, fields in rows:
            with contextlib.suppress(ValidationError):
                message = Message.model_validate_json(fields.get(b"data", b""))
                if message.id != entry_id.decode():
                    message = message.model_copy(update={"id": entry_id.decode()})
                entries.append(cls(Position.parse(entry_id), message))
        return entries

    @cached_property
    def json(self) -> str:
        return self.message.to_json()


@dataclass(frozen=True)
class Filter:
    """A message must match one value of each part that has any."""

    cameras: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    zones: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None

    def matches(self, message: Message) -> bool:
        return (
            (not self.cameras or message.camera in self.cameras)
            and (not self.types or message.type in self.types)
            and (not self.zones or any(zone in self.zones for zone in message.zones or ()))
            and (not self.since or message.time >= self.since)
            and (not self.until or message.time <= self.until)
        )
