"""The API in a process of its own, and a stand-in that publishes as a worker does."""

import json
import logging
import re
import socket
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import httpx
from httpx_sse import EventSource
from websockets.sync.client import connect as connect_socket

from leeward.schema.message import Message
from leeward.schema.status import Status
from leeward.schema.worker import Worker
from leeward.store.connection import StoreError, connect
from leeward.store.leases import Leases
from leeward.store.publishing import Outbox, Publishing
from tests.support.processes import Process, free_port, wait_for

TOKEN, VIEW_TOKEN = "admin-3f9c1e7a5b2d4c68", "view-8d2b6a4f0e1c7395"
ROOT = Path(__file__).parents[2]


class ApiServer(Process):
    """`http` is a client with the token. `config` is any of ApiConfig's fields."""

    def __init__(self, folder, redis_url, **config):
        self.media_dir, self.recordings_dir = folder / "media", folder / "recordings"
        for needed in self.media_dir, self.recordings_dir:
            needed.mkdir(parents=True, exist_ok=True)
        port = free_port()
        config = {"redis_url": redis_url, "token": TOKEN, "view_token": VIEW_TOKEN, **config}
        command = [sys.executable, "-m", __name__, port, json.dumps(config)]
        super().__init__(command, folder / "api.log", port, {"PYTHONPATH": str(ROOT)})
        self.url = f"http://127.0.0.1:{port}"
        self.http = self.client(config["token"])

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def live(self, token=TOKEN, **options):
        """The WebSocket."""
        options.setdefault("additional_headers", {"Authorization": f"Bearer {token}"} if token else {})
        return connect_socket(
            f"ws://127.0.0.1:{self.port}/api/v1/live", proxy=None, open_timeout=60, **options
        )

    def open_unread(self, path):
        """A request that has been answered, on a socket whose reader then stalls."""
        client = socket.socket()
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(60)
        client.connect(("127.0.0.1", self.port))
        client.sendall(f"GET {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode())
        assert client.recv(12) == b"HTTP/1.1 200"
        return client

    def add_camera(self, id="gate", **fields):
        reply = self.http.post("/api/v1/cameras", json={"id": id, "source": "rtsp://127.0.0.1:9/a", **fields})
        assert reply.status_code == 201, reply.text
        return reply.json()

    @property
    def sign_in_link(self):
        return wait_for(lambda: re.findall(r"/sign-in\S+", self.output))[-1]

    def __exit__(self, *_):
        self.http.close()
        self.kill()


class PlayedWorker:
    """Keeps a worker alive in the store and publishes what the test says. It opens no source."""

    def __init__(self, redis_url, id="played", node="here"):
        self.client = connect(redis_url)
        self.worker = Worker(id=id, node=node, pid=1, max_cameras=20_000, capacity=1)
        self.leases, self.publishing = Leases(self.client), Publishing(self.client)
        self.latencies = {}
        self.on_probe = None
        self.held = {}
        self._outboxes = {}
        self._stopped = threading.Event()
        self._pulse = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self):
        self._heartbeat()
        self._pulse.start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._pulse.join()
        with suppress(StoreError):
            self.leases.retire(self.worker.id)
        self.client.close()

    def take(self, *cameras, **status):
        """Lease the cameras and report them online, or as `status` says."""
        self.publishing = Publishing(self.client)  # its connection may be to a Redis that has since restarted
        self.leases.claim(self.worker, list(cameras))
        self.held = self._heartbeat().held
        for camera in cameras:
            self.report(camera, **status)

    def report(self, camera, state="online", **fields):
        status = Status(state=state, worker=self.worker.id, **fields)
        self.publishing.status(self.held[camera], status, status.event_id)

    def say(self, camera, type="scene.changed", times=1, **fields):
        outbox = self._outboxes.setdefault(camera, Outbox())
        outbox.messages = [Message(type=type, camera=camera, **{"time": datetime.now(UTC), **fields})] * times
        self.publishing.messages(self.held[camera], outbox, replayed=False)

    def show(self, camera, kind, jpeg):
        self.publishing.preview(self.held[camera], kind, jpeg)

    def wait_until_watched(self, **kinds_by_camera):
        """Until exactly these previews have viewers."""
        wait_for(lambda: self.publishing.watched() == kinds_by_camera)

    def _heartbeat(self):
        beat = self.leases.heartbeat(self.worker, {}, self.latencies)
        if beat.probe:
            self.leases.answer(beat.probe, self.on_probe(beat.probe.registration))
        return beat

    def _beat(self):
        while not self._stopped.wait(0.2):
            with suppress(StoreError):
                self._heartbeat()


def mjpeg_frames(response):
    """The JPEGs of an open httpx stream."""
    buffer = b""
    for chunk in response.iter_bytes():
        buffer += chunk
        while head := re.search(rb"Content-Length: (\d+)\r\n\r\n", buffer):
            end = head.end() + int(head[1])
            if len(buffer) < end:
                break
            yield buffer[head.end() : end]
            buffer = buffer[end:]


def sse_messages(response):
    """The messages of an open httpx stream."""
    return (json.loads(event.data) for event in EventSource(response).iter_sse() if event.data)


def _serve(port, config):
    from leeward_service.config import ApiConfig
    from leeward_service.server import run

    logging.basicConfig(level=logging.INFO)
    config = ApiConfig(media_dir=Path("media"), recordings_dir=Path("recordings"), **json.loads(config))
    run(config, socket.create_server(("127.0.0.1", int(port))), lambda link: print(link, flush=True))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
