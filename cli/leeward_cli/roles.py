"""Wiring the store, the service and the workers into running processes."""

import asyncio
import contextlib
import logging
import signal
import socket
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from leeward import logs
from leeward.schema.camera import CameraInput, Registration
from leeward.store.cameras import Cameras
from leeward.store.connection import StoreError, WrongPassword, connect, connect_async, public_url
from leeward.store.format import stamp
from leeward_cli.data_folder import DataFolder
from leeward_cli.embedded import embedded_server
from leeward_cli.server_options import variable
from leeward_cli.supervision import Child
from leeward_service.config import ApiConfig
from leeward_workers.config import WorkerConfig

log = logging.getLogger(__name__)

DEMO_SCENES = "garden", "shore", "night"
STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
REDIS_RETRY_SECONDS = 0.25


@contextlib.contextmanager
def process(log_level: str) -> Iterator[None]:
    """Logs, and makes a first request to stop unwind the stack, which later ones do not interrupt."""

    def stop(*_: object) -> None:
        _on_stop(lambda *_: None)
        sys.exit(0)

    logs.configure(log_level)
    _on_stop(stop)
    yield


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise OSError(
            f"cannot listen on {host} port {port}: {cause}; choose another --port or --host"
        ) from None


def check_redis(url: str) -> StoreError | None:
    """Raises for what waiting will not cure, and returns the error if Redis is only away."""
    with connect(url) as client:
        try:
            stamp(client)
        except WrongPassword:
            raise ValueError(f"Redis at {public_url(url)} refused the user or password") from None
        except StoreError as error:
            return error
    return None


def wait_for_redis(url: str) -> None:
    if error := check_redis(url):
        log.warning("Waiting for Redis at %s (%s)", public_url(url), error)
        while check_redis(url):
            time.sleep(REDIS_RETRY_SECONDS)


@contextlib.contextmanager
def redis_for(url: str | None, folder: DataFolder) -> Iterator[str]:
    """The given Redis, or else the folder's own for as long as the block runs."""
    with contextlib.nullcontext(url) if url else embedded_server(folder) as chosen:
        wait_for_redis(chosen)
        yield chosen


def add_demo_cameras(redis_url: str) -> None:
    """One that is already there keeps its edits."""

    async def add(cameras: Cameras, scene: str) -> None:
        def new(present: Registration | None) -> Registration:
            return (
                present or CameraInput(id=scene, name=scene.title(), source=f"demo://{scene}").registration()
            )

        await cameras.save(scene, new)

    async def add_all() -> None:
        async with connect_async(redis_url) as client:
            for scene in DEMO_SCENES:
                await add(Cameras(client), scene)

    asyncio.run(add_all())


@contextlib.contextmanager
def supervised_workers(count: int, options: Mapping[str, object]) -> Iterator[None]:
    """Options travel in the environment, where other users cannot read a password."""
    env = {variable(name): str(value) for name, value in options.items() if value is not None}
    command = [sys.executable, "-P", "-m", "leeward_cli", "worker"]
    children = [Child(f"Worker {number + 1}", command, env) for number in range(count)]
    try:
        yield
    finally:
        for child in children:
            child.ask_to_stop()
        for child in children:
            child.stop()


def run_api(config: ApiConfig, listener: socket.socket, token_file: Path | None) -> None:
    from leeward_service.server import run

    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    origin = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def announce(sign_in_path: str) -> None:
        print(f"Leeward is ready at {origin}", flush=True)
        if token_file:
            print(f"Sign in (the link works once): {origin}{sign_in_path}")
            print(f"The API token is in {token_file}", flush=True)

    run(config, listener, announce)


def run_worker(config: WorkerConfig) -> None:
    from leeward_workers.housekeeping import start_pruning
    from leeward_workers.worker import WorkerProcess

    wait_for_redis(config.redis_url)
    worker = WorkerProcess(config, connect(config.redis_url))
    _on_stop(lambda *_: worker.leave())
    start_pruning(config)
    worker.run()


def _on_stop(handler: "signal._HANDLER") -> None:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup means what it says
            signal.signal(number, handler)
