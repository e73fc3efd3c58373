"""All that the routes work with."""

import asyncio
from typing import Annotated

from fastapi import Depends
from fastapi.requests import HTTPConnection

from leeward.store.cameras import Cameras
from leeward.store.connection import connect_async
from leeward.store.feed import Feed
from leeward.store.fleet import Fleet
from leeward.store.history import History
from leeward.store.previews import Previews
from leeward.store.webhooks import Webhooks
from leeward_service.board import StatusBoard
from leeward_service.config import ApiConfig
from leeward_service.credentials import Credentials
from leeward_service.limits import MAX_SUBSCRIBERS, MAX_VIEWERS
from leeward_service.notify.broker import Broker
from leeward_service.streaming import Seats


class Backend:
    def __init__(self, config: ApiConfig) -> None:
        self.config = config
        self.credentials = Credentials(config.token, config.view_token)
        self.client = connect_async(config.redis_url)
        self.cameras = Cameras(self.client)
        self.fleet = Fleet(self.client)
        self.history = History(self.client)
        self.feed = Feed(self.client)
        self.previews = Previews(self.client)
        self.webhooks = Webhooks(self.client)
        self.broker = Broker.parse(config.mqtt_url) if config.mqtt_url else None
        self.board = StatusBoard(self.cameras, self.fleet)
        self.viewers = Seats(MAX_VIEWERS, "viewers")
        self.subscribers = Seats(MAX_SUBSCRIBERS, "subscribers")
        self.closing = asyncio.Event()
        """Set when the server begins to stop."""
        self.fatal: Exception | None = None
        """Set by a job to stop the server, which then raises it."""


async def _backend(connection: HTTPConnection) -> Backend:
    backend: Backend = connection.app.state.backend
    return backend


Back = Annotated[Backend, Depends(_backend)]
"""A route's parameter of this type receives the backend."""
