"""Past messages by the page, and new ones as server-sent events."""

import json
import re
import time
from collections.abc import AsyncGenerator
from math import prod
from typing import Annotated, Any, Self

from fastapi import APIRouter, Header, Query, Response
from fastapi.sse import format_sse_event
from pydantic import AwareDatetime, BeforeValidator, Field, model_validator

from leeward.schema.base import CameraId, Input, Label, Record
from leeward.schema.message import Message, MessageId, MessageType
from leeward.store.entries import Filter, Position
from leeward.store.feed import Feed
from leeward_service.backend import Back
from leeward_service.errors import problems
from leeward_service.limits import MAX_FILTER_COMBINATIONS, MAX_PAGE
from leeward_service.streaming import EndlessResponse

router = APIRouter(prefix="/api/v1/events", tags=["Events"])

KEEP_ALIVE_SECONDS = 10
RECONNECT_MS = 1000
SSE = "text/event-stream"


def _with_plus(moment: Any) -> Any:
    """An offset's + arrives as a space unless it was typed as %2B."""
    return (
        re.sub(r"(:[0-9.]+) ([0-9]{2}:?[0-9]{2})$", r"\1+\2", moment) if isinstance(moment, str) else moment
    )


Moment = Annotated[AwareDatetime, BeforeValidator(_with_plus)]


class Selection(Input):
    camera: list[CameraId] = Field([], description="Any of these cameras.")
    type: list[MessageType] = Field([], description="Any of these types.")
    zone: list[Label] = Field([], description="Any of these zones.")
    since: Moment | None = Field(None, description="At this time or later.")
    until: Moment | None = Field(None, description="At this time or earlier.")
    cursor: MessageId | None = Field(None, description="Go on from the message with this id.")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, query: dict[str, Any]) -> dict[str, Any]:
        """A form sends `camera=` for a filter that is not in use."""
        return {
            name: [each for each in value if each != ""] if isinstance(value, list) else value
            for name, value in query.items()
            if value != ""
        }

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if prod(len(values) or 1 for values in (self.camera, self.type, self.zone)) > MAX_FILTER_COMBINATIONS:
            raise ValueError(
                f"camera, type and zone make over {MAX_FILTER_COMBINATIONS} combinations, the limit"
            )
        return self

    def filter(self) -> Filter:
        return Filter(tuple(self.camera), tuple(self.type), tuple(self.zone), self.since, self.until)


class PageSelection(Selection):
    limit: int = Field(100, ge=1, le=MAX_PAGE)


class Page(Record):
    items: list[Message]
    next: str | None
    """The cursor of the next page, if there is one."""


@router.get("", response_model=Page)
async def history(selection: Annotated[PageSelection, Query()], backend: Back) -> Response:
    """Newest first."""
    items, cursor = await backend.history.page(selection.filter(), selection.limit, selection.cursor)
    page = f'{{"items":[{",".join(item.to_json() for item in items)}],"next":{json.dumps(cursor)}}}'
    return Response(page, media_type="application/json")


@router.get(
    "/stream",
    response_class=Response,
    responses={200: {"content": {SSE: {}}}, **problems({429: "Too many subscribers."})},
)
async def follow(
    selection: Annotated[Selection, Query()],
    backend: Back,
    last_event_id: Annotated[MessageId | None, Header(), BeforeValidator(lambda text: text or None)] = None,
) -> Response:
    """New messages, after those that were missed since `Last-Event-ID`, `cursor` or `since`."""
    start = await backend.feed.newest()
    if cursor := last_event_id or selection.cursor:
        start = min(start, Position.parse(cursor))
    elif selection.since:
        start = min(start, await backend.history.before(selection.since) or start)
    frames = _frames(backend.feed, selection.filter(), start)
    return EndlessResponse(frames, SSE, backend.subscribers, backend.closing)


async def _frames(feed: Feed, wanted: Filter, position: Position) -> AsyncGenerator[bytes]:
    """A frame with only an id gives a client that has had no message a place to resume from."""
    yield format_sse_event(id=str(position), retry=RECONNECT_MS)
    spoke = time.monotonic()
    async for entries in feed.follow(position, KEEP_ALIVE_SECONDS):
        position = entries[-1].position if entries else position
        frames = [
            format_sse_event(data_str=entry.json, id=entry.message.id)
            for entry in entries
            if wanted.matches(entry.message)
        ]
        if frames or not entries or time.monotonic() - spoke >= KEEP_ALIVE_SECONDS:
            yield b"".join(frames) or format_sse_event(id=str(position))
            spoke = time.monotonic()
