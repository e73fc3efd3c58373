"""Responses that go on until the client leaves or the server stops."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Iterator

from fastapi import HTTPException
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from leeward.store.racing import until_first


class Seats:
    """A limit on how many clients do something at once."""

    def __init__(self, limit: int, who: str) -> None:
        self._limit, self._who = limit, who
        self.taken = 0

    @contextlib.contextmanager
    def take(self) -> Iterator[None]:
        if self.taken >= self._limit:
            raise HTTPException(
                429, f"this server has its limit of {self._limit} {self._who}", {"Retry-After": "5"}
            )
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1


class EndlessResponse(StreamingResponse):
    def __init__(
        self, chunks: AsyncGenerator[bytes], media_type: str, seats: Seats, closing: asyncio.Event
    ) -> None:
        super().__init__(chunks, media_type=media_type, headers={"X-Accel-Buffering": "no"})
        self._chunks, self._seats, self._closing = chunks, seats, closing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._seats.take():
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            if scope["method"] != "HEAD":
                await until_first(self._pour(send), self.listen_for_disconnect(receive), self._closing.wait())
            await send({"type": "http.response.body"})

    async def _pour(self, send: Send) -> None:
        async with contextlib.aclosing(self._chunks):
            async for chunk in self._chunks:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
