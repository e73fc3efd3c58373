"""The API put together: its routes, its guards and its background jobs."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from importlib.metadata import version

import anyio
from fastapi import FastAPI, Security
from fastapi.middleware import Middleware
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from leeward_service.access import Access
from leeward_service.backend import Backend
from leeward_service.bodies import CheckedBodies
from leeward_service.errors import HANDLERS, problems
from leeward_service.notify.mqtt import speak_mqtt
from leeward_service.notify.webhooks import deliver_webhooks
from leeward_service.pages import CONSOLE, SafeHeaders
from leeward_service.routes import (
    cameras,
    events,
    fleet,
    health,
    live,
    metrics,
    previews,
    recordings,
    session,
    webhooks,
)
from leeward_service.upkeep import keep_up

Job = Callable[[Backend], Awaitable[None]]

ROUTERS = [
    cameras.router,
    fleet.router,
    previews.router,
    events.router,
    recordings.router,
    webhooks.router,
    session.router,
    metrics.router,
]
JOBS: list[Job] = [
    keep_up,
    lambda backend: backend.feed.run(),
    lambda backend: backend.previews.run(),
    deliver_webhooks,
    speak_mqtt,
]
"""Each runs from start-up until it is cancelled at shutdown."""

REFUSALS = {
    401: "No valid token.",
    403: "The view-only token, or a request from another site's page.",
    503: "Redis is away.",
}

log = logging.getLogger(__name__)


def create_app(backend: Backend) -> FastAPI:
    app = FastAPIOffline(
        title="Leeward",
        summary="Motion detection for outdoor cameras",
        version=version("leeward"),
        redoc_url=None,
        static_url="/docs/assets",
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
        exception_handlers=HANDLERS,
        middleware=[
            Middleware(SafeHeaders),
            Middleware(Access, backend.credentials),
            Middleware(CheckedBodies),
        ],
    )
    app.state.backend = backend
    described_token = Security(HTTPBearer(auto_error=False))  # for OpenAPI; Access does the checking
    for router in ROUTERS:
        app.include_router(router, dependencies=[described_token], responses=problems(REFUSALS))
    for router in health.router, session.pages, live.router:
        app.include_router(router)
    app.mount("/console", StaticFiles(directory=CONSOLE))
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    backend: Backend = app.state.backend
    async with aclosing(backend.client), anyio.create_task_group() as tasks:
        for job in JOBS:
            tasks.start_soon(_keep_running, job, backend)
        yield
        tasks.cancel_scope.cancel()


async def _keep_running(job: Job, backend: Backend) -> None:
    while True:
        try:
            return await job(backend)
        except Exception:
            log.exception("A background job failed and will start again")
            await anyio.sleep(5)
