"""The API as a process."""

import asyncio
import gc
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn

from leeward_service.app import create_app
from leeward_service.backend import Backend
from leeward_service.config import ApiConfig
from leeward_service.limits import MAX_SOCKET_MESSAGE_BYTES, STALLED_SECONDS

GRACE_SECONDS = 1  # for requests under way at shutdown
TCP_OPTIONS = {
    "TCP_NOTSENT_LOWAT": 32 * 1024,  # or the kernel queues megabytes of old pictures for a slow viewer
    "TCP_USER_TIMEOUT": STALLED_SECONDS * 1000,
}


def run(config: ApiConfig, sock: socket.socket, on_ready: Callable[[str], None]) -> None:
    """Serve on the bound socket until SIGINT or SIGTERM. `on_ready` gets a one-time sign-in link's path.

    Raises FormatError if Redis turns out to hold a later release's data.
    """
    for name, value in TCP_OPTIONS.items():
        if hasattr(socket, name):
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    backend = Backend(config)
    _Server(backend, on_ready).run([sock])
    if backend.fatal:
        raise backend.fatal


class _Server(uvicorn.Server):
    def __init__(self, backend: Backend, on_ready: Callable[[str], None]) -> None:
        config = uvicorn.Config(
            create_app(backend),
            lifespan="on",
            log_config=None,
            log_level="warning",
            access_log=False,  # a sign-in link's code is in its URL
            server_header=False,
            ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
            ws_per_message_deflate=False,  # JPEGs do not shrink
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)
        self._backend, self._on_ready = backend, on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        gc.freeze()  # or each large reply pays for a walk over every imported module
        self._on_ready(self._backend.credentials.new_link())

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._backend.fatal is not None

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._backend.closing.set()
        asyncio.get_running_loop().call_later(GRACE_SECONDS / 2, self._drop_connections)
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, this does not raise the signal again afterwards, so `run` returns."""
        self.should_exit = True

    def _drop_connections(self) -> None:
        """A client that has stopped reading would never take the end of its stream."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
